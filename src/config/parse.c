/* Reads INI text line by line: section headers, keys, comments and continued values. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "base/memory.h"
#include "config/config.h"
#include "config/decode.h"
#include "config/value.h"

enum { FAULT_LIMIT = 100, TAB_WIDTH = 8 };

typedef struct {
    Config *config;
    Error *err;
    size_t earlier_faults, item_count;
    const char *rest; /* the lines not yet read */
    Place place;      /* of the current line */
    Text line;
    size_t indent;
    ConfigSection *section; /* NULL before the first header, and after a faulty one */
    bool seen_header;

    ConfigEntry open; /* the entry that a following line may continue, if it has a key */
    Text value;
    size_t open_indent;
    int depth; /* of its unclosed brackets */
} IniParser;

static bool is_prose(const IniParser *parser, const char *key)
{
    bool label = strcasecmp(key, "xlabel") == 0 || strcasecmp(key, "ylabel") == 0;
    return strcasecmp(key, "title") == 0 ||
           (label && parser->section && strcmp(parser->section->kind, "figure") == 0);
}

static bool ends_with_any(const Text *text, const char *const *endings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t width = strlen(endings[i]);
        if (text->length >= width && strcmp(text_get(text) + text->length - width, endings[i]) == 0)
            return true;
    }
    return false;
}

static bool starts_with_any(const char *text, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (starts_with(text, starts[i]))
            return true;
    return false;
}

static void drop_ending(Text *text, const char *characters)
{
    while (text->length && strchr(characters, text->data[text->length - 1]))
        text->data[--text->length] = '\0';
}

static void close_entry(IniParser *parser)
{
    ConfigEntry entry = parser->open;
    parser->open = (ConfigEntry){0};
    if (entry.key && parser->section) {
        if (!is_prose(parser, entry.key))
            drop_ending(&parser->value, ", ");
        entry.value = value_unquoted(text_get(&parser->value), parser->value.length);
        *APPEND(parser->section->entries, parser->section->entry_count) = entry;
    } else {
        free(entry.key);
    }
    text_free(&parser->value);
}

/* "0.01; 0.005" is a list in much of Europe: reading the rest as a comment would lose runs. */
static bool is_semicolon_list(const char *text, size_t length)
{
    const char *rest = text + length;
    return length > 0 && isdigit((unsigned char)rest[-1]) && rest[0] == ';' &&
           strpbrk(rest, "0123456789") && !rest[strspn(rest, "0123456789.,;eE+- ")];
}

static void add_to_value(IniParser *parser, const char *text)
{
    bool prose = is_prose(parser, parser->open.key);
    size_t length = value_length(text, prose);
    if (is_semicolon_list(text, length))
        error_add(parser->err, parser->place,
                  "';' starts a comment, so the numbers after it would be lost; separate a list "
                  "with commas, or put a space before a comment");
    for (size_t i = 0; i < length && !prose; i++)
        parser->depth += (text[i] == '(') - (text[i] == ')');
    text_add_bytes(&parser->value, text, length);
    drop_ending(&parser->value, " ");
}

/* Joins a line that has no key to the open entry, if its indentation or punctuation says that it
 * belongs there. Lines that each hold a whole value are a list. */
static bool continue_entry(IniParser *parser, const char *text)
{
    static const char *const signs[] = {"+", "-", "−"};
    static const char *const joints[] = {"+", "-", "−",  "*", "×", "·",  "/",
                                         "^", ",", "\\", "<", ">", "<=", ">="};
    static const char *const words[] = {"and ", "or "};
    if (!parser->open.key)
        return false;
    bool prose = is_prose(parser, parser->open.key);
    bool unfinished = !parser->value.length || parser->depth > 0 ||
                      ends_with_any(&parser->value, joints, COUNT_OF(joints));
    bool attaches = starts_with_any(text, joints, COUNT_OF(joints)) ||
                    starts_with_any(text, words, COUNT_OF(words));
    if (parser->indent <= parser->open_indent && (prose || !(unfinished || attaches)))
        return false;
    if (!unfinished && starts_with_any(text, signs, COUNT_OF(signs)))
        parser->open.signed_line = parser->place.line;
    drop_ending(&parser->value, "\\ ");
    text_separate(&parser->value, prose || unfinished || attaches ? " " : ", ");
    add_to_value(parser, text);
    return true;
}

