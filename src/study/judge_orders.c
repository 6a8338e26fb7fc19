/* Findings on how errors fall with the step, and on what stops them: round-off and kinks. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "study/judge_labels.h"
#include "study/orders.h"

typedef bool (*LadderTest)(const Ladder *ladder);
typedef void (*LadderWriter)(Text *sentence, const Judge *judge, const Ladder *ladder);

/* Lists the first few ladders that pass the test, and counts the rest. Gives how many pass. */
static size_t list_ladders(Text *sentence, const Judge *judge, LadderTest test, LadderWriter write)
{
    const size_t most_shown = 8;
    size_t total = 0;
    for (size_t i = 0; i < judge->ladder_count; i++)
        total += test(&judge->ladders[i]);
    size_t items = total > most_shown ? most_shown + 1 : total;
    for (size_t i = 0, shown = 0; i < judge->ladder_count && shown < most_shown; i++)
        if (test(&judge->ladders[i])) {
            text_add(sentence, list_joint(shown++, items));
            write(sentence, judge, &judge->ladders[i]);
        }
    if (total > most_shown)
        text_printf(sentence, " and %zu more in orders.csv", total - most_shown);
    return total;
}

static bool shows_order(const Ladder *ladder)
{
    return ladder->fit && !isnan(ladder->fit->observed_order);
}

static bool falls_short(const Ladder *ladder)
{
    return ladder->fit && order_falls_short(ladder->fit->observed_order, ladder->fit->stated_order);
}

static bool shows_no_order(const Ladder *ladder)
{
    return ladder->fit && !shows_order(ladder) && !isnan(ladder->runs[0]->reference_error);
}

static bool reaches_round_off(const Ladder *ladder)
{
    return ladder->fit && !isnan(ladder->fit->round_off_dt);
}

static void write_method(Text *sentence, const Judge *judge, const Ladder *ladder)
{
    text_add(sentence, method_label(judge, ladder->runs[0]).text);
}

static void write_order(Text *sentence, const Judge *judge, const Ladder *ladder)
{
    text_printf(sentence, "%.2f for %s", ladder->fit->observed_order,
                method_label(judge, ladder->runs[0]).text);
}

static void write_shortfall(Text *sentence, const Judge *judge, const Ladder *ladder)
{
    text_printf(sentence, "%s shows order %.2f where %g is stated",
                method_label(judge, ladder->runs[0]).text, ladder->fit->observed_order,
                ladder->fit->stated_order);
}

static void write_round_off(Text *sentence, const Judge *judge, const Ladder *ladder)
{
    text_printf(sentence, "dt = %s for %s", roughly(ladder->fit->round_off_dt).text,
                method_label(judge, ladder->runs[0]).text);
}

void judge_short_orders(Judge *judge)
{
    for (size_t i = 0; i < judge->ladder_count; i++)
        for (size_t k = 0; falls_short(&judge->ladders[i]) && k < judge->ladders[i].count; k++)
            record_warn(judge->ladders[i].runs[k], CODE_BELOW_ORDER);
    Text sentence = {0};
    text_add(&sentence, "Below the stated order: ");
    if (list_ladders(&sentence, judge, falls_short, write_shortfall) > 0) {
        text_add(&sentence, ". A mistake in a method does this, and so does a kink in the forces");
        judge_add(judge, CODE_BELOW_ORDER, true, &sentence);
    }
    text_free(&sentence);
}

void judge_round_off(Judge *judge)
{
    for (size_t i = 0; i < judge->ladder_count; i++) {
        const Ladder *ladder = &judge->ladders[i];
        for (size_t k = 0; reaches_round_off(ladder) && k < ladder->count; k++)
            if (ladder->runs[k]->dt < ladder->fit->round_off_dt &&
                ladder->runs[k]->status == RUN_OK)
                record_warn(ladder->runs[k], CODE_ROUND_OFF);
    }
    Text sentence = {0};
    text_add(&sentence, "Round-off wins, so that a smaller step only costs more, below about ");
    if (list_ladders(&sentence, judge, reaches_round_off, write_round_off) > 0)
        judge_add(judge, CODE_ROUND_OFF, false, &sentence);
    text_free(&sentence);
}

