/* One scheme's search for its coarsest safe setting. Budgets count evaluations, not time. */
#ifndef RECOMMEND_SEARCH_H
#define RECOMMEND_SEARCH_H

#include "recommend/goal.h"

typedef enum {
    SEARCH_OPEN, /* a larger budget might still meet the target */
    SEARCH_MET,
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

    int coarsest_level; /* 20 log10 of the coarsest setting */
    int index, stalls;
    double last_error, last_order, stalled_error, evaluations_per_step;
    double costs[SETTING_COUNT]; /* by index: 0 if it misses the target, and NaN if untried */
} Search;

void search_init(Search *search, const Goal *goal, Entrant entrant, size_t method);
/* Refines the setting until the search ends, or no setting within `budget` is left. The one that it
 * ends with may cost more. Searches may advance in parallel. */
Status search_advance(Search *search, const Goal *goal, double budget, Error *err);

/* For a search that is met: moves on to the coarsest safe setting whose run also follows the true
 * motion, if one takes at most `budget` evaluations. */
Status search_follow_motion(bool *found, Search *search, const Goal *goal, double budget,
                            Error *err);

#endif
