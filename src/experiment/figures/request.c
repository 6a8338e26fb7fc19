#include "experiment/figures/request.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "experiment/number_list.h"
#include "experiment/reader.h"
#include "experiment/word_lists.h"
#include "expr/tape.h"

static const char *const axis_keys[AXIS_COUNT] = {"x", "y"};
static const char *const keys[] = {"x",         "y",   "methods",   "sweep",    "from",   "to",
                                   "event",     "log", "wrap",      "title",    "xlabel", "ylabel",
                                   "reference", "dt",  "tolerance", "precision"};

typedef struct {
    FigureRequest *request;
    const ConfigSection *section;
    FigureNames *names;
    Error *err;
} FigureReader;

static void check_keys(const FigureReader *reader)
{
    for (size_t i = 0; i < reader->section->entry_count; i++) {
        const ConfigEntry *entry = &reader->section->entries[i];
        const ConfigEntry *first = config_entry(reader->section, entry->key);
        Suggestion suggestion = {.word = entry->key};
        bool known = false;
        for (size_t k = 0; k < COUNT_OF(keys); k++) {
            suggestion_offer(&suggestion, keys[k]);
            known |= strcasecmp(keys[k], entry->key) == 0;
        }
        if (!known)
            report_unknown(reader->err, entry->place, "key", suggestion,
                           "[figure] has x, y, methods, sweep, dt, tolerance, precision, from, to, "
                           "event, log, wrap, "
                           "reference, title, xlabel and ylabel");
        else if (first != entry)
            report_duplicate(reader->err, entry, first);
    }
}

static char *read_precisions(const FigureReader *reader)
{
    const ConfigEntry *entry = config_entry(reader->section, "precision");
    const char *names[PRECISION_COUNT];
    for (size_t i = 0; i < PRECISION_COUNT; i++)
        names[i] = precisions[i].name;
    return entry ? read_words(entry, "precision", names, PRECISION_COUNT, reader->err)
                 : string_copy("");
}

static SettingChoice read_settings(const FigureReader *reader, const char *key, UnitKind unit_kind)
{
    enum { MOST_SETTINGS = 1000 };
    const ConfigEntry *entry = config_entry(reader->section, key);
    SettingChoice choice = {0};
    if (!entry)
        return choice;
    NumberList list;
    number_list_read(&list, entry, unit_kind, reader->err);
    if (list.count > MOST_SETTINGS) {
        error_add(reader->err, entry->place, "too many values: the limit is %d", MOST_SETTINGS);
    } else {
        number_list_expand(&list);
        choice = (SettingChoice){number_list_doubles(&list), list.count};
    }
    number_list_free(&list);
    return choice;
}

static Place place_of(const FigureReader *reader, const char *key)
{
    const ConfigEntry *entry = config_entry(reader->section, key);
    return entry ? entry->place : reader->section->place;
}

static const char *text_of(const FigureReader *reader, const char *key)
{
    const ConfigEntry *entry = config_entry(reader->section, key);
    return entry && *entry->value ? entry->value : NULL;
}

static void add_coordinate(const FigureReader *reader, int which, const char *text)
{
    FigureAxis *axis = &reader->request->axes[which];
    Coordinate *added = APPEND(axis->items, axis->count);
    added->text = string_copy(text);
    Source source = {axis_keys[which], text, place_of(reader, axis_keys[which])};
    figure_parse(&added->expr, reader->names, source, UNIT_ANGLE, reader->err);
    axis->inputs |= figure_inputs(reader->names, added->expr);
}

static void read_axis(const FigureReader *reader, int which)
{
    const ConfigEntry *entry = config_entry(reader->section, axis_keys[which]);
    char **items = NULL;
    size_t count = 0;
    if (!entry && which == AXIS_X)
        add_coordinate(reader, which, "t");
    else if (!entry)
        error_add(reader->err, reader->section->place,
                  "this figure has no y; add a line such as 'y = %s'",
                  reader->names->system->states[0].name);
    else if (config_check_commas(entry, reader->err) == OK)
        config_list(&items, &count, entry, reader->err);
    if (count > FIGURE_LIST_LIMIT)
        error_add(reader->err, entry->place,
                  "%s lists %zu expressions, and the limit is %d; share them among several figures",
                  axis_keys[which], count, FIGURE_LIST_LIMIT);
    for (size_t i = 0; i < count && count <= FIGURE_LIST_LIMIT; i++)
        add_coordinate(reader, which, items[i]);
    strings_free(items, count);
}

