/* What `recommend` prints. */
#ifndef CLI_ADVICE_ADVICE_H
#define CLI_ADVICE_ADVICE_H

#include "recommend/recommend.h"

typedef struct {
    const Experiment *experiment;
    const RecommendRequest *request;
    const Recommendation *answer;
} Advice;

/* For an answer without a refusal: the heading, the table, and what to make of it. */
void print_advice(const Advice *advice);
void print_advice_json(const Advice *advice);
/* Gives FAILED, with the question and the reason. */
Status fail_with_refusal(const Advice *advice, Error *err);

#endif
