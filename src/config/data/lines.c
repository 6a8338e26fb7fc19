#include "config/data/lines.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "config/data/number.h"
#include "config/decode.h"

enum { BLOCK_SIZE = 1 << 16, UNIT = 2, QUOTED_LINE_LIMIT = 100 };

static bool is_too_large(const DataLines *lines)
{
    struct stat file;
    return lines->bytes_read > DATA_SIZE_LIMIT ||
           (fstat(fileno(lines->stream), &file) == 0 && file.st_size > DATA_SIZE_LIMIT);
}

/* Whole units up to a line's end, so that no character is cut in two. */
static void read_bytes(Text *bytes, FILE *stream)
{
    char block[BLOCK_SIZE];
    size_t count = fread(block, 1, sizeof block, stream);
    text_add_bytes(bytes, block, count);
    while (bytes->length < DATA_LINE_LIMIT && (count = fread(block, 1, UNIT, stream))) {
        text_add_bytes(bytes, block, count);
        if (memchr(block, '\n', count) || memchr(block, '\r', count))
            break;
    }
}

/* Every block goes to the decoder behind the file's opening, which is then skipped. */
static Status read_block(DataLines *lines, Error *err)
{
    Place whole = {lines->place.file, 0};
    Text bytes = {0}, *opening = &lines->opening;
    text_free(&lines->block);
    text_add_bytes(&bytes, text_get(opening), opening->length);
    Status status = decode_file(&lines->block, bytes.data, bytes.length, whole, err);
    lines->at = lines->block.length;
    text_free(&lines->block);

    read_bytes(&bytes, lines->stream);
    lines->bytes_read += bytes.length - opening->length;
    if (!opening->length && bytes.length >= UNIT)
        text_add_bytes(opening, bytes.data, UNIT);
    if (ferror(lines->stream))
        status = fail_at(err, whole, "cannot read: %s", strerror(errno));
    else if (is_too_large(lines))
        status =
            fail_at(err, whole, "the file is larger than the limit of %d bytes", DATA_SIZE_LIMIT);
    else if (status == OK)
        status = decode_file(&lines->block, bytes.data, bytes.length, whole, err);
    text_free(&bytes);
    return status;
}

/* *next is NUL at the end of the file. */
static Status peek(DataLines *lines, char *next, Error *err)
{
    Status status = lines->at < lines->block.length ? OK : read_block(lines, err);
    *next = '\0';
    if (status == OK)
        *next = text_get(&lines->block)[lines->at];
    return status;
}

/* A piece at a time, since the decoder would turn a tab into a space. */
static Status decode_keeping_tabs(Text *out, const char *bytes, Place place, Error *err)
{
    for (;; bytes++) {
        size_t length = strcspn(bytes, "\t");
        Status status = decode_line(out, bytes, length, place, err);
        bytes += length;
        if (status != OK || !*bytes)
            return status;
        text_add_char(out, '\t');
    }
}

/* Appends the next line to lines->line. */
static Status read_line(DataLines *lines, bool *found, Error *err)
{
    Text bytes = {0};
    char next;
    Status status = peek(lines, &next, err);
    *found = next != '\0';
    lines->place.line += *found;
    while (next && next != '\n' && next != '\r' && bytes.length <= DATA_LINE_LIMIT) {
        const char *start = text_get(&lines->block) + lines->at;
        size_t length = strcspn(start, "\r\n");
        text_add_bytes(&bytes, start, length);
        lines->at += length;
        status = peek(lines, &next, err);
    }
    if (next == '\r') {
        lines->at++;
        status = peek(lines, &next, err);
    }
    lines->at += next == '\n';
    if (status == OK && lines->line.length + bytes.length > DATA_LINE_LIMIT)
        status = fail_at(err, lines->place, "the line is longer than the limit of %d bytes",
                         DATA_LINE_LIMIT);
    if (status == OK)
        status = decode_keeping_tabs(&lines->line, text_get(&bytes), lines->place, err);
    text_free(&bytes);
    return status;
}

static bool has_open_quote(DataLines *lines)
{
    if (!strchr(lines->line.data, '"'))
        return false;
    cells_split(&lines->cells, lines->line.data, ",;\t");
    return lines->cells.open;
}

static Status join_quoted_lines(DataLines *lines, Error *err)
{
    Place start = lines->place;
    Status status = OK;
    for (bool found = true; status == OK && has_open_quote(lines);) {
        if (!found || lines->place.line - start.line == QUOTED_LINE_LIMIT)
            return fail_at(err, start, "a quote opens here and is not closed");
        text_add_char(&lines->line, ' ');
        status = read_line(lines, &found, err);
    }
    return status;
}

/* 0 if `text` starts with no comment. A spreadsheet's #N/A is a cell. */
static size_t comment_mark_length(const char *text)
{
    if (starts_with(text, "//"))
        return 2;
    return *text == '#' && no_value_length(text) ? 0 : strspn(text, "#%!");
}

static void cut_comment_after_number(char *text)
{
    char *mark = strchr(text, '#'), *end = mark;
    if (!mark || strchr(text, '"') || !comment_mark_length(mark))
        return;
    while (end > text && isblank((unsigned char)end[-1]))
        end--;
    if (end > text && end < mark && isdigit((unsigned char)end[-1]))
        *end = '\0';
}

/* As in a MATLAB matrix. "1,5;" is left, since its comma may be a decimal mark. */
static void cut_lone_semicolon(char *text)
{
    char *mark = strchr(text, ';');
    if (mark && !mark[1 + strspn(mark + 1, " \t")] && strcspn(text, " \t.") < (size_t)(mark - text))
        *mark = '\0';
}

Status data_lines_next(DataLines *lines, DataLine *line, Error *err)
{
    *line = (DataLine){0};
    for (;;) {
        bool found;
        lines->line.length = 0;
        text_add(&lines->line, "");
        Status status = read_line(lines, &found, err);
        if (status != OK || !found)
            return status;
        size_t indent = strspn(lines->line.data, " \t");
        size_t mark = comment_mark_length(lines->line.data + indent);
        int number = lines->place.line;
        if (!mark && (status = join_quoted_lines(lines, err)) != OK)
            return status;
        char *text = lines->line.data + (mark ? indent + mark : 0);
        cut_comment_after_number(text);
        cut_lone_semicolon(text);
        if (text[strspn(text, " \t,;\"")]) {
            *line = (DataLine){text, number, mark > 0};
            return OK;
        }
    }
}

void data_lines_close(DataLines *lines)
{
    fclose(lines->stream);
    text_free(&lines->opening);
    text_free(&lines->block);
    text_free(&lines->line);
    cells_free(&lines->cells);
}
