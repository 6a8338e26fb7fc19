/* What a page says first. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/html/html.h"
#include "report/html/parts.h"
#include "verdict/judge.h"
#include "verdict/wording.h"

void write_summary(Text *out, const Results *results)
{
    const Manifest *manifest = &results->manifest;
    size_t runs = results->record_count, unfinished = 0;
    for (size_t i = 0; i < runs; i++)
        unfinished += !run_is_ok(&results->records[i]);
    text_printf(out, "%zu %s of %zu %s on the system ", runs, runs == 1 ? "run" : "runs",
                manifest->method_count, manifest->method_count == 1 ? "method" : "methods");
    html_element(out, "i", manifest->system_name);
    char *span = results_span(results);
    text_printf(out, ", %s.", span);
    free(span);
    if (unfinished)
        text_printf(out, " Of these, %zu did not apply or did not finish.", unfinished);
    if (manifest->shard_count > 1)
        text_printf(out, " This is only shard %d of %d.", manifest->shard, manifest->shard_count);
}

/* The caller frees it. */
static char *name_of(const Standings *standings, const Record *run)
{
    if (run->file[0])
        return string_copy(run->file);
    return run_naming(standings->runs.results, run,
                      BY_METHOD | BY_SETTING | (runs_differences(standings->runs) & BY_OPTIONS));
}

static const ManifestQuantity *kept(const Standings *standings)
{
    return &standings->runs.results->manifest.quantities[standings->quantity];
}

/* What the run is ranked by, with its unit. */
static void say_score(Text *said, const Standings *standings, RankedBy by, const Record *run)
{
    double score = standings_score(standings, by, run);
    if (by == CHEAPEST && standings->cost == COST_SECONDS) {
        text_add(said, seconds_in_words(score).text);
    } else if (by == CHEAPEST) {
        text_printf(said, "%.15g evaluations", score);
    } else if (by == MOST_ACCURATE && standings->accuracy == ACCURACY_BY_TIME) {
        text_printf(said, "t = %s", record_time(run, run->trusted_until, 3).text);
    } else {
        ErrorKind kind = by == BEST_KEEPER ? standings->quantity : standings_error(standings);
        const char *unit = by == BEST_KEEPER ? kept(standings)->unit : "";
        text_printf(said, "%s%s%s%s",
                    score > 0 && isnan(run_known_error(run, kind)) ? "at most " : "",
                    roughly(score).text, *unit ? "\u00a0" : "", unit);
    }
}

static void say_reach(Text *said, const Record *run)
{
    if (run_outlasts_reference(run))
        text_printf(said, " up to t = %s, where the reference ends",
                    record_time(run, run->reference_reach, 3).text);
}

static const char *error_name(const Standings *standings)
{
    return standings->accuracy == ACCURACY_OF_END ? "final error" : "path error";
}

/* Where that decides, since the path error is too small to measure. */
static void say_final_error(Text *said, const Standings *standings, const char *lead,
                            const Record *run)
{
    if (standings->accuracy == ACCURACY_OF_PATH && isnan(run_known_error(run, PATH_ERROR)) &&
        run_known_error(run, STATE_ERROR) > 0)
        text_printf(said, "%s%s", lead, roughly(run->error).text);
}

static void say_accuracy(Text *said, const Standings *standings, const Record *run)
{
    if (standings->accuracy == ACCURACY_BY_TIME) {
        text_add(said, "Even this run strays, at ");
        say_score(said, standings, MOST_ACCURATE, run);
        text_add(said, ", but none does so later.");
        return;
    }
    text_printf(said, "Its %s is ", error_name(standings));
    say_score(said, standings, MOST_ACCURATE, run);
    say_reach(said, run);
    say_final_error(said, standings, ", and its final error is ", run);
    text_add(said, record_strays(run) ? ", so even this run strays." : ".");
}

/* These need no reference, and so may be all that speaks against a run. */
static void say_long_run_warning(Text *said, const Record *run)
{
    static const char *const codes[] = {CODE_WRONG_SECTION, CODE_THRESHOLD_SHIFTED,
                                        CODE_FALSE_CHAOS, CODE_HIDDEN_CHAOS, CODE_MISCOUNTS};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (strstr(run->warnings, codes[i])) {
            text_printf(said, " But it has the warning %s.", codes[i]);
            return;
        }
}

