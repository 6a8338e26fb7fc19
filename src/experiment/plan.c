#include "experiment/plan.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "experiment/grid_probe.h"
#include "experiment/names.h"
#include "experiment/times.h"

enum { PLAN_FAULT_LIMIT = 20 };

typedef struct {
    ExperimentReader *reader;
    Experiment *experiment;
    size_t symbol_count, faults;
    bool start_moved;
    KeyTable *cases_by_values, *case_names, *run_names;
} Planner;

/* What a name is made from: `shown` rounds numbers, and `exact` does not. */
typedef struct {
    Text shown, exact;
} NameParts;

static void label_word(NameParts *label, const char *word)
{
    text_separate(&label->shown, "_");
    text_add(&label->shown, word);
    text_printf(&label->exact, "%s\n", word);
}

static void label_number(NameParts *label, const char *key, double value, const char *text)
{
    label_word(label, key);
    size_t length = strlen(key);
    bool ends_in_digit = length > 0 && strchr("0123456789", key[length - 1]);
    text_printf(&label->shown, "%s%.6g", ends_in_digit ? "_" : "", value);
    text_printf(&label->exact, "%s\n", text);
}

static char *take_name(KeyTable *taken, NameParts *label)
{
    char *name = unique_file_stem(taken, text_get(&label->shown), text_get(&label->exact));
    text_free(&label->shown);
    text_free(&label->exact);
    return name;
}

static void label_point(NameParts *label, const System *system, const Sweep *sweep, size_t point)
{
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const Axis *axis = &sweep->axes[i];
        size_t at = sweep_position(sweep, point, i);
        label_number(label, system->symbols[axis->symbol].name, axis->values[at], axis->texts[at]);
    }
}

static Status check_start(const Planner *planner, const Wide *values, Place place, Error *err)
{
    double *doubles = values_rounded(planner->experiment->system, values);
    Status status = values_check_start(planner->experiment->system, doubles, place, err);
    free(doubles);
    return status;
}

/* Says so, once in a file, if putting a start onto its constraints took more than rounding. */
static void warn_of_moved_start(Planner *planner, const Wide *values, Overrides overrides)
{
    const double rounding = 1e-14;
    const System *system = planner->experiment->system;
    if (!system->constraints || planner->start_moved)
        return;
    double *typed = allocate(planner->symbol_count, sizeof *typed), move = 0, size = 0;
    values_typed(typed, system, overrides, &(Error){0});
    size_t most = 0;
    for (size_t i = system->parameter_count; i < planner->symbol_count; i++) {
        size = fmax(size, fabs(typed[i]));
        if (fabs(values[i].hi - typed[i]) > move) {
            move = fabs(values[i].hi - typed[i]);
            most = i;
        }
    }
    planner->start_moved = move > rounding * size;
    if (planner->start_moved)
        reader_warn(planner->reader, system->symbols[most].place,
                    "the start misses the constraints by about as much as its last digits, and is "
                    "moved onto them: %s by %.2g, the most, to %.16g",
                    system->symbols[most].name, move, values[most].hi);
    free(typed);
}

/* `timed` holds its times. */
static size_t add_case(Planner *planner, NameParts *label, const Wide *values, Overrides overrides,
                       Case timed)
{
    Experiment *experiment = planner->experiment;
    Case *added = APPEND(experiment->cases, experiment->case_count);
    *added = timed;
    added->name = take_name(planner->case_names, label);
    added->overrides.items = duplicate(overrides.items, overrides.count, sizeof(Override));
    added->overrides.count = overrides.count;
    added->values = duplicate(values, planner->symbol_count, sizeof *values);
    added->conservative = values_conserve_energy(experiment->system, values);
    warn_of_moved_start(planner, values, overrides);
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
    Case timed = {0};
    if (values_wide(values, system, overrides, &faults) != OK ||
        find_times(&timed, planner->reader, overrides, values, &faults) != OK ||
        check_start(planner, values, place, &faults) != OK) {
        planner->faults += report_once(planner->reader, &faults);
    } else if ((index = claim_case(planner, values)) == planner->experiment->case_count) {
        NameParts label = {0};
        label_point(&label, system, sweep, point);
        add_case(planner, &label, values, overrides, timed);
    }
    free(values);
    free(items);
    return index;
}

static size_t case_of_ensemble(Planner *planner, const Sweep *sweep, const SweepLists *lists)
{
    Experiment *experiment = planner->experiment;
    GridProbe probe = probe_grid(planner->reader, sweep, lists);
    planner->faults += probe.faults;
    const Case *defaults = experiment->cases;
    if (probe.conserves == defaults->conservative &&
        probe.times.duration.hi == defaults->duration.hi &&
        probe.times.timeline.start == defaults->timeline.start)
        return 0;
    NameParts label = {0};
    label_word(&label, sweep->name);
    size_t index = add_case(planner, &label, defaults->values, (Overrides){0}, probe.times);
    experiment->cases[index].conservative = probe.conserves;
    return index;
}

static Wide choose_step(Run *run, NameParts *label, const char *key, const NumberList *steps,
                        size_t at)
{
    Wide step = wide_abs(steps->values[at]);
    label_number(label, key, step.hi, steps->texts[at]);
    run->step_formula = steps->formulas[at] ? string_copy(steps->formulas[at]) : NULL;
    return step;
}

