/* Findings on how errors fall with the step, and on where round-off stops them. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "verdict/order_fit.h"
#include "verdict/statement.h"

typedef bool (*StepListTest)(const StepList *list);
typedef void (*StepListWriter)(Statement *s, const StepList *list);

/* The coarsest run of the first list that has a fit and passes the test; NULL if none does. */
static const Record *first_passing(const Judge *judge, StepListTest test)
{
    for (size_t i = 0; i < judge->lists.count; i++)
        if (judge->lists.items[i].fit && test(&judge->lists.items[i]))
            return judge->lists.items[i].runs[0];
    return NULL;
}

/* Names the first few lists that pass the test, and counts the rest under the name `rest`. */
static void say_lists(Statement *s, StepListTest test, StepListWriter write, const char *rest)
{
    const size_t most_shown = 8;
    const StepList *lists = s->judge->lists.items, *end = lists + s->judge->lists.count;
    size_t total = 0, shown = 0;
    for (const StepList *list = lists; list < end; list++)
        total += list->fit && test(list);
    size_t items = total > most_shown ? most_shown + 1 : total;
    for (const StepList *list = lists; list < end && shown < most_shown; list++)
        if (list->fit && test(list)) {
            say(s, "%s", list_joint(shown++, items));
            write(s, list);
        }
    if (total > most_shown)
        say(s, " and %s more in orders.csv",
            cite_count(s, NULL, rest, (double)(total - most_shown)).text);
}

static bool shows_order(const StepList *list)
{
    return !isnan(list->fit->observed_order);
}

static bool falls_short(const StepList *list)
{
    return order_falls_short(list->fit->observed_order, list->fit->stated_order);
}

/* Late events explain an order of 1, and no other. */
static bool falls_short_by_events(const StepList *list)
{
    return falls_short(list) && list_overruns_events(list) && list->fit->observed_order < 2;
}

static bool falls_short_otherwise(const StepList *list)
{
    return falls_short(list) && !falls_short_by_events(list);
}

static bool is_high_at_the_end(const StepList *list)
{
    return strcmp(list->fit->verdict, VERDICT_ABOVE_ORDER) == 0;
}

static bool is_high_otherwise(const StepList *list)
{
    return order_exceeds(list->fit->observed_order, list->fit->stated_order) &&
           !is_high_at_the_end(list);
}

static bool is_too_short(const StepList *list)
{
    return strcmp(list->fit->verdict, VERDICT_TOO_FEW) == 0;
}

static bool does_not_settle(const StepList *list)
{
    return strcmp(list->fit->verdict, order_verdict(NAN, NAN)) == 0 && !list_overruns_events(list);
}

static bool scatters(const StepList *list)
{
    return strcmp(list->fit->verdict, order_verdict(NAN, NAN)) == 0 && list_overruns_events(list);
}

static bool has_paced_runs(const StepList *list)
{
    return is_paced_by_events(list, 0);
}

static bool is_fitted(const StepList *list)
{
    return strcmp(list->fit->verdict, VERDICT_NO_REFERENCE) != 0;
}

static bool reaches_round_off(const StepList *list)
{
    return !isnan(list->fit->round_off_dt);
}

static NumberText cite_order(Statement *s, const StepList *list, const char *name, double order)
{
    cite_silently(s, list->runs[0], name, order);
    NumberText out;
    snprintf(out.text, sizeof out.text, "%.2f", order);
    return out;
}

static void write_method(Statement *s, const StepList *list)
{
    say(s, "%s", cite_list(s, list).text);
}

static void write_order(Statement *s, const StepList *list)
{
    say(s, "%s for %s", cite_order(s, list, "observed_order", list->fit->observed_order).text,
        cite_list(s, list).text);
}

static void write_mismatch(Statement *s, const StepList *list)
{
    say(s, "%s shows order %s where %s is stated", cite_list(s, list).text,
        cite_order(s, list, "observed_order", list->fit->observed_order).text,
        cite_count(s, list->runs[0], "stated_order", list->fit->stated_order).text);
    if (!isnan(list->fit->path_order) && !falls_short(list))
        say(s, " (%s by path_error)",
            cite_order(s, list, "path_order", list->fit->path_order).text);
}

static void write_round_off(Statement *s, const StepList *list)
{
    say(s, "dt = %s for %s", cite(s, list->runs[0], "round_off_dt", list->fit->round_off_dt).text,
        cite_list(s, list).text);
}

