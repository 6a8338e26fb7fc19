/* From checked lists to cases and named runs, in time proportional to their number. */
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "study/experiment_names.h"
#include "study/experiment_reader.h"

enum { PLAN_FAULT_LIMIT = 20, SPREAD_MEMBERS = 32 };

typedef struct {
    Reader *reader;
    Experiment *experiment;
    size_t symbol_count, faults;
    KeyTable *cases_by_values, *case_names, *run_names;
} Planner;

/* What a name is made from: `shown` rounds numbers, and `exact` does not. */
typedef struct {
    Text shown, exact;
} Label;

static void label_word(Label *label, const char *word)
{
    text_separate(&label->shown, "_");
    text_add(&label->shown, word);
    text_printf(&label->exact, "%s\n", word);
}

static void label_number(Label *label, const char *key, double value, const char *text)
{
    label_word(label, key);
    size_t length = strlen(key);
    bool ends_in_digit = length > 0 && strchr("0123456789", key[length - 1]);
    text_printf(&label->shown, "%s%.6g", ends_in_digit ? "_" : "", value);
    text_printf(&label->exact, "%s\n", text);
}

static char *take_name(KeyTable *taken, Label *label)
{
    char *name = unique_file_stem(taken, text_get(&label->shown), text_get(&label->exact));
    text_free(&label->shown);
    text_free(&label->exact);
    return name;
}

size_t sweep_position(const Sweep *sweep, size_t member, size_t axis)
{
    for (size_t i = sweep->axis_count - 1; i > axis; i--)
        member /= sweep->axes[i].count;
    return member % sweep->axes[axis].count;
}

Status member_values(Wide *out, const System *system, const Sweep *sweep, size_t member, Error *err)
{
    Override *items = allocate(sweep->axis_count, sizeof *items);
    NumberText *numbers = allocate(sweep->axis_count, sizeof *numbers);
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const Axis *axis = &sweep->axes[i];
        numbers[i] = number_text(axis->values[sweep_position(sweep, member, i)]);
        items[i] = (Override){axis->symbol, numbers[i].text, axis->place};
    }
    Status status = values_wide(out, system, (Overrides){items, sweep->axis_count}, err);
    free(numbers);
    free(items);
    return status;
}

static void label_point(Label *label, const System *system, const Sweep *sweep, size_t point)
{
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const Axis *axis = &sweep->axes[i];
        size_t at = sweep_position(sweep, point, i);
        label_number(label, system->symbols[axis->symbol].name, axis->values[at], axis->texts[at]);
    }
}

/* One bad value spoils every case that has it, but is reported once. */
static void report_once(Planner *planner, Error *faults)
{
    Error *err = planner->reader->err;
    for (char *message = faults->message, *end; message; message = end) {
        end = strchr(message, '\n');
        while (end && end[1] == ' ') /* an indented line belongs to the message above it */
            end = strchr(end + 1, '\n');
        if (end)
            *end++ = '\0';
        if (!strstr(err->message, message)) {
            error_add(err, (Place){0}, "%s", message);
            planner->faults++;
        }
    }
    error_clear(faults);
}

/* The nearest doubles, in an array that the caller frees. */
static double *rounded(const Wide *values, size_t count)
{
    double *doubles = allocate(count, sizeof *doubles);
    for (size_t i = 0; i < count; i++)
        doubles[i] = values[i].hi;
    return doubles;
}

static bool conserves_energy(const Planner *planner, const Wide *values)
{
    double *doubles = rounded(values, planner->symbol_count);
    bool conserves = system_conserves_energy(planner->experiment->system, doubles);
    free(doubles);
    return conserves;
}

static Status check_start(const Planner *planner, const Wide *values, Place place, Error *err)
{
    double *doubles = rounded(values, planner->symbol_count);
    Status status = values_check_start(planner->experiment->system, doubles, place, err);
    free(doubles);
    return status;
}

static size_t add_case(Planner *planner, Label *label, const Wide *values, Overrides overrides)
{
    Experiment *experiment = planner->experiment;
    Case *added = APPEND(experiment->cases, experiment->case_count);
    added->name = take_name(planner->case_names, label);
    added->overrides.items = duplicate(overrides.items, overrides.count, sizeof(Override));
    added->overrides.count = overrides.count;
    added->values = duplicate(values, planner->symbol_count, sizeof *values);
    added->conservative = conserves_energy(planner, values);
    return experiment->case_count - 1;
}

/* The case with these values; case_count if there is none yet. */
static size_t claim_case(Planner *planner, const Wide *values)
{
    Digest digest = digest_of(values, planner->symbol_count * sizeof *values);
    return key_table_claim(planner->cases_by_values, digest.hex, planner->experiment->case_count);
}