static void say_cost(Text *said, const Standings *standings, const Record *run)
{
    text_add(said, "It takes ");
    say_score(said, standings, CHEAPEST, run);
    if (standings->accuracy) {
        text_printf(said, ", for a %s of ", error_name(standings));
        say_score(said, standings, MOST_ACCURATE, run);
        say_reach(said, run);
    } else if (standings->quantity != NO_QUANTITY &&
               !isnan(standings_score(standings, BEST_KEEPER, run))) {
        text_printf(said, ", and its %s error is ", kept(standings)->name);
        say_score(said, standings, BEST_KEEPER, run);
    }
    text_add(said, ".");
    say_long_run_warning(said, run);
}

static void say_keeping(Text *said, const Standings *standings, const Record *run)
{
    const QuantityRecord *own = &run->quantities[standings->quantity];
    text_printf(said, "%s largest error is ",
                isnan(run->members) ? "Its" : "Over all members, its");
    say_score(said, standings, BEST_KEEPER, run);
    if (!own->conserved)
        say_reach(said, run);
    if (keeps_to_round_off(standings, run))
        text_add(said, ", which is round-off");
    else if (own->conserved && strcmp(own->trend, "drifting") == 0)
        text_add(said, ", and drifting");
    text_add(said, run_is_troubled(run) ? ". Yet the run strays." : ".");
}

static void say_rivals(Text *said, const Standings *standings, RankedBy by)
{
    const LeadingRun *leader = &standings->leaders[by];
    NameList tied = {0};
    for (size_t i = 0; i < leader->ties.count; i++)
        names_add(&tied, leader->ties.items[i]->method);
    if (tied.count) {
        text_add(said, by == CHEAPEST ? " It ties with " : " About as good: ");
        names_write(said, &tied);
        text_add(said, ".");
    } else if (leader->next) {
        text_printf(said, " Next is %s: ", leader->next->method);
        say_score(said, standings, by, leader->next);
        if (by == MOST_ACCURATE)
            say_final_error(said, standings, ", with a final error of ", leader->next);
        if (by == CHEAPEST && standings->accuracy) {
            text_add(said, ", for ");
            say_score(said, standings, MOST_ACCURATE, leader->next);
        }
        text_add(said, ".");
    }
    if (leader->cases_ranked < 2)
        return;
    text_printf(said, " In %zu of %zu cases, %s leads or ties", leader->cases_led,
                leader->cases_ranked, leader->run->method);
    if (leader->rival)
        text_printf(said, "; %s leads in %zu", leader->rival, leader->rival_leads);
    text_add(said, ".");
}

static void say_fine(Text *said, const Standings *standings)
{
    const Record *run = standings->cheapest_fine;
    if (!run || run == standings->leaders[CHEAPEST].run)
        return;
    char *name = name_of(standings, run);
    text_printf(said, " Cheapest within %s: %s (", roughly(FINE_SHARE).text, name);
    say_score(said, standings, CHEAPEST, run);
    text_add(said, ").");
    free(name);
}

static bool has_costs(const Standings *standings)
{
    return standings->runs.count &&
           !isnan(cost_of(standings->runs.items[0], standings->cost).value);
}

/* NULL if the question does not arise. The caller frees it. */
static char *heading_of(const Standings *standings, RankedBy by)
{
    const Record *run = standings->leaders[by].run;
    if (standings->runs.count == 1 && run) /* it has won nothing */
        return by == BEST_KEEPER ? string_printf("Error in %s", kept(standings)->name)
                                 : string_copy(by == CHEAPEST ? "Cost" : "Accuracy");
    if (by == MOST_ACCURATE)
        return string_copy("Most accurate");
    if (by == CHEAPEST && has_costs(standings))
        return standings->accuracy
                   ? string_printf("Cheapest within %g%% of the truth", 100 * TRUSTED_SHARE)
                   : string_copy("Cheapest, at any accuracy");
    if (by == CHEAPEST || !run)
        return NULL;
    return string_printf(run->quantities[standings->quantity].conserved ? "Best at keeping %s"
                                                                        : "Closest to the true %s",
                         kept(standings)->name);
}

