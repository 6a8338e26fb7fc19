#include "experiment/sweep_lists.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "experiment/sweep_keys.h"
#include "results/exponents.h"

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

static WordChoice read_choices(const ConfigEntry *entry, const char *const *names,
                               size_t name_count, Error *err)
{
    WordChoice choices = {0};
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

static WordChoice read_precisions(const ConfigEntry *entry, Error *err)
{
    const char *names[PRECISION_COUNT];
    for (size_t i = 0; i < PRECISION_COUNT; i++)
        names[i] = precisions[i].name;
    return read_choices(entry, names, PRECISION_COUNT, err);
}

static void read_stabilise(const ExperimentReader *reader, WordChoice *choice,
                           const ConfigEntry *entry)
{
    const System *system = reader->experiment->system;
    *choice = read_choices(entry, stabilise_names, STABILISE_COUNT, reader->err);
    if (system && !system->constraints && (choice->count > 1 || choice->items[0] != STABILISE_NONE))
        error_add(reader->err, entry->place,
                  "'%s' cures the drift off constraints, but the system has no [constraints]; "
                  "remove this line",
                  entry->key);
}

static void read_lyapunov(const ExperimentReader *reader, Sweep *sweep, const ConfigEntry *entry)
{
    static const char *const words[] = {"none", "largest", "all"};
    const System *system = reader->experiment->system;
    const size_t counts[COUNT_OF(words)] = {0, 1, system ? system->dim : 1};
    WordChoice choice = read_choices(entry, words, COUNT_OF(words), reader->err);
    sweep->exponent_count = counts[choice.items[0]];
    if (choice.count > 1)
        error_add(reader->err, entry->place, "'%s' takes one word; write largest or all",
                  entry->key);
    else if (sweep->ensemble && sweep->exponent_count)
        error_add(reader->err, entry->place,
                  "the members of an [ensemble] have no Lyapunov exponents; make this section a "
                  "[sweep], which gives them for each value");
    else if (sweep->exponent_count > EXPONENT_LIMIT)
        error_add(reader->err, entry->place,
                  "this asks for %zu exponents, over the limit of %d; write '%s = largest'",
                  sweep->exponent_count, EXPONENT_LIMIT, entry->key);
}

static void read_tolerances(NumberList *list, const ConfigEntry *entry, Error *err)
{
    number_list_read(list, entry, UNIT_PLAIN, err);
    double least, most;
    if (number_list_bounds(&least, &most, list, err) == OK && least <= 0)
        error_add(err, entry->place, "%s must be positive, got %s", entry->key,
                  number_text(least).text);
}

Status check_steps(const NumberList *steps, const char *key, double duration, Error *err)
{
    double least, most;
    if (number_list_bounds(&least, &most, steps, err) != OK)
        return BAD_INPUT;
    /* A backward run's steps may be written with either sign. */
    if (duration < 0 && most < 0)
        least = fabs(most);
    if (least <= 0)
        return fail_at(err, steps->place, "%s must be positive, got %s%s", key,
                       number_text(least).text,
                       least < 0 && duration > 0 ? "; a negative duration runs backward" : "");
    if (fabs(duration) / least > EXPERIMENT_STEP_LIMIT)
        return fail_at(err, steps->place,
                       "%s = %g takes %.3g steps, over the limit of %g in a run; raise %s or "
                       "shorten the duration",
                       key, least, fabs(duration) / least, EXPERIMENT_STEP_LIMIT, key);
    return OK;
}

static void read_steps(ExperimentReader *reader, NumberList *steps, const ConfigEntry *entry)
{
    /* Without a system, the names in a formula cannot be checked. */
    const System *system = reader->experiment->system;
    Error unchecked = {0};
    time_list_read(steps, entry, system, system ? reader->err : &unchecked);
    if (unchecked.count > 0 && !strstr(unchecked.message, "unknown name"))
        error_add(reader->err, (Place){0}, "%s", unchecked.message);
    if (!steps->follows_values)
        check_steps(steps, entry->key, reader->duration, reader->err);
}

static void read_axis(ExperimentReader *reader, Sweep *sweep, SweepLists *lists, size_t symbol,
                      const ConfigEntry *entry)
{
    if (reader->experiment->system->symbols[symbol].fixed) {
        error_add(reader->err, entry->place,
                  "'%s' cannot be swept, since an index depends on it; make a run for each value, "
                  "with --set parameters.%s=VALUE",
                  entry->key, reader->experiment->system->symbols[symbol].name);
        return;
    }
    NumberList list;
    number_list_read(&list, entry, symbol_unit_kind(&reader->experiment->system->symbols[symbol]),
                     reader->err);
    if (list.count == 0)
        return;
    *APPEND(lists->axes, lists->axis_count) = list;
    *APPEND(sweep->axes, sweep->axis_count) = (Axis){.symbol = symbol, .place = entry->place};
}

static void read_entry(ExperimentReader *reader, Sweep *sweep, SweepLists *lists, int meaning,
                       const ConfigEntry *entry)
{
    static const char *const summations[] = {"plain", "compensated"};
    static const char *const events[] = {"ignore", "locate"};
    static const char *const figures[] = {"overlays", "each"};
    Error *err = reader->err;
    switch (meaning) {
    case KEY_METHODS:
        choose_methods_of_entry(&lists->methods, reader->experiment, entry, err);
        break;
    case KEY_DT:
        read_steps(reader, &lists->dt, entry);
        break;
    case KEY_MAX_STEP:
        read_steps(reader, &lists->max_step, entry);
        break;
    case KEY_TOLERANCE:
        read_tolerances(&lists->tolerance, entry, err);
        break;
    case KEY_ABS_TOLERANCE:
        read_tolerances(&lists->abs_tolerance, entry, err);
        break;
    case KEY_PRECISION:
        lists->precision = read_precisions(entry, err);
        break;
    case KEY_SUMMATION:
        lists->summation = read_choices(entry, summations, COUNT_OF(summations), err);
        break;
    case KEY_EVENTS:
        lists->events = read_choices(entry, events, COUNT_OF(events), err);
        break;
    case KEY_STABILISE:
        read_stabilise(reader, &lists->stabilise, entry);
        break;
    case KEY_LYAPUNOV:
        read_lyapunov(reader, sweep, entry);
        break;
    case KEY_FIGURES: {
        WordChoice wanted = read_choices(entry, figures, COUNT_OF(figures), err);
        sweep->figure_each = wanted.items[0] || wanted.items[1];
        break;
    }
    default:
        if (reader->experiment->system)
            read_axis(reader, sweep, lists, (size_t)(meaning - KEY_COUNT), entry);
    }
}

void sweep_lists_read(SweepLists *lists, Sweep *sweep, const ConfigSection *section,
                      ExperimentReader *reader)
{
    const WordChoice first = {.count = 1};
    *lists = (SweepLists){.section = section,
                          .precision = first,
                          .summation = first,
                          .events = first,
                          .stabilise = first};
    const System *system = reader->experiment->system;
    lists->events.items[0] = system && system->events_act; /* an event is to act when it says */
    size_t symbol_count = system ? system->parameter_count + system->dim : 0;
    const ConfigEntry **set_by = allocate(KEY_COUNT + symbol_count, sizeof *set_by);
    for (size_t i = 0; i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        int meaning = sweep_key_meaning(system, entry->key);
        if (meaning < 0) {
            report_unknown_sweep_key(system, entry, reader->err);
            lists->has_unknown_key = true;
        } else if (set_by[meaning]) {
            report_duplicate(reader->err, entry, set_by[meaning]);
        } else {
            set_by[meaning] = entry;
            read_entry(reader, sweep, lists, meaning, entry);
        }
    }
    free(set_by);
}

void sweep_lists_free(SweepLists *lists)
{
    for (size_t i = 0; i < lists->axis_count; i++)
        number_list_free(&lists->axes[i]);
    free(lists->axes);
    free(lists->methods.items);
    number_list_free(&lists->dt);
    number_list_free(&lists->tolerance);
    number_list_free(&lists->abs_tolerance);
    number_list_free(&lists->max_step);
}

void sweep_count_taken(size_t *steps, size_t *tolerances, const SweepLists *lists,
                       const Method *method)
{
    size_t absolutes = lists->abs_tolerance.count ? lists->abs_tolerance.count : 1;
    size_t limits = lists->max_step.count ? lists->max_step.count : 1;
    bool fixed = (method->traits & METHOD_FIXED_STEP) && lists->dt.count;
    bool adaptive = (method->traits & METHOD_ADAPTIVE) && lists->tolerance.count;
    *steps = fixed || !adaptive ? lists->dt.count : 0;
    *tolerances = adaptive || !fixed ? lists->tolerance.count * absolutes * limits : 0;
}

static WordChoice cures_of(const SweepLists *lists, const Method *method)
{
    return method->traits & METHOD_NEEDS_CONSTRAINTS ? (WordChoice){.count = 1} : lists->stabilise;
}

size_t sweep_variant_count(const SweepLists *lists, const Method *method)
{
    return lists->precision.count * lists->summation.count * lists->events.count *
           cures_of(lists, method).count;
}

/* Takes a choice off the low end of the variant's number. */
static size_t next_choice(size_t *variant, WordChoice choice)
{
    size_t item = choice.items[*variant % choice.count];
    *variant /= choice.count;
    return item;
}

void sweep_choose_variant(Scheme *scheme, const SweepLists *lists, size_t variant)
{
    scheme->stabilise = next_choice(&variant, cures_of(lists, scheme->method));
    scheme->locate_events = next_choice(&variant, lists->events);
    scheme->compensated = next_choice(&variant, lists->summation);
    scheme->precision = next_choice(&variant, lists->precision);
}

double sweep_run_count(const SweepLists *lists)
{
    double count = 0;
    for (size_t i = 0; i < lists->methods.count; i++) {
        size_t steps, tolerances;
        sweep_count_taken(&steps, &tolerances, lists, lists->methods.items[i]);
        count += ((double)steps + (double)tolerances) *
                 sweep_variant_count(lists, lists->methods.items[i]);
    }
    return count;
}
