/* What the parts of study_judge share. docs/verdicts.md gives the rules. */
#ifndef STUDY_JUDGE_H
#define STUDY_JUDGE_H

#include "base/text.h"
#include "results/results.h"

/* Runs that differ only in their step, or only in their tolerance: the coarsest first. */
typedef struct {
    Record **runs;
    size_t count;
    size_t case_number;
    const OrderFit *fit; /* NULL if it has no row in orders.csv */
} Ladder;

typedef struct {
    Results *results;
    Record **sorted; /* the ladders' storage */
    Ladder *ladders; /* in the plan's order; ensembles and unsupported runs are in none */
    size_t ladder_count, case_count;
    bool several_precisions, several_summations, several_events;
} Judge;

/* The codes of the `warnings` column, and of the findings that explain them. */
#define CODE_SMOOTHER "smoother-than-truth"
#define CODE_ENERGY_MISLEADS "energy-misleads"
#define CODE_BELOW_ORDER "below-stated-order"
#define CODE_ROUND_OFF "round-off"
#define CODE_EVENTS_IGNORED "events-ignored"
#define CODE_NO_REFERENCE "no-reference"
#define CODE_BELOW_REFERENCE "below-reference-error"

/* Orders runs by case, method, precision and summation. */
int compare_schemes(const Record *a, const Record *b);

void record_warn(Record *record, const char *code);
/* Ends the sentence with a full stop, and takes it. Findings keep the order they are added in. */
void judge_add(Judge *judge, const char *code, bool warning, Text *sentence);

/* Each adds its warnings to the records, and a finding or two if there is something to say. */
void judge_missing_references(Judge *judge);
void judge_failures(Judge *judge);
void judge_smoothness(Judge *judge);
void judge_misleading_energy(Judge *judge);
void judge_short_orders(Judge *judge);
void judge_events(Judge *judge);
void judge_energy_trends(Judge *judge);
void judge_energy_errors(Judge *judge);
void judge_outclassed(Judge *judge);
void judge_cheapest(Judge *judge);
void judge_trust(Judge *judge);
void judge_round_off(Judge *judge);
void judge_orders(Judge *judge);
void judge_ensembles(Judge *judge);
void judge_unsupported(Judge *judge);
void judge_reference(Judge *judge);

#endif
