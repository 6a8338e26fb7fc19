/* [sweep] and [ensemble] sections, turned into checked lists. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "study/experiment_reader.h"

/* A symbol's meaning is KEY_COUNT plus its number. */
enum {
    KEY_METHODS,
    KEY_DT,
    KEY_TOLERANCE,
    KEY_ABS_TOLERANCE,
    KEY_PRECISION,
    KEY_SUMMATION,
    KEY_EVENTS,
    KEY_FIGURES,
    KEY_COUNT
};

static const char *const fixed_keys[KEY_COUNT] = {
    "methods", "dt", "tolerance", "abs_tolerance", "precision", "summation", "events", "figures",
};

static const char SYMBOL_PREFIX[] = "param.";

/* A sweep's axes before their ranges are expanded. */
typedef struct {
    NumberList *lists;
    size_t count;
} Grid;

bool is_sweep_kind(const char *kind)
{
    return strcmp(kind, "sweep") == 0 || strcmp(kind, "ensemble") == 0;
}

static const char *without_prefix(const char *key)
{
    size_t length = strlen(SYMBOL_PREFIX);
    return strncasecmp(key, SYMBOL_PREFIX, length) == 0 ? key + length : key;
}

int sweep_key_meaning(const System *system, const char *key)
{
    for (int i = 0; i < KEY_COUNT; i++)
        if (strcasecmp(key, fixed_keys[i]) == 0)
            return i;
    int symbol = system ? system_find_symbol(system, without_prefix(key)) : -1;
    return symbol < 0 ? -1 : KEY_COUNT + symbol;
}

static void report_unknown_key(const System *system, const ConfigEntry *entry, Error *err)
{
    Suggestion suggestion = {.word = without_prefix(entry->key)};
    for (size_t i = 0; i < KEY_COUNT; i++)
        suggestion_offer(&suggestion, fixed_keys[i]);
    for (size_t i = 0; system && i < system->parameter_count + system->dim; i++)
        suggestion_offer(&suggestion, system->symbols[i].name);
    if (!suggestion.best && strcasecmp(entry->key, "tol") == 0)
        suggestion.best = fixed_keys[KEY_TOLERANCE];
    /* Without a system, the key may well be one of its symbols: then its list can be checked. */
    if (system || (suggestion.best && strlen(suggestion.best) > strlen("dt"))) {
        report_unknown(err, entry->place, "key", suggestion,
                       "a sweep takes methods, dt, tolerance, abs_tolerance, precision, summation, "
                       "events, figures, and the system's parameters and states");
        return;
    }
    NumberList list;
    number_list_read(&list, entry, QUANTITY_ANY, err);
    number_list_free(&list);
}

static bool has_method(const Settings *settings, const Method *method)
{
    for (size_t i = 0; i < settings->method_count; i++)
        if (settings->methods[i] == method)
            return true;
    return false;
}

static void read_methods(Reader *reader, Settings *settings, const ConfigEntry *entry)
{
    const Experiment *experiment = reader->experiment;
    char **names;
    size_t count;
    config_list(&names, &count, entry, reader->err);
    for (size_t i = 0; i < count; i++) {
        /* A [method] section that is not among the own methods has had its fault reported. */
        Error reported = {0};
        bool has_section = config_named_section(experiment->config, "method", names[i]);
        const Method *method =
            method_require(names[i], experiment->own_methods, experiment->own_method_count,
                           entry->place, has_section ? &reported : reader->err);
        if (method && !has_method(settings, method))
            *APPEND(settings->methods, settings->method_count) = method;
    }
    strings_free(names, count);
}

/* Ignores case, and reads `_` and a space as `-`. */
static size_t find_choice(char *word, const char *const *names, size_t count)
{
    for (char *c = word; (c = strpbrk(c, "_ "));)
        *c = '-';
    size_t at = 0;
    while (at < count && strcasecmp(word, names[at]) != 0)
        at++;
    return at;
}

