#include "recommend/goal.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "expr/constant.h"
#include "verdict/cost.h"

typedef struct {
    Goal *goal;
    Tally tally;
} StartSolver;

static Status solve_start(void *context, size_t index, Error *err)
{
    StartSolver *solver = context;
    const Conditions *conditions = solver->goal->conditions;
    const Experiment *experiment = &conditions->experiment;
    Start *start = &solver->goal->starts[index];
    start->given = &experiment->cases[index];
    start->unsolved =
        truth_new(experiment->system, start->given->values, start->given->duration.hi, NULL);
    Status status =
        case_solve(&start->solved, experiment, index, conditions->scheme.precision, err);
    tally_add(&solver->tally, 1);
    return status;
}

Status goal_new(Goal *out, Conditions *conditions, const RecommendRequest *request, Error *err)
{
    size_t count = conditions->experiment.case_count;
    *out = (Goal){.request = request,
                  .conditions = conditions,
                  .starts = allocate(count, sizeof(Start)),
                  .start_count = count,
                  .conservative = true};
    StartSolver solver = {out,
                          tally_start(request->progress, "solving the reference", (double)count)};
    Status status = parallel_for(count, request->jobs, solve_start, &solver, err);
    for (size_t i = 0; status == OK && i < count; i++) {
        Case *start = &conditions->experiment.cases[i];
        start->conservative = out->starts[i].solved.truth->quantities[ENERGY].conserved;
        out->conservative = out->conservative && start->conservative;
        const Reference *reference = out->starts[i].solved.reference;
        bool stops = reference && reference_stops(reference);
        out->duration =
            fmax(out->duration, stops ? reference_reach(reference) : start->duration.hi);
    }
    return status;
}

void goal_free(Goal *goal)
{
    for (size_t i = 0; i < goal->start_count; i++) {
        solved_case_free(&goal->starts[i].solved);
        truth_free(goal->starts[i].unsolved);
    }
    free(goal->starts);
    steppers_free(&goal->steppers);
}

bool goal_needs_reference(const Goal *goal, const Start *start)
{
    return goal->request->metric != METRIC_ENERGY || !start->unsolved->quantities[ENERGY].conserved;
}

double metric_bound(Metric metric, const Record *record)
{
    if (metric == METRIC_PATH)
        return record->status == RUN_OK ? record->path_error + record->path_floor : NAN;
    return metric == METRIC_ENERGY ? energy_error_bound(record) : state_error_bound(record);
}

bool goal_is_met_by(const Goal *goal, const Record *record)
{
    return metric_bound(goal->request->metric, record) <= goal->request->target;
}

Entrant goal_enter(Goal *goal, Scheme scheme)
{
    System *system = goal->conditions->experiment.system;
    Text note = {0};
    bool applies = scheme_applies(&scheme, system, goal->conservative, &note);
    text_free(&note);
    return (Entrant){scheme, applies ? steppers_add(&goal->steppers, system, &scheme) : NULL};
}

Entrant goal_enter_method(Goal *goal, const Method *method, bool adaptive)
{
    Scheme scheme = goal->conditions->scheme;
    scheme.method = method;
    scheme.adaptive = adaptive;
    if (method->traits & METHOD_NEEDS_CONSTRAINTS)
        scheme.stabilise = STABILISE_NONE;
    return goal_enter(goal, scheme);
}

Status goal_load_steppers(const Goal *goal, Error *err)
{
    return steppers_load(&goal->steppers, goal->request->jobs, goal->request->progress, err);
}

Run goal_run(const Goal *goal, const Entrant *entrant, double setting)
{
    Run run = {.scheme = entrant->scheme};
    Error ignored = {0};
    if (run.scheme.adaptive) {
        run.tolerance = run.abs_tolerance = setting;
        run.max_step = goal->conditions->max_step;
    } else {
        constant_wide(&run.dt, number_text(setting).text, UNIT_TIME, (Place){0}, &ignored);
    }
    return run;
}

static Status measure_start(Record *record, const Goal *goal, const Entrant *entrant,
                            const Run *run, TrialOptions options, Error *err)
{
    const Experiment *experiment = &goal->conditions->experiment;
    const Start *start = &goal->starts[run->case_index];
    if (!run_describe(record, experiment, run))
        return OK;
    Problem problem = run_problem(experiment, run);
    problem.step_limit = options.step_limit;
    bool unsolved = options.target_only && !goal_needs_reference(goal, start);
    return run_measure(record, run, entrant->stepper, &problem,
                       unsolved ? start->unsolved : start->solved.truth, (CurveFiles){0}, err);
}

