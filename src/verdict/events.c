/* Findings on what it costs to step across switches and events, and on firings that go astray. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "verdict/cost.h"
#include "verdict/statement.h"

static bool locates_events(const Record *record)
{
    return strcmp(record->events, "locate") == 0;
}

/* Runs that differ only in `events` end up side by side, the one that ignores them first. */
static int by_all_but_events(const void *left, const void *right)
{
    const Record *a = *(const Record *const *)left, *b = *(const Record *const *)right;
    const double x[] = {record_longest_step(a), fmax(a->tolerance, 0), fmax(a->abs_tolerance, 0)};
    const double y[] = {record_longest_step(b), fmax(b->tolerance, 0), fmax(b->abs_tolerance, 0)};
    for (size_t i = 0; i < COUNT_OF(x); i++)
        if (x[i] != y[i])
            return x[i] < y[i] ? -1 : 1;
    int order = compare_schemes(a, b);
    order = order ? order : locates_events(a) - locates_events(b);
    return order ? order : (a > b) - (a < b);
}

static void tell_cost_of_ignoring(Judge *judge, const Record **runs, size_t count)
{
    const double worth_telling = 2;
    qsort(runs, count, sizeof *runs, by_all_but_events);
    const Record *ignoring = NULL, *locating = NULL;
    for (size_t i = 1; i < count; i++)
        if (is_locating_twin(runs[i - 1], runs[i]) && record_error_known(runs[i - 1]) &&
            record_error_known(runs[i]) &&
            (!ignoring ||
             runs[i - 1]->error / runs[i]->error > ignoring->error / locating->error)) {
            ignoring = runs[i - 1];
            locating = runs[i];
        }
    if (!ignoring || ignoring->error < worth_telling * locating->error)
        return;
    Statement s = statement_new(judge, CODE_EVENTS_IGNORED, true, ignoring);
    statement_include(&s, locating);
    say(&s,
        "Ignoring events makes the error up to %s times larger: %s ends %s from the true state, "
        "against %s when it stops at every %s (%s in all), at a cost of %s "
        "evaluations against %s",
        cite(&s, locating, "times_closer", ignoring->error / locating->error).text,
        cite_run(&s, ignoring).text, cite(&s, ignoring, "error", ignoring->error).text,
        cite(&s, locating, "error", locating->error).text,
        ignoring->events_overrun > 0 ? "event" : "crossing",
        cite_count(&s, locating, "crossings", locating->counts.crossings).text,
        cite_count(&s, locating, "evaluations", locating->counts.evaluations).text,
        cite_count(&s, ignoring, "evaluations", ignoring->counts.evaluations).text);
    if (run_is_troubled(locating))
        say(&s, ". Even then it strays");
    show_in_figure(&s, "events");
    statement_finish(&s);
}

/* For a study with no located run to set beside them. */
static void tell_of_late_events(Judge *judge, const Record **runs, size_t count)
{
    const Record *latest = NULL;
    for (size_t i = 0; i < count; i++) {
        if (locates_events(runs[i]))
            return;
        latest = latest && latest->events_overrun >= runs[i]->events_overrun ? latest : runs[i];
    }
    if (!latest)
        return;
    Statement s = statement_new(judge, CODE_EVENTS_LATE, true, latest);
    for (size_t i = 0; i < count; i++)
        statement_include(&s, runs[i]);
    say(&s,
        "%s ignores events, so it acts late on each that falls within a step (%s in all), which "
        "holds any method to first order",
        cite_run(&s, latest).text,
        cite_count(&s, latest, "events_overrun", latest->events_overrun).text);
    say_others(&s, count);
    say(&s, ". Use events = locate, or events = ignore, locate to compare them");
    statement_finish(&s);
}

/* The true motion tells of its events. Of its switches only a run that locates them does, which
 * counts its firings among them: ticks that lie on the grid cost nothing to ignore. */
static bool crosses_switches(const Record *run)
{
    return run->counts.crossings > fmax(run->true_jumps, 0) &&
           !(run->true_jumps > 0 && record_strays(run));
}