static Choices read_choices(const ConfigEntry *entry, const char *const *names, size_t name_count,
                            Error *err)
{
    Choices choices = {0};
    bool chosen[PRECISION_COUNT] = {false};
    char **words;
    size_t count;
    config_list(&words, &count, entry, err);
    for (size_t i = 0; i < count; i++) {
        size_t choice = find_choice(words[i], names, name_count);
        if (choice < name_count) {
            if (!chosen[choice])
                choices.items[choices.count++] = choice;
            chosen[choice] = true;
            continue;
        }
        Text all = {0};
        for (size_t j = 0; j < name_count; j++)
            text_printf(&all, "%s%s", j == 0 ? "" : j + 1 < name_count ? ", " : " or ", names[j]);
        error_add(err, entry->place, "unknown value '%.*s' of '%s'; write %s",
                  (int)utf8_prefix(words[i], 60), words[i], entry->key, text_get(&all));
        text_free(&all);
    }
    strings_free(words, count);
    return choices;
}

static Choices read_precisions(const ConfigEntry *entry, Error *err)
{
    const char *names[PRECISION_COUNT];
    for (size_t i = 0; i < PRECISION_COUNT; i++)
        names[i] = precisions[i].name;
    return read_choices(entry, names, PRECISION_COUNT, err);
}

/* The ends of its ranges bound a list. */
static double least_of(const NumberList *list)
{
    double least = INFINITY;
    Error checked_already = {0};
    for (size_t i = 0; i < list->range_count; i++) {
        Wide first, last;
        constant_wide(&first, list->ranges[i].first, list->quantity, list->place, &checked_already);
        constant_wide(&last, list->ranges[i].last, list->quantity, list->place, &checked_already);
        least = fmin(least, fmin(first.hi, last.hi));
    }
    return least;
}

/* Gives the least of the list. */
static double read_positive(NumberList *list, const ConfigEntry *entry, Quantity quantity,
                            Error *err)
{
    number_list_read(list, entry, quantity, err);
    double least = least_of(list);
    if (least <= 0)
        error_add(err, entry->place, "%s must be positive, got %s", entry->key,
                  number_text(least).text);
    return least;
}

static void read_steps(Reader *reader, Settings *settings, const ConfigEntry *entry)
{
    double least = read_positive(&settings->dt, entry, QUANTITY_TIME, reader->err);
    double steps = reader->experiment->duration.hi / least;
    if (least > 0 && steps > EXPERIMENT_STEP_LIMIT)
        error_add(reader->err, entry->place,
                  "dt = %g takes %.3g steps, over the limit of %g in a run; raise dt or shorten "
                  "the duration",
                  least, steps, EXPERIMENT_STEP_LIMIT);
}

static void read_axis(Reader *reader, Sweep *sweep, Grid *grid, size_t symbol,
                      const ConfigEntry *entry)
{
    NumberList list;
    number_list_read(&list, entry, symbol_quantity(&reader->experiment->system->symbols[symbol]),
                     reader->err);
    if (list.count == 0)
        return;
    *APPEND(grid->lists, grid->count) = list;
    *APPEND(sweep->axes, sweep->axis_count) = (Axis){.symbol = symbol, .place = entry->place};
}

static void read_entry(Reader *reader, Sweep *sweep, Settings *settings, Grid *grid, int meaning,
                       const ConfigEntry *entry)
{
    static const char *const summations[] = {"plain", "compensated"};
    static const char *const events[] = {"ignore", "locate"};
    static const char *const figures[] = {"overlays", "each"};
    Error *err = reader->err;
    switch (meaning) {
    case KEY_METHODS:
        read_methods(reader, settings, entry);
        break;
    case KEY_DT:
        read_steps(reader, settings, entry);
        break;
    case KEY_TOLERANCE:
        read_positive(&settings->tolerance, entry, QUANTITY_PLAIN, err);
        break;
    case KEY_ABS_TOLERANCE:
        read_positive(&settings->abs_tolerance, entry, QUANTITY_PLAIN, err);
        break;
    case KEY_PRECISION:
        settings->precision = read_precisions(entry, err);
        break;
    case KEY_SUMMATION:
        settings->summation = read_choices(entry, summations, COUNT_OF(summations), err);
        break;
    case KEY_EVENTS:
        settings->events = read_choices(entry, events, COUNT_OF(events), err);
        break;
    case KEY_FIGURES: {
        Choices wanted = read_choices(entry, figures, COUNT_OF(figures), err);
        sweep->figure_each = wanted.items[0] || wanted.items[1];
        break;
    }
    default:
        if (reader->experiment->system)
            read_axis(reader, sweep, grid, (size_t)(meaning - KEY_COUNT), entry);
    }
}