/* The figure needs a few steps, and some error to draw. */
static void show_orders(Statement *s)
{
    const StepLists *lists = &s->judge->lists;
    for (const StepList *list = lists->items; list < lists->items + lists->count; list++) {
        size_t known = 0;
        for (size_t i = 0; list->runs[0] == s->subject && i < list->count; i++)
            known += record_error_known(list->runs[i]);
        if (known >= ORDER_FEWEST_STEPS)
            show_in_figure(s, "order");
    }
}

static void tell_mismatch(Judge *judge, StepListTest test, const char *cause)
{
    const Record *first = first_passing(judge, test);
    if (!first)
        return;
    bool below = test == falls_short_by_events || test == falls_short_otherwise;
    Statement s =
        statement_new(judge, below ? CODE_BELOW_ORDER : "above-stated-order", below, first);
    say(&s, "%s the stated order: ", below ? "Below" : "Above");
    say_lists(&s, test, write_mismatch, "more");
    say(&s, ". %s", cause);
    show_orders(&s);
    statement_finish(&s);
}

void judge_short_orders(Judge *judge)
{
    for (size_t i = 0; i < judge->lists.count; i++) {
        const StepList *list = &judge->lists.items[i];
        for (size_t k = 0; list->fit && falls_short(list) && k < list->count; k++)
            record_warn(list->runs[k], CODE_BELOW_ORDER);
    }
    tell_mismatch(
        judge, falls_short_by_events,
        "With events = ignore, each event or switch acts up to a step late, which holds any method "
        "to first order. The errors scatter with where in a step it falls, so the slope is a rough "
        "one");
    tell_mismatch(
        judge, falls_short_otherwise,
        "A mistake in a method can do this, and so can a kink in the forces, or stiffness");
}

void judge_high_orders(Judge *judge)
{
    tell_mismatch(judge, is_high_at_the_end,
                  "The leading error all but cancels at the final time, as it can after a whole "
                  "period. Over the whole path, the lower order holds");
    tell_mismatch(judge, is_high_otherwise,
                  "The leading error is absent from this problem, or too small to show at these "
                  "steps. Do not count on that elsewhere");
}

void judge_round_off(Judge *judge)
{
    for (size_t i = 0; i < judge->lists.count; i++) {
        const StepList *list = &judge->lists.items[i];
        for (size_t k = 0; list->fit && k < list->count; k++)
            if (list->runs[k]->dt < list->fit->round_off_dt && list->runs[k]->status == RUN_OK)
                record_warn(list->runs[k], CODE_ROUND_OFF);
    }
    const Record *first = first_passing(judge, reaches_round_off);
    if (!first)
        return;
    Statement s = statement_new(judge, CODE_ROUND_OFF, false, first);
    say(&s, "Round-off wins, so that a smaller step only costs more, below about ");
    say_lists(&s, reaches_round_off, write_round_off, "more");
    show_orders(&s);
    statement_finish(&s);
}

void judge_orders(Judge *judge)
{
    static const struct {
        StepListTest test;
        StepListWriter write;
        const char *before, *after, *rest;
    } parts[] = {
        {shows_order, write_order, "The observed order is ", "", "more"},
        {is_too_short, write_method, "There are too few steps to give an order for ",
         ": it takes three, the largest twice the smallest, whose errors can be measured and are "
         "above round-off",
         "more_too_few"},
        {does_not_settle, write_method, "The errors of ",
         " are not asymptotic: their slopes do not settle on the stated order, and these steps "
         "confirm no other. Orders show "
         "best over a short duration, with many step sizes",
         "more_unsettled"},
        {scatters, write_method, "The errors of ",
         " scatter too widely, or are too few, to give an order, since each depends on where in a "
         "step the events "
         "fall. Expect first order at best",
         "more_scattered"},
    };
    const Record *first = first_passing(judge, is_fitted);
    if (!first)
        return;
    Statement s = statement_new(judge, "observed-order", false, first);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (!first_passing(judge, parts[i].test))
            continue;
        say(&s, "%s%s", s.text.length ? ". " : "", parts[i].before);
        say_lists(&s, parts[i].test, parts[i].write, parts[i].rest);
        say(&s, "%s", parts[i].after);
    }
    if (first_passing(judge, has_paced_runs))
        say(&s, ". Runs whose steps are mostly cut short by events are left out, since a smaller "
                "dt hardly changes them");
    show_orders(&s);
    statement_finish(&s);
}
