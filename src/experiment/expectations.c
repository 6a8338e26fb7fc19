#include "experiment/expectations.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "experiment/describe.h"
#include "experiment/reader.h"
#include "experiment/word_lists.h"
#include "expr/constant.h"
#include "results/columns.h"
#include "results/numeric_columns.h"

enum { LIMIT_PREFIX = sizeof "max_" - 1 };

typedef struct {
    Experiment *experiment;
    Manifest system; /* its symbols and quantities */
    NumericColumns columns;
    char **keys; /* all that a section may have */
    size_t key_count;
    Error *err;
} ExpectReader;

static void list_keys(ExpectReader *reader)
{
    static const char *const fixed[] = {"methods", "sweep", RULE_ORDER, RULE_WARNINGS, RULE_STATUS};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        *APPEND(reader->keys, reader->key_count) = string_copy(fixed[i]);
    for (size_t q = 0; q < reader->system.quantity_count; q++)
        *APPEND(reader->keys, reader->key_count) =
            string_printf("%s_%s", reader->system.quantities[q].name, RULE_TREND);
    for (size_t i = 0; i < 2 * reader->columns.count; i++)
        *APPEND(reader->keys, reader->key_count) =
            string_printf("%s_%s", i % 2 ? RULE_MIN : RULE_MAX, reader->columns.items[i / 2].name);
}

/* Names may differ by case alone, so the exact spelling comes first. NULL if there is none. */
static const char *known_key(const ExpectReader *reader, const char *typed)
{
    const char *found = NULL;
    for (size_t i = 0; i < reader->key_count; i++)
        if (strcmp(reader->keys[i], typed) == 0 ||
            (!found && strcasecmp(reader->keys[i], typed) == 0))
            found = reader->keys[i];
    return found;
}

static void report_unknown_key(const ExpectReader *reader, const ConfigEntry *entry)
{
    const char *key = entry->key;
    bool limits =
        strncasecmp(key, "max_", LIMIT_PREFIX) == 0 || strncasecmp(key, "min_", LIMIT_PREFIX) == 0;
    char *limited = string_printf("max_%s", key);
    char *moved = string_printf("%.*s%s%s", LIMIT_PREFIX, key, RESULT_PREFIX,
                                key + (limits ? LIMIT_PREFIX : 0));
    Suggestion suggestion = {.word = key};
    for (size_t i = 0; i < reader->key_count; i++)
        suggestion_offer(&suggestion, reader->keys[i]);
    const char *meant = known_key(reader, limits ? moved : limited);
    suggestion.best = meant ? meant : suggestion.best;
    report_unknown(reader->err, entry->place, limits ? "column in" : "key", suggestion,
                   limits ? "after max_ or min_ comes a column of numbers in summary.csv or "
                            "orders.csv, such as error, path_error or evaluations"
                          : "[expect] has methods, sweep, max_COLUMN, min_COLUMN, order, "
                            "NAME_trend, warnings and status");
    free(moved);
    free(limited);
}

static char *read_statuses(const ConfigEntry *entry, Error *err)
{
    const char *names[RUN_STATUS_COUNT];
    for (RunStatus status = RUN_OK; status < RUN_STATUS_COUNT; status++)
        names[status] = run_status_name(status);
    return read_words(entry, "status", names, RUN_STATUS_COUNT, err);
}

/* As in the column, spaces separate them too. */
static char *read_warnings(const ConfigEntry *entry, Error *err)
{
    char *list = read_words(entry, "warning", NULL, 0, err);
    for (char *c = list; *c; c++)
        *c = (char)(*c == ' ' ? '\n' : tolower((unsigned char)*c));
    return list;
}

static double read_bound(const ConfigEntry *entry, Error *err)
{
    Wide bound;
    return constant_wide(&bound, entry->value, UNIT_ANY, entry->place, err) == OK ? bound.hi : NAN;
}

/* Whoever limits a drift to 1e-9 does not want one of -1 to pass. */
static bool limits_size(const Expectation *line, const NumericColumn *column,
                        const ConfigSection *section)
{
    char *lower = string_printf("min_%s", column->name);
    bool one_sided = !config_entry(section, lower);
    free(lower);
    return one_sided && line->bound > 0 &&
           (numeric_column_is(column, OF_QUANTITY, "drift") ||
            numeric_column_is(column, OF_QUANTITY, "steady_drift"));
}

static void check_defined(const ExpectReader *reader, size_t quantity, Place place)
{
    if (!reader->system.quantities[quantity].defined)
        error_add(reader->err, place,
                  "the system has no energy; add 'energy = ...' to [equations], or name one of "
                  "its invariants");
}

