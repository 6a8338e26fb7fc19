/* All searches advance under one rising budget, so that none runs far past what another needed. */
#include "study/recommend.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "study/cost.h"
#include "study/recommend_search.h"
#include "study/rhythm.h"
#include "study/steppers.h"
#include "study/timing.h"

/* Budgets are evaluations in one run. Every search gets the open budget. Past it, until the target
 * is met, only the leaders go on; then all get a multiple of what the cheapest took. */
static const double first_budget = 4e3, open_budget = 3e5, last_budget = 3e8;
static const double least_final_budget = 1e6, final_multiple = 30;
enum { LEADERS = 6 };

typedef struct {
    Quest quest;
    Steppers steppers;
    Search *searches;
    size_t count;
    Search **running;
    double budget;
    Tally tally;
} Tournament;

static Scheme shared_scheme(const Experiment *experiment)
{
    Scheme scheme = {.libm = experiment->libm,
                     .locate_events = experiment->system->switch_count > 0};
    bool one_precision = experiment->run_count > 0, all_compensated = one_precision;
    for (size_t i = 0; i < experiment->run_count; i++) {
        const Scheme *own = &experiment->runs[i].scheme;
        one_precision = one_precision && own->precision == experiment->runs[0].scheme.precision;
        all_compensated = all_compensated && own->compensated;
    }
    scheme.precision = one_precision ? experiment->runs[0].scheme.precision : PRECISION_DOUBLE;
    scheme.compensated = all_compensated;
    return scheme;
}

static void enter_methods(Tournament *tournament, Scheme scheme)
{
    const Quest *quest = &tournament->quest;
    System *system = quest->experiment->system;
    tournament->searches = allocate(2 * quest->request->method_count, sizeof(Search));
    for (size_t i = 0; i < 2 * quest->request->method_count; i++) {
        scheme.method = quest->request->methods[i / 2];
        scheme.adaptive = i % 2;
        Text note = {0};
        if (scheme_applies(&scheme, system, quest->experiment->cases[0].conservative, &note))
            search_init(&tournament->searches[tournament->count++], quest, scheme,
                        steppers_add(&tournament->steppers, system, &scheme));
        text_free(&note);
    }
    tournament->running = allocate(tournament->count, sizeof *tournament->running);
}

static Status advance_one(void *context, size_t index, Error *err)
{
    Tournament *tournament = context;
    Status status =
        search_advance(tournament->running[index], &tournament->quest, tournament->budget, err);
    tally_add(&tournament->tally, 1);
    return status;
}

static int by_promise(const void *left, const void *right)
{
    const Search *a = *(Search *const *)left, *b = *(Search *const *)right;
    if (a->longest_trust != b->longest_trust)
        return a->longest_trust > b->longest_trust ? -1 : 1;
    if (a->least_error != b->least_error)
        return a->least_error < b->least_error ? -1 : 1;
    return (a > b) - (a < b);
}

/* Advances the `most` open searches that have come closest. An adaptive one that has yet to finish
 * a run is always among them: on a stiff system, it may be the only kind that can. */
static Status play_round(Tournament *tournament, size_t most, Error *err)
{
    size_t open = 0, count = 0;
    for (size_t i = 0; i < tournament->count; i++)
        if (tournament->searches[i].state == SEARCH_OPEN)
            tournament->running[open++] = &tournament->searches[i];
    qsort(tournament->running, open, sizeof *tournament->running, by_promise);
    for (size_t i = 0; i < open; i++) {
        Search *search = tournament->running[i];
        if (i < most || (search->scheme.adaptive && isinf(search->least_error)))
            tournament->running[count++] = search;
    }
    const RecommendRequest *request = tournament->quest.request;
    tournament->tally = tally_start(request->progress, "searching", (double)count);
    return parallel_for(count, request->jobs, advance_one, tournament, err);
}

static double least_cost_met(const Tournament *tournament)
{
    double least = INFINITY;
    for (size_t i = 0; i < tournament->count; i++)
        if (tournament->searches[i].state == SEARCH_MET)
            least = fmin(least, tournament->searches[i].next_cost);
    return least;
}

/* The methods that stall first are the most efficient. The rest take more steps, and so gather
 * more round-off. */
static bool is_hopeless(const Tournament *tournament)
{
    size_t stalled = 0;
    double least_error = INFINITY;
    for (size_t i = 0; i < tournament->count; i++) {
        stalled += tournament->searches[i].state == SEARCH_STALLED;
        least_error = fmin(least_error, tournament->searches[i].least_error);
    }
    bool far = least_error > 100 * tournament->quest.request->target;
    return stalled >= (far ? LEADERS : 3 * LEADERS);
}

static Status play(Tournament *tournament, Error *err)
{
    for (tournament->budget = first_budget;;) {
        size_t most = tournament->budget <= open_budget ? tournament->count : LEADERS;
        Status status = play_round(tournament, most, err);
        double cost = least_cost_met(tournament);
        if (status == OK && isfinite(cost)) {
            double wanted = fmax(least_final_budget, fmin(final_multiple * cost, last_budget));
            tournament->budget = fmax(tournament->budget, wanted);
            return play_round(tournament, tournament->count, err);
        }
        if (status != OK || is_hopeless(tournament) || tournament->budget == last_budget)
            return status;
        tournament->budget = fmin(4 * tournament->budget, last_budget);
    }
}