void judge_events(Judge *judge)
{
    const StepList *lists = judge->lists.items, *end = lists + judge->lists.count;
    bool *crossed = allocate(judge->lists.case_count, sizeof *crossed);
    const Record **runs = allocate(judge->lists.run_count, sizeof *runs);
    size_t count = 0;
    for (const StepList *list = lists; list < end; list++)
        for (size_t k = 0; k < list->count; k++)
            crossed[list->case_number] |= crosses_switches(list->runs[k]);
    for (const StepList *list = lists; list < end; list++)
        for (size_t k = 0; k < list->count; k++) {
            Record *run = list->runs[k];
            bool ignores =
                !locates_events(run) && (crossed[list->case_number] || run->events_overrun > 0);
            if (ignores)
                record_warn(run, CODE_EVENTS_IGNORED);
            if (ignores || locates_events(run))
                runs[count++] = run;
        }
    tell_cost_of_ignoring(judge, runs, count);
    tell_of_late_events(judge, runs, count);
    free(runs);
    free(crossed);
}

/* The subject is the most accurate run, of which it is least expected. */
void judge_chatter(Judge *judge)
{
    Record *records = judge->results->records, *end = records + judge->results->record_count;
    const Record *subject = NULL;
    for (const Record *run = records; run < end; run++)
        if (record_chatters(run) &&
            (!subject || (record_error_known(run) && !(subject->error <= run->error))))
            subject = run;
    if (!subject)
        return;
    Statement s = statement_new(judge, CODE_CHATTERS, true, subject);
    size_t total = 0;
    for (Record *run = records; run < end; run++)
        if (record_chatters(run)) {
            record_warn(run, CODE_CHATTERS);
            statement_include(&s, run);
            total++;
        }
    say(&s,
        "The true motion sticks to a switch at t = %s, but %s ignores events, so it cannot stay on "
        "the switch",
        cite_time(&s, subject, "sticks_at", subject->sticks_at, 4).text,
        cite_run(&s, subject).text);
    if (record_error_known(subject))
        say(&s, ", and ends %s from the true state",
            cite(&s, subject, "error", subject->error).text);
    say_others(&s, total);
    say(&s,
        ". Chatter across a switch holds a fixed step to first order, and makes an adaptive one "
        "crawl; events = locate slides along it");
    statement_finish(&s);
}

/* The first event that a run fires too often or too seldom; the count if there is none. */
static size_t miscounted_event(const Record *run)
{
    size_t e = 0;
    while (e < run->event_count && !run->firings[e].miscounted)
        e++;
    return e;
}

/* The subject is the run that is otherwise the most accurate, of which it is least expected. */
void judge_firing_counts(Judge *judge)
{
    Record *records = judge->results->records, *end = records + judge->results->record_count;
    const Record *subject = NULL;
    for (const Record *run = records; run < end; run++)
        if (miscounted_event(run) < run->event_count &&
            (!subject || run->path_error < subject->path_error))
            subject = run;
    if (!subject)
        return;
    Statement s = statement_new(judge, CODE_MISCOUNTS, true, subject);
    size_t total = 0, e = miscounted_event(subject);
    for (Record *run = records; run < end; run++)
        if (miscounted_event(run) < run->event_count) {
            record_warn(run, CODE_MISCOUNTS);
            statement_include(&s, run);
            total++;
        }
    const EventRecord *own = &subject->firings[e];
    say(&s, "%s has %s firing%s of %s, where the true motion has %s", cite_run(&s, subject).text,
        cite_count(&s, subject, "firings", own->count).text, own->count == 1 ? "" : "s",
        judge->results->manifest.events[e].name,
        cite_count(&s, subject, "true_firings", own->true_count).text);
    if (record_strays(subject))
        say(&s, "; it strays at t = %s",
            cite_time(&s, subject, "trusted_until", subject->trusted_until, 3).text);
    else if (!isnan(subject->path_error))
        say(&s, ", although its states follow that motion");
    say_others(&s, total);
    statement_finish(&s);
}
