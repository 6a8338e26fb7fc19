/* Each method's largest stable step: the limit of linear theory, lowered until runs bear it out. */
#include <math.h>

#include "backend/formulation.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "recommend/questions.h"
#include "recommend/ranking.h"
#include "recommend/stability/linear_limit.h"
#include "study/step_limits.h"
#include "verdict/wording.h"

/* In one run: past the first, luck is no longer a worry, and past the second no run is made. */
static const double many_steps = 5e3, most_steps = 3e6;
enum { MOST_COUPLED_STATES = 64 };

typedef struct {
    Entrant entrant;
    bool by_test_equation;      /* whether that can judge the method */
    const Stepper *test_kernel; /* NULL if it needs none for that */
    const Stepper *in_double;   /* NULL unless damping couples its modes */
    Finalist finalist;
    LeftOut left_out; /* LEFT_COUNT if the finalist holds a record */
} StableSearch;

typedef struct {
    const Goal *goal;
    const ModeSpectrum *spectrum;
    StableSearch *searches;
    Tally tally;
} StableSearches;

/* To three digits, and clear of the limit itself, at which a mode may grow in proportion to t. */
static double just_below(double dt)
{
    const double clearance = 1e-4;
    double below = (1 - clearance) * dt, unit = pow(10, floor(log10(below)) - 2);
    return strtod(closely(floor(below / unit) * unit).text, NULL);
}

static bool theory_is_exact(const ModeSpectrum *spectrum)
{
    return spectrum->linear && !spectrum->grows;
}

/* A run that theory shows to be stable is so, however far beats take it. Any other may also be
 * thrown far from its motion without going on to grow, as a pendulum is that starts to whirl. */
static bool stays_bounded(const Record *record, bool by_theory)
{
    const double far = 10, explosive = 1000; /* ranges of a state */
    if (record->status != RUN_OK)
        return false;
    return by_theory ? !(record->growth > explosive)
                     : isnan(record->growth) && !(record->path_error > far);
}

static Status try_step(Trial *out, const Goal *goal, const StableSearch *search, double dt,
                       Error *err)
{
    return trial_run(out, goal, &search->entrant, goal_run(goal, &search->entrant, dt),
                     (TrialOptions){0}, err);
}

/* Why runs stop holding just above the step that was found. */
static Status find_cause(StableSearch *search, const Goal *goal, double failed, RunStatus fate,
                         Error *err)
{
    search->finalist.cause = fate == RUN_FAILED ? STEP_LIMITED_BY_SOLVE : STEP_LIMITED_BY_GROWTH;
    if (fate != RUN_OK)
        return OK;
    Trial beyond;
    Status status = try_step(&beyond, goal, search, BEYOND_STABLE_STEP * failed, err);
    if (!isnan(beyond.record.growth) && !shows_sharp_limit(&beyond.record))
        search->finalist.cause = STEP_LIMITED_BY_DRIFT;
    record_free(&beyond.record);
    return status;
}

/* Goes down from `dt` until a run follows the motion, and keeps the largest step from which all
 * held on the way: a longer one that holds, above one that does not, does so by luck. */
static Status descend(StableSearch *search, const StableSearches *all, double dt, Error *err)
{
    const Goal *goal = all->goal;
    Trial *kept = &search->finalist.trial;
    bool by_theory =
        theory_is_exact(all->spectrum) && (search->by_test_equation || search->in_double);
    double failed = NAN;
    RunStatus fate = RUN_OK;
    Status status = OK;
    for (bool done = false; status == OK && !done && goal->duration / dt <= most_steps;) {
        Trial trial;
        status = try_step(&trial, goal, search, dt, err);
        bool holds = stays_bounded(&trial.record, by_theory);
        bool many = goal->duration / dt > many_steps, is_first = search->left_out != LEFT_COUNT;
        if (holds) {
            done = by_theory || many || !record_strays(&trial.record);
        } else {
            if (!is_first)
                record_free(&kept->record);
            failed = dt;
            fate = trial.record.status;
            done = fate == RUN_TIMED_OUT || fate == RUN_UNSUPPORTED;
            search->left_out = done ? left_out_for(fate) : LEFT_FAILED;
        }
        if (holds && is_first) {
            *kept = trial;
            search->left_out = LEFT_COUNT;
        } else {
            record_free(&trial.record);
        }
        dt = strtod(roughly(dt * (many ? 0.8 : 0.9)).text, NULL);
    }
    if (status != OK || search->left_out != LEFT_COUNT || isnan(failed))
        return status;
    return find_cause(search, goal, failed, fate, err);
}

static void keep_setting_only(StableSearch *search, const Goal *goal, double dt)
{
    Run run = {.scheme = search->entrant.scheme, .dt = wide_of(dt)};
    run_describe(&search->finalist.trial.record, &goal->conditions->experiment, &run);
    search->left_out = LEFT_COUNT;
}

static LinearLimit limit_by_theory(StableSearch *search, const StableSearches *all)
{
    LinearLimit least = {INFINITY, false};
    if (search->by_test_equation) {
        TestStepper stepper = test_stepper_new(search->entrant.scheme.method, search->test_kernel);
        search->by_test_equation = !test_step_fault(&stepper, all->spectrum->undamped);
        if (search->by_test_equation)
            least = linear_limit(all->spectrum, &stepper);
        test_stepper_free(&stepper);
    }
    for (size_t i = 0; search->in_double && i < all->goal->start_count; i++) {
        LinearLimit own = coupled_limit(all->spectrum, &all->goal->starts[i], search->in_double);
        least = own.dt < least.dt ? own : least;
    }
    return least;
}

