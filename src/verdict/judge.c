/* Groups the records, fits their orders, and asks each judge in turn for its findings. */
#include "verdict/judge.h"

#include "base/memory.h"
#include "verdict/verdicts.h"

static void forget_verdicts(Results *results)
{
    for (size_t i = 0; i < results->order_count; i++)
        free(results->orders[i].verdict);
    for (size_t i = 0; i < results->finding_count; i++)
        finding_free(&results->findings[i]);
    free(results->orders);
    free(results->findings);
    results->orders = NULL;
    results->findings = NULL;
    results->order_count = results->finding_count = 0;
    for (size_t i = 0; i < results->record_count; i++)
        record_set(&results->records[i].warnings, "");
}

void judge_results(Results *results)
{
    static void (*const judges[])(Judge *) = {
        warn_of_troubles,
        /* What puts the whole study in doubt. */
        judge_invariants,
        judge_missing_references,
        judge_shared_impacts,
        judge_stiffness,
        /* What went wrong, the gravest first. */
        judge_instability,
        judge_failures,
        judge_damping,
        judge_false_chaos,
        judge_chaos,
        judge_sections,
        judge_thresholds,
        judge_straying,
        judge_firing_counts,
        /* What could mislead. */
        judge_smoothness,
        judge_short_orders,
        judge_lost_symplecticity,
        judge_misleading_energy,
        judge_chatter,
        judge_events,
        /* What the study shows. */
        judge_cures,
        judge_trends,
        judge_quantity_errors,
        judge_ensembles,
        judge_round_off,
        judge_high_orders,
        judge_outclassed,
        judge_cheapest,
        judge_orders,
        /* Its footnotes. */
        judge_unsupported,
        judge_reference,
        judge_trust,
    };
    forget_verdicts(results);
    Judge judge = {results, run_labels_new(results), step_lists_new(results, true),
                   step_lists_new(results, false)};
    fit_orders(&judge);
    for (size_t i = 0; i < COUNT_OF(judges); i++)
        judges[i](&judge);
    judge_expectations(results);
    run_labels_free(&judge.labels);
    step_lists_free(&judge.lists);
    step_lists_free(&judge.schemes);
}
