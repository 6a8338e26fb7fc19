#include "compare/compare.h"
#include "base/memory.h"
#include "cli/answer.h"
#include "cli/command.h"
#include "cli/terminal.h"

static const struct {
    const char *key, *heading;
    size_t most_shown;
} kinds[CHANGE_KIND_COUNT] = {
    [CHANGE_REGRESSION] = {"regressions", "Regressions", 100},
    [CHANGE_IMPROVEMENT] = {"improvements", "Improvements", 20},
    [CHANGE_NOTE] = {"notes", "Other changes", 20},
};

/* Regressions go to standard error, as a run's unmet expectations do. */
static void print_changes(const Changes *changes, ChangeKind kind)
{
    Text text = {0};
    size_t count = 0;
    for (const Change *change = changes->items; change < changes->items + changes->count; change++)
        if (change->kind == kind && count++ < kinds[kind].most_shown)
            text_printf(&text, "%s%s  %s%s%s.\n", count == 1 ? kinds[kind].heading : "",
                        count == 1 ? ":\n" : "", change->run, change->run[0] ? ": " : "",
                        change->sentence);
    if (count > kinds[kind].most_shown)
        text_printf(&text, "  (%zu more; --json lists them all)\n", count - kinds[kind].most_shown);
    if (kind == CHANGE_REGRESSION)
        print_message(STYLE_ERROR, text_get(&text));
    else
        print_styled(stdout, STYLE_PLAIN, text_get(&text));
    text_free(&text);
}

static void print_comparison(const StudyComparison *comparison, const Options *options)
{
    Text text = {0};
    text_printf(&text, "Runs in both: %zu. ", comparison->paired);
    if (comparison->timed > 0)
        text_printf(&text, "Times were compared for %zu. ", comparison->timed);
    if (comparison->other_cpus > 0)
        text_printf(&text, "Times were not compared for %zu, whose CPUs differ.",
                    comparison->other_cpus);
    else if (comparison->timed == 0)
        text_printf(&text, "Times were not compared%s.",
                    options->no_timing ? "" : ", since no run was timed in both");
    print_wrapped("", STYLE_PLAIN, text_get(&text));
    text_free(&text);
    print_changes(&comparison->changes, CHANGE_NOTE);
    print_changes(&comparison->changes, CHANGE_IMPROVEMENT);
    if (changes_count(&comparison->changes, CHANGE_REGRESSION) == 0)
        puts("No regressions.");
}

static void fill_answer(json_t *answer, const StudyComparison *comparison, const Options *options)
{
    const Thresholds *used = &comparison->thresholds;
    json_object_update_new(
        answer,
        json_pack("{s:o, s:o, s:b, s:I, s:I, s:{s:f, s:f, s:f, s:f}}", "old",
                  answer_text(options->arguments[0]), "new", answer_text(options->arguments[1]),
                  "same_problem", comparison->same_problem, "runs_compared",
                  (json_int_t)comparison->paired, "times_compared", (json_int_t)comparison->timed,
                  "thresholds", "error_factor", used->error_factor, "evaluations_factor",
                  used->evaluations_factor, "time_factor", used->time_factor, "order_drop",
                  used->order_drop));
    for (size_t kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        json_object_set_new(answer, kinds[kind].key, json_array());
    for (size_t i = 0; i < comparison->changes.count; i++) {
        const Change *change = &comparison->changes.items[i];
        json_array_append_new(json_object_get(answer, kinds[change->kind].key),
                              json_pack("{s:o, s:s, s:o, s:o, s:s}", "run",
                                        answer_text(change->run[0] ? change->run : NULL), "what",
                                        change->what, "old", number_to_json(change->old), "new",
                                        number_to_json(change->new), "sentence", change->sentence));
    }
}

static Status check_same_part(const Results *old, const Results *new, Error *err)
{
    const Manifest *a = &old->manifest, *b = &new->manifest;
    if (a->shard == b->shard && a->shard_count == b->shard_count)
        return OK;
    const Results *part = b->shard_count > 1 ? new : old;
    return fail_at(err, ((Place){part->folder, 0}),
                   "holds only shard %d/%d\n  Join the shards with `pendulab merge` first.",
                   part->manifest.shard, part->manifest.shard_count);
}

static Status compare(const Results *old, const Results *new, const Options *options, Error *err)
{
    StudyComparison comparison =
        compare_results(old, new, options->thresholds, !options->no_timing);
    if (options->answer)
        fill_answer(options->answer, &comparison, options);
    else if (!options->quiet)
        print_comparison(&comparison, options);
    print_changes(&comparison.changes, CHANGE_REGRESSION);
    size_t count = changes_count(&comparison.changes, CHANGE_REGRESSION);
    changes_free(&comparison.changes);
    if (!comparison.same_problem)
        return fail(err, UNMET, "%s: its problem is not that of %s", new->folder, old->folder);
    return count == 0 ? OK
                      : fail(err, UNMET, "%s: %zu regression%s from %s", new->folder, count,
                             count == 1 ? "" : "s", old->folder);
}

Status command_compare(const Options *options, Error *err)
{
    Results *old, *new;
    Status status = results_read(&old, options->arguments[0], err);
    status = graver(status, results_read(&new, options->arguments[1], err));
    if (status == OK)
        status = check_same_part(old, new, err);
    if (status == OK)
        status = compare(old, new, options, err);
    results_free(old);
    results_free(new);
    return status;
}