static void pair_axes(const FigureReader *reader)
{
    size_t xs = reader->request->axes[AXIS_X].count, ys = reader->request->axes[AXIS_Y].count;
    reader->request->pair_count = xs > ys ? xs : ys;
    if (xs > 1 && ys > 1 && xs != ys)
        error_add(reader->err, place_of(reader, "y"),
                  "x lists %zu expressions and y lists %zu; give one x, or one for each y", xs, ys);
}

/* An item of `log` or `wrap` is an axis, or else one of the expressions as it was typed. */
static bool mark_item(FigureRequest *request, const char *item, bool wraps)
{
    bool is_axis = strcasecmp(item, "x") == 0 || strcasecmp(item, "y") == 0, found = is_axis;
    for (int which = 0; which < AXIS_COUNT; which++) {
        FigureAxis *axis = &request->axes[which];
        for (size_t i = 0; i < axis->count; i++)
            if (is_axis ? strcasecmp(item, axis_keys[which]) == 0
                        : strcmp(item, axis->items[i].text) == 0)
                found = *(wraps ? &axis->items[i].wrapped : &axis->log) = true;
    }
    return found || strcasecmp(item, "none") == 0;
}

static void read_marks(const FigureReader *reader, const char *key, bool wraps)
{
    const ConfigEntry *entry = config_entry(reader->section, key);
    char **items = NULL;
    size_t count = 0;
    if (entry)
        config_list(&items, &count, entry, reader->err);
    for (size_t i = 0; i < count; i++)
        if (!mark_item(reader->request, items[i], wraps))
            report_unknown(reader->err, entry->place, "axis", (Suggestion){.word = items[i]},
                           wraps ? "write 'wrap = x', 'wrap = y' or 'wrap = x, y'"
                                 : "write 'log = x', 'log = y' or 'log = x, y'");
    strings_free(items, count);
}

static Expr read_time(const FigureReader *reader, const char *key)
{
    const ConfigEntry *entry = config_entry(reader->section, key);
    Expr expr = EXPR_NONE;
    if (entry)
        figure_parse(&expr, reader->names, (Source){key, entry->value, entry->place}, UNIT_TIME,
                     reader->err);
    if (figure_inputs(reader->names, expr) & ~(unsigned)INPUT_PARAMETER)
        error_add(reader->err, place_of(reader, key),
                  "'%s' is a time, so it can use only numbers and parameters that no event sets",
                  key);
    return expr;
}

/* The index of the entry's one word among `allowed`; `count` if there is none. */
static size_t read_word(const FigureReader *reader, const char *key, const char *what,
                        const char *const *allowed, size_t count)
{
    const ConfigEntry *entry = config_entry(reader->section, key);
    if (!entry)
        return count;
    for (size_t i = 0; i < count; i++) /* names may differ by case alone */
        if (strcmp(entry->value, allowed[i]) == 0)
            return i;
    char *list = read_words(entry, what, allowed, count, reader->err);
    size_t found = 0;
    while (found < count && !word_list_has(list, allowed[found]))
        found++;
    if (strchr(list, '\n') != strrchr(list, '\n'))
        error_add(reader->err, entry->place, "'%s' takes one word; give each a figure of its own",
                  key);
    free(list);
    return found;
}

static void read_event(const FigureReader *reader)
{
    const Manifest *manifest = reader->names->manifest;
    const char **events = allocate(manifest->event_count, sizeof *events);
    for (size_t i = 0; i < manifest->event_count; i++)
        events[i] = manifest->events[i].name;
    size_t found = read_word(reader, "event", "event", events, manifest->event_count);
    reader->request->event = found < manifest->event_count ? events[found] : NULL;
    free(events);
}

/* An error's name has two meanings: it is the summary's if nothing else changes with time, unless
 * both axes are errors alone. */
static PointKind kind_of(const FigureRequest *request)
{
    const unsigned constants = INPUT_START | INPUT_SUMMARY;
    unsigned x = request->axes[AXIS_X].inputs, y = request->axes[AXIS_Y].inputs;
    if (request->event)
        return POINT_BY_FIRING;
    bool errors_alone = x & y & INPUT_ERROR && !((x | y) & constants);
    return (x | y) & INPUTS_AT_A_TIME || errors_alone ? POINT_BY_ROW : POINT_BY_RUN;
}

