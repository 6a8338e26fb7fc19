/* The findings on constraints: the cures for a drift off them, and impacts that they share. */
#include <math.h>
#include <string.h>

#include "backend/scheme.h"
#include "base/memory.h"
#include "verdict/cost.h"
#include "verdict/statement.h"

/* Runs that differ only in `stabilise`, by its value; NULL where there is none. */
typedef struct {
    const Record *runs[STABILISE_COUNT];
} CureSet;

static int by_all_but_stabilise(const void *left, const void *right)
{
    const Record *a = *(const Record *const *)left;
    Record b = **(const Record *const *)right;
    b.stabilise = a->stabilise;
    const double x[] = {record_longest_step(a), fmax(a->tolerance, 0), fmax(a->abs_tolerance, 0)};
    const double y[] = {record_longest_step(&b), fmax(b.tolerance, 0), fmax(b.abs_tolerance, 0)};
    for (size_t i = 0; i < COUNT_OF(x); i++)
        if (x[i] != y[i])
            return x[i] > y[i] ? -1 : 1;
    int order = compare_schemes(a, &b);
    return order ? order : strcmp(a->events, b.events);
}

static const Record *first_of(const CureSet *set)
{
    size_t cure = 0;
    while (!set->runs[cure])
        cure++;
    return set->runs[cure];
}

/* The constraint that a run breaks most, as a share of what the motion makes of its terms. */
static size_t most_broken(const Manifest *manifest, const Record *run)
{
    size_t worst = ENERGY;
    double most = -1;
    for (size_t q = 0; q < manifest->quantity_count; q++) {
        double share = fmax(run->quantities[q].error / run->quantities[q].scale, 0);
        if (manifest->quantities[q].constraint && share > most) {
            worst = q;
            most = share;
        }
    }
    return worst;
}

static bool has_trend(const Record *run, size_t q, const char *trend)
{
    return strcmp(run->quantities[q].trend, trend) == 0;
}

/* A comparison tells most if there is a drift to cure, then if it has every cure, and then if one
 * of them follows the motion. 0 if it has nothing to compare. */
static int worth_of(const Manifest *manifest, const CureSet *set)
{
    int count = 0;
    bool follows = false;
    for (size_t cure = 0; cure < STABILISE_COUNT; cure++) {
        const Record *run = set->runs[cure];
        count += run != NULL;
        follows |= run && run->status == RUN_OK && !run_is_troubled(run);
    }
    if (count < 2)
        return 0;
    const Record *first = first_of(set);
    size_t q = most_broken(manifest, first);
    bool drifts =
        first->quantities[q].error > 1e4 * run_epsilon(first) * first->quantities[q].scale;
    return 8 * drifts + 2 * count + follows;
}

/* Of equals, the first in the plan. */
static CureSet best_comparison(const Judge *judge)
{
    size_t count = judge->lists.run_count;
    const Record **runs = duplicate(judge->lists.sorted, count, sizeof *runs);
    qsort(runs, count, sizeof *runs, by_all_but_stabilise);
    CureSet best = {0};
    int most = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        CureSet set = {0};
        for (; end < count && by_all_but_stabilise(&runs[first], &runs[end]) == 0; end++)
            for (size_t cure = 0; cure < STABILISE_COUNT; cure++)
                if (strcmp(runs[end]->stabilise, stabilise_names[cure]) == 0 &&
                    (!set.runs[cure] || runs[end] < set.runs[cure]))
                    set.runs[cure] = runs[end];
        int worth = worth_of(&judge->results->manifest, &set);
        if (worth > most || (worth > 0 && worth == most && first_of(&set) < first_of(&best))) {
            best = set;
            most = worth;
        }
    }
    free(runs);
    return best;
}

static void say_outcome(Statement *s, const Record *run)
{
    const QuantityRecord *own = &run->quantities[s->quantity];
    statement_include(s, run);
    if (run->status != RUN_OK) {
        say(s, "the run does not get past t = %s",
            cite_time(s, run, "t_reached", run->t_reached, 3).text);
        return;
    }
    if (has_trend(run, s->quantity, "round-off"))
        say(s, "it is held to round-off");
    else
        say(s, "it %s %s", has_trend(run, s->quantity, "drifting") ? "drifts by" : "stays within",
            cite_amount(s, run, "residual", own->error).text);
    if (record_error_known(run))
        say(s, ", and the run ends %s from the true state", cite(s, run, "error", run->error).text);
    say(s, " (%s evaluations)", cite_count(s, run, "evaluations", run->counts.evaluations).text);
}

void judge_cures(Judge *judge)
{
    static const char *const openings[STABILISE_COUNT] = {
        "With no cure", "With stabilise = project", "With stabilise = baumgarte"};
    const Manifest *manifest = &judge->results->manifest;
    if (manifest->quantity_count <= ENERGY + 1 || !manifest->quantities[ENERGY + 1].constraint)
        return;
    CureSet set = best_comparison(judge);
    if (worth_of(manifest, &set) == 0)
        return;
    const Record *first = first_of(&set);
    Statement s = statement_on(judge, most_broken(manifest, first), "stabilise", false, first);
    say(&s, "The cures compare as follows for the constraint %s, under %s", quantity_name(&s),
        cite_run(&s, first).text);
    for (size_t cure = 0; cure < STABILISE_COUNT; cure++)
        if (set.runs[cure]) {
            say(&s, ". %s ", openings[cure]);
            say_outcome(&s, set.runs[cure]);
        }
    show_in_error_figure(&s);
    statement_finish(&s);
}

void judge_shared_impacts(Judge *judge)
{
    Record *first = judge->results->records, *end = first + judge->results->record_count;
    while (first < end && !first->shared_impact[0])
        first++;
    if (first == end)
        return;
    Statement s = statement_new(judge, CODE_SIMULTANEOUS, true, first);
    for (Record *run = first; run < end; run++)
        if (run->shared_impact[0]) {
            record_warn(run, CODE_SIMULTANEOUS);
            statement_include(&s, run);
        }
    say(&s, "The contacts %s share an impact at t = %s", first->shared_impact,
        cite_time(&s, first, "shared_impact_time", first->shared_impact_time, 6).text);
    if (judge->labels.several_cases)
        say(&s, ", in the case of %s", cite_run(&s, first).text);
    say(&s, ". Simultaneous contacts have no single answer, since the outcome depends on how stiff "
            "each is. The reference lets all the impulses act at once. A run that meets the "
            "contacts one after the other may end elsewhere, and be as right; to choose an order, "
            "leave a small gap");
    statement_finish(&s);
}
