/* Findings on accuracy against cost. They are for the plan's first case: cases do not compete. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "verdict/cost.h"
#include "verdict/statement.h"

typedef struct {
    const Record **runs;
    size_t count;
    CostMeasure measure;
} CostComparison;

static CostComparison comparison_new(const Judge *judge)
{
    CostComparison comparison = {
        .runs = allocate(judge->results->record_count, sizeof *comparison.runs)};
    for (size_t i = 0; i < judge->lists.count; i++) {
        const StepList *list = &judge->lists.items[i];
        for (size_t k = 0;
             list->case_number == judge->lists.items[0].case_number && k < list->count; k++)
            if (isfinite(state_error_bound(list->runs[k])) &&
                !isnan(list->runs[k]->counts.evaluations))
                comparison.runs[comparison.count++] = list->runs[k];
    }
    comparison.measure = cost_measure(comparison.runs, comparison.count);
    return comparison;
}

static Cost cost_in(const CostComparison *comparison, const Record *run)
{
    return cost_of(run, comparison->measure);
}

/* A run that strayed on the way may end near the truth by chance. */
static bool meets(const Record *run, double target)
{
    return state_error_bound(run) <= target && !run_is_troubled(run);
}

static const Record *cheaper(const CostComparison *comparison, const Record *best,
                             const Record *run)
{
    return best && cost_in(comparison, best).value <= cost_in(comparison, run).value ? best : run;
}

static const Record *cheapest_within(const CostComparison *comparison, double target,
                                     const char *but_method)
{
    const Record *best = NULL;
    for (size_t i = 0; i < comparison->count; i++)
        if (meets(comparison->runs[i], target) &&
            strcmp(comparison->runs[i]->method, but_method) != 0)
            best = cheaper(comparison, best, comparison->runs[i]);
    return best;
}

static void say_score(Statement *s, const CostComparison *comparison, const Record *run)
{
    say(s, "%s (error %s", cite_run(s, run).text,
        record_error_known(run) ? cite(s, run, "error", run->error).text
                                : "too small for the reference to measure");
    if (comparison->measure == COST_SECONDS) {
        cite_silently(s, run, "seconds", run->seconds);
        say(s, ", %s)", seconds_in_words(run->seconds).text);
    } else {
        say(s, ", %s evaluations", cite_count(s, run, "evaluations", run->counts.evaluations).text);
        if (run->counts.jacobians > 0)
            say(s, " and %s Jacobian%s",
                cite_count(s, run, "jacobians", run->counts.jacobians).text,
                run->counts.jacobians == 1 ? "" : "s");
        say(s, ")");
    }
}

static void show_costs(Statement *s, const CostComparison *comparison)
{
    if (record_error_known(s->subject))
        show_in_figure(s, "error-vs-%s",
                       comparison->measure == COST_SECONDS ? "time" : "evaluations");
}

/* Evaluations flatter a method that also solves linear systems. */
static void say_uncounted(Statement *s, const CostComparison *comparison, const Record *run)
{
    if (comparison->measure == COST_EVALUATIONS && run->counts.jacobians > 0)
        say(s,
            ". This cost leaves out the Jacobians and linear solves of %s, so only timed runs can "
            "show that it is the faster",
            run->method);
}

/* Names a run that ends within the target, and so looks like the answer, but does not count. */
static void say_stray(Statement *s, const CostComparison *comparison, double target)
{
    const Record *stray = NULL;
    for (size_t i = 0; i < comparison->count; i++) {
        const Record *run = comparison->runs[i];
        if (state_error_bound(run) <= target && !meets(run, target))
            stray = cheaper(comparison, stray, run);
    }
    if (!stray || cheaper(comparison, s->subject, stray) == s->subject)
        return;
    say(s, ". Runs that stray more than %s on the way are not counted, such as the cheaper ",
        cite_trusted_share(s).text);
    say_score(s, comparison, stray);
}

