#include "recommend/goal.h"

#include <math.h>

#include "backend/formulation.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "expr/constant.h"
#include "recommend/questions.h"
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

/* Whether a scheme's search is likely to end with nothing to time. A wrong guess costs the
 * compiling of a draft, and changes no answer. */
static bool is_long_shot(const Goal *goal, const Scheme *scheme)
{
    const Method *method = scheme->method;
    if (goal->request->question != QUESTION_CHEAPEST)
        return goal->request->question == QUESTION_STABLE;
    /* A library's steppers share their kernels, and a few methods are all wanted. */
    const size_t few = 4;
    if (engine_of(method)->library || goal->request->method_count <= few)
        return false;
    double stiffness = goal->starts[0].solved.truth->scales.decay_rate * goal->duration;
    /* Order 2 is often ranked, and an explicit step compiles too quickly to repay that risk. */
    bool implicit = formulation_of(scheme, goal->conditions->experiment.system, 1).implicit;
    return method->order == 1 || (method->order == 2 && implicit) ||
           (stiffness > LEAST_LIMIT && !(method->traits & METHOD_NEEDS_JACOBIAN));
}

Entrant goal_enter(Goal *goal, Scheme scheme)
{
    System *system = goal->conditions->experiment.system;
    Text note = {0};
    bool applies = scheme_applies(&scheme, system, goal->conservative, &note);
    text_free(&note);
    if (!applies)
        return (Entrant){scheme, NULL};
    return (Entrant){scheme, (is_long_shot(goal, &scheme) ? steppers_add_draft : steppers_add)(
                                 &goal->steppers, system, &scheme)};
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

Status goal_tune(const Goal *goal, const Stepper *stepper, Error *err)
{
    return steppers_prepare(&goal->steppers, stepper, INFINITY, err);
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

static Status measure_end(Record *record, const Stepper *stepper, const Problem *problem,
                          const Truth *truth, Error *err)
{
    size_t dim = truth->system->dim;
    Wide *final = allocate(dim, sizeof *final);
    Outcome outcome = {0};
    stepper_run(stepper, problem, NULL, final, &outcome);
    record->status = outcome.status;
    record->counts = outcome.counts;
    double error = truth_final_error(truth, final);
    record->error = outcome.status == RUN_OK && isfinite(error) ? error : NAN;
    record->reference_error = reference_error(truth->reference);
    record->state_range = 0;
    for (size_t i = 0; i < dim; i++)
        record->state_range = fmax(record->state_range, reference_ranges(truth->reference)[i]);
    free(final);
    return interrupted() ? fail(err, INTERRUPTED, "interrupted") : OK;
}

typedef struct {
    size_t width, column;
    double largest;
} EnergyWatch;

static void see_energy(void *context, const double *rows, size_t count)
{
    EnergyWatch *watch = context;
    double largest = watch->largest, sum = 0;
    for (size_t i = 0; i < count; i++) {
        double change = fabs(rows[i * watch->width + watch->column]);
        largest = change > largest ? change : largest;
        sum += change;
    }
    watch->largest = isfinite(sum) ? largest : INFINITY;
}

/* The largest change of a conserved energy, without the floor of its rounding. */
static Status measure_energy(Record *record, const Stepper *stepper, const Problem *problem,
                             const System *system, Error *err)
{
    EnergyWatch watch = {row_width(system), ROW_CHANGE(system->dim, ENERGY), 0};
    Wide *final = allocate(system->dim, sizeof *final);
    Outcome outcome = {0};
    stepper_run(stepper, problem, &(Observer){.see = see_energy, .context = &watch}, final,
                &outcome);
    record->status = outcome.status;
    record->counts = outcome.counts;
    record->quantities[ENERGY].error = watch.largest;
    free(final);
    return interrupted() ? fail(err, INTERRUPTED, "interrupted") : OK;
}

static Status measure_once(Record *record, const Goal *goal, const Entrant *entrant, const Run *run,
                           TrialOptions options, Error *err)
{
    const Experiment *experiment = &goal->conditions->experiment;
    const Start *start = &goal->starts[run->case_index];
    if (!run_describe(record, experiment, run))
        return OK;
    Problem problem = run_problem(experiment, run);
    problem.step_limit = options.step_limit;
    double steps = run->scheme.adaptive ? 0 : goal->duration / run->dt.hi;
    Status status = steppers_prepare(&goal->steppers, entrant->stepper, steps, err);
    if (status != OK)
        return status;
    bool unsolved = options.target_only && !goal_needs_reference(goal, start);
    const Truth *truth = unsolved ? start->unsolved : start->solved.truth;
    const double negligible = 1e-3; /* of the target: how the floor varies then cannot matter */
    if (options.end_only) {
        status = measure_end(record, entrant->stepper, &problem, truth, err);
    } else if (unsolved && options.energy_floor > 0 &&
               options.energy_floor < negligible * goal->request->target) {
        status = measure_energy(record, entrant->stepper, &problem, truth->system, err);
        record->quantities[ENERGY].floor = options.energy_floor;
        record->quantities[ENERGY].scale = options.energy_scale;
    } else {
        status = run_measure(record, run, entrant->stepper, &problem, truth, (CurveFiles){0}, err);
    }
    steppers_count(&goal->steppers, entrant->stepper, fmax(record->counts.evaluations, 0));
    return status;
}

/* The time limit is for the tuned kernel. */
static Status measure_start(Record *record, const Goal *goal, const Entrant *entrant,
                            const Run *run, TrialOptions options, Error *err)
{
    Status status = measure_once(record, goal, entrant, run, options, err);
    if (status != OK || record->status != RUN_TIMED_OUT || !stepper_is_draft(entrant->stepper))
        return status;
    status = goal_tune(goal, entrant->stepper, err);
    if (status != OK)
        return status;
    record_free(record);
    return measure_once(record, goal, entrant, run, options, err);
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

Status trial_meets_target(double *evaluations, const Goal *goal, const Entrant *entrant, Run run,
                          uint64_t step_limit, double energy_floor, Error *err)
{
    const TrialOptions options = {
        .step_limit = step_limit,
        .target_only = true,
        .end_only = goal->request->metric == METRIC_FINAL,
        .energy_floor = energy_floor,
    };
    Status status = OK;
    bool met = true;
    *evaluations = 1;
    for (run.case_index = 0; met && run.case_index < goal->start_count; run.case_index++) {
        Record record;
        status = measure_start(&record, goal, entrant, &run, options, err);
        met = status == OK && goal_is_met_by(goal, &record);
        *evaluations = met ? fmax(*evaluations, record.counts.evaluations) : 0;
        record_free(&record);
    }
    return status;
}

static double seconds_of(const Goal *goal, const Stepper *stepper, const Run *run)
{
    const Experiment *experiment = &goal->conditions->experiment;
    Problem problem = run_problem(experiment, run);
    Wide *final = allocate(experiment->system->dim, sizeof *final);
    Outcome outcome = {0};
    stepper_time(stepper, &problem, final, &outcome);
    free(final);
    return outcome.seconds;
}

bool trial_is_slower(const Goal *goal, const Entrant *entrant, Run run, const Trial *rival)
{
    /* Noise only ever adds time, so one run bounds the rival's, and it takes two to doubt this. */
    double rivals = seconds_of(goal, rival->stepper, &rival->run);
    run.case_index = rival->run.case_index;
    bool slower = true;
    for (int repeat = 0; slower && repeat < 2; repeat++)
        slower = seconds_of(goal, entrant->stepper, &run) > rivals;
    return slower;
}
