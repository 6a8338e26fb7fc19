/* Findings on accuracy against cost. They are for the plan's first case: cases do not compete. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "study/cost.h"
#include "study/judge_labels.h"

typedef struct {
    const Record **runs;
    size_t count;
    CostMeasure measure;
} Contest;

static Contest contest_new(const Judge *judge)
{
    Contest contest = {.runs = allocate(judge->results->record_count, sizeof *contest.runs)};
    for (size_t i = 0; i < judge->ladder_count; i++) {
        const Ladder *ladder = &judge->ladders[i];
        for (size_t k = 0;
             ladder->case_number == judge->ladders[0].case_number && k < ladder->count; k++)
            if (isfinite(state_error_bound(ladder->runs[k])))
                contest.runs[contest.count++] = ladder->runs[k];
    }
    contest.measure = cost_measure(contest.runs, contest.count);
    return contest;
}

static Cost cost_in(const Contest *contest, const Record *run)
{
    return cost_of(run, contest->measure);
}

/* A run that strayed on the way may end near the truth by chance. */
static bool meets(const Record *run, double target)
{
    return state_error_bound(run) <= target && !(run->trusted_until < run->t_reached);
}

static const Record *cheaper(const Contest *contest, const Record *best, const Record *run)
{
    return best && cost_in(contest, best).value <= cost_in(contest, run).value ? best : run;
}

static const Record *cheapest_within(const Contest *contest, double target, const char *but_method)
{
    const Record *best = NULL;
    for (size_t i = 0; i < contest->count; i++)
        if (meets(contest->runs[i], target) && strcmp(contest->runs[i]->method, but_method) != 0)
            best = cheaper(contest, best, contest->runs[i]);
    return best;
}

static void add_score(Text *sentence, const Judge *judge, const Contest *contest, const Record *run)
{
    text_printf(sentence, "%s (error ", run_label(judge, run).text);
    if (record_error_known(run))
        text_add(sentence, roughly(run->error).text);
    else
        text_add(sentence, "too small for the reference to measure");
    if (contest->measure == COST_SECONDS)
        text_printf(sentence, ", %s)", seconds_in_words(run->seconds).text);
    else
        text_printf(sentence, ", %.0f evaluations)", run->evaluations);
}

/* Names a run that ends within the target, and so looks like the answer, but does not count. */
static void add_stray(Text *sentence, const Judge *judge, const Contest *contest,
                      const Record *winner, double target)
{
    const Record *stray = NULL;
    for (size_t i = 0; i < contest->count; i++) {
        const Record *run = contest->runs[i];
        if (state_error_bound(run) <= target && !meets(run, target))
            stray = cheaper(contest, stray, run);
    }
    if (!stray || cheaper(contest, winner, stray) == winner)
        return;
    text_add(sentence,
             ". Runs that stray more than 1% on the way are not counted, such as the cheaper ");
    add_score(sentence, judge, contest, stray);
}

static void add_rivals(Text *sentence, const Judge *judge, const Contest *contest,
                       const Record *winner, double target)
{
    NameList tied = {0};
    for (size_t i = 0; i < contest->count; i++) {
        const Record *run = contest->runs[i];
        if (meets(run, target) && strcmp(run->method, winner->method) != 0 &&
            costs_tie(cost_in(contest, run), cost_in(contest, winner)))
            names_add(&tied, run->method);
    }
    const Record *next = cheapest_within(contest, target, winner->method);
    if (tied.count > 0) {
        text_add(sentence, ", in a tie with ");
        names_write(sentence, &tied);
    } else if (next) {
        text_printf(sentence, "; the next method, %s, costs %s times as much",
                    run_label(judge, next).text,
                    closely(cost_in(contest, next).value / cost_in(contest, winner).value).text);
    } else {
        text_add(sentence, "; no other method's runs do so");
    }
}

static bool has_several_methods(const Contest *contest)
{
    for (size_t i = 1; i < contest->count; i++)
        if (strcmp(contest->runs[i]->method, contest->runs[0]->method) != 0)
            return true;
    return false;
}

void judge_cheapest(Judge *judge)
{
    static const double targets[] = {1e-3, 1e-6, 1e-10};
    Contest contest = contest_new(judge);
    bool timed = contest.count > 0 && !isnan(contest.runs[0]->seconds);
    for (size_t i = 0; has_several_methods(&contest) && i < COUNT_OF(targets); i++) {
        const Record *winner = cheapest_within(&contest, targets[i], "");
        if (!winner || (i + 1 < COUNT_OF(targets) && meets(winner, targets[i + 1])))
            continue;
        Text sentence = {0};
        text_printf(&sentence,
                    "The cheapest run that follows the true motion and ends within %s of it is ",
                    roughly(targets[i]).text);
        add_score(&sentence, judge, &contest, winner);
        add_rivals(&sentence, judge, &contest, winner, targets[i]);
        add_stray(&sentence, judge, &contest, winner, targets[i]);
        if (timed && contest.measure == COST_EVALUATIONS)
            text_add(&sentence, ". The cost is in evaluations, since these runs were not all timed "
                                "on one kind of CPU");
        judge_add(judge, "cheapest", false, &sentence);
    }
    free(contest.runs);
}

static const Record *most_accurate(const Contest *contest, const char *method)
{
    const Record *best = NULL;
    for (size_t i = 0; i < contest->count; i++)
        if (strcmp(contest->runs[i]->method, method) == 0 &&
            (!best || contest->runs[i]->error < best->error))
            best = contest->runs[i];
    return best;
}

/* The cheapest like run of another method that is clearly cheaper, and ten times as accurate. */
static const Record *outclassing(const Contest *contest, const Record *loser)
{
    const Record *best = NULL;
    for (size_t i = 0; i < contest->count; i++) {
        const Record *run = contest->runs[i];
        if (record_error_known(run) && meets(run, loser->error / 10) &&
            isnan(run->dt) == isnan(loser->dt) && strcmp(run->method, loser->method) != 0 &&
            cost_in(contest, run).high < cost_in(contest, loser).low)
            best = cheaper(contest, best, run);
    }
    return best;
}

/* Of the method that the experiment names first, which is the one that it is about. */
void judge_outclassed(Judge *judge)
{
    Contest contest = contest_new(judge);
    const Record *loser = contest.count ? most_accurate(&contest, contest.runs[0]->method) : NULL;
    const Record *winner = loser && record_error_known(loser) ? outclassing(&contest, loser) : NULL;
    if (winner) {
        Text sentence = {0};
        add_score(&sentence, judge, &contest, winner);
        text_printf(
            &sentence,
            " costs less, and ends %s times closer to the true state, than the best that %s does: ",
            roughly(loser->error / winner->error).text, loser->method);
        add_score(&sentence, judge, &contest, loser);
        judge_add(judge, "outclassed", false, &sentence);
    }
    free(contest.runs);
}