/* An error that is not known is the worst of all. */
static bool is_worse(Metric metric, const Record *a, const Record *b)
{
    double worst = metric_bound(metric, b);
    return !isnan(worst) && !(metric_bound(metric, a) <= worst);
}

/* Both runs finished. */
static void take_worse_errors(Record *worst, const Record *other)
{
    if (is_worse(METRIC_FINAL, other, worst)) {
        worst->error = other->error;
        worst->reference_error = other->reference_error;
        worst->state_range = other->state_range;
    }
    if (record_strays(other) &&
        (!record_strays(worst) || other->trusted_until < worst->trusted_until)) {
        worst->trusted_until = other->trusted_until;
        worst->start = other->start;
        worst->duration = other->duration;
    }
    if (is_worse(METRIC_PATH, other, worst)) {
        worst->path_error = other->path_error;
        worst->path_floor = other->path_floor;
    }
    if (is_worse(METRIC_ENERGY, other, worst)) {
        worst->quantities[ENERGY].error = other->quantities[ENERGY].error;
        worst->quantities[ENERGY].floor = other->quantities[ENERGY].floor;
        worst->quantities[ENERGY].scale = other->quantities[ENERGY].scale;
    }
    worst->growth = fmax(worst->growth, other->growth);
    worst->motion_kept = fmin(worst->motion_kept, other->motion_kept);
    worst->parting_rate = fmax(worst->parting_rate, other->parting_rate);
}

/* Takes the record. */
static void add_to_trial(Trial *trial, const Goal *goal, Record record, size_t start)
{
    bool failed = record.status != RUN_OK;
    if (failed || is_worse(goal->request->metric, &record, &trial->record))
        trial->hardest = start;
    if (failed || record.counts.evaluations > trial->record.counts.evaluations) {
        Record earlier = trial->record;
        trial->record = record;
        trial->costliest = start;
        record = earlier;
    }
    if (!failed)
        take_worse_errors(&trial->record, &record);
    record_free(&record);
}

Status trial_run(Trial *out, const Goal *goal, const Entrant *entrant, Run run,
                 TrialOptions options, Error *err)
{
    run.case_index = 0;
    *out = (Trial){.run = run, .stepper = entrant->stepper};
    Status status = measure_start(&out->record, goal, entrant, &run, options, err);
    while (status == OK && out->record.status == RUN_OK && ++run.case_index < goal->start_count) {
        Record record;
        status = measure_start(&record, goal, entrant, &run, options, err);
        add_to_trial(out, goal, record, run.case_index);
    }
    out->run.case_index = out->costliest;
    return status;
}

/* The final state needs no watching on the way, which would cost more than the run. */
static bool ends_within_target(Counts *counts, const Goal *goal, const Entrant *entrant,
                               const Run *run, uint64_t step_limit)
{
    const Experiment *experiment = &goal->conditions->experiment;
    const SolvedCase *solved = &goal->starts[run->case_index].solved;
    Problem problem = run_problem(experiment, run);
    problem.step_limit = step_limit;
    Wide *final = allocate(experiment->system->dim, sizeof *final);
    Outcome outcome = {0};
    stepper_run(entrant->stepper, &problem, NULL, final, &outcome);
    double allowed = goal->request->target - reference_error(solved->reference);
    bool within = outcome.status == RUN_OK && truth_final_error(solved->truth, final) <= allowed;
    free(final);
    *counts = outcome.counts;
    return within;
}

Status trial_meets_target(double *evaluations, const Goal *goal, const Entrant *entrant, Run run,
                          uint64_t step_limit, Error *err)
{
    Status status = OK;
    bool met = true;
    *evaluations = 1;
    for (run.case_index = 0; met && run.case_index < goal->start_count; run.case_index++) {
        Counts counts;
        if (goal->request->metric == METRIC_FINAL) {
            met = ends_within_target(&counts, goal, entrant, &run, step_limit);
        } else {
            Record record;
            status =
                measure_start(&record, goal, entrant, &run, (TrialOptions){step_limit, true}, err);
            met = status == OK && goal_is_met_by(goal, &record);
            counts = record.counts;
            record_free(&record);
        }
        *evaluations = met ? fmax(*evaluations, counts.evaluations) : 0;
    }
    return status;
}