static void check_axis(const FigureReader *reader, int which)
{
    const unsigned not_at_firings = INPUT_ERROR | INPUT_STATE_ERROR | INPUT_STEP | INPUT_HELD;
    const FigureRequest *request = reader->request;
    const FigureAxis *axis = &request->axes[which];
    const char *key = axis_keys[which], *state = reader->names->system->states[0].name;
    Place place = place_of(reader, key);
    if (axis->inputs & INPUT_HIDDEN)
        error_add(reader->err, place,
                  "%s depends on which contacts hold, and that is not stored; name it in "
                  "[observables], run again, and draw that",
                  key);
    else if (request->kind == POINT_BY_FIRING && axis->inputs & not_at_firings)
        error_add(reader->err, place,
                  "%s uses an error, the step or a parameter that events set, but a firing stores "
                  "only t, the states and the quantities; remove 'event', or draw one of those",
                  key);
    else if (request->kind == POINT_BY_ROW && !(axis->inputs & (INPUTS_AT_A_TIME | INPUT_ERROR)))
        error_add(reader->err, place,
                  "%s has one value for a whole run, but %s changes along it; for a point for each "
                  "run, use only such names as dt, initial.%s and final_%s, or add 'event'",
                  key, axis_keys[!which], state, state);
    for (size_t i = 0; axis->log && i < axis->count; i++)
        if (axis->items[i].wrapped) {
            error_add(reader->err, place_of(reader, "wrap"),
                      "%s cannot be both wrapped and logarithmic; remove one", key);
            return;
        }
}

static void check_sense(const FigureReader *reader)
{
    const unsigned of_runs = INPUT_ERROR | INPUT_STATE_ERROR | INPUT_STEP | INPUT_SUMMARY;
    const FigureRequest *request = reader->request;
    check_axis(reader, AXIS_X);
    check_axis(reader, AXIS_Y);
    if (request->kind == POINT_BY_RUN && (request->from != EXPR_NONE || request->to != EXPR_NONE))
        error_add(reader->err, place_of(reader, request->from != EXPR_NONE ? "from" : "to"),
                  "x and y are numbers for a whole run, so 'from' and 'to' cannot apply; remove "
                  "them");
    if (request->reference &&
        (request->kind != POINT_BY_ROW || figure_request_inputs(request) & of_runs))
        error_add(reader->err, place_of(reader, "reference"),
                  "the reference is stored only as t, the states and the quantities over time; "
                  "remove 'reference', or draw only those, without 'event'");
}

Status figure_request_read(FigureRequest *out, const ConfigSection *section, FigureNames *names,
                           const Experiment *experiment, Error *err)
{
    static const char *const answers[] = {"yes", "no"};
    size_t faults = err->count;
    FigureReader reader = {out, section, names, err};
    *out = (FigureRequest){section, names, .title = text_of(&reader, "title")};
    check_keys(&reader);
    read_axis(&reader, AXIS_X);
    read_axis(&reader, AXIS_Y);
    pair_axes(&reader);
    out->axes[AXIS_X].label = text_of(&reader, "xlabel");
    out->axes[AXIS_Y].label = text_of(&reader, "ylabel");
    out->methods =
        read_method_choice(names->manifest, experiment, config_entry(section, "methods"), err);
    out->sweeps = read_sweep_choice(names->manifest, config_entry(section, "sweep"), err);
    out->precisions = read_precisions(&reader);
    out->dt = read_settings(&reader, "dt", UNIT_TIME);
    out->tolerance = read_settings(&reader, "tolerance", UNIT_PLAIN);
    out->from = read_time(&reader, "from");
    out->to = read_time(&reader, "to");
    read_event(&reader);
    read_marks(&reader, "log", false);
    read_marks(&reader, "wrap", true);
    out->reference = read_word(&reader, "reference", "answer", answers, COUNT_OF(answers)) == 0;
    out->kind = kind_of(out);
    if (err->count == faults)
        check_sense(&reader);
    return err->count == faults ? OK : BAD_INPUT;
}

void figure_request_free(FigureRequest *request)
{
    for (FigureAxis *axis = request->axes; axis < request->axes + AXIS_COUNT; axis++) {
        for (size_t i = 0; i < axis->count; i++)
            free(axis->items[i].text);
        free(axis->items);
    }
    free(request->methods);
    free(request->sweeps);
    free(request->precisions);
    free(request->dt.values);
    free(request->tolerance.values);
}

static double time_of(const FigureRequest *request, Expr expr, const double *values, double absent)
{
    if (expr == EXPR_NONE)
        return absent;
    Tape tape = tape_new(request->names->graph, &expr, 1);
    double *work = allocate(tape.count, sizeof *work), value;
    tape_evaluate(&tape, 0, NULL, values, work, &value);
    free(work);
    tape_free(&tape);
    return value;
}

/* A backward run's two ends may come in either order. */
TimeSpan figure_span(const FigureRequest *request, const double *values, bool backward)
{
    double far = backward ? -INFINITY : INFINITY;
    double from = time_of(request, request->from, values, -far);
    double to = time_of(request, request->to, values, far);
    return backward && to < from ? (TimeSpan){to, from} : (TimeSpan){from, to};
}