static void check_asked_for(const ExpectReader *reader, const NumericColumn *column, Place place)
{
    for (size_t i = 0; i < reader->experiment->sweep_count; i++)
        if (column->index < reader->experiment->sweeps[i].exponent_count)
            return;
    error_add(reader->err, place, "no sweep measures %s; add 'lyapunov = %s' to one", column->name,
              column->index ? "all" : "largest");
}

static void read_limit(const ExpectReader *reader, Expectation *line, const char *key,
                       const NumericColumn *column, const ConfigSection *section,
                       const ConfigEntry *entry)
{
    line->bound = read_bound(entry, reader->err);
    record_set(&line->subject, column->name);
    record_set(&line->rule, starts_with(key, RULE_MIN)           ? RULE_MIN
                            : limits_size(line, column, section) ? RULE_MAX_SIZE
                                                                 : RULE_MAX);
    if (column->owner == OF_QUANTITY)
        check_defined(reader, column->index, entry->place);
    if (column->owner == OF_EXPONENT)
        check_asked_for(reader, column, entry->place);
}

static char *read_trend(const ExpectReader *reader, Expectation *line, const char *key,
                        const ConfigEntry *entry)
{
    record_set(&line->rule, RULE_TREND);
    record_set(&line->subject, key);
    *strrchr(line->subject, '_') = '\0';
    if (strcmp(line->subject, reader->system.quantities[ENERGY].name) == 0)
        check_defined(reader, ENERGY, entry->place);
    return read_words(entry, "trend", trend_names, TREND_COUNT, reader->err);
}

static void read_rule(const ExpectReader *reader, Expectation *line, const char *key,
                      const ConfigSection *section, const ConfigEntry *entry)
{
    bool limits = starts_with(key, "max_") || starts_with(key, "min_");
    const NumericColumn *column =
        limits ? numeric_column_find(&reader->columns, key + LIMIT_PREFIX) : NULL;
    char *words = NULL;
    record_set(&line->rule, key);
    if (column)
        read_limit(reader, line, key, column, section, entry);
    else if (strcmp(key, RULE_ORDER) == 0)
        line->bound = read_bound(entry, reader->err);
    else if (strcmp(key, RULE_STATUS) == 0)
        words = read_statuses(entry, reader->err);
    else if (strcmp(key, RULE_WARNINGS) == 0)
        words = read_warnings(entry, reader->err);
    else
        words = read_trend(reader, line, key, entry);
    record_set(&line->words, words);
    free(words);
}

static void read_section(const ExpectReader *reader, const ConfigSection *section)
{
    Experiment *experiment = reader->experiment;
    const ConfigEntry *choosers[] = {config_entry(section, "methods"),
                                     config_entry(section, "sweep")};
    char *chosen_methods =
        read_method_choice(&reader->system, experiment, choosers[0], reader->err);
    char *chosen_sweeps = read_sweep_choice(&reader->system, choosers[1], reader->err);
    bool asks = false;
    for (size_t i = 0; i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        if (entry == choosers[0] || entry == choosers[1])
            continue;
        asks = true;
        const char *key = known_key(reader, entry->key);
        if (!key) {
            report_unknown_key(reader, entry);
        } else if (strcmp(key, "methods") == 0 || strcmp(key, "sweep") == 0) {
            report_duplicate(reader->err, entry, config_entry(section, key));
        } else {
            Expectation *line = APPEND(experiment->expectations, experiment->expectation_count);
            fields_init(expectation_fields, line);
            record_set(&line->name, section->name);
            record_set(&line->methods, chosen_methods);
            record_set(&line->sweeps, chosen_sweeps);
            free(line->text);
            line->text = string_printf("%s = %s", key, entry->value);
            read_rule(reader, line, key, section, entry);
        }
    }
    if (!asks)
        error_add(reader->err, section->place,
                  "this section expects nothing; add a line such as 'max_error = 1e-6'");
    free(chosen_methods);
    free(chosen_sweeps);
}

void read_expectations(Experiment *experiment, Error *err)
{
    const Config *config = experiment->config;
    if (!config_section(config, "expect"))
        return;
    ExpectReader reader = {.experiment = experiment, .err = err};
    describe_names(&reader.system, experiment);
    reader.columns = numeric_columns_new(&reader.system);
    list_keys(&reader);
    for (size_t i = 0; i < config->section_count; i++)
        if (strcmp(config->sections[i].kind, "expect") == 0)
            read_section(&reader, &config->sections[i]);
    strings_free(reader.keys, reader.key_count);
    numeric_columns_free(&reader.columns);
    manifest_free(&reader.system);
}