static size_t case_of_point(Planner *planner, const Sweep *sweep, Place place, size_t point)
{
    const System *system = planner->experiment->system;
    Override *items = allocate(sweep->axis_count, sizeof *items);
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const Axis *axis = &sweep->axes[i];
        items[i] =
            (Override){axis->symbol, axis->texts[sweep_position(sweep, point, i)], axis->place};
    }
    Overrides overrides = {items, sweep->axis_count};
    Wide *values = allocate(planner->symbol_count, sizeof *values);
    Error faults = {0};
    size_t index = 0;
    if (values_wide(values, system, overrides, &faults) != OK ||
        check_start(planner, values, place, &faults) != OK) {
        report_once(planner, &faults);
    } else if ((index = claim_case(planner, values)) == planner->experiment->case_count) {
        Label label = {0};
        label_point(&label, system, sweep, point);
        add_case(planner, &label, values, overrides);
    }
    free(values);
    free(items);
    return index;
}

/* Checks a member's values, and says whether it conserves energy. */
static bool probe_member(Planner *planner, const Sweep *sweep, size_t member)
{
    Wide *values = allocate(planner->symbol_count, sizeof *values);
    Error faults = {0};
    bool sound = member_values(values, planner->experiment->system, sweep, member, &faults) == OK;
    bool conserves = sound && conserves_energy(planner, values);
    if (!sound)
        report_once(planner, &faults);
    free(values);
    return conserves;
}

/* The member that has every axis at its least value, or at its greatest where bit i % 8 of
 * `corner` is set. */
static size_t corner_member(const Sweep *sweep, const size_t (*extremes)[2], unsigned corner)
{
    size_t member = 0;
    for (size_t i = 0; i < sweep->axis_count; i++)
        member = member * sweep->axes[i].count + extremes[i][corner >> i % 8 & 1];
    return member;
}

/* Probes the grid's corners, where a limit is passed if anywhere, and then a spread of members. */
static bool probe_grid(Planner *planner, const Sweep *sweep)
{
    size_t(*extremes)[2] = allocate(sweep->axis_count, sizeof *extremes);
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const double *values = sweep->axes[i].values;
        for (size_t j = 0; j < sweep->axes[i].count; j++) {
            extremes[i][0] = values[j] < values[extremes[i][0]] ? j : extremes[i][0];
            extremes[i][1] = values[j] > values[extremes[i][1]] ? j : extremes[i][1];
        }
    }
    bool conserves = true;
    size_t earlier_faults = planner->faults;
    unsigned corner_count = 1U << (sweep->axis_count < 8 ? sweep->axis_count : 8);
    for (unsigned corner = 0; corner < corner_count; corner++)
        conserves &= probe_member(planner, sweep,
                                  corner_member(sweep, (const size_t(*)[2])extremes, corner));
    free(extremes);
    const double golden_ratio = (1 + sqrt(5)) / 2;
    for (int i = 1; i <= SPREAD_MEMBERS && planner->faults == earlier_faults; i++)
        conserves &=
            probe_member(planner, sweep, (size_t)(fmod(i * golden_ratio, 1) * sweep->member_count));
    return conserves;
}

static size_t case_of_ensemble(Planner *planner, const Sweep *sweep)
{
    Experiment *experiment = planner->experiment;
    bool conservative = probe_grid(planner, sweep);
    if (conservative == experiment->cases[0].conservative)
        return 0;
    Label label = {0};
    label_word(&label, sweep->name);
    size_t index = add_case(planner, &label, experiment->cases[0].values, (Overrides){0});
    experiment->cases[index].conservative = conservative;
    return index;
}

/* How many of the sweep's steps and tolerances a method takes. One that supports none of them
 * takes them all, and its runs say why they are unsupported. */
static void count_taken(size_t *steps, size_t *tolerances, const Settings *settings,
                        const Method *method)
{
    size_t absolutes = settings->abs_tolerance.count ? settings->abs_tolerance.count : 1;
    bool fixed = (method->traits & METHOD_FIXED_STEP) && settings->dt.count;
    bool adaptive = (method->traits & METHOD_ADAPTIVE) && settings->tolerance.count;
    *steps = fixed || !adaptive ? settings->dt.count : 0;
    *tolerances = adaptive || !fixed ? settings->tolerance.count * absolutes : 0;
}

static size_t variant_count(const Settings *settings)
{
    return settings->precision.count * settings->summation.count * settings->events.count;
}

double settings_run_count(const Settings *settings)
{
    double count = 0;
    for (size_t i = 0; i < settings->method_count; i++) {
        size_t steps, tolerances;
        count_taken(&steps, &tolerances, settings, settings->methods[i]);
        count += (double)steps + (double)tolerances;
    }
    return count * variant_count(settings);
}