static Status search_method(StableSearch *search, const StableSearches *all, Error *err)
{
    const Goal *goal = all->goal;
    LinearLimit limit = limit_by_theory(search, all);
    search->left_out = LEFT_NEVER_STABLE;
    if (limit.dt == 0)
        return OK;

    Finalist *finalist = &search->finalist;
    finalist->cause = isinf(limit.dt)  ? STEP_UNLIMITED
                      : limit.unsolved ? STEP_LIMITED_BY_SOLVE
                                       : STEP_LIMITED_BY_MODE;
    double dt = isinf(limit.dt) ? goal->duration : just_below(limit.dt);
    if (goal->duration / dt > most_steps) {
        keep_setting_only(search, goal, dt);
        return OK;
    }
    Status status = descend(search, all, dt, err);
    if (search->left_out == LEFT_COUNT && finalist->cause == STEP_UNLIMITED) {
        record_free(&finalist->trial.record);
        keep_setting_only(search, goal, INFINITY);
    }
    return status;
}

static Status search_one(void *context, size_t index, Error *err)
{
    StableSearches *all = context;
    StableSearch *search = &all->searches[index];
    Status status = search->entrant.stepper ? search_method(search, all, err) : OK;
    tally_add(&all->tally, 1);
    return status;
}

/* Without a Jacobian, an iteration gives up at a length of step that only its kernel can show. */
static bool iterates_plainly(const Scheme *scheme, const System *system)
{
    return formulation_of(scheme, system, 1).implicit &&
           !(scheme->method->traits & METHOD_NEEDS_JACOBIAN);
}

static void enter_methods(const StableSearches *all, Goal *goal, Steppers *tests,
                          System *test_equation)
{
    const System *system = goal->conditions->experiment.system;
    bool coupled = theory_is_exact(all->spectrum) && !all->spectrum->undamped &&
                   all->spectrum->fastest_rate > 0 && system->dim > 2 &&
                   system->dim <= MOST_COUPLED_STATES && !system->constraints;
    for (size_t i = 0; i < goal->request->method_count; i++) {
        StableSearch *search = &all->searches[i];
        Scheme plain = {.method = goal->request->methods[i]};
        search->finalist.method = i;
        search->entrant = goal_enter_method(goal, plain.method, false);
        if (!search->entrant.stepper)
            continue;
        if (coupled && (plain.method->traits & METHOD_NEEDS_PARTITION))
            search->in_double = goal_enter(goal, plain).stepper;
        else
            search->by_test_equation = test_applies(plain.method, test_equation);
        if (search->by_test_equation &&
            (test_needs_kernel(plain.method) || iterates_plainly(&plain, test_equation)))
            search->test_kernel = steppers_add(tests, test_equation, &plain);
    }
}

static Status rank_searches(Recommendation *out, Goal *goal, const StableSearch *searches,
                            Error *err)
{
    Finalist *finalists = allocate(goal->request->method_count, sizeof *finalists);
    size_t count = 0;
    for (size_t i = 0; i < goal->request->method_count; i++) {
        out->left_out[i] = searches[i].left_out;
        if (searches[i].left_out == LEFT_COUNT)
            finalists[count++] = searches[i].finalist;
    }
    Status status = rank_finalists(out, goal, finalists, count, err);
    free(finalists);
    bool never = false, failed = false;
    for (size_t i = 0; count == 0 && i < goal->request->method_count; i++) {
        never |= searches[i].left_out == LEFT_NEVER_STABLE;
        failed |= searches[i].left_out != LEFT_NEVER_STABLE && searches[i].entrant.stepper;
    }
    if (failed)
        out->refusal = string_printf("No run of up to %s steps stays bounded and ends within the "
                                     "time limit. `pendulab run` gives each run's reason.",
                                     roughly(most_steps).text);
    else if (never)
        out->refusal =
            string_copy("There is no stable range of steps: with these methods, even the shortest "
                        "let one of the system's oscillations grow slowly. Try verlet or rk4.");
    return status;
}

Status find_stable_steps(Recommendation *out, Goal *goal, Error *err)
{
    const RecommendRequest *request = goal->request;
    ModeSpectrum spectrum = mode_spectrum_new(goal);
    out->linear = spectrum.linear;
    out->grows = spectrum.grows;
    out->fastest_rate = spectrum.fastest_rate;
    for (size_t i = 0; i < goal->start_count; i++) {
        const Reference *reference = goal->starts[i].solved.reference;
        if (!reference_known(reference))
            out->known_until = fmin(out->known_until, reference_reach(reference));
    }

    StableSearches all = {.goal = goal,
                          .spectrum = &spectrum,
                          .searches = allocate(request->method_count, sizeof(StableSearch))};
    System *test_equation = NULL;
    Steppers tests = {0};
    Status status = test_system_new(&test_equation, spectrum.undamped, err);
    if (status == OK) {
        enter_methods(&all, goal, &tests, test_equation);
        status = goal_load_steppers(goal, err);
    }
    if (status == OK)
        status = steppers_load(&tests, request->jobs, request->progress, err);
    all.tally = tally_start(request->progress, "searching", (double)request->method_count);
    if (status == OK)
        status = parallel_for(request->method_count, request->jobs, search_one, &all, err);
    Status ranked = rank_searches(out, goal, all.searches, err);
    steppers_free(&tests);
    system_free(test_equation);
    free(all.searches);
    mode_spectrum_free(&spectrum);
    return status != OK ? status : ranked;
}
