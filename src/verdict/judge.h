/* What the parts of judge_results share. docs/verdicts.md gives the rules. */
#ifndef VERDICT_JUDGE_H
#define VERDICT_JUDGE_H

#include "verdict/labels.h"
#include "verdict/lists.h"

typedef struct {
    Results *results;
    RunLabels labels;
    StepLists lists;   /* within a sweep */
    StepLists schemes; /* across sweeps */
} Judge;

/* The codes of the `warnings` column, and of the findings that explain them. */
#define CODE_NOT_CONSERVED "invariant-not-conserved"
#define CODE_SMOOTHER "smoother-than-truth"
#define CODE_ENERGY_MISLEADS "energy-misleads"
#define CODE_BELOW_ORDER "below-stated-order"
#define CODE_ROUND_OFF "round-off"
#define CODE_EVENTS_IGNORED "events-ignored"
#define CODE_EVENTS_LATE "events-late"
#define CODE_CHATTERS "chatters"
#define CODE_MISCOUNTS "miscounts"
#define CODE_SIMULTANEOUS "simultaneous-contacts"
#define CODE_WRONG_SECTION "wrong-section"
#define CODE_THRESHOLD_SHIFTED "threshold-shifted"
#define CODE_FALSE_CHAOS "false-chaos"
#define CODE_HIDDEN_CHAOS "hidden-chaos"
#define CODE_NO_REFERENCE "no-reference"
#define CODE_BELOW_REFERENCE "below-reference-error"

/* The verdicts of orders.csv that order_verdict does not give. */
#define VERDICT_ABOVE_ORDER "above stated order"
#define VERDICT_TOO_FEW "too few steps"
#define VERDICT_NO_REFERENCE "no reference"

/* Fills the results' orders, and the fit of each list. */
void fit_orders(Judge *judge);

/* Adds the warnings `unstable`, `numerical-damping` and `strays`, and no finding. */
void warn_of_troubles(Judge *judge);

/* Each adds its warnings to the records, and a finding or two if there is something to say. */
void judge_invariants(Judge *judge);
void judge_missing_references(Judge *judge);
void judge_stiffness(Judge *judge);
void judge_instability(Judge *judge);
void judge_failures(Judge *judge);
void judge_damping(Judge *judge);
void judge_straying(Judge *judge);
void judge_smoothness(Judge *judge);
void judge_lost_symplecticity(Judge *judge);
void judge_misleading_energy(Judge *judge);
void judge_short_orders(Judge *judge);
void judge_firing_counts(Judge *judge);
void judge_events(Judge *judge);
void judge_shared_impacts(Judge *judge);
void judge_chatter(Judge *judge);
void judge_false_chaos(Judge *judge);
void judge_chaos(Judge *judge);
void judge_sections(Judge *judge);
void judge_thresholds(Judge *judge);
void judge_cures(Judge *judge);
void judge_trends(Judge *judge);
void judge_quantity_errors(Judge *judge);
void judge_outclassed(Judge *judge);
void judge_cheapest(Judge *judge);
void judge_trust(Judge *judge);
void judge_round_off(Judge *judge);
void judge_high_orders(Judge *judge);
void judge_orders(Judge *judge);
void judge_ensembles(Judge *judge);
void judge_unsupported(Judge *judge);
void judge_reference(Judge *judge);

/* Once all of those are done. Its findings go before theirs. */
void judge_expectations(Results *results);

#endif
