/* Findings on what the study could not measure, and on what it measured against. */
#include <math.h>
#include <string.h>

#include "verdict/statement.h"

/* Why a run has no true final state, the gravest first. */
typedef enum { GAP_NO_MOTION, GAP_UNSOLVED, GAP_PARTIAL, GAP_SKIPPED, GAP_NONE } ReferenceGap;

static ReferenceGap gap_of(const Record *run)
{
    bool ends_early = run->reference_end[0] && strcmp(run->reference_end, "whole") != 0;
    if (!isnan(run->members) || !(ends_early || strcmp(run->reference, "none") == 0))
        return GAP_NONE;
    if (strcmp(run->reference_end, "skipped") == 0)
        return GAP_SKIPPED;
    if (!isnan(run->reference_end_time))
        return GAP_NO_MOTION;
    return run->reference_reach > 0 ? GAP_PARTIAL : GAP_UNSOLVED;
}

/* Lists the quantities of the subject that are conserved and measured, or else those that are
 * claimed to be conserved and are not known to be. */
static void say_quantities(Statement *s, bool conserved, const char *before, const char *after)
{
    const Manifest *manifest = &s->judge->results->manifest;
    NameList names = {0};
    for (size_t q = 0; q < manifest->quantity_count; q++) {
        const QuantityRecord *own = &s->subject->quantities[q];
        if (conserved ? own->conserved && !isnan(own->error)
                      : manifest->quantities[q].invariant && !own->conserved)
            names_add(&names, manifest->quantities[q].name);
    }
    if (names.count == 0)
        return;
    say(s, "%s", before);
    names_write(&s->text, &names);
    say(s, "%s", after);
}

static void say_gap(Statement *s, ReferenceGap gap)
{
    const Record *run = s->subject;
    if (gap == GAP_NO_MOTION) {
        say(s, "the true motion ends at t = %s, so what a run shows after that means nothing: %s",
            cite_time(s, run, "reference_end_time", run->reference_end_time, 6).text,
            run->reference_note);
        return;
    }
    if (gap == GAP_PARTIAL)
        say(s,
            "the reference reaches only t = %s, so there is no final error, and a run may stray "
            "unseen after that: %s. Up to there, path_error and trusted_until stand",
            cite_time(s, run, "reference_reach", run->reference_reach, 3).text,
            run->reference_note);
    else
        say(s,
            "there is no reference, so errors against the true solution are left empty, and a run "
            "may stray unseen: %s",
            run->reference_note);
    say_quantities(s, true, ". The figures for ", " still stand, since that is conserved");
    if (gap != GAP_PARTIAL)
        say_quantities(s, false, ". Whether the true motion keeps ", " could not be checked");
}

static void tell_gap(Judge *judge, ReferenceGap gap)
{
    Record *records = judge->results->records, *end = records + judge->results->record_count;
    Record *first = records;
    while (first < end && gap_of(first) != gap)
        first++;
    if (first == end)
        return;
    Statement s = statement_new(judge, CODE_NO_REFERENCE, gap != GAP_SKIPPED, first);
    size_t alike = 0, total = 0;
    for (Record *run = first; run < end; run++)
        if (gap_of(run) == gap) {
            record_warn(run, CODE_NO_REFERENCE);
            statement_include(&s, run);
            alike += gap == GAP_SKIPPED || strcmp(run->case_name, first->case_name) == 0;
            total++;
        }
    say(&s, "For %s run%s", cite_count(&s, NULL, "count", (double)alike).text,
        alike == 1 ? "" : "s");
    if (judge->labels.several_cases && gap != GAP_SKIPPED)
        say(&s, ", such as %s", cite_run(&s, first).text);
    say(&s, ", ");
    say_gap(&s, gap);
    if (total > alike)
        say(&s, ". Other cases, with %s run%s, are like this",
            cite_count(&s, NULL, "others", (double)(total - alike)).text,
            total - alike == 1 ? "" : "s");
    statement_finish(&s);
}

void judge_missing_references(Judge *judge)
{
    for (ReferenceGap gap = 0; gap < GAP_NONE; gap++)
        tell_gap(judge, gap);
}

static void tell_status(Judge *judge, RunStatus status, const char *verb)
{
    const Record *first = judge->results->records, *end = first + judge->results->record_count;
    while (first < end && first->status != status)
        first++;
    if (first == end)
        return;
    Statement s = statement_new(judge, run_status_name(status), status != RUN_UNSUPPORTED, first);
    NameList names = {0};
    size_t total = 0;
    for (const Record *run = first; run < end; run++)
        if (run->status == status) {
            statement_include(&s, run);
            names_add(&names, run->method);
            total++;
        }
    say(&s, "%s %s%s%s", cite_run(&s, first).text, verb, first->note[0] ? ": " : "", first->note);
    if (total > 1) {
        say(&s, ". In all, %s runs of ", cite_count(&s, NULL, "count", (double)total).text);
        names_write(&s.text, &names);
        say(&s, " have the status \"%s\"", run_status_name(status));
    }
    statement_finish(&s);
}

void judge_failures(Judge *judge)
{
    tell_status(judge, RUN_DIVERGED, "diverged");
    tell_status(judge, RUN_FAILED, "failed");
    tell_status(judge, RUN_TIMED_OUT, "ran out of time");
}

void judge_unsupported(Judge *judge)
{
    tell_status(judge, RUN_UNSUPPORTED, "was not run");
}

void judge_reference(Judge *judge)
{
    const Record *weakest = NULL;
    size_t hidden = 0;
    for (size_t i = 0; i < judge->results->record_count; i++) {
        Record *run = &judge->results->records[i];
        if (isnan(run->reference_error))
            continue;
        weakest = weakest && weakest->reference_error >= run->reference_error ? weakest : run;
        if (run->status == RUN_OK && !isnan(run->error) && !record_error_known(run) &&
            !(run->resolution > run->reference_error)) {
            record_warn(run, CODE_BELOW_REFERENCE);
            hidden++;
        }
    }
    if (!weakest)
        return;
    Statement s = statement_new(judge, "reference", false, weakest);
    say(&s, "%s is %s. Its own error is at most %s",
        judge->lists.case_count > 1 ? "The least certain reference" : "The reference",
        weakest->reference_note,
        cite(&s, weakest, "reference_error", weakest->reference_error).text);
    if (hidden > 0)
        say(&s, ", too large to measure the error of %s run%s",
            cite_count(&s, NULL, "count", (double)hidden).text, hidden == 1 ? "" : "s");
    statement_finish(&s);
}