void judge_orders(Judge *judge)
{
    Text sentence = {0}, seen = {0}, unseen = {0};
    if (list_ladders(&seen, judge, shows_order, write_order) > 0)
        text_printf(&sentence, "The observed order is %s", seen.data);
    if (list_ladders(&unseen, judge, shows_no_order, write_method) > 0) {
        text_separate(&sentence, ". ");
        text_printf(
            &sentence,
            "The errors of %s are not asymptotic: their slopes do not settle enough to give "
            "an order. Orders show best over a short duration, with many steps",
            unseen.data);
    }
    if (sentence.length > 0)
        judge_add(judge, "observed-order", false, &sentence);
    text_free(&seen);
    text_free(&unseen);
}

static bool locates_events(const Record *record)
{
    return strcmp(record->events, "locate") == 0;
}

/* Runs that differ only in `events` end up side by side, the one that ignores them first. */
static int by_all_but_events(const void *left, const void *right)
{
    const Record *a = *(const Record *const *)left, *b = *(const Record *const *)right;
    const double x[] = {fmax(a->dt, 0), fmax(a->tolerance, 0), fmax(a->abs_tolerance, 0)};
    const double y[] = {fmax(b->dt, 0), fmax(b->tolerance, 0), fmax(b->abs_tolerance, 0)};
    for (size_t i = 0; i < COUNT_OF(x); i++)
        if (x[i] != y[i])
            return x[i] < y[i] ? -1 : 1;
    int scheme = compare_schemes(a, b);
    return scheme ? scheme : locates_events(a) - locates_events(b);
}

static bool are_twins(const Record *ignoring, const Record *locating)
{
    return !locates_events(ignoring) && locates_events(locating) && locating->crossings > 0 &&
           compare_schemes(ignoring, locating) == 0 &&
           fmax(ignoring->dt, ignoring->tolerance) == fmax(locating->dt, locating->tolerance) &&
           record_error_known(ignoring) && record_error_known(locating);
}

static void tell_cost_of_ignoring(Judge *judge, const Record **runs, size_t count)
{
    qsort(runs, count, sizeof *runs, by_all_but_events);
    const Record *ignoring = NULL, *locating = NULL;
    for (size_t i = 1; i < count; i++)
        if (are_twins(runs[i - 1], runs[i]) &&
            (!ignoring ||
             runs[i - 1]->error / runs[i]->error > ignoring->error / locating->error)) {
            ignoring = runs[i - 1];
            locating = runs[i];
        }
    if (!ignoring || ignoring->error < 2 * locating->error)
        return;
    Text sentence = {0};
    text_printf(&sentence,
                "Ignoring events makes the error up to %s times larger: %s ends %s from the true "
                "state, against %s when it stops at every crossing (%.0f in all), which takes %s "
                "times the evaluations",
                roughly(ignoring->error / locating->error).text, run_label(judge, ignoring).text,
                roughly(ignoring->error).text, roughly(locating->error).text, locating->crossings,
                closely(locating->evaluations / ignoring->evaluations).text);
    judge_add(judge, CODE_EVENTS_IGNORED, true, &sentence);
}

/* A run that ignores events cannot count them, so the evidence is from those that locate them. */
void judge_events(Judge *judge)
{
    bool *crossed = allocate(judge->case_count, sizeof *crossed);
    const Record **runs = allocate(judge->results->record_count, sizeof *runs);
    size_t count = 0;
    for (size_t i = 0; i < judge->ladder_count; i++)
        for (size_t k = 0; k < judge->ladders[i].count; k++)
            crossed[judge->ladders[i].case_number] |= judge->ladders[i].runs[k]->crossings > 0;
    for (size_t i = 0; i < judge->ladder_count; i++) {
        const Ladder *ladder = &judge->ladders[i];
        for (size_t k = 0; crossed[ladder->case_number] && k < ladder->count; k++) {
            runs[count++] = ladder->runs[k];
            if (!locates_events(ladder->runs[k]))
                record_warn(ladder->runs[k], CODE_EVENTS_IGNORED);
        }
    }
    tell_cost_of_ignoring(judge, runs, count);
    free(runs);
    free(crossed);
}