/* False if a key is unknown: then a missing key is likely to be that one. */
static bool read_entries(Reader *reader, Sweep *sweep, Settings *settings, Grid *grid)
{
    const System *system = reader->experiment->system;
    const ConfigSection *section = settings->section;
    size_t symbol_count = system ? system->parameter_count + system->dim : 0;
    const ConfigEntry **set_by = allocate(KEY_COUNT + symbol_count, sizeof *set_by);
    bool all_known = true;
    for (size_t i = 0; i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        int meaning = sweep_key_meaning(system, entry->key);
        if (meaning < 0) {
            report_unknown_key(system, entry, reader->err);
            all_known = false;
        } else if (set_by[meaning]) {
            report_duplicate(reader->err, entry, set_by[meaning]);
        } else {
            set_by[meaning] = entry;
            read_entry(reader, sweep, settings, grid, meaning, entry);
        }
    }
    free(set_by);
    return all_known;
}

static void check_complete(const Settings *settings, Error *err)
{
    const ConfigSection *section = settings->section;
    const ConfigEntry *absolute = config_entry(section, "abs_tolerance");
    bool has_tolerance = config_entry(section, "tolerance");
    if (!config_entry(section, "methods") && settings->method_count == 0)
        error_add(err, section->place, "this %s has no methods; add a line such as 'methods = rk4'",
                  section->kind);
    if (absolute && !has_tolerance)
        error_add(
            err, absolute->place,
            "abs_tolerance needs a relative tolerance; add a line such as 'tolerance = 1e-9'");
    else if (!has_tolerance && !config_entry(section, "dt"))
        error_add(err, section->place,
                  "this %s has neither dt nor tolerance; add a line such as 'dt = 0.01'",
                  section->kind);
}

/* A stepper from the command line that no sweep names joins those with fixed steps. */
static void place_own_method(Reader *reader, const Method *method)
{
    Experiment *experiment = reader->experiment;
    bool used = false, joins = method->engine == ENGINE_USER_C;
    for (size_t i = 0; i < experiment->sweep_count; i++)
        if (has_method(&reader->settings[i], method))
            return;
    for (size_t i = 0; joins && i < experiment->sweep_count; i++) {
        Settings *settings = &reader->settings[i];
        if (config_entry(settings->section, "dt")) {
            *APPEND(settings->methods, settings->method_count) = method;
            used = true;
        }
    }
    if (!used && experiment->sweep_count > 0)
        reader_warn(reader, (Place){experiment->config->file, 0},
                    "no sweep runs the method '%s'; %s", method->name,
                    joins ? "it needs a sweep that has dt" : "add it to a sweep's methods");
}

static Status check_size(const Reader *reader, const Grid *grids)
{
    const Experiment *experiment = reader->experiment;
    const System *system = experiment->system;
    double runs = 0, members = 0, values = 0;
    for (size_t i = 0; i < experiment->sweep_count; i++) {
        double points = 1;
        for (size_t j = 0; j < grids[i].count; j++)
            points *= grids[i].lists[j].count;
        bool ensemble = experiment->sweeps[i].ensemble;
        const Settings *settings = &reader->settings[i];
        double listed =
            settings->dt.count + settings->tolerance.count + settings->abs_tolerance.count;
        /* A list that no method uses is still expanded. */
        runs += fmax(fmax(1, listed / 2), settings_run_count(settings)) * (ensemble ? 1 : points);
        members += ensemble ? points : 0;
        values += ensemble || !system ? 0 : points * (system->parameter_count + system->dim);
        Place place = settings->section->place;
        if (runs > EXPERIMENT_RUN_LIMIT)
            return fail_at(reader->err, place,
                           "this makes %.15g runs, over the limit of %d in a file; shorten the "
                           "lists, or use an [ensemble] for a grid of starts",
                           runs, EXPERIMENT_RUN_LIMIT);
        if (members > EXPERIMENT_MEMBER_LIMIT)
            return fail_at(reader->err, place,
                           "this makes %.15g members, over the limit of %d in a file; use a "
                           "coarser grid",
                           members, EXPERIMENT_MEMBER_LIMIT);
        if (values > EXPERIMENT_VALUE_LIMIT)
            return fail_at(reader->err, place,
                           "this makes %.15g parameters and initial values, over the limit of %d "
                           "in a file; shorten the lists",
                           values, EXPERIMENT_VALUE_LIMIT);
    }
    return OK;
}