static int by_time(const void *left, const void *right)
{
    const Record *a = left, *b = right;
    return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

static bool is_chosen(const Recommendation *out, const char *method)
{
    for (size_t i = 0; i < out->choice_count; i++)
        if (strcmp(out->choices[i].record.method, method) == 0)
            return true;
    return false;
}

/* Takes the records. A tie is with the first of a rank, so that ties do not chain. */
static void rank_choices(Recommendation *out, Record *records, size_t count)
{
    qsort(records, count, sizeof *records, by_time);
    out->choices = allocate(count, sizeof *out->choices);
    size_t leader = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_chosen(out, records[i].method)) {
            record_free(&records[i]);
            continue;
        }
        Choice *choice = &out->choices[out->choice_count];
        choice->record = records[i];
        if (!costs_tie(cost_of(&choice->record, COST_SECONDS),
                       cost_of(&out->choices[leader].record, COST_SECONDS)))
            leader = out->choice_count;
        choice->rank = leader + 1;
        out->choice_count++;
    }
}

/* Every setting that was found is run afresh, and then timed, which checks its result again. */
static Status confirm_and_rank(Recommendation *out, Tournament *tournament, Error *err)
{
    const Quest *quest = &tournament->quest;
    Record *records = allocate(tournament->count, sizeof *records);
    TimedRun *timed = allocate(tournament->count, sizeof *timed);
    size_t count = 0, kept = 0;
    Status status = OK;
    for (size_t i = 0; status == OK && i < tournament->count; i++) {
        Search *search = &tournament->searches[i];
        if (search->state != SEARCH_MET)
            continue;
        search->state = SEARCH_FAILED; /* which counts only if it is not chosen */
        status = search_measure(&records[count], search, quest, err);
        Run run = search_run(search, search->setting);
        timed[count] =
            (TimedRun){&records[count], search->stepper, run_problem(quest->experiment, &run),
                       quest->experiment->system->dim, NULL};
        if (status == OK && quest_is_met_by(quest, &records[count]))
            count++;
        else
            record_free(&records[count]);
    }
    if (status == OK)
        status = time_runs(timed, count, quest->request->progress, err);
    for (size_t i = 0; i < count; i++)
        if (isnan(records[i].seconds))
            record_free(&records[i]);
        else
            records[kept++] = records[i];
    rank_choices(out, records, kept);
    free(timed);
    free(records);
    return status;
}

static void list_left_out(Recommendation *out, const Tournament *tournament)
{
    static const LeftOut reasons[] = {[SEARCH_OPEN] = LEFT_COSTLY,
                                      [SEARCH_STALLED] = LEFT_STALLED,
                                      [SEARCH_FAILED] = LEFT_FAILED};
    const RecommendRequest *request = tournament->quest.request;
    for (size_t m = 0; m < request->method_count; m++) {
        const Method *method = request->methods[m];
        if (is_chosen(out, method->name))
            continue;
        LeftOut reason = LEFT_UNSUPPORTED;
        for (size_t i = 0; i < tournament->count; i++)
            if (tournament->searches[i].scheme.method == method && reason != LEFT_COSTLY)
                reason = reasons[tournament->searches[i].state];
        text_separate(&out->left_out[reason], ", ");
        text_add(&out->left_out[reason], method->name);
    }
}

static Status hold_tournament(Recommendation *out, Tournament *tournament, Scheme scheme,
                              Error *err)
{
    Quest *quest = &tournament->quest;
    if (reference_known(quest->reference))
        quest->period = motion_period(quest->reference, quest->experiment->system->dim,
                                      quest->experiment->duration.hi);
    enter_methods(tournament, scheme);
    Status status =
        steppers_load(&tournament->steppers, quest->request->jobs, quest->request->progress, err);
    if (status == OK)
        status = play(tournament, err);
    if (status == OK)
        status = confirm_and_rank(out, tournament, err);
    if (status != OK)
        return status;
    out->budget = tournament->budget;
    list_left_out(out, tournament);
    if (out->choice_count == 0)
        out->refusal = explain_refusal(quest, tournament->searches, tournament->count, out->budget);
    return OK;
}

Status recommend(Recommendation *out, Experiment *experiment, const RecommendRequest *request,
                 Error *err)
{
    *out = (Recommendation){0};
    if (request->energy && experiment->system->energy == EXPR_NONE)
        return fail(err, BAD_INPUT,
                    "%s: the system has no energy, so --energy-error means nothing\n"
                    "  Use --error, or add 'energy = ...' to its equations.",
                    experiment->config->file);

    Scheme scheme = shared_scheme(experiment);
    out->precision = scheme.precision;
    Tournament tournament = {
        .quest = {.experiment = experiment, .request = request, .precision = scheme.precision}};
    progress_tell(request->progress, "solving the reference", 0, 1);
    Status status =
        case_reference(&tournament.quest.reference, experiment, 0, scheme.precision, err);
    if (status == OK)
        out->refusal = explain_unmeasurable(&tournament.quest);
    if (status == OK && !out->refusal)
        status = hold_tournament(out, &tournament, scheme, err);
    reference_free(tournament.quest.reference);
    steppers_free(&tournament.steppers);
    free(tournament.searches);
    free(tournament.running);
    return status;
}

void recommendation_free(Recommendation *recommendation)
{
    for (size_t i = 0; i < recommendation->choice_count; i++)
        record_free(&recommendation->choices[i].record);
    for (size_t i = 0; i < LEFT_COUNT; i++)
        text_free(&recommendation->left_out[i]);
    free(recommendation->choices);
    free(recommendation->refusal);
}
