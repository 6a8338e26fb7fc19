/* Searches the methods for the cheapest setting that safely meets an accuracy target. */
#ifndef STUDY_RECOMMEND_H
#define STUDY_RECOMMEND_H

#include "results/record.h"
#include "study/experiment.h"
#include "study/progress.h"

typedef struct {
    double target;
    bool energy; /* the target is for energy_error, not for the final state's error */
    const Method *const *methods;
    size_t method_count;
    int jobs;
    Progress progress;
} RecommendRequest;

typedef struct {
    Record record; /* timed */
    size_t rank;   /* from 1; shared by choices whose times tie */
} Choice;

typedef enum { LEFT_UNSUPPORTED, LEFT_COSTLY, LEFT_STALLED, LEFT_FAILED, LEFT_COUNT } LeftOut;

typedef struct {
    Choice *choices; /* one for each method that meets the target, the cheapest first */
    size_t choice_count;
    char *refusal;             /* without a choice: why not, and what would meet the target */
    Text left_out[LEFT_COUNT]; /* the other methods' names, by the reason */
    double budget;             /* the evaluations that a run was allowed */
    Precision precision;
} Recommendation;

/* For the experiment's default parameters and start, in the precision and summation that its runs
 * share, if they do. The first choice has been confirmed by a fresh run. A target that cannot be
 * met is a result. The caller frees *out, on failure too. */
Status recommend(Recommendation *out, Experiment *experiment, const RecommendRequest *request,
                 Error *err);
void recommendation_free(Recommendation *recommendation);

#endif
