/* One scheme's search for its coarsest safe setting. Budgets count evaluations, not time. */
#ifndef RECOMMEND_SEARCH_H
#define RECOMMEND_SEARCH_H

#include "recommend/goal.h"

typedef enum {
    SEARCH_OPEN, /* a larger budget might still meet the target */
    SEARCH_MET,
    SEARCH_OUTDONE, /* by the method's other kind of step */
    SEARCH_STALLED, /* finer settings no longer help */
    SEARCH_OUT_OF_TIME,
    SEARCH_FAILED,
} SearchState;

/* Settings are round numbers, 20 to a decade. Their index counts from 0 at the coarsest. */
enum { SETTING_COUNT = 800 };

typedef struct {
    Entrant entrant;
    size_t method; /* its place among the request's */
    SearchState state;
    double setting, cost; /* once met; the cost is in evaluations */
    double least_cost;    /* what any setting that is still to be tried must take */
    double forecast;      /* what meeting the target would take; 0 if not known */

    /* The least error so far, the start that gave it, the size of what it is an error of, and how
     * much of it round-off could explain. */
    double least_error, state_size, rounding;
    size_t hardest;
    double longest_trust;
    double stray_cost; /* of the latest run that truncation alone took off the motion; else 0 */

    int coarsest_level; /* 20 log10 of the coarsest setting */
    int index, stalls;
    double attempts;     /* of the run at `index`, once it has met the target; until then 0 */
    double energy_floor; /* of that run, or of the last that kept the energy to 1% */
    double energy_scale; /* of the latter; 0 if there is none */
    bool stalled;        /* then, whether the search ends unless a setting near it is safe */
    int likely_miss; /* then, the index at which to look first for a coarser one that does not */
    int coarsest;    /* no index before it can be safe; -1 until a run has finished */
    double last_error, last_order, last_steps, stalled_error, evaluations_per_step;
    double costs[SETTING_COUNT]; /* by index: 0 if it misses the target, and NaN if untried */
} Search;

void search_init(Search *search, const Goal *goal, Entrant entrant, size_t method);

typedef struct {
    double budget;
    /* The least error by the goal's metric that a run can have if it strays; 0 if not known. */
    double stray_error;
} SearchLimits;

/* Refines the setting until it meets the target, the search ends, or no setting within the budget
 * is left. Searches may advance in parallel. */
Status search_approach(Search *search, const Goal *goal, SearchLimits limits, Error *err);
/* Whether search_approach has left a setting within the budget that may be safe. */
bool search_awaits_checks(const Search *search, double budget);
/* Checks that setting's safety. The search is then met, or must approach again. */
Status search_check(Search *search, const Goal *goal, Error *err);
/* A setting that is no finer than any that it can end with; 0 if none is known. */
double search_setting_bound(const Search *search);

/* Refines the setting until the search ends, or no setting within `budget` is left. The one that it
 * ends with may cost more. */
Status search_advance(Search *search, const Goal *goal, double budget, Error *err);

/* For a search that is met: moves on to the coarsest safe setting whose run also follows the true
 * motion, if one takes at most `budget` evaluations. */
Status search_follow_motion(bool *found, Search *search, const Goal *goal, double budget,
                            Error *err);

#endif
