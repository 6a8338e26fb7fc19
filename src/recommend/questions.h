/* One function for each question. Each gives the answer its candidates, or perhaps a refusal, and
 * says why any method that applies is left out. */
#ifndef RECOMMEND_QUESTIONS_H
#define RECOMMEND_QUESTIONS_H

#include "recommend/goal.h"

/* The evaluations that a run may always take, and the most that it ever may. */
#define LEAST_LIMIT 1e6
#define LAST_BUDGET 3e8

Status find_cheapest(Recommendation *out, Goal *goal, Error *err);
Status rank_at_given_step(Recommendation *out, Goal *goal, Error *err);
Status find_stable_steps(Recommendation *out, Goal *goal, Error *err);

#endif
