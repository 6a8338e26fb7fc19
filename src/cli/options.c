#include "cli/table.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "report/formats.h"

enum { MOST_JOBS = 4096, MOST_SHARDS = 100000 };

/* Each reader stores a value in its member of Options, or says what it expected instead. */
typedef const char *Reader(void *member, const char *value);

static void add_word(const char *const **words, size_t *count, const char *word)
{
    const char **list = (const char **)*words;
    *APPEND(list, *count) = word;
    *words = list;
}

static const char *read_text(void *member, const char *value)
{
    *(const char **)member = value;
    return value[0] ? NULL : "a value that is not empty";
}

static const char *read_setting(void *member, const char *value)
{
    ExperimentEdits *edits = member;
    add_word(&edits->settings, &edits->setting_count, value);
    return NULL;
}

static const char *read_stepper(void *member, const char *value)
{
    ExperimentEdits *edits = member;
    add_word(&edits->stepper_files, &edits->stepper_file_count, value);
    return NULL;
}

/* Reads a number from 1 to `most` that `stop` follows; 0 if there is none. */
static int whole_number(const char *text, char stop, int most)
{
    char *end;
    long number = strtol(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == stop && number <= most ? (int)number : 0;
}

static const char *read_count(void *member, const char *value)
{
    int *count = member;
    *count = whole_number(value, '\0', MOST_JOBS);
    return *count ? NULL : "a whole number from 1 to 4096";
}

static const char *read_shard(void *member, const char *value)
{
    Shard *shard = member;
    const char *slash = strchr(value, '/');
    shard->count = slash ? whole_number(slash + 1, '\0', MOST_SHARDS) : 0;
    shard->number = whole_number(value, '/', shard->count);
    return shard->number ? NULL : "I/N, such as 2/8, with I from 1 to N, and N at most 100000";
}

static const char *read_positive(void *member, const char *value)
{
    char *end;
    double number = strtod(value, &end);
    *(double *)member = number;
    return !*end && number > 0 && isfinite(number) ? NULL : "a positive number, such as 1e-6";
}

static const char *read_factor(void *member, const char *value)
{
    return !read_positive(member, value) && *(double *)member >= 1
               ? NULL
               : "a factor of at least 1, such as 1.5";
}

static unsigned format_named(const char *name)
{
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        if (strcasecmp(name, report_formats[i].ending) == 0)
            return report_formats[i].flag;
    return 0;
}

static const char *read_formats(void *member, const char *value)
{
    unsigned *formats = member;
    char *names = string_copy(value), *rest = NULL;
    bool known = true;
    for (char *name = strtok_r(names, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        known &= format_named(name) != 0;
        *formats |= format_named(name);
    }
    free(names);
    return known && *formats ? NULL
                             : "svg, png or pdf for figures, md or tex for tables, or several with "
                               "commas between";
}

static Reader *reader_for(ValueKind kind)
{
    static Reader *const readers[VALUE_KIND_COUNT] = {
        [VALUE_SETTING] = read_setting,   [VALUE_STEPPER] = read_stepper,
        [VALUE_JOBS] = read_count,        [VALUE_SHARD] = read_shard,
        [VALUE_POSITIVE] = read_positive, [VALUE_FORMATS] = read_formats,
        [VALUE_FACTOR] = read_factor,
    };
    return readers[kind] ? readers[kind] : read_text;
}

typedef struct {
    const Command *command;
    Options *options;
    char *const *next, *const *end; /* the words still to be read */
    Error *err;
} OptionParser;

static Status PRINTF_LIKE(2, 3) usage_error(const OptionParser *parser, const char *format, ...)
{
    Text cause = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&cause, format, arguments);
    va_end(arguments);
    const char *name = parser->command->name;
    Status status = fail(parser->err, BAD_INPUT, "pendulab %s: %s\n  See `pendulab %s --help`.",
                         name, text_get(&cause), name);
    text_free(&cause);
    return status;
}

/* `attached` is the value that came in the same word, or NULL. */
static Status read_option(OptionParser *parser, const OptionSpec *option, const char *attached)
{
    void *member = (char *)parser->options + option->offset;
    if (!command_takes(parser->command, option))
        return usage_error(parser, "--%s does not apply to this command", option->name);
    if (option->kind == VALUE_NONE) {
        *(bool *)member = true;
        return attached ? usage_error(parser, "--%s takes no value", option->name) : OK;
    }
    if (!attached && (parser->next == parser->end || starts_with(*parser->next, "--")))
        return usage_error(parser, "--%s needs a value: %s", option->name, option->placeholder);
    const char *value = attached ? attached : *parser->next++;
    const char *expected = reader_for(option->kind)(member, value);
    if (expected)
        return usage_error(parser, "--%s needs %s, not \"%s\"", option->name, expected, value);
    return OK;
}

/* By name or, if that is NULL, by letter; the command's own if there are several. NULL if none. */
static const OptionSpec *find_option(const Command *command, const char *name, char letter)
{
    const OptionSpec *found = NULL;
    for (const OptionSpec *option = option_specs; option->name; option++) {
        bool matches = name ? strcmp(option->name, name) == 0 : option->letter == letter;
        if (matches && (!found || command_takes(command, option)))
            found = option;
    }
    return found;
}

static Status unknown_option(const OptionParser *parser, const char *name)
{
    Suggestion suggestion = {.word = name};
    for (const OptionSpec *option = option_specs; option->name; option++)
        if (command_takes(parser->command, option))
            suggestion_offer(&suggestion, option->name);
    if (suggestion.best)
        return usage_error(parser, "unknown option --%s; did you mean --%s?", name,
                           suggestion.best);
    return usage_error(parser, "unknown option --%s", name);
}

/* "--name" or "--name=value" */
static Status read_long_option(OptionParser *parser, const char *word)
{
    const char *equals = strchr(word, '=');
    char *name = string_printf("%.*s", (int)strcspn(word + 2, "="), word + 2);
    const OptionSpec *option = find_option(parser->command, name, 0);
    Status status = option ? read_option(parser, option, equals ? equals + 1 : NULL)
                           : unknown_option(parser, name);
    free(name);
    return status;
}

/* "-q", "-j", "-j2" or "-qj2" */
static Status read_short_options(OptionParser *parser, const char *word)
{
    Status status = OK;
    for (const char *letter = word + 1; status == OK && *letter; letter++) {
        const OptionSpec *option = find_option(parser->command, NULL, *letter);
        if (!option)
            return usage_error(parser, "unknown option %s", word);
        if (option->kind != VALUE_NONE)
            return read_option(parser, option, letter[1] ? letter + 1 : NULL);
        status = read_option(parser, option, NULL);
    }
    return status;
}

static Status check_argument_count(const OptionParser *parser)
{
    const Options *options = parser->options;
    const char *wanted = parser->command->arguments;
    size_t count = 1;
    for (const char *c = wanted; *c; c++)
        count += *c == ' ';
    if (options->argument_count < count)
        return usage_error(parser, "expected %s", wanted);
    if (options->argument_count > count && !ends_with(wanted, "..."))
        return usage_error(parser, "expected %s%s, but \"%s\" follows it", count == 1 ? "one " : "",
                           wanted, options->arguments[count]);
    return OK;
}

Status options_parse(Options *options, const Command *command, char *const *words, size_t count,
                     Error *err)
{
    *options = (Options){.jobs = available_cores(), .shard = {1, 1}};
    OptionParser parser = {command, options, words, words + count, err};
    bool options_ended = false;
    Status status = OK;
    while (status == OK && parser.next < parser.end) {
        const char *word = *parser.next++;
        if (options_ended || word[0] != '-' || !word[1])
            add_word(&options->arguments, &options->argument_count, word);
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else if (word[1] == '-')
            status = read_long_option(&parser, word);
        else
            status = read_short_options(&parser, word);
    }
    if (!options->formats)
        options->formats = FORMAT_SVG;
    return status == OK ? check_argument_count(&parser) : status;
}

void options_free(Options *options)
{
    free((void *)options->arguments);
    free((void *)options->edits.settings);
    free((void *)options->edits.stepper_files);
}
