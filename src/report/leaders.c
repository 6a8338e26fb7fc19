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

/* Whether the two errors differ only in what cannot be measured of them. */
static bool both_too_small(const Standings *standings, RankedBy by, const Record *a,
                           const Record *b)
{
    if (by == BEST_KEEPER)
        return isnan(run_known_error(a, standings->quantity)) &&
               isnan(run_known_error(b, standings->quantity)) &&
               strcmp(a->precision, b->precision) == 0;
    return by == MOST_ACCURATE && standings->accuracy == ACCURACY_OF_PATH &&
           isnan(run_known_error(a, PATH_ERROR)) && isnan(run_known_error(b, PATH_ERROR));
}

/* What `run` is held against `other` by. The final error can be measured to more digits than the
 * path's, as a finer precision needs. */
static double score_beside(const Standings *standings, RankedBy by, const Record *run,
                           const Record *other)
{
    if (!both_too_small(standings, by, run, other))
        return standings_score(standings, by, run);
    return by == MOST_ACCURATE && !isnan(run->error + other->error)
               ? error_at_most(run, STATE_ERROR)
               : 0;
}

static bool is_better(const Standings *standings, RankedBy by, const Record *a, const Record *b)
{
    bool qualifies = !isnan(standings_score(standings, by, a));
    if (!b || !qualifies)
        return qualifies;
    double mine = score_beside(standings, by, a, b), other = score_beside(standings, by, b, a);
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
    return score_beside(standings, by, run, best) <=
           (by_time ? least_lead_in_time : least_lead_in_error) *
               score_beside(standings, by, best, run);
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

/* Past a singularity, only a run that steps over it finishes, so finishing is no merit there. */
static Standings standings_among(Runs runs)
{
    Standings standings = {.runs = runs_where(runs, run_is_whole)};
    for (size_t i = 0; i < runs.count; i++)
        if (isfinite(runs.items[i]->reference_end_time)) {
            standings.ends = runs.items[i];
            standings.runs.count = 0;
        }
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

/* A motion at rest, say, leaves every method without an error that can be measured. */
static bool shows_errors(const Standings *standings)
{
    bool shows = false;
    for (size_t i = 0; i < standings->runs.count; i++) {
        const Record *run = standings->runs.items[i];
        shows |=
            run_known_error(run, PATH_ERROR) > 0 || run_known_error(run, STATE_ERROR) > 0 ||
            (standings->quantity != NO_QUANTITY && run_known_error(run, standings->quantity) > 0);
    }
    return shows;
}

typedef struct {
    Runs runs; /* finished or not */
    Standings standings;
    size_t methods; /* that finished a run */
    bool telling;   /* several were run, and their errors show */
} CaseStandings;

typedef struct {
    CaseStandings *items;
    size_t count;
} CaseList;

static CaseList cases_of(Runs runs)
{
    Groups cases = runs_group(runs, BY_CASE);
    CaseList list = {allocate(cases.count, sizeof *list.items), cases.count};
    for (size_t i = 0; i < cases.count; i++) {
        Standings own = standings_among(cases.items[i]);
        list.items[i] =
            (CaseStandings){cases.items[i], own, runs_count_groups(own.runs, BY_METHOD),
                            runs_count_groups(cases.items[i], BY_METHOD) > 1 && shows_errors(&own)};
    }
    free(cases.items);
    return list;
}

static bool took_part(const CaseStandings *one, const char *method)
{
    for (size_t i = 0; i < one->runs.count; i++)
        if (strcmp(one->runs.items[i]->method, method) == 0)
            return true;
    return false;
}

/* How many telling cases each of the manifest's methods leads: all, or unless `beaten` is NULL,
 * those in which it is clearly ahead of that method. The caller frees it. */
static size_t *count_leads(CaseList cases, RankedBy by, const Results *results, const char *beaten)
{
    size_t *leads = allocate(results->manifest.method_count, sizeof *leads);
    for (const CaseStandings *one = cases.items; one < cases.items + cases.count; one++) {
        const LeadingRun *leader = &one->standings.leaders[by];
        const ManifestMethod *method = leader->run ? run_method(results, leader->run) : NULL;
        if (one->telling && method &&
            (!beaten || (took_part(one, beaten) && !leads_or_ties(leader, beaten))))
            leads[method - results->manifest.methods]++;
    }
    return leads;
}

static void compare_with_other_cases(LeadingRun *leader, CaseList cases, RankedBy by,
                                     const Results *results)
{
    for (const CaseStandings *one = cases.items; one < cases.items + cases.count; one++)
        if (one->telling && one->standings.leaders[by].run && took_part(one, leader->run->method)) {
            leader->cases_ranked++;
            leader->cases_led += leads_or_ties(&one->standings.leaders[by], leader->run->method);
        }
    size_t *leads = count_leads(cases, by, results, leader->run->method);
    for (size_t m = 0; m < results->manifest.method_count; m++)
        if (leads[m] > leader->rival_leads) {
            leader->rival = results->manifest.methods[m].name;
            leader->rival_leads = leads[m];
        }
    free(leads);
}

/* The first of those that rank highest by these, in turn: it shows errors; it has many methods; its
 * most accurate method is so in many cases; it has many runs. */
static size_t typical_case(CaseList cases, const Results *results)
{
    size_t *leads = count_leads(cases, MOST_ACCURATE, results, NULL), chosen = 0, best[4] = {0};
    for (size_t i = 0; i < cases.count; i++) {
        const Standings *own = &cases.items[i].standings;
        const Record *run = own->leaders[MOST_ACCURATE].run;
        const ManifestMethod *method = run ? run_method(results, run) : NULL;
        size_t merits[COUNT_OF(best)] = {shows_errors(own), cases.items[i].methods,
                                         method ? leads[method - results->manifest.methods] : 0,
                                         own->runs.count};
        size_t k = 0;
        while (k + 1 < COUNT_OF(best) && merits[k] == best[k])
            k++;
        if (merits[k] > best[k]) {
            memcpy(best, merits, sizeof best);
            chosen = i;
        }
    }
    free(leads);
    return chosen;
}

/* The single runs, or the ensembles on the first grid if only those have several methods. */
static Runs competitors(const Results *results)
{
    Runs singles = {.results = results}, ensembles = {.results = results};
    for (const Record *run = results->records; run < results->records + results->record_count;
         run++)
        if (!results_grid(results, run))
            runs_add(&singles, run);
        else if (!ensembles.count ||
                 results_grid(results, run) == results_grid(results, ensembles.items[0]))
            runs_add(&ensembles, run);
    bool single = singles.count && (runs_count_groups(singles, BY_METHOD) > 1 ||
                                    runs_count_groups(ensembles, BY_METHOD) < 2);
    runs_free(single ? &ensembles : &singles);
    return single ? singles : ensembles;
}

Standings standings_of(const Results *results)
{
    Runs runs = competitors(results);
    CaseList cases = cases_of(runs);
    size_t chosen = typical_case(cases, results);
    Standings standings = cases.count ? cases.items[chosen].standings : standings_among(runs);
    standings.case_count = cases.count;
    standings.ensembles = runs.count && results_grid(results, runs.items[0]);
    standings.leaves_out_others = runs.count < results->record_count;
    for (RankedBy by = 0; by < RANKING_COUNT; by++)
        if (standings.leaders[by].run)
            compare_with_other_cases(&standings.leaders[by], cases, by, results);
    for (size_t i = 0; i < cases.count; i++) {
        runs_free(&cases.items[i].runs);
        if (i != chosen)
            standings_free(&cases.items[i].standings);
    }
    free(cases.items);
    runs_free(&runs);
    return standings;
}

void standings_free(Standings *standings)
{
    runs_free(&standings->runs);
    for (RankedBy by = 0; by < RANKING_COUNT; by++)
        runs_free(&standings->leaders[by].ties);
}