/* Word processors turn the apostrophes of theta' into other marks. */
static char *key_with_plain_primes(const char *key)
{
    Text plain = {0};
    while (*key) {
        bool one = starts_with(key, "′") || starts_with(key, "’"), two = starts_with(key, "″");
        if (one || two)
            text_add(&plain, one ? "'" : "''");
        else
            text_add_char(&plain, *key);
        key += one || two ? strlen("′") : 1;
    }
    return text_take(&plain);
}

/* `text` is the line, and has its '=' or ':' after `key_length` bytes. */
static void open_entry(IniParser *parser, char *text, size_t key_length)
{
    close_entry(parser);
    text[key_length] = '\0';
    parser->open =
        (ConfigEntry){.key = key_with_plain_primes(value_trim(text)), .place = parser->place};
    parser->open_indent = parser->indent;
    parser->depth = 0;
    add_to_value(parser, text + key_length + 1);
}

static void add_section(IniParser *parser, char *header)
{
    size_t kind_length = strcspn(header, " ");
    char *name = value_unquoted(header + kind_length, strlen(header + kind_length));
    header[kind_length] = '\0';
    /* Quotes do not count, since a name may gain them when it is written. */
    if (!kind_length || kind_length + (*name ? 1 + strlen(name) : 0) > CONFIG_HEADER_LIMIT)
        error_add(parser->err, parser->place, "a section's name must have 1 to %d bytes",
                  CONFIG_HEADER_LIMIT);
    else
        parser->section = config_add_section(parser->config, header, name, parser->place);
    free(name);
}

static void open_section(IniParser *parser, char *text)
{
    close_entry(parser);
    parser->section = NULL;
    parser->seen_header = true;
    char *end = strchr(text, ']');
    while (end && !value_at_end(end + 1))
        end = strchr(end + 1, ']');
    if (!end) {
        error_add(parser->err, parser->place,
                  "a section's header must end with ']' and stand on a line of its own");
        return;
    }
    *end = '\0';
    add_section(parser, value_trim(text + 1));
}

/* Whether the '=' at `at` is part of <=, >=, != or ==. */
static bool is_comparison(const char *text, size_t at)
{
    return text[at] == '=' && (text[at + 1] == '=' || (at > 0 && strchr("<>!", text[at - 1])));
}

/* Spaces before the '=' do not count, or a key would not fit once it is written with one. */
static bool key_fits(const char *text, size_t length)
{
    while (length > CONFIG_KEY_LIMIT && text[length - 1] == ' ')
        length--;
    return length <= CONFIG_KEY_LIMIT;
}

static void parse_line(IniParser *parser, char *text)
{
    size_t key_length = strcspn(text, "=:#;");
    bool has_key = text[key_length] == '=' || text[key_length] == ':';
    if (text[0] == '[') {
        parser->item_count++;
        open_section(parser, text);
    } else if (!parser->seen_header) {
        error_add(parser->err, parser->place,
                  "text before the first section; start with a header such as [experiment], or "
                  "put ';' before a comment");
    } else if (is_comparison(text, key_length) && continue_entry(parser, text)) {
        return;
    } else if (has_key && key_length > 0 && key_fits(text, key_length)) {
        parser->item_count++;
        open_entry(parser, text, key_length);
    } else if (has_key) {
        close_entry(parser);
        error_add(parser->err, parser->place, "a key must have 1 to %d bytes", CONFIG_KEY_LIMIT);
    } else if (!continue_entry(parser, text)) {
        close_entry(parser);
        error_add(parser->err, parser->place,
                  "expected 'key = value' or '[section]', got '%.*s'; indent a line that "
                  "continues a value",
                  (int)utf8_prefix(text, 60), text);
    }
}

