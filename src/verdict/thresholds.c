/* Findings on where each method's bifurcations lie, beside the true ones. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "verdict/statement.h"

enum { MOST_THRESHOLDS = 3, MOST_RUNS = 6 }; /* that are told, for one grid and event */

/* The thresholds of one run and event, or the true ones on its grid. They are side by side in the
 * results. */
typedef struct {
    const Threshold *first, *end;
} ThresholdList;

static ThresholdList list_of(const Results *results, const Record *run, size_t event, bool accurate)
{
    ThresholdList list = {0};
    for (size_t i = 0; i < results->threshold_count; i++) {
        const Threshold *item = &results->thresholds[i];
        if (item->event == event && item->accurate == accurate &&
            &results->records[item->record] == run)
            list = (ThresholdList){list.first ? list.first : item, item + 1};
    }
    return list;
}

static double middle_of(const Threshold *threshold)
{
    return (threshold->low + threshold->high) / 2;
}

static double half_width(const Threshold *threshold)
{
    return (threshold->high - threshold->low) / 2;
}

static const Threshold *nearest_alike(ThresholdList list, const Threshold *like)
{
    const Threshold *nearest = NULL;
    for (const Threshold *item = list.first; item != list.end; item++)
        if (item->cycle_below == like->cycle_below && item->cycle_above == like->cycle_above &&
            (!nearest ||
             fabs(middle_of(item) - middle_of(like)) < fabs(middle_of(nearest) - middle_of(like))))
            nearest = item;
    return nearest;
}

/* NULL unless each is the other's nearest. */
static const Threshold *counterpart(ThresholdList own, ThresholdList truth,
                                    const Threshold *true_one)
{
    const Threshold *found = nearest_alike(own, true_one);
    return found && nearest_alike(truth, found) == true_one ? found : NULL;
}

typedef struct {
    const Threshold *items[MOST_THRESHOLDS];
    size_t count;
} ToldThresholds;

static int by_place(const void *left, const void *right)
{
    double a = (*(const Threshold *const *)left)->low, b = (*(const Threshold *const *)right)->low;
    return (a > b) - (a < b);
}

/* The doublings of the shortest cycles or, if there are none and `any` will do, the other changes
 * of those; the lowest first. */
static ToldThresholds choose(ThresholdList list, bool any)
{
    bool doublings = !any;
    for (const Threshold *item = list.first; item != list.end; item++)
        doublings |= threshold_doubles(item);
    ToldThresholds told = {0};
    for (const Threshold *item = list.first; item != list.end; item++) {
        size_t ahead = 0;
        for (const Threshold *other = list.first; other != list.end; other++) {
            int lead = threshold_cycle(item) - threshold_cycle(other);
            ahead += threshold_doubles(other) == doublings && (lead > 0 || (!lead && other < item));
        }
        if (threshold_doubles(item) == doublings && ahead < MOST_THRESHOLDS)
            told.items[told.count++] = item;
    }
    qsort(told.items, told.count, sizeof *told.items, by_place);
    return told;
}

/* Such as "1_to_2_low". A kind that is told twice is numbered. */
static NumberText key_of(const ToldThresholds *told, size_t index, const char *part)
{
    const Threshold *item = told->items[index];
    size_t earlier = 0;
    for (size_t i = 0; i < index; i++)
        earlier += told->items[i]->cycle_below == item->cycle_below &&
                   told->items[i]->cycle_above == item->cycle_above;
    NumberText key;
    snprintf(key.text, sizeof key.text, "%d_to_%d%.*s_%s", item->cycle_below, item->cycle_above,
             (int)earlier, "''", part);
    return key;
}

static void say_change(Statement *s, const ToldThresholds *told, size_t index)
{
    const Threshold *item = told->items[index];
    for (int above = 0; above <= 1; above++) {
        int cycle = above ? item->cycle_above : item->cycle_below;
        say(s, "%s %s", above ? " to" : "from",
            cycle == NO_CYCLE
                ? "none"
                : cite_count(s, NULL, key_of(told, index, above ? "above" : "below").text, cycle)
                      .text);
    }
}

/* With the digits that its uncertainty leaves it. */
static void say_estimate(Statement *s, const char *key, double value, double uncertainty)
{
    char *uncertainty_key = string_printf("%s_uncertainty", key);
    double decades = floor(log10(fabs(value))) - floor(log10(uncertainty));
    say(s, "%s ± %s", cite_digits(s, NULL, key, value, (int)fmin(fmax(decades + 2, 1), 15)).text,
        cite(s, NULL, uncertainty_key, uncertainty).text);
    free(uncertainty_key);
}

static void say_place(Statement *s, const ToldThresholds *told, size_t index, const Threshold *at)
{
    const Manifest *manifest = &s->judge->results->manifest;
    say(s, " at %s%s = ", manifest->symbols[at->symbol].name,
        at->symbol < manifest->parameter_count ? "" : "(0)");
    say_estimate(s, key_of(told, index, "at").text, middle_of(at), half_width(at));
}