static void say_rivals(Statement *s, const CostComparison *comparison, double target)
{
    const Record *winner = s->subject;
    NameList tied = {0};
    for (size_t i = 0; i < comparison->count; i++) {
        const Record *run = comparison->runs[i];
        if (meets(run, target) && strcmp(run->method, winner->method) != 0 &&
            costs_tie(cost_in(comparison, run), cost_in(comparison, winner))) {
            names_add(&tied, run->method);
            statement_include(s, run);
        }
    }
    const Record *next = cheapest_within(comparison, target, winner->method);
    if (tied.count > 0) {
        say(s, ", in a tie with ");
        names_write(&s->text, &tied);
    } else if (next) {
        double ratio = cost_in(comparison, next).value / cost_in(comparison, winner).value;
        say(s, "; the next method, %s, costs %s times as much", cite_run(s, next).text,
            cite_closely(s, next, "cost_ratio", ratio).text);
    } else {
        say(s, "; no other method's runs do so");
    }
}

static bool has_several_methods(const CostComparison *comparison)
{
    for (size_t i = 1; i < comparison->count; i++)
        if (strcmp(comparison->runs[i]->method, comparison->runs[0]->method) != 0)
            return true;
    return false;
}

/* The power of 1000 in which the motion spans from 0.1 to 100, so that targets suit any unit. */
static double target_unit(const CostComparison *comparison)
{
    double range = comparison->count > 0 ? comparison->runs[0]->state_range : NAN;
    return range > 0 && isfinite(range) ? pow(10, 3 * floor((log10(range) + 1) / 3)) : 1;
}

void judge_cheapest(Judge *judge)
{
    static const double shares[] = {1e-3, 1e-6, 1e-10};
    CostComparison comparison = comparison_new(judge);
    bool timed = comparison.count > 0 && !isnan(comparison.runs[0]->seconds);
    double unit = target_unit(&comparison);
    for (size_t i = 0; has_several_methods(&comparison) && i < COUNT_OF(shares); i++) {
        double target = unit * shares[i];
        const Record *winner = cheapest_within(&comparison, target, "");
        if (!winner || (i + 1 < COUNT_OF(shares) && meets(winner, unit * shares[i + 1])))
            continue;
        Statement s = statement_new(judge, "cheapest", false, winner);
        say(&s, "The cheapest run that follows the true motion and ends within %s of it is ",
            cite(&s, NULL, "target", target).text);
        say_score(&s, &comparison, winner);
        say_rivals(&s, &comparison, target);
        say_stray(&s, &comparison, target);
        if (timed && comparison.measure == COST_EVALUATIONS)
            say(&s, ". The cost is in evaluations, since these runs were not all timed on one kind "
                    "of CPU");
        say_uncounted(&s, &comparison, winner);
        show_costs(&s, &comparison);
        statement_finish(&s);
    }
    free(comparison.runs);
}

static const Record *most_accurate(const CostComparison *comparison, const char *method)
{
    const Record *best = NULL;
    for (size_t i = 0; i < comparison->count; i++)
        if (strcmp(comparison->runs[i]->method, method) == 0 &&
            (!best || comparison->runs[i]->error < best->error))
            best = comparison->runs[i];
    return best;
}

/* The cheapest like run of another method that is clearly cheaper, and ten times as accurate. */
static const Record *outclassing(const CostComparison *comparison, const Record *loser)
{
    const Record *best = NULL;
    for (size_t i = 0; i < comparison->count; i++) {
        const Record *run = comparison->runs[i];
        if (record_error_known(run) && meets(run, loser->error / 10) &&
            isnan(run->dt) == isnan(loser->dt) && strcmp(run->method, loser->method) != 0 &&
            cost_in(comparison, run).high < cost_in(comparison, loser).low)
            best = cheaper(comparison, best, run);
    }
    return best;
}

/* Of the method that the experiment names first, which is the one that it is about. */
void judge_outclassed(Judge *judge)
{
    CostComparison comparison = comparison_new(judge);
    const Record *loser =
        comparison.count ? most_accurate(&comparison, comparison.runs[0]->method) : NULL;
    const Record *winner =
        loser && record_error_known(loser) ? outclassing(&comparison, loser) : NULL;
    if (winner) {
        Statement s = statement_new(judge, "outclassed", false, winner);
        say_score(&s, &comparison, winner);
        say(&s,
            " costs less, and ends %s times closer to the true state, than the best run of %s: ",
            cite(&s, loser, "error_ratio", loser->error / winner->error).text, loser->method);
        say_score(&s, &comparison, loser);
        if (run_is_troubled(loser))
            say(&s, ", which strays");
        say_uncounted(&s, &comparison, winner);
        show_costs(&s, &comparison);
        statement_finish(&s);
    }
    free(comparison.runs);
}