static void write_no_leader(Text *out, Text *said, const Standings *standings, RankedBy by)
{
    if (standings->ends) {
        html_element(out, "strong", "Not ranked");
        text_printf(said,
                    "The true motion can be followed only to t = %s, so it is no merit that a run "
                    "goes on. To compare "
                    "the methods, end the experiment before then.",
                    record_time(standings->ends, standings->ends->reference_end_time, 4).text);
        return;
    }
    bool unknown = by == MOST_ACCURATE && !standings->accuracy;
    html_element(out, "strong", unknown && standings->runs.count ? "Not known" : "None");
    text_add(
        said,
        !standings->runs.count
            ? (standings->ensembles ? "No ensemble finished whole." : "No run finished.")
        : !unknown ? "Every run that finished strays."
        : isnan(standings->runs.items[0]->members)
            ? "These runs have no reference. See what the findings show without one."
            : "An ensemble's members have no reference. See what the findings show without one.");
}

static void write_run(Text *out, const Page *page, const Standings *standings, const Record *run)
{
    const Results *results = page->results;
    char *name = name_of(standings, run);
    bool *chosen = allocate(results->record_count, sizeof *chosen);
    size_t index = (size_t)(run - results->records);
    chosen[index] = true;
    text_add(out, "<strong>");
    write_runs_link(out, page, chosen, index, name);
    text_add(out, "</strong>");
    free(chosen);
    free(name);
}

/* Which runs were compared, unless it is all that finished. */
static void say_field(Text *said, const Standings *standings)
{
    const Results *results = standings->runs.results;
    if (!standings->runs.count)
        return;
    if (standings->case_count > 1) {
        char *values = run_naming(results, standings->runs.items[0], BY_CASE);
        text_printf(said, "For %s, one of %zu cases. ", values, standings->case_count);
        free(values);
    }
    if (standings->leaves_out_others && standings->ensembles)
        text_printf(said, "Only the ensembles like %s are compared. ",
                    *standings->runs.items[0]->sweep ? standings->runs.items[0]->sweep
                                                     : "the first");
    else if (standings->leaves_out_others)
        text_add(said, "Ensembles are not compared here. ");
    if (standings->runs.count == 1)
        text_add(said, "There is only one run to rank. ");
    NameList absent = {0};
    Runs all = runs_all(results);
    Groups by_method = runs_group(all, BY_METHOD);
    for (const Runs *own = by_method.items; own < by_method.items + by_method.count; own++) {
        Runs whole = runs_where(*own, run_is_whole),
             here = runs_like(standings->runs, own->items[0], BY_METHOD);
        if (whole.count && !here.count)
            names_add(&absent, own->items[0]->method);
        runs_free(&here);
        runs_free(&whole);
    }
    if (absent.count) {
        text_add(said, "That leaves out ");
        names_write(said, &absent);
        text_add(said, ".");
    }
    groups_free(&by_method);
    runs_free(&all);
}

void write_leaders(Text *out, const Page *page, const Standings *standings)
{
    static void (*const sayings[RANKING_COUNT])(Text *, const Standings *, const Record *) = {
        [MOST_ACCURATE] = say_accuracy, [CHEAPEST] = say_cost, [BEST_KEEPER] = say_keeping};
    Text field = {0};
    say_field(&field, standings);
    if (field.length)
        html_element(out, "li class=\"case\"", text_get(&field));
    text_free(&field);
    for (RankedBy by = 0; by < RANKING_COUNT; by++) {
        char *heading = heading_of(standings, by);
        const Record *run = standings->leaders[by].run;
        if (!heading)
            continue;
        Text said = {0};
        text_add(out, "<li>");
        html_element(out, "span class=\"question\"", heading);
        text_add(out, " ");
        if (run) {
            write_run(out, page, standings, run);
            sayings[by](&said, standings, run);
            say_rivals(&said, standings, by);
            if (by == CHEAPEST)
                say_fine(&said, standings);
        } else {
            write_no_leader(out, &said, standings, by);
        }
        text_add(out, " <span>");
        terms_sentence(out, page->terms, text_get(&said));
        text_add(out, "</span></li>\n");
        text_free(&said);
        free(heading);
    }
}