/* Sets the run's step or tolerances to the method's choice number `at`, of which `steps` are dt. */
static void choose_setting(Run *run, Label *label, const Settings *settings, size_t at,
                           size_t steps)
{
    if (at < steps) {
        run->dt = settings->dt.values[at];
        label_number(label, "dt", run->dt.hi, settings->dt.texts[at]);
        return;
    }
    const NumberList *relative = &settings->tolerance, *absolute = &settings->abs_tolerance;
    size_t i = (at - steps) % relative->count, j = (at - steps) / relative->count;
    run->scheme.adaptive = true;
    run->abs_tolerance = run->tolerance = relative->values[i].hi;
    label_number(label, "tol", run->tolerance, relative->texts[i]);
    if (absolute->count) {
        run->abs_tolerance = absolute->values[j].hi;
        label_number(label, "abs", run->abs_tolerance, absolute->texts[j]);
    }
}

static void add_scheme_runs(Planner *planner, const Settings *settings, Run like, size_t point)
{
    Experiment *experiment = planner->experiment;
    size_t steps, tolerances;
    count_taken(&steps, &tolerances, settings, like.scheme.method);
    for (size_t i = 0; i < steps + tolerances; i++) {
        Run run = like;
        Label label = {0};
        label_word(&label, run.sweep->name);
        label_word(&label, run.scheme.method->name);
        choose_setting(&run, &label, settings, i, steps);
        if (run.scheme.precision != PRECISION_DOUBLE)
            label_word(&label, precisions[run.scheme.precision].name);
        if (run.scheme.compensated)
            label_word(&label, "compensated");
        if (run.scheme.locate_events)
            label_word(&label, "locate");
        if (!run.sweep->ensemble)
            label_point(&label, experiment->system, run.sweep, point);
        run.name = take_name(planner->run_names, &label);
        *APPEND(experiment->runs, experiment->run_count) = run;
    }
}

static void add_case_runs(Planner *planner, const Settings *settings, Run like, size_t point)
{
    const Choices *precision = &settings->precision, *summation = &settings->summation,
                  *events = &settings->events;
    like.scheme.libm = planner->experiment->libm;
    like.scheme.lanes = like.sweep->ensemble;
    for (size_t i = 0; i < settings->method_count; i++)
        for (size_t j = 0; j < variant_count(settings); j++) {
            like.scheme.method = settings->methods[i];
            like.scheme.locate_events = events->items[j % events->count];
            like.scheme.compensated = summation->items[j / events->count % summation->count];
            like.scheme.precision = precision->items[j / events->count / summation->count];
            add_scheme_runs(planner, settings, like, point);
        }
}

static void plan_sweep(Planner *planner, const Sweep *sweep, const Settings *settings, bool sound)
{
    if (sweep->member_count == 0) /* it was too large to expand */
        return;
    size_t points = sweep->ensemble ? 1 : sweep->member_count;
    for (size_t point = 0; point < points && planner->faults < PLAN_FAULT_LIMIT; point++) {
        Run like = {.sweep = sweep};
        like.case_index = sweep->ensemble
                              ? case_of_ensemble(planner, sweep)
                              : case_of_point(planner, sweep, settings->section->place, point);
        if (sound && planner->faults == 0)
            add_case_runs(planner, settings, like, point);
    }
}

static Status add_default_case(Planner *planner)
{
    const Experiment *experiment = planner->experiment;
    const System *system = experiment->system;
    Wide *values = allocate(planner->symbol_count, sizeof *values);
    Status status = values_wide(values, system, (Overrides){0}, planner->reader->err);
    if (status == OK && experiment->sweep_count == 0)
        status = check_start(planner, values, (Place){experiment->config->file, 0},
                             planner->reader->err);
    if (status == OK) {
        Label label = {0};
        label_word(&label, "default");
        claim_case(planner, values);
        add_case(planner, &label, values, (Overrides){0});
        for (size_t i = 0; i < planner->symbol_count; i++) {
            const Symbol *symbol = &system->symbols[i];
            warn_of_degrees(planner->reader, symbol, symbol->value, values[i].hi, symbol->place);
        }
    }
    free(values);
    return status;
}

void plan_runs(Reader *reader, bool sound)
{
    Experiment *experiment = reader->experiment;
    Planner planner = {
        .reader = reader,
        .experiment = experiment,
        .symbol_count = experiment->system->parameter_count + experiment->system->dim,
        .cases_by_values = key_table_new(),
        .case_names = key_table_new(),
        .run_names = key_table_new(),
    };
    if (add_default_case(&planner) == OK)
        for (size_t i = 0; i < experiment->sweep_count; i++)
            plan_sweep(&planner, &experiment->sweeps[i], &reader->settings[i], sound);
    key_table_free(planner.cases_by_values);
    key_table_free(planner.case_names);
    key_table_free(planner.run_names);
}