static bool is_shifted(const Threshold *own, const Threshold *true_one)
{
    return own->high < true_one->low || own->low > true_one->high;
}

/* `run` is NULL for the truth. */
static void say_opening(Statement *s, const Record *run, const Threshold *like)
{
    say(s, "%s %s%s: the cycle of %s ", threshold_doubles(like) ? "Period doubling" : "Thresholds",
        run ? "with " : "where two accurate methods agree, which is taken as the truth",
        run ? cite_run(s, run).text : "", s->judge->results->manifest.events[like->event].name);
}

static void finish(Statement *s, const Threshold *like)
{
    const char *sweep = results_grid(s->judge->results, s->subject)->name;
    show_in_figure(s, "bifurcation-%s%s%s", sweep, *sweep ? "-" : "",
                   s->judge->results->manifest.events[like->event].name);
    statement_finish(s);
}

static void say_list(Statement *s, const Record *run, const ToldThresholds *told)
{
    say_opening(s, run, told->items[0]);
    say(s, "goes ");
    for (size_t i = 0; i < told->count; i++) {
        say(s, "%s", list_joint(i, told->count));
        say_change(s, told, i);
        say_place(s, told, i, told->items[i]);
    }
}

static void tell_truth(Judge *judge, const Record *run, const ToldThresholds *told)
{
    Statement s = statement_new(judge, "true-thresholds", false, run);
    say_list(&s, NULL, told);
    finish(&s, told->items[0]);
}

static void tell_alone(Judge *judge, const Record *run, const ToldThresholds *told)
{
    Statement s = statement_new(judge, "thresholds", false, run);
    say_list(&s, run, told);
    say(&s, ". Accurate methods found no threshold on this grid to hold that against");
    finish(&s, told->items[0]);
}

static void say_shift(Statement *s, const ToldThresholds *told, size_t index, const Threshold *own)
{
    const Threshold *true_one = told->items[index];
    double shift = middle_of(own) - middle_of(true_one);
    say(s, " (shifted by %s", shift > 0 ? "+" : "");
    say_estimate(s, key_of(told, index, "shift").text, shift,
                 half_width(own) + half_width(true_one));
    say(s, ")");
}

/* Gives whether some threshold is shifted. */
static bool tell_run(Judge *judge, const Record *run, ThresholdList truth,
                     const ToldThresholds *told, bool aloud)
{
    ThresholdList own = list_of(judge->results, run, told->items[0]->event, false);
    const Threshold *found[MOST_THRESHOLDS];
    bool shifted = false, all_found = true;
    for (size_t i = 0; i < told->count; i++) {
        found[i] = counterpart(own, truth, told->items[i]);
        shifted |= found[i] && is_shifted(found[i], told->items[i]);
        all_found &= found[i] != NULL;
    }
    if (!aloud)
        return shifted;
    Statement s =
        statement_new(judge, shifted ? CODE_THRESHOLD_SHIFTED : "thresholds", shifted, run);
    say_opening(&s, run, told->items[0]);
    for (size_t i = 0; i < told->count; i++) {
        say(&s, "%s%s", list_joint(i, told->count),
            !found[i]           ? "is not seen to go "
            : i && found[i - 1] ? ""
                                : "goes ");
        say_change(&s, told, i);
        if (found[i])
            say_place(&s, told, i, found[i]);
        if (found[i] && is_shifted(found[i], told->items[i]))
            say_shift(&s, told, i, found[i]);
    }
    if (all_found && !shifted)
        say(&s, ". No shift from the truth shows on this grid");
    finish(&s, told->items[0]);
    return shifted;
}

/* `first` is the first run on its grid, which holds the true thresholds. */
static void judge_grid(Judge *judge, Record *first, size_t event)
{
    const Record *end = judge->results->records + judge->results->record_count;
    ThresholdList truth = list_of(judge->results, first, event, true);
    ToldThresholds told = choose(truth, true);
    if (told.count)
        tell_truth(judge, first, &told);
    size_t runs = 0;
    for (Record *run = first; run < end; run++) {
        if (!(run->members_ok > 0) ||
            results_grid(judge->results, run) != results_grid(judge->results, first))
            continue;
        ToldThresholds own = choose(list_of(judge->results, run, event, false), false);
        if (told.count && tell_run(judge, run, truth, &told, runs < MOST_RUNS))
            record_warn(run, CODE_THRESHOLD_SHIFTED);
        else if (!told.count && own.count && runs < MOST_RUNS)
            tell_alone(judge, run, &own);
        runs++;
    }
}

void judge_thresholds(Judge *judge)
{
    const Results *results = judge->results;
    const ManifestSweep *last = NULL;
    for (size_t i = 0; results->threshold_count && i < results->record_count; i++) {
        const ManifestSweep *grid = results_grid(results, &results->records[i]);
        if (!grid || grid == last || strcmp(grid->name, results->records[i].sweep) != 0)
            continue;
        last = grid;
        for (size_t e = 0; e < results->manifest.event_count; e++)
            judge_grid(judge, &results->records[i], e);
    }
}