static void expand_axis(Reader *reader, Axis *axis, NumberList *list, bool ensemble)
{
    const Symbol *symbol = &reader->experiment->system->symbols[axis->symbol];
    for (size_t i = 0; i < 2 * list->range_count; i++) {
        const char *end = i % 2 ? list->ranges[i / 2].first : list->ranges[i / 2].last;
        Wide value;
        if (constant_wide(&value, end, list->quantity, list->place, reader->err) == OK &&
            warn_of_degrees(reader, symbol, end, value.hi, list->place))
            break;
    }
    if (ensemble) {
        axis->values = number_list_doubles(list);
    } else {
        number_list_expand(list);
        axis->values = allocate(list->count, sizeof *axis->values);
        for (size_t i = 0; i < list->count; i++)
            axis->values[i] = list->values[i].hi;
        axis->texts = list->texts;
        list->texts = NULL;
    }
    axis->count = list->count;
}

static void expand_sweep(Reader *reader, Sweep *sweep, Settings *settings, Grid *grid)
{
    number_list_expand(&settings->dt);
    number_list_expand(&settings->tolerance);
    number_list_expand(&settings->abs_tolerance);
    sweep->member_count = 1;
    for (size_t i = 0; i < grid->count; i++) {
        expand_axis(reader, &sweep->axes[i], &grid->lists[i], sweep->ensemble);
        sweep->member_count *= sweep->axes[i].count;
    }
}

static Sweep *add_sweep(Reader *reader, const ConfigSection *section)
{
    Experiment *experiment = reader->experiment;
    const char *name = *section->name ? section->name : section->kind;
    for (size_t i = 0; i < experiment->sweep_count; i++)
        if (strcasecmp(experiment->sweeps[i].name, name) == 0 &&
            config_named_section(experiment->config, section->kind, section->name) == section)
            error_add(reader->err, section->place,
                      "the name '%s' is already used on line %d; give each sweep its own", name,
                      reader->settings[i].section->place.line);
    const Choices first = {.count = 1};
    reader->settings[experiment->sweep_count] =
        (Settings){.section = section, .precision = first, .summation = first, .events = first};
    Sweep *sweep = APPEND(experiment->sweeps, experiment->sweep_count);
    sweep->name = string_copy(name);
    sweep->ensemble = strcmp(section->kind, "ensemble") == 0;
    return sweep;
}

void read_sweeps(Reader *reader)
{
    Experiment *experiment = reader->experiment;
    const Config *config = experiment->config;
    reader->settings = allocate(config->section_count, sizeof *reader->settings);
    Grid *grids = allocate(config->section_count, sizeof *grids);
    bool *keys_known = allocate(config->section_count, sizeof *keys_known);
    for (size_t i = 0; i < config->section_count; i++) {
        if (!is_sweep_kind(config->sections[i].kind))
            continue;
        size_t at = experiment->sweep_count;
        Sweep *sweep = add_sweep(reader, &config->sections[i]);
        keys_known[at] = read_entries(reader, sweep, &reader->settings[at], &grids[at]);
    }
    for (size_t i = 0; i < experiment->own_method_count; i++)
        place_own_method(reader, experiment->own_methods[i]);

    bool fits = check_size(reader, grids) == OK;
    for (size_t i = 0; i < experiment->sweep_count; i++) {
        if (keys_known[i])
            check_complete(&reader->settings[i], reader->err);
        if (fits)
            expand_sweep(reader, &experiment->sweeps[i], &reader->settings[i], &grids[i]);
        for (size_t j = 0; j < grids[i].count; j++)
            number_list_free(&grids[i].lists[j]);
        free(grids[i].lists);
    }
    free(keys_known);
    free(grids);
}

void settings_free(Settings *settings)
{
    free(settings->methods);
    number_list_free(&settings->dt);
    number_list_free(&settings->tolerance);
    number_list_free(&settings->abs_tolerance);
}
