/* Writes exported files, but not over any that the user has made or changed. */
#include "export/export.h"

#include <string.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"

static const char mark[] = " pendulab export replaces this file only while it has the checksum ";
enum { CHECKSUM_DIGITS = 16, LARGEST_FILE = 1 << 30 };

void exported_free(Exported *exported)
{
    for (size_t i = 0; i < EXPORT_FILE_LIMIT; i++) {
        free(exported->names[i]);
        text_free(&exported->texts[i]);
    }
    text_free(&exported->summary);
    text_free(&exported->warnings);
}

static void add_checksum(Text *text, const Exported *exported)
{
    Digest digest = digest_of(text_get(text), text->length);
    text_printf(text, "\n%s%s%.*s%s\n", exported->comment_start, mark, CHECKSUM_DIGITS, digest.hex,
                exported->comment_end);
}

/* A change of line endings, as by a checkout on Windows, is no edit. */
static bool is_as_exported(const char *path, const Exported *exported)
{
    Text file = {0}, found = {0}, expected = {0};
    Error unreadable = {0};
    bool same = file_read(&file, path, LARGEST_FILE, &unreadable) == OK;
    for (size_t i = 0; i < file.length; i++)
        if (file.data[i] != '\r')
            text_add_char(&found, file.data[i]);
    add_checksum(&expected, exported);
    size_t last_line = expected.length;
    text_free(&expected);
    if (same && found.length >= last_line) {
        text_add_bytes(&expected, found.data, found.length - last_line);
        add_checksum(&expected, exported);
    }
    same = expected.length && memcmp(expected.data, text_get(&found), found.length) == 0;
    text_free(&file);
    text_free(&found);
    text_free(&expected);
    return same;
}

Status exported_write(const Exported *exported, const char *folder, bool force, Error *err)
{
    Status status = OK;
    for (size_t i = 0; i < exported->count && !force; i++) {
        char *path = path_join(folder, exported->names[i]);
        if (path_exists(path) && !is_as_exported(path, exported))
            status = fail_at(err, ((Place){path, 0}),
                             "this file has been edited, or export did not write it");
        free(path);
    }
    if (status != OK)
        return fail(err, status,
                    "Nothing was written. Choose another folder with -o, or add --force to lose "
                    "what is there.");
    status = make_folders(folder, err);
    for (size_t i = 0; i < exported->count && status == OK; i++) {
        char *path = path_join(folder, exported->names[i]);
        Text text = {0};
        text_add(&text, text_get(&exported->texts[i]));
        add_checksum(&text, exported);
        status = file_write(path, text.data, text.length, err);
        text_free(&text);
        free(path);
    }
    return status;
}

Status check_table_rows(const Experiment *experiment, Error *err)
{
    size_t rows = 0;
    for (size_t i = 0; i < experiment->system->table_count; i++)
        rows += experiment->system->tables[i].count;
    if (rows <= EXPORT_ROW_LIMIT)
        return OK;
    return fail_at(err, ((Place){experiment->config->file, 0}),
                   "the tables have %zu rows, and export writes at most %d into source code", rows,
                   EXPORT_ROW_LIMIT);
}

void write_numbers(Text *out, const double *values, size_t count, int indent)
{
    for (size_t i = 0, line_start = 0; i < count; i++) {
        if (i == 0 || out->length - line_start > 72) {
            line_start = out->length;
            text_printf(out, "\n%*s", indent - 1, "");
        }
        text_printf(out, " %s,", number_text(values[i]).text);
    }
    text_add(out, "\n");
}
