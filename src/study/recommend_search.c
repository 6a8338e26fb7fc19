#include "study/recommend_search.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "expr/constant.h"
#include "study/cost.h"

enum { RUNGS_PER_DECADE = 20, STALL_LIMIT = 3 };

/* In rungs: the stride of the first descent, that of the final choice, and how far below a setting
 * the target must go on being met. */
typedef struct {
    int coarse, fine, safety;
} Strides;

static Strides strides_of(const Search *search)
{
    const Strides halving_steps = {6, 1, 6}, tenths_of_tolerance = {20, 4, 20};
    return search->scheme.adaptive ? tenths_of_tolerance : halving_steps;
}

/* Through its decimal text, so that it is the very number that a user would type. */
static double setting_at(const Search *search, int rung)
{
    static const int digits[RUNGS_PER_DECADE] = {10, 11, 12, 14, 16, 18, 20, 22, 25, 28,
                                                 32, 36, 40, 45, 50, 56, 63, 71, 80, 90};
    int level = search->top - rung, decade = (int)floor((double)level / RUNGS_PER_DECADE);
    char text[32];
    snprintf(text, sizeof text, "%de%d", digits[level - decade * RUNGS_PER_DECADE], decade - 1);
    return strtod(text, NULL);
}

static bool rung_exists(const Search *search, int rung)
{
    double least_tolerance = 4 * precisions[search->scheme.precision].epsilon;
    return rung < RUNG_COUNT &&
           (!search->scheme.adaptive || setting_at(search, rung) >= least_tolerance);
}

void search_init(Search *search, const Quest *quest, Scheme scheme, const Stepper *stepper)
{
    double coarsest = scheme.adaptive ? 0.1 : quest->experiment->duration.hi;
    *search = (Search){
        .scheme = scheme,
        .stepper = stepper,
        .top = (int)floor(RUNGS_PER_DECADE * log10(coarsest) + 1e-9),
        .least_error = INFINITY,
        .last_error = NAN,
        .evaluations_per_step = 1,
    };
}

Run search_run(const Search *search, double setting)
{
    Run run = {.scheme = search->scheme};
    Error ignored = {0};
    if (search->scheme.adaptive)
        run.tolerance = run.abs_tolerance = setting;
    else
        constant_wide(&run.dt, number_text(setting).text, QUANTITY_TIME, (Place){0}, &ignored);
    return run;
}

bool quest_needs_reference(const Quest *quest)
{
    return !quest->request->energy || !quest->experiment->cases[0].conservative;
}

static double error_bound(const Quest *quest, const Record *record)
{
    return quest->request->energy ? energy_error_bound(record) : state_error_bound(record);
}

bool quest_is_met_by(const Quest *quest, const Record *record)
{
    return error_bound(quest, record) <= quest->request->target;
}

static Status try_setting(Record *record, const Search *search, const Quest *quest, double setting,
                          uint64_t step_limit, Error *err)
{
    Run run = search_run(search, setting);
    run_describe(record, quest->experiment, &run);
    Measurement measurement =
        measurement_of(quest->experiment, &run, search->stepper,
                       quest_needs_reference(quest) ? quest->reference : NULL);
    measurement.problem.step_limit = step_limit;
    measurement.period = quest->period;
    return measure(record, &measurement, err);
}

Status search_measure(Record *record, const Search *search, const Quest *quest, Error *err)
{
    Run run = search_run(search, search->setting);
    run_describe(record, quest->experiment, &run);
    Measurement measurement =
        measurement_of(quest->experiment, &run, search->stepper, quest->reference);
    return measure(record, &measurement, err);
}

/* The final state needs no watching on the way, which would cost more than the run. */
static bool ends_within_target(const Search *search, const Quest *quest, double setting,
                               uint64_t step_limit)
{
    size_t dim = quest->experiment->system->dim;
    Run run = search_run(search, setting);
    Problem problem = run_problem(quest->experiment, &run);
    problem.step_limit = step_limit;
    Wide *final = allocate(dim, sizeof *final);
    Outcome outcome = {0};
    stepper_run(search->stepper, &problem, NULL, final, &outcome);
    bool within = outcome.status == RUN_OK;
    double allowed = quest->request->target - reference_error(quest->reference);
    for (size_t i = 0; i < dim; i++)
        within = within &&
                 fabs(wide_difference(final[i], reference_final(quest->reference)[i])) <= allowed;
    free(final);
    return within;
}

static Status check_setting(bool *met, const Search *search, const Quest *quest, double setting,
                            Error *err)
{
    const double leeway = 30; /* over the cost of the run that first met the target */
    uint64_t step_limit =
        1000 + (uint64_t)(leeway * search->next_cost / search->evaluations_per_step);
    if (!quest->request->energy) {
        *met = ends_within_target(search, quest, setting, step_limit);
        return OK;
    }
    Record record;
    Status status = try_setting(&record, search, quest, setting, step_limit, err);
    *met = status == OK && quest_is_met_by(quest, &record);
    record_free(&record);
    return status;
}

