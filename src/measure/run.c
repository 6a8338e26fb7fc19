#include "measure/run.h"

#include <math.h>

#include "backend/baumgarte.h"
#include "base/memory.h"

Problem run_problem(const Experiment *experiment, const Run *run)
{
    return (Problem){
        .values = experiment->cases[run->case_index].values,
        .duration = experiment->cases[run->case_index].duration,
        .dt = run->dt,
        .tolerance = run->tolerance,
        .abs_tolerance = run->abs_tolerance,
        .max_step = run->max_step,
        .time_limit = experiment->time_limit,
    };
}

static void describe_setting(Record *record, const Run *run)
{
    const Scheme *scheme = &run->scheme;
    record_set(&record->run, run->name ? run->name : "");
    record_set(&record->sweep, run->sweep ? run->sweep->name : "");
    record_set(&record->method, scheme->method->name);
    record_set(&record->precision, precisions[scheme->precision].name);
    record_set(&record->summation, scheme->compensated ? "compensated" : "plain");
    record_set(&record->events, scheme->locate_events ? "locate" : "ignore");
    record_set(&record->step_formula, run->step_formula);
    if (scheme->adaptive) {
        record->tolerance = run->tolerance;
        record->abs_tolerance = run->abs_tolerance;
        record->max_step = run->max_step > 0 ? run->max_step : NAN;
    } else {
        record->dt = run->dt.hi;
    }
}

/* Steps are counted in elapsed time, so a large start matters only to equations that use t. False
 * if the run's precision cannot tell one step's time from the next. */
static bool resolves_times(const System *system, const Case *start, const Run *run, Text *note)
{
    const double far = 1e3; /* durations from 0: then t has lost three digits to its start */
    const PrecisionInfo *precision = &precisions[run->scheme.precision];
    double length = start->duration.hi,
           size = system->time_dependent ? fabs(start->timeline.start) : 0;
    double gap = size > 0 ? ldexp(precision->epsilon, ilogb(size)) : 0;
    double step = !run->scheme.adaptive ? run->dt.hi
                  : run->max_step > 0   ? run->max_step
                                        : length / far;
    bool resolves = step > gap;
    if (run->max_step > 0 && run->max_step < 8 * precision->epsilon * length) {
        text_separate(note, "; ");
        text_printf(note, "max_step is finer than %s can resolve over this duration",
                    precision->name);
        return false;
    }
    if (!resolves || size > far * length) {
        text_separate(note, "; ");
        text_printf(
            note,
            "near t = %.15g, %s rounds t to multiples of %.2g, which %s: count time from nearer "
            "the start, or use a finer precision",
            start->timeline.start, precision->name, gap,
            resolves ? "limits the accuracy" : "cannot resolve the steps");
    }
    return resolves;
}

static void note_gain(Text *note, const Experiment *experiment, const Run *run)
{
    if (run->sweep && run->sweep->ensemble) /* each member has its own */
        return;
    const char *unit = experiment->system->time_unit;
    Problem problem = run_problem(experiment, run);
    text_separate(note, "; ");
    text_printf(note, "Baumgarte's gain is %.3g per %s",
                baumgarte_gain(experiment->system, &run->scheme, &problem),
                *unit ? unit : "unit of time");
}

