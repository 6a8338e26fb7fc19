/* The step is halved until a run has no trouble. Each trouble's last step, and the one after, are
 * then bisected among numbers of two digits. */
#include "study/step_limits.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "study/shard.h"
#include "verdict/wording.h"

enum { MOST_LISTS = 48, BISECTIONS = 6 };
/* In run_cost's nominal seconds: what one search may take, and one look at the truth. */
static const double search_budget = 0.06, check_cost = 5e-8;

/* The gravest first. */
typedef enum { UNSTABLE, DAMPED, STRAYS, TROUBLE_COUNT } Trouble;

typedef struct {
    bool made;
    bool shows[TROUBLE_COUNT];
    bool has[TROUBLE_COUNT]; /* it shows that or a graver trouble, or does not finish */
    bool sharp;
} Attempt;

typedef struct {
    const Experiment *experiment;
    Run run;
    const Stepper *stepper;
    const Truth *truth;
    double budget; /* what is left */
    Status status;
    Error *err;
} LimitSearch;

static bool same_list(const Run *a, const Run *b)
{
    return a->sweep == b->sweep && a->case_index == b->case_index &&
           scheme_equal(&a->scheme, &b->scheme);
}

/* The coarser of two fixed-step runs, and the finer of two adaptive ones. */
static bool is_better_start(const Run *a, const Run *b)
{
    if (!a->scheme.adaptive)
        return a->dt.hi > b->dt.hi;
    if (a->max_step != b->max_step)
        return a->max_step > 0 && (b->max_step == 0 || a->max_step < b->max_step);
    return a->tolerance != b->tolerance ? a->tolerance < b->tolerance
                                        : a->abs_tolerance < b->abs_tolerance;
}

bool *runs_seeking_limits(const Experiment *experiment)
{
    const Run *runs = experiment->runs;
    bool *seeks = allocate(experiment->run_count, sizeof *seeks);
    size_t lists[2] = {0}; /* with fixed steps, and adaptive */
    for (size_t first = 0, end; first < experiment->run_count; first = end) {
        size_t chosen = first;
        for (end = first; end < experiment->run_count && same_list(&runs[first], &runs[end]); end++)
            chosen = is_better_start(&runs[end], &runs[chosen]) ? end : chosen;
        size_t *count = &lists[runs[first].scheme.adaptive];
        seeks[chosen] = !runs[first].sweep->ensemble && *count < MOST_LISTS;
        *count += seeks[chosen];
    }
    return seeks;
}

static Attempt attempt_of(const Record *record)
{
    bool troubled = record->status != RUN_OK;
    Attempt made = {
        .made = record->status != RUN_TIMED_OUT && record->status != RUN_UNSUPPORTED,
        .shows = {!isnan(record->growth), !isnan(record->motion_kept), record_strays(record)},
        .sharp = shows_sharp_limit(record),
    };
    for (Trouble trouble = 0; trouble < TROUBLE_COUNT; trouble++)
        made.has[trouble] = troubled = troubled || made.shows[trouble];
    return made;
}

/* `dt` is an adaptive run's max_step. Not made if the budget does not allow it. */
static Attempt attempt(LimitSearch *search, double dt)
{
    search->run.dt = wide_of(dt);
    search->run.max_step = search->run.scheme.adaptive ? dt : 0;
    double steps = search->run.scheme.adaptive ? search->truth->duration / dt
                                               : run_steps(search->experiment, &search->run);
    double checks = fmax(steps, (double)search->truth->motion.time_count);
    double cost = stepping_cost(search->experiment, &search->run) + checks * check_cost;
    if (cost > search->budget || search->status != OK)
        return (Attempt){0};
    search->budget -= cost;

    Record record;
    run_describe(&record, search->experiment, &search->run);
    Problem problem = run_problem(search->experiment, &search->run);
    search->status = run_measure(&record, &search->run, search->stepper, &problem, search->truth,
                                 (CurveFiles){0}, search->err);
    Attempt made = search->status == OK ? attempt_of(&record) : (Attempt){0};
    record_free(&record);
    return made;
}

