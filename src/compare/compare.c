/* Goes through the pairs of runs, and compares their status, verdicts and orders. */
#include "compare/compare.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "compare/measures.h"
#include "compare/problem.h"
#include "verdict/judge.h"
#include "verdict/wording.h"

static const Thresholds defaults = {
    .error_factor = 2, .evaluations_factor = 1.1, .time_factor = 2, .order_drop = 0.4};

/* A verdict that changes while the run does not has crossed a threshold by round-off, or comes from
 * another version's rules, or from the runs beside it. */
static ChangeKind verdict_change(bool changed_run, bool worse)
{
    return !changed_run ? CHANGE_NOTE : worse ? CHANGE_REGRESSION : CHANGE_IMPROVEMENT;
}

static const char *aside(bool changed_run)
{
    return changed_run ? "" : ", though the run is the same to within round-off";
}

static bool both_finished(const RunPair *pair)
{
    return pair->old && pair->new && pair->old->status == RUN_OK && pair->new->status == RUN_OK;
}

static void compare_status(Changes *changes, const Record *old, const Record *new)
{
    bool explained = new->status != RUN_OK &&new->note[0];
    ChangeKind kind = old->status == RUN_OK   ? CHANGE_REGRESSION
                      : new->status == RUN_OK ? CHANGE_IMPROVEMENT
                                              : CHANGE_NOTE;
    if (old->status != new->status) {
        changes_add(changes, kind, old->run, "status", "status was %s, and is %s%s%s",
                    run_status_name(old->status), run_status_name(new->status),
                    explained ? ": " : "", explained ? new->note : "");
    } else if (islessgreater(old->members_ok, new->members_ok)) {
        Change *change = changes_add(
            changes, verdict_change(true, new->members_ok < old->members_ok), old->run,
            "members_ok", "members_ok went from %.0f to %.0f", old->members_ok, new->members_ok);
        change->old = old->members_ok;
        change->new = new->members_ok;
    }
}

/* Tells of the warnings that `with` has and `without` lacks. */
static void compare_warnings(Changes *changes, const RunPair *pair, bool gained, bool changed_run)
{
    const Record *with = gained ? pair->new : pair->old, *without = gained ? pair->old : pair->new;
    char *codes = string_copy(with->warnings), *rest = NULL;
    char *others = string_printf(" %s ", without->warnings);
    for (char *code = strtok_r(codes, " ", &rest); code; code = strtok_r(NULL, " ", &rest)) {
        char *word = string_printf(" %s ", code);
        /* These two come with an error that is too small, not too large. */
        bool harmless =
            strcmp(code, CODE_ROUND_OFF) == 0 || strcmp(code, CODE_BELOW_REFERENCE) == 0;
        if (!strstr(others, word))
            changes_add(changes, verdict_change(changed_run && !harmless, gained), pair->old->run,
                        "warnings", "the warning %s is %s%s", code, gained ? "new" : "gone",
                        aside(changed_run));
        free(word);
    }
    free(others);
    free(codes);
}

/* 1 for an error that keeps within bounds, -1 for one that grows, and 0 if that is not known. */
static int trend_merit(const char *trend)
{
    if (strcmp(trend, "bounded") == 0 || strcmp(trend, "round-off") == 0)
        return 1;
    return strcmp(trend, "drifting") == 0 || strcmp(trend, "random-walk") == 0 ? -1 : 0;
}

static void compare_trends(const Comparer *comparer, const RunPair *pair, bool changed_run)
{
    const Manifest *old = &comparer->pairs.old->manifest, *new = &comparer->pairs.new->manifest;
    for (size_t q = 0; q < old->quantity_count; q++) {
        const char *before = pair->old->quantities[q].trend, *after = "";
        for (size_t k = 0; k < new->quantity_count; k++)
            if (strcmp(old->quantities[q].name, new->quantities[k].name) == 0)
                after = pair->new->quantities[k].trend;
        if (!before[0] || !after[0] || strcmp(before, after) == 0)
            continue;
        bool turned = trend_merit(before) * trend_merit(after) < 0;
        char *what = string_printf("%s_trend", old->quantities[q].name);
        changes_add(&comparer->out->changes,
                    verdict_change(changed_run && turned, trend_merit(after) < 0), pair->old->run,
                    what, "%s was %s, and is %s%s", what, before, after, aside(changed_run));
        free(what);
    }
}