/* A setting is safe if finer ones meet the target too, both on the rungs and just beside it. */
static Status check_safety(bool *safe, Search *search, const Quest *quest, int rung, Error *err)
{
    static const double nearby[] = {0.99, 0.95, 0.9, 0.8, 0.7};
    Strides strides = strides_of(search);
    Status status = OK;
    *safe = true;
    for (int r = rung; *safe && r <= rung + strides.safety && rung_exists(search, r);
         r += strides.fine) {
        if (search->verdicts[r] == 0) {
            status = check_setting(safe, search, quest, setting_at(search, r), err);
            search->verdicts[r] = *safe ? 1 : -1;
        }
        *safe = search->verdicts[r] > 0;
    }
    for (size_t i = 0; *safe && i < COUNT_OF(nearby); i++)
        status = check_setting(safe, search, quest, nearby[i] * setting_at(search, rung), err);
    return status;
}

/* The present rung meets the target: looks for the coarsest safe one since the last that missed. */
static Status settle(Search *search, const Quest *quest, Error *err)
{
    Strides strides = strides_of(search);
    int first = search->rung > 0 ? search->rung - strides.coarse + strides.fine : 0;
    for (int rung = first; rung <= search->rung; rung += strides.fine) {
        bool safe;
        Status status = check_safety(&safe, search, quest, rung, err);
        if (status != OK || safe) {
            search->state = safe ? SEARCH_MET : search->state;
            search->setting = setting_at(search, rung);
            return status;
        }
    }
    return OK;
}

/* Whether the steps are short enough that halving them ought to help. */
static bool is_resolved(const Quest *quest, const Record *record)
{
    if (quest_needs_reference(quest))
        return record->trusted_until > 500 * record->dt ||
               record->error < 1e-6 * record->state_range;
    return record->energy_error < 1e-6 * record->energy_scale;
}

/* After a halving of the step: has the error stalled, or does it fall steadily enough to tell what
 * the target would cost? */
static void watch_convergence(Search *search, const Quest *quest, const Record *record)
{
    double error = error_bound(quest, record), order = log2(search->last_error / error);
    bool trusted_longer = record->trusted_until > 1.02 * search->longest_trust;
    if (order < 0.5 && !trusted_longer && is_resolved(quest, record))
        search->stalls++;
    if (search->stalls == STALL_LIMIT)
        search->state = SEARCH_STALLED;

    bool steady = order > 0.7 && fabs(order - search->last_order) < 0.2;
    double best_order = fmax(order, search->scheme.method->order);
    search->forecast =
        steady ? record->evaluations * pow(error / quest->request->target, 1 / best_order) : 0;
    search->last_order = order;
}

static void take_note(Search *search, const Quest *quest, const Record *record)
{
    double previous = search->last_error;
    if (!search->scheme.adaptive)
        watch_convergence(search, quest, record);
    search->last_error = error_bound(quest, record);
    if (record->status == RUN_TIMED_OUT)
        search->forecast = INFINITY;
    if (record->status != RUN_OK)
        return;
    /* A run of a few long steps is not even checked for most of its time. */
    if (record->trusted_until * record->steps > 20 * record->t_reached)
        search->longest_trust = fmax(search->longest_trust, record->trusted_until);
    /* An error counts once two settings in a row have reached it, since one may be lucky. */
    double held = isnan(previous) ? INFINITY : fmax(previous, search->last_error);
    if (held < search->least_error) {
        search->least_error = held;
        search->least_error_steps = record->steps;
        search->state_size = quest->request->energy ? record->energy_scale : record->state_range;
    }
}

static void descend(Search *search, const Quest *quest)
{
    search->rung += strides_of(search).coarse;
    if (!rung_exists(search, search->rung))
        search->state = isfinite(search->least_error) ? SEARCH_STALLED : SEARCH_FAILED;
    else if (!search->scheme.adaptive)
        search->next_cost = search->evaluations_per_step * quest->experiment->duration.hi /
                            setting_at(search, search->rung);
}

static Status try_rung(Search *search, const Quest *quest, double budget, Error *err)
{
    double step_limit = search->scheme.adaptive ? ceil(budget / search->evaluations_per_step) : 0;
    Record record;
    Status status = try_setting(&record, search, quest, setting_at(search, search->rung),
                                (uint64_t)step_limit, err);
    double attempts = record.steps + fmax(record.rejected, 0);
    if (attempts > 0)
        search->evaluations_per_step = fmax(1, record.evaluations / attempts);
    if (record.status == RUN_FAILED && step_limit > 0 && attempts >= step_limit) {
        search->next_cost = 2 * budget; /* to be tried again */
    } else if (status == OK) {
        search->next_cost = record.evaluations;
        search->verdicts[search->rung] = quest_is_met_by(quest, &record) ? 1 : -1;
        take_note(search, quest, &record);
        if (search->verdicts[search->rung] > 0)
            status = settle(search, quest, err);
        if (search->state == SEARCH_OPEN)
            descend(search, quest);
    }
    record_free(&record);
    return status;
}

Status search_advance(Search *search, const Quest *quest, double budget, Error *err)
{
    const double forecast_doubt = 2;
    Status status = OK;
    while (status == OK && search->state == SEARCH_OPEN && search->next_cost <= budget &&
           search->forecast <= forecast_doubt * budget)
        status = try_rung(search, quest, budget, err);
    return status;
}