/* Sets the run's step or tolerances to the method's choice number `at`, of which `steps` are dt. */
static void choose_setting(Run *run, NameParts *label, const SweepLists *lists, size_t at,
                           size_t steps)
{
    if (at < steps) {
        run->dt = choose_step(run, label, "dt", &lists->dt, at);
        return;
    }
    const NumberList *relative = &lists->tolerance, *absolute = &lists->abs_tolerance;
    size_t i = (at - steps) % relative->count, rest = (at - steps) / relative->count;
    run->scheme.adaptive = true;
    run->abs_tolerance = run->tolerance = relative->values[i].hi;
    label_number(label, "tol", run->tolerance, relative->texts[i]);
    if (absolute->count) {
        size_t j = rest % absolute->count;
        rest /= absolute->count;
        run->abs_tolerance = absolute->values[j].hi;
        label_number(label, "abs", run->abs_tolerance, absolute->texts[j]);
    }
    if (lists->max_step.count)
        run->max_step = choose_step(run, label, "max", &lists->max_step, rest).hi;
}

static void add_scheme_runs(Planner *planner, const SweepLists *lists, Run like, size_t point)
{
    Experiment *experiment = planner->experiment;
    size_t steps, tolerances;
    sweep_count_taken(&steps, &tolerances, lists, like.scheme.method);
    for (size_t i = 0; i < steps + tolerances; i++) {
        Run run = like;
        NameParts label = {0};
        label_word(&label, run.sweep->name);
        label_word(&label, run.scheme.method->name);
        choose_setting(&run, &label, lists, i, steps);
        if (run.scheme.precision != PRECISION_DOUBLE)
            label_word(&label, precisions[run.scheme.precision].name);
        if (run.scheme.compensated)
            label_word(&label, "compensated");
        if (run.scheme.locate_events)
            label_word(&label, "locate");
        if (run.scheme.stabilise != STABILISE_NONE)
            label_word(&label, stabilise_names[run.scheme.stabilise]);
        if (!run.sweep->ensemble)
            label_point(&label, experiment->system, run.sweep, point);
        run.name = take_name(planner->run_names, &label);
        *APPEND(experiment->runs, experiment->run_count) = run;
    }
}

static void add_case_runs(Planner *planner, const SweepLists *lists, Run like, size_t point)
{
    like.scheme.libm = planner->experiment->libm;
    like.scheme.lanes = like.sweep->ensemble;
    for (size_t i = 0; i < lists->methods.count; i++)
        for (size_t j = 0; j < sweep_variant_count(lists, lists->methods.items[i]); j++) {
            like.scheme.method = lists->methods.items[i];
            sweep_choose_variant(&like.scheme, lists, j);
            add_scheme_runs(planner, lists, like, point);
        }
}

/* Gives the runs of one case the steps that its own values make. */
static void add_runs_at_own_steps(Planner *planner, const SweepLists *lists, Run like, size_t point)
{
    const Case *start = &planner->experiment->cases[like.case_index];
    Overrides overrides = like.sweep->ensemble ? member_overrides(like.sweep, 0) : start->overrides;
    double duration = start->timeline.backward ? -start->duration.hi : start->duration.hi;
    SweepLists own = *lists;
    NumberList *steps[] = {&own.dt, &own.max_step};
    static const char *const keys[] = {"dt", "max_step"};
    Error faults = {0};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (steps[i]->follows_values)
            *steps[i] = number_list_at(steps[i], overrides);
        if (steps[i]->follows_values || duration != planner->reader->duration)
            check_steps(steps[i], keys[i], duration, &faults);
    }
    if (faults.count > 0)
        planner->faults += report_once(planner->reader, &faults);
    else
        add_case_runs(planner, &own, like, point);
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i]->follows_values)
            number_list_free(steps[i]);
    if (like.sweep->ensemble)
        free((Override *)overrides.items);
}

static void plan_sweep(Planner *planner, const Sweep *sweep, const SweepLists *lists, bool sound)
{
    if (sweep->member_count == 0) /* it was too large to expand */
        return;
    size_t points = sweep->ensemble ? 1 : sweep->member_count;
    for (size_t point = 0; point < points && planner->faults < PLAN_FAULT_LIMIT; point++) {
        Run like = {.sweep = sweep};
        like.case_index = sweep->ensemble
                              ? case_of_ensemble(planner, sweep, lists)
                              : case_of_point(planner, sweep, lists->section->place, point);
        if (sound && planner->faults == 0)
            add_runs_at_own_steps(planner, lists, like, point);
    }
}

static Status add_default_case(Planner *planner)
{
    const Experiment *experiment = planner->experiment;
    const System *system = experiment->system;
    Wide *values = allocate(planner->symbol_count, sizeof *values);
    Status status = values_wide(values, system, (Overrides){0}, planner->reader->err);
    Case timed = {0};
    if (status == OK)
        status = find_times(&timed, planner->reader, (Overrides){0}, values, planner->reader->err);
    if (status == OK && experiment->sweep_count == 0)
        status = check_start(planner, values, (Place){experiment->config->file, 0},
                             planner->reader->err);
    if (status == OK) {
        NameParts label = {0};
        label_word(&label, "default");
        claim_case(planner, values);
        add_case(planner, &label, values, (Overrides){0}, timed);
        Place warned = {0}; /* one line may set many elements */
        for (size_t i = 0; i < planner->symbol_count; i++) {
            const Symbol *symbol = &system->symbols[i];
            if ((symbol->place.file != warned.file || symbol->place.line != warned.line) &&
                warn_of_degrees(planner->reader, symbol, symbol->value, values[i].hi,
                                symbol->place))
                warned = symbol->place;
        }
    }
    free(values);
    return status;
}

void plan_runs(ExperimentReader *reader, const SweepLists *lists, bool sound)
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
            plan_sweep(&planner, &experiment->sweeps[i], &lists[i], sound);
    key_table_free(planner.cases_by_values);
    key_table_free(planner.case_names);
    key_table_free(planner.run_names);
}