/* The next line, trimmed; empty if it cannot be decoded. */
static char *next_line(IniParser *parser)
{
    const char *start = parser->rest;
    size_t length = strcspn(start, "\r\n");
    parser->rest += length + (starts_with(start + length, "\r\n") ? 2 : start[length] != '\0');
    parser->place.line++;
    text_free(&parser->line);
    if (decode_line(&parser->line, start, length, parser->place, parser->err) != OK)
        text_free(&parser->line);
    text_add(&parser->line, "");
    char *text = value_trim(parser->line.data);
    parser->indent = (size_t)(text - parser->line.data) + (TAB_WIDTH - 1) * strspn(start, "\t");
    return text;
}

static void parse_lines(IniParser *parser)
{
    while (*parser->rest && parser->err->count - parser->earlier_faults < FAULT_LIMIT) {
        char *text = next_line(parser);
        if (!value_at_end(text))
            parse_line(parser, text);
        if (parser->item_count > CONFIG_ITEM_LIMIT) {
            error_add(parser->err, parser->place, "more than the limit of %d sections and keys",
                      CONFIG_ITEM_LIMIT);
            break;
        }
    }
    close_entry(parser);
}

static void drop_repeated_keys(ConfigSection *section, Error *err)
{
    size_t kept = 0;
    for (size_t i = 0; i < section->entry_count; i++) {
        ConfigEntry entry = section->entries[i];
        size_t first = 0;
        while (first < kept && strcmp(section->entries[first].key, entry.key) != 0)
            first++;
        if (first == kept) {
            section->entries[kept++] = entry;
            continue;
        }
        error_add(err, entry.place, "duplicate key '%s', first set on line %d; keep one of them",
                  entry.key, section->entries[first].place.line);
        free(entry.key);
        free(entry.value);
    }
    section->entry_count = kept;
}

static void check_repeats(Config *config, Error *err)
{
    for (size_t i = 0; i < config->section_count; i++) {
        ConfigSection *section = &config->sections[i];
        const ConfigSection *first = config_named_section(config, section->kind, section->name);
        if (first != section)
            error_add(err, section->place,
                      "duplicate section [%s%s%s], first opened on line %d; join them, or give "
                      "each its own name",
                      section->kind, *section->name ? " " : "", section->name, first->place.line);
        drop_repeated_keys(section, err);
    }
}

static Status parse_bytes(Config **out, const char *file, const char *bytes, size_t count,
                          Error *err)
{
    *out = NULL;
    Place whole = {file, 0};
    Text text = {0};
    IniParser parser = {.err = err, .earlier_faults = err->count};
    if (decode_file(&text, bytes, count, whole, err) == OK) {
        *out = parser.config = allocate(1, sizeof **out);
        parser.place.file = parser.config->file = string_copy(file);
        parser.rest = text_get(&text);
        parse_lines(&parser);
        check_repeats(parser.config, err);
    }
    text_free(&parser.line);
    text_free(&text);
    return err->count > parser.earlier_faults ? BAD_INPUT : OK;
}

Status config_parse(Config **out, const char *file, const char *bytes, size_t count, Error *err)
{
    *out = NULL;
    if (count > CONFIG_SIZE_LIMIT)
        return fail_at(err, ((Place){file, 0}), "the file is larger than the limit of %d bytes",
                       CONFIG_SIZE_LIMIT);
    return parse_bytes(out, file, bytes, count, err);
}

Status config_parse_own(Config **out, const char *file, const char *text, Error *err)
{
    return parse_bytes(out, file, text, strlen(text), err);
}

Status config_read(Config **out, const char *path, Error *err)
{
    *out = NULL;
    Text bytes = {0};
    Status status = file_read(&bytes, path, CONFIG_SIZE_LIMIT, err);
    if (status == OK)
        status = config_parse(out, path, bytes.data, bytes.length, err);
    text_free(&bytes);
    return status;
}