static void compare_orders(const Comparer *comparer, const RunPair *pair, bool changed_run)
{
    double old = pair->old_fit->observed_order;
    double new = pair->new_fit ? pair->new_fit->observed_order : NAN;
    if (isnan(old) == isnan(new) && !(fabs(new - old) > comparer->out->thresholds.order_drop))
        return;
    const char *unseen = pair->new_fit ? pair->new_fit->verdict : VERDICT_TOO_FEW;
    /* A better method leaves too few errors above round-off. A worse one shows in its errors. */
    bool telling = !isnan(old) && (!isnan(new) || strcmp(unseen, VERDICT_TOO_FEW) != 0);
    Change *change =
        changes_add(&comparer->out->changes, verdict_change(changed_run && telling, !(new > old)),
                    pair->old->run, "observed_order",
                    "observed_order, with its other steps, was %s, and is %s%s",
                    isnan(old) ? "unknown" : closely(old).text,
                    isnan(new) ? "unknown" : closely(new).text, aside(changed_run));
    change->old = old;
    change->new = new;
}

static void compare_runs(const Comparer *comparer, bool with_times)
{
    const RunPairs *pairs = &comparer->pairs;
    Changes *changes = &comparer->out->changes;
    bool *changed_lists = allocate(pairs->old->order_count, sizeof *changed_lists);
    for (const RunPair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        if (!pair->old)
            changes_add(changes, CHANGE_NOTE, pair->new->run, "run", "this run is new");
        else if (!pair->new)
            changes_add(changes, CHANGE_REGRESSION, pair->old->run, "run", "this run is missing");
        else
            compare_status(changes, pair->old, pair->new);
        if (!both_finished(pair))
            continue;
        bool changed_run = !moves_alike(comparer, pair);
        if (pair->old_fit)
            changed_lists[pair->old_fit - pairs->old->orders] |= changed_run;
        compare_errors(comparer, pair);
        compare_exponents(comparer, pair);
        compare_trends(comparer, pair, changed_run);
        compare_warnings(changes, pair, true, changed_run);
        compare_warnings(changes, pair, false, changed_run);
        compare_evaluations(comparer, pair);
        if (with_times)
            compare_times(comparer, pair);
    }
    bool *done = allocate(pairs->old->order_count, sizeof *done);
    for (const RunPair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        if (!pair->old || !pair->old_fit || !pair->new)
            continue;
        size_t list = (size_t)(pair->old_fit - pairs->old->orders);
        if (!done[list])
            compare_orders(comparer, pair, changed_lists[list]);
        done[list] = true;
    }
    free(done);
    free(changed_lists);
}

static double or_default(double given, double usual)
{
    return given > 0 ? given : usual;
}

StudyComparison compare_results(const Results *old, const Results *new, Thresholds thresholds,
                                bool with_times)
{
    StudyComparison out = {
        .thresholds = {
            or_default(thresholds.error_factor, defaults.error_factor),
            or_default(thresholds.evaluations_factor, defaults.evaluations_factor),
            or_default(thresholds.time_factor, defaults.time_factor),
            or_default(thresholds.order_drop, defaults.order_drop),
        }};
    Comparer comparer = {&out, run_pairs_new(old, new), numeric_columns_new(&old->manifest),
                         numeric_columns_new(&new->manifest)};
    for (size_t i = 0; i < comparer.pairs.count; i++)
        out.paired += comparer.pairs.items[i].old && comparer.pairs.items[i].new;
    out.same_problem = compare_problems(&out.changes, &comparer.pairs);
    compare_runs(&comparer, with_times);
    numeric_columns_free(&comparer.old_columns);
    numeric_columns_free(&comparer.new_columns);
    run_pairs_free(&comparer.pairs);
    return out;
}
