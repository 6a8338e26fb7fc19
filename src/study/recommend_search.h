/* One scheme's search for its coarsest safe setting. Budgets count evaluations, not time. */
#ifndef STUDY_RECOMMEND_SEARCH_H
#define STUDY_RECOMMEND_SEARCH_H

#include "study/measure.h"
#include "study/recommend.h"

typedef struct {
    Experiment *experiment;
    const RecommendRequest *request;
    Reference *reference;
    double period; /* of its motion */
    Precision precision;
} Quest;

typedef enum {
    SEARCH_OPEN, /* a larger budget might still meet the target */
    SEARCH_MET,
    SEARCH_STALLED, /* finer settings no longer help */
    SEARCH_FAILED,
} SearchState;

/* Settings are round numbers, 20 rungs to a decade, counted down from the coarsest. */
enum { RUNG_COUNT = 800 };

typedef struct {
    Scheme scheme;
    const Stepper *stepper;
    SearchState state;
    double setting;     /* once met */
    double next_cost;   /* the evaluations that the next run is expected to take */
    double forecast;    /* and those that meeting the target would take; 0 if not known */
    double least_error; /* so far, with that run's size and the longest trust; */
    double least_error_steps, state_size, longest_trust;

    int top, rung, stalls;
    double last_error, last_order, evaluations_per_step;
    signed char verdicts[RUNG_COUNT]; /* 1 meets the target, -1 misses it, 0 is untried */
} Search;

void search_init(Search *search, const Quest *quest, Scheme scheme, const Stepper *stepper);
/* Refines the setting until the search ends, or the next run would take over `budget` evaluations.
 * Searches may advance in parallel. */
Status search_advance(Search *search, const Quest *quest, double budget, Error *err);

Run search_run(const Search *search, double setting);
/* A fresh run against the reference, at the setting found. The caller frees the record. */
Status search_measure(Record *record, const Search *search, const Quest *quest, Error *err);
bool quest_is_met_by(const Quest *quest, const Record *record);
/* Whether the quest's errors are measured against the reference, not against E(0). */
bool quest_needs_reference(const Quest *quest);

/* Why the reference cannot tell whether a run meets the target; NULL if it can. */
char *explain_unmeasurable(const Quest *quest);
/* Why none of these met the target, and what would. The caller frees it. */
char *explain_refusal(const Quest *quest, const Search *searches, size_t count, double budget);

#endif
