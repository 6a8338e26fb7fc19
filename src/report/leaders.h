/* Which run of a study is the most accurate, the cheapest, and the best at keeping the energy.
 * docs/report.md gives the rules. */
#ifndef REPORT_LEADERS_H
#define REPORT_LEADERS_H

#include "report/runs.h"
#include "verdict/cost.h"

typedef enum { MOST_ACCURATE, CHEAPEST, BEST_KEEPER, RANKING_COUNT } RankedBy;

typedef enum {
    ACCURACY_UNKNOWN,
    ACCURACY_OF_PATH,
    ACCURACY_OF_END,  /* the first release measured no path error */
    ACCURACY_BY_TIME, /* every run loses the motion, so the one that does so last leads */
} AccuracyMeasure;

enum { NO_QUANTITY = -1 };

/* The cheapest run that does not stray is seldom the one to use for accurate work. */
#define FINE_SHARE 1e-6

typedef struct {
    const Record *run;  /* NULL if none qualifies */
    Runs ties;          /* the best run of each other method that is not clearly behind */
    const Record *next; /* the best run of all those that are; NULL if there is none */
    /* Of the cases in which its method has rivals, those in which it leads or ties. */
    size_t cases_led, cases_ranked;
    const char *rival; /* the method that leads in most of the others, or NULL */
    size_t rival_leads;
} LeadingRun;

typedef struct {
    Runs runs; /* the finished ones of one case, or of one ensemble's grid; may be empty */
    size_t case_count;
    const Record *ends; /* a run of the case, if its true motion ends early and so none is ranked */
    bool ensembles, leaves_out_others; /* which kind competes, and whether that leaves runs out */
    AccuracyMeasure accuracy;
    int quantity; /* the energy, or else the first invariant, or NO_QUANTITY */
    CostMeasure cost;
    LeadingRun leaders[RANKING_COUNT];
    const Record *cheapest_fine; /* with a path error within FINE_SHARE; NULL if there is none */
} Standings;

Standings standings_of(const Results *results);
void standings_free(Standings *standings);

/* The state's error that the standings use, unless they go by time. */
ErrorKind standings_error(const Standings *standings);
/* What the run is ranked by: less is better. NaN if it does not qualify. */
double standings_score(const Standings *standings, RankedBy by, const Record *run);
bool keeps_to_round_off(const Standings *standings, const Record *run);

#endif