bool run_describe(Record *record, const Experiment *experiment, const Run *run)
{
    const System *system = experiment->system;
    const Case *start = &experiment->cases[run->case_index];
    size_t value_count = system->parameter_count + system->dim;
    record_init(record, value_count, system->dim, system->quantity_count);
    record_add_events(record, system->user_event_count);
    record_add_exponents(record, run->sweep ? run->sweep->exponent_count : 0);
    describe_setting(record, run);
    if (system->constraints)
        record_set(&record->stabilise, stabilise_names[run->scheme.stabilise]);
    record_set(&record->case_name, start->name);
    record->start = start->timeline.start;
    record->duration = start->timeline.backward ? -start->duration.hi : start->duration.hi;
    record->quantities[ENERGY].conserved = start->conservative;
    for (size_t i = 0; i < value_count; i++)
        record->values[i] = start->values[i].hi;
    for (size_t i = 0; run->sweep && run->sweep->ensemble && i < run->sweep->axis_count; i++)
        record->values[run->sweep->axes[i].symbol] = NAN;

    Text note = {0};
    bool applies = scheme_applies(&run->scheme, system, start->conservative, &note) &&
                   resolves_times(system, start, run, &note);
    if (applies && run->scheme.stabilise == STABILISE_BAUMGARTE)
        note_gain(&note, experiment, run);
    double tick = values_shortest_tick(system, start->values);
    if (applies && run->scheme.locate_events && !run->scheme.adaptive &&
        run->dt.hi > tick * (1 + 1e-9)) {
        text_separate(&note, "; ");
        text_printf(&note, "a step ends on each tick, so while they come, none is longer than %g",
                    tick);
    }
    record->status = applies ? RUN_OK : RUN_UNSUPPORTED;
    record->lost_symplecticity = applies && scheme_loses_symplecticity(&run->scheme, system);
    record_set(&record->note, text_get(&note));
    text_free(&note);
    return applies;
}

Status run_measure(Record *record, const Run *run, const Stepper *stepper, const Problem *problem,
                   const Truth *truth, CurveFiles files, Error *err)
{
    RowSource source = run_source_new(stepper, &run->scheme, problem);
    Status status = measure(record, &source, truth, files, err);
    run_source_free(&source);
    return status;
}

static Status solve(SolvedCase *out, const Experiment *experiment, ReferenceRequest request,
                    const Wide *values, double duration, Error *err)
{
    *out = (SolvedCase){0};
    request.time_limit = experiment->time_limit;
    Status status = OK;
    if (!experiment->skips_references)
        status = reference_new(&out->reference, experiment->system, &request, err);
    if (status == OK)
        out->truth = truth_new(experiment->system, values, duration, out->reference);
    return status;
}

Status case_solve(SolvedCase *out, const Experiment *experiment, size_t case_index,
                  Precision finest, Error *err)
{
    const Case *start = &experiment->cases[case_index];
    ReferenceRequest request = {start->overrides, experiment->duration_text,
                                .epsilon = precisions[finest].epsilon};
    return solve(out, experiment, request, start->values, start->duration.hi, err);
}

void solved_case_free(SolvedCase *solved)
{
    truth_free(solved->truth);
    reference_free(solved->reference);
    *solved = (SolvedCase){0};
}

void keep_conserved(bool *conserved, const Experiment *experiment, Overrides overrides,
                    double whole)
{
    const System *system = experiment->system;
    size_t symbols = system->parameter_count + system->dim;
    Wide *values = allocate(symbols, sizeof *values);
    Error ignored = {0};
    bool any = false;
    for (size_t q = 0; q < system->quantity_count; q++)
        any |= conserved[q];
    any = any && values_wide(values, system, overrides, &ignored) == OK;
    /* A short stretch, which is cheap, shows most changes. */
    for (int halvings = 8; any && halvings >= 0; halvings -= 8) {
        double duration = ldexp(whole, -halvings);
        NumberText text = number_text(duration);
        SolvedCase solved;
        solve(&solved, experiment, (ReferenceRequest){overrides, text.text, .epsilon = 0}, values,
              duration, &ignored);
        any = false;
        for (size_t q = 0; q < system->quantity_count; q++) {
            conserved[q] = conserved[q] && solved.truth && solved.truth->quantities[q].conserved;
            any |= conserved[q];
        }
        solved_case_free(&solved);
    }
    free(values);
}

void settle_conservation(Experiment *experiment, size_t case_index, const Method *method)
{
    Case *start = &experiment->cases[case_index];
    if (start->conservative || start->settled || !(method->traits & METHOD_NEEDS_CONSERVATION))
        return;
    bool *conserved = allocate(experiment->system->quantity_count, sizeof *conserved);
    conserved[ENERGY] = system_has_energy(experiment->system);
    keep_conserved(conserved, experiment, start->overrides, start->duration.hi);
    start->conservative = conserved[ENERGY];
    start->settled = true;
    free(conserved);
}
