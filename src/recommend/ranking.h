/* From the trials that answer a question to its ranked candidates. */
#ifndef RECOMMEND_RANKING_H
#define RECOMMEND_RANKING_H

#include "recommend/goal.h"

typedef struct {
    Trial trial;
    size_t method; /* its place among the request's */
    StepLimitCause cause;
} Finalist;

/* Sets the answer's candidates, the best one for each method, and whatever is said of the first.
 * Times them, unless the question is of stability. Takes the finalists' records, on failure too. */
Status rank_finalists(Recommendation *out, Goal *goal, Finalist *finalists, size_t count,
                      Error *err);

/* Why a method is left out for a run that did not finish. */
LeftOut left_out_for(RunStatus status);

#endif