static double to_two_digits(double dt)
{
    return strtod(roughly(dt).text, NULL);
}

/* The largest step found, from `clear` up to `troubled`, that is free of the trouble. */
static double bisect(LimitSearch *search, Trouble trouble, double clear, double troubled)
{
    for (int k = 0; k < BISECTIONS; k++) {
        double dt = to_two_digits(sqrt(clear) * sqrt(troubled));
        Attempt tried = dt > clear && dt < troubled ? attempt(search, dt) : (Attempt){0};
        if (!tried.made)
            break;
        *(tried.has[trouble] ? &troubled : &clear) = dt;
    }
    return clear;
}

/* Past a true limit of stability, growth sets in sharply. Some methods, such as Euler's on an
 * oscillator, grow at every step, and a small one only keeps that from showing within the run. The
 * logarithm of such growth is a low power of the step, which a fifth more cannot triple. */
bool shows_sharp_limit(const Record *beyond)
{
    const double least_growth = 27; /* the cube of what counts as growth */
    return beyond->status != RUN_OK || beyond->growth > least_growth;
}

/* Long steps may land on a pulse by luck, but hardly do so several times running. The shortest of
 * such a streak is given; NaN if there is none. */
static double find_max_step(LimitSearch *search, const Record *record)
{
    enum { STREAK = 3 };
    const double shrinking = 2.3, most_work = 8; /* no one grid holds another's points */
    double step = search->truth->duration / record->counts.steps, found = NAN;
    search->budget *= most_work;
    for (int streak = 0; streak < STREAK;) {
        step = to_two_digits(step / shrinking);
        Attempt tried = attempt(search, step);
        if (!tried.made)
            break;
        streak = tried.has[STRAYS] ? 0 : streak + 1;
        found = streak > 0 ? step : NAN;
    }
    return found;
}

Status find_step_limits(Record *record, const Experiment *experiment, const Run *run,
                        const Stepper *stepper, const Truth *truth, Error *err)
{
    LimitSearch search = {experiment, *run, stepper, truth, search_budget, OK, err};
    double troubled[TROUBLE_COUNT] = {0}, clear[TROUBLE_COUNT] = {0};
    bool seen[TROUBLE_COUNT] = {0};
    double *limits[TROUBLE_COUNT] = {&record->stable_dt, &record->undamped_dt, &record->trusted_dt};
    /* Past the end of a partial reference, a run could stray unseen. */
    bool whole = truth->reference && reference_known(truth->reference);
    Attempt tried = whole ? attempt_of(record) : (Attempt){0};
    if (run->scheme.adaptive) {
        if (tried.shows[STRAYS] && !tried.has[DAMPED] && isnan(record->parting_rate))
            record->trusted_max_step = find_max_step(&search, record);
        return search.status;
    }

    search.budget /= 2; /* the rest is for bisecting */
    for (double dt = fmin(run->dt.hi, truth->duration); tried.made;) {
        for (Trouble trouble = 0; trouble < TROUBLE_COUNT; trouble++) {
            seen[trouble] |= tried.shows[trouble];
            troubled[trouble] = tried.has[trouble] ? dt : troubled[trouble];
            clear[trouble] = tried.has[trouble] ? 0 : fmax(clear[trouble], dt);
        }
        if (!tried.has[STRAYS])
            break;
        dt = to_two_digits(dt / 2);
        tried = attempt(&search, dt);
    }
    search.budget += search_budget / 2;

    for (Trouble trouble = 0; trouble < TROUBLE_COUNT; trouble++)
        if (seen[trouble] && clear[trouble] > 0)
            *limits[trouble] = bisect(&search, trouble, clear[trouble], troubled[trouble]);
    if (!isnan(record->stable_dt)) {
        Attempt beyond = attempt(&search, BEYOND_STABLE_STEP * record->stable_dt);
        record->stable_dt = beyond.made && beyond.sharp ? record->stable_dt : NAN;
    }
    return search.status;
}
