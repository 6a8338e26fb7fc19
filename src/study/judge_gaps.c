/* Findings on what the study could not measure, and on what it measured against. */
#include <math.h>
#include <string.h>

#include "study/judge_labels.h"

void judge_missing_references(Judge *judge)
{
    const Record *first = NULL;
    size_t total = 0;
    for (size_t i = 0; i < judge->results->record_count; i++) {
        Record *run = &judge->results->records[i];
        if (strcmp(run->reference, "none") != 0 || !isnan(run->members))
            continue;
        record_warn(run, CODE_NO_REFERENCE);
        first = first ? first : run;
        total++;
    }
    if (!first)
        return;
    Text sentence = {0};
    text_printf(&sentence, "There is no reference for %zu run%s", total, total == 1 ? "" : "s");
    if (judge->case_count > 1)
        text_printf(&sentence, ", such as %s", run_label(judge, first).text);
    text_printf(&sentence, ", so errors against the true solution are left empty: %s",
                first->reference_note);
    if (judge->results->manifest.has_energy)
        text_add(&sentence, ". The energy figures still stand");
    judge_add(judge, CODE_NO_REFERENCE, true, &sentence);
}

static void tell_status(Judge *judge, RunStatus status, const char *verb)
{
    const Record *first = NULL;
    NameList names = {0};
    size_t total = 0;
    for (size_t i = 0; i < judge->results->record_count; i++) {
        const Record *run = &judge->results->records[i];
        if (run->status != status)
            continue;
        first = first ? first : run;
        names_add(&names, run->method);
        total++;
    }
    if (!first)
        return;
    Text sentence = {0};
    text_printf(&sentence, "%s %s", run_label(judge, first).text, verb);
    if (first->note[0])
        text_printf(&sentence, ": %s", first->note);
    if (total > 1) {
        text_printf(&sentence, ". In all, %zu runs of ", total);
        names_write(&sentence, &names);
        text_printf(&sentence, " have the status \"%s\"", run_status_name(status));
    }
    judge_add(judge, run_status_name(status), status != RUN_UNSUPPORTED, &sentence);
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
        if (run->status == RUN_OK && !isnan(run->error) && !record_error_known(run)) {
            record_warn(run, CODE_BELOW_REFERENCE);
            hidden++;
        }
    }
    if (!weakest)
        return;
    Text sentence = {0};
    text_printf(&sentence, "%s is %s. Its own error is at most %s",
                judge->case_count > 1 ? "The least certain reference" : "The reference",
                weakest->reference_note, roughly(weakest->reference_error).text);
    if (hidden > 0)
        text_printf(&sentence, ", too large to measure the error of %zu run%s", hidden,
                    hidden == 1 ? "" : "s");
    judge_add(judge, "reference", false, &sentence);
}
