#include "report/leaders.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Errors depend on where the steps happen to fall, so a smaller lead is no lead. */
static const double least_lead_in_error = 2, least_lead_in_time = 1.05;
/* Past this path error, its size no longer tells a better run from a worse one. */
static const double lost_share = 0.1;

ErrorKind standings_error(const Standings *standings)
{
    return standings->accuracy == ACCURACY_OF_END ? STATE_ERROR : PATH_ERROR;
}

bool keeps_to_round_off(const Standings *standings, const Record *run)
{
    return strcmp(run->quantities[standings->quantity].trend, "round-off") == 0;
}

static double accuracy_score(const Standings *standings, const Record *run)
{
    if (standings->accuracy == ACCURACY_BY_TIME)
        return 1 / run->trusted_until;
    /* A run that strays may end near the truth by chance. */
    if (standings->accuracy == ACCURACY_OF_END && run_is_troubled(run))
        return NAN;
    return standings->accuracy ? error_at_most(run, standings_error(standings)) : NAN;
}

double standings_score(const Standings *standings, RankedBy by, const Record *run)
{
    if (by == MOST_ACCURATE)
        return accuracy_score(standings, run);
    if (by == BEST_KEEPER)
        return standings->quantity == NO_QUANTITY ? NAN : error_at_most(run, standings->quantity);
    if (standings->accuracy && (run_is_troubled(run) || isnan(accuracy_score(standings, run))))
        return NAN;
    return cost_of(run, standings->cost).value;
}

static bool is_better(const Standings *standings, RankedBy by, const Record *a, const Record *b)
{
    double mine = standings_score(standings, by, a);
    if (!b || isnan(mine))
        return !isnan(mine);
    double other = standings_score(standings, by, b);
    if (mine != other)
        return mine < other;
    return by == CHEAPEST ? accuracy_score(standings, a) < accuracy_score(standings, b)
                          : cost_of(a, standings->cost).value < cost_of(b, standings->cost).value;
}

static bool is_tied(const Standings *standings, RankedBy by, const Record *best, const Record *run)
{
    if (by == CHEAPEST)
        return costs_tie(cost_of(best, standings->cost), cost_of(run, standings->cost));
    if (by == BEST_KEEPER && keeps_to_round_off(standings, best) &&
        keeps_to_round_off(standings, run) && strcmp(best->precision, run->precision) == 0)
        return true;
    bool by_time = by == MOST_ACCURATE && standings->accuracy == ACCURACY_BY_TIME;
    return standings_score(standings, by, run) <=
           (by_time ? least_lead_in_time : least_lead_in_error) *
               standings_score(standings, by, best);
}

static const Record *best_of(const Standings *standings, RankedBy by, Runs runs)
{
    const Record *best = NULL;
    for (size_t i = 0; i < runs.count; i++)
        best = is_better(standings, by, runs.items[i], best) ? runs.items[i] : best;
    return best;
}

static LeadingRun leader_of(const Standings *standings, RankedBy by, Groups by_method)
{
    LeadingRun leader = {best_of(standings, by, standings->runs),
                         .ties.results = standings->runs.results};
    for (size_t i = 0; leader.run && i < by_method.count; i++) {
        const Record *own = best_of(standings, by, by_method.items[i]);
        if (!own || own == leader.run)
            continue;
        if (is_tied(standings, by, leader.run, own))
            runs_add(&leader.ties, own);
        else if (is_better(standings, by, own, leader.next))
            leader.next = own;
    }
    return leader;
}

static double least_error(Runs runs, ErrorKind kind)
{
    double least = NAN;
    for (size_t i = 0; i < runs.count; i++)
        least = fmin(least, run_error(runs.items[i], kind));
    return least;
}

static AccuracyMeasure accuracy_measure(Runs runs)
{
    double path = least_error(runs, PATH_ERROR);
    bool all_stray = true, timed = false;
    for (size_t i = 0; i < runs.count; i++) {
        all_stray &= record_strays(runs.items[i]);
        timed |= runs.items[i]->trusted_until > 0;
    }
    if (all_stray && timed && !(path <= lost_share))
        return ACCURACY_BY_TIME;
    if (!isnan(path))
        return ACCURACY_OF_PATH;
    return isnan(least_error(runs, STATE_ERROR)) ? ACCURACY_UNKNOWN : ACCURACY_OF_END;
}

static int kept_quantity(Runs runs)
{
    const Manifest *manifest = &runs.results->manifest;
    for (int q = ENERGY; q < (int)manifest->quantity_count; q++)
        if ((q == ENERGY || manifest->quantities[q].invariant) && !isnan(least_error(runs, q)))
            return q;
    return NO_QUANTITY;
}

/* Some member of an ensemble may have failed, and would be missing from its error. */
static bool is_whole(const Record *run)
{
    return run_is_ok(run) && !(run->members_ok < run->members);
}

static Standings standings_among(Runs runs)
{
    Standings standings = {.runs = runs_where(runs, is_whole)};
    standings.accuracy = accuracy_measure(standings.runs);
    standings.quantity = kept_quantity(standings.runs);
    standings.cost = cost_measure(standings.runs.items, standings.runs.count);
    Groups by_method = runs_group(standings.runs, BY_METHOD);
    for (RankedBy by = 0; by < RANKING_COUNT; by++)
        standings.leaders[by] = leader_of(&standings, by, by_method);
    groups_free(&by_method);
    for (const Record **run = standings.runs.items;
         run < standings.runs.items + standings.runs.count; run++)
        if (error_at_most(*run, PATH_ERROR) <= FINE_SHARE &&
            is_better(&standings, CHEAPEST, *run, standings.cheapest_fine))
            standings.cheapest_fine = *run;
    return standings;
}

static bool leads_or_ties(const LeadingRun *leader, const char *method)
{
    bool found = strcmp(leader->run->method, method) == 0;
    for (size_t i = 0; i < leader->ties.count; i++)
        found |= strcmp(leader->ties.items[i]->method, method) == 0;
    return found;
}

static void count_cases_led(Standings *standings, Groups cases)
{
    for (size_t i = 0; i < cases.count; i++) {
        Standings there = standings_among(cases.items[i]);
        bool rivals = runs_differences(cases.items[i]) & BY_METHOD;
        for (RankedBy by = 0; rivals && by < RANKING_COUNT; by++) {
            LeadingRun *leader = &standings->leaders[by];
            if (!leader->run || !there.leaders[by].run)
                continue;
            Runs own = runs_like(cases.items[i], leader->run, BY_METHOD);
            leader->cases_ranked += own.count > 0;
            leader->cases_led += leads_or_ties(&there.leaders[by], leader->run->method);
            runs_free(&own);
        }
        standings_free(&there);
    }
}

/* The single runs; if there are none, the ensembles that have the first one's members. */
static Runs competitors(const Results *results)
{
    const ManifestSweep *grid =
        results->record_count ? results_grid(results, results->records) : NULL;
    for (size_t i = 0; grid && i < results->record_count; i++)
        grid = results_grid(results, &results->records[i]) ? grid : NULL;
    Runs runs = {.results = results};
    for (size_t i = 0; i < results->record_count; i++)
        if (results_grid(results, &results->records[i]) == grid)
            runs_add(&runs, &results->records[i]);
    return runs;
}

Standings standings_of(const Results *results)
{
    Runs runs = competitors(results), chosen = {.results = results};
    Groups cases = runs_group(runs, BY_CASE);
    size_t most = 0;
    for (const Runs *one = cases.items; one < cases.items + cases.count; one++) {
        Runs whole = runs_where(*one, is_whole);
        if (whole.count > most) {
            most = whole.count;
            chosen = *one;
        }
        runs_free(&whole);
    }
    Standings standings = standings_among(chosen);
    standings.case_count = cases.count;
    count_cases_led(&standings, cases);
    groups_free(&cases);
    runs_free(&runs);
    return standings;
}

void standings_free(Standings *standings)
{
    runs_free(&standings->runs);
    for (RankedBy by = 0; by < RANKING_COUNT; by++)
        runs_free(&standings->leaders[by].ties);
}
