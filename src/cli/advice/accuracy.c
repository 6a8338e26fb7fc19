/* What to make of a ranking for a target, or at a given step. */
#include <math.h>

#include "cli/advice/parts.h"
#include "verdict/cost.h"
#include "verdict/wording.h"

static void add_choice(Text *text, const Advice *advice)
{
    const Record *winner = &advice->answer->candidates[0].record;
    text_printf(text, "Use %s with ", winner->method);
    add_setting(text, winner);
    if (advice->answer->without_events)
        text_add(text, " and events = locate");
}

static void add_trouble(Text *text, const Record *record)
{
    if (record_strays(record))
        text_printf(
            text, "it is more than 1%% off the true motion at t = %s, and its path error is %s",
            record_time(record, record->trusted_until, 3).text, roughly(record->path_error).text);
    else
        text_printf(text, "it has the warning \"%s\"", gravest_trouble(record));
}

/* A target for the final state, or for the energy, says nothing of the states on the way. */
static void add_caveat(Text *text, const Advice *advice)
{
    const Recommendation *answer = advice->answer;
    text_printf(text, " only if the %s is all that matters. That run meets the target, but ",
                advice->request->metric == METRIC_ENERGY ? "energy" : "final state");
    add_trouble(text, &answer->candidates[0].record);
    if (!answer->follower) {
        text_add(text, ". No run was found that follows the motion to the end.");
        return;
    }
    text_printf(text, ". To follow the motion as well, use %s with ", answer->follower->method);
    add_setting(text, answer->follower);
    text_printf(text, " (%.0f evaluations).", answer->follower->counts.evaluations);
}

static void add_advice_for_target(Text *text, const Advice *advice)
{
    const Recommendation *answer = advice->answer;
    const Record *winner = &answer->candidates[0].record;
    const Record *last = &answer->candidates[answer->candidate_count - 1].record;
    bool for_path = advice->request->metric == METRIC_PATH;
    add_choice(text, advice);
    if (run_is_troubled(winner) && !for_path) {
        add_caveat(text, advice);
        return;
    }
    if (advice->request->question == QUESTION_GIVEN_STEP)
        text_add(text, ": it is the fastest that meets the target at this step.");
    else
        text_printf(text, ". A fresh run confirms it, and so do %s.",
                    isnan(winner->dt) ? "tighter tolerances" : "smaller steps down to half of it");
    if (winner->counts.crossings * winner->dt > fabs(winner->duration) &&
        winner->counts.steps * winner->dt > 1.5 * fabs(winner->duration))
        text_printf(text, " Its %.0f events cut most of its steps short.",
                    winner->counts.crossings);
    if (candidate_is_tied(answer, 0))
        text_add(text, " The methods tied with it are as fast, as far as the timings can tell.");
    if (run_is_troubled(winner)) {
        text_add(text, " The target allows it, but ");
        add_trouble(text, winner);
        text_add(text, ".");
    } else if (run_is_troubled(last) && !for_path) {
        text_add(text, " Runs with a warning meet the target but miss the motion on the way, so "
                       "they are ranked last.");
    }
}

static void add_advice_for_step(Text *text, const Advice *advice)
{
    const Recommendation *answer = advice->answer;
    const Record *best = &answer->candidates[0].record, *fastest = best, *longest = best;
    for (size_t i = 0; i < answer->candidate_count; i++) {
        const Record *record = &answer->candidates[i].record;
        if (!run_is_troubled(record) && record->path_error <= TRUSTED_SHARE &&
            record->seconds < fastest->seconds)
            fastest = record;
        longest = record->trusted_until > longest->trusted_until ? record : longest;
    }
    if (record_strays(best)) {
        text_printf(text,
                    "No method follows the motion at this step, so the order means little. The "
                    "longest within 1%% of it is %s, until t = %s. --path-error finds a step that "
                    "will do, if there is one.",
                    longest->method, record_time(longest, longest->trusted_until, 3).text);
        return;
    }
    text_printf(text, "At this step, %s follows the motion most closely%s.", best->method,
                candidate_is_tied(answer, 0)
                    ? ", and those tied with it as closely as the reference can tell"
                    : "");
    if (fastest != best)
        text_printf(text, " The fastest that stays within 1%% of it is %s.", fastest->method);
}

static void print_without_events(const Advice *advice)
{
    const RecommendRequest *request = advice->request;
    const Record *plain = advice->answer->without_events;
    double error = metric_bound(request->metric, plain);
    bool holds = !run_is_troubled(plain) && error <= (request->target ? request->target : INFINITY);
    Text text = {0};
    text_printf(&text, "With events = ignore, as in a plain loop, %s at the same setting ",
                plain->method);
    if (plain->status != RUN_OK)
        text_printf(&text, "does not reach the end (%s)", run_status_name(plain->status));
    else
        text_printf(&text, "has %s of %s", metric_phrase(request->metric), roughly(error).text);
    if (plain->status == RUN_OK && request->target > 0)
        text_add(&text, error <= request->target ? ", which meets the target too"
                                                 : ", which misses the target");
    if (plain->status == RUN_OK && run_is_troubled(plain) && request->metric != METRIC_PATH) {
        text_add(&text, error <= request->target ? ", but " : "; ");
        add_trouble(&text, plain);
    }
    text_add(&text, ". --events ignore gives advice for such a loop.");
    print_paragraph(holds ? STYLE_PLAIN : STYLE_WARNING, &text);
}

static void print_noise(const Recommendation *answer)
{
    NameList noisy = {0};
    for (size_t i = 0; i < answer->candidate_count; i++)
        if (cost_is_noisy(cost_of(&answer->candidates[i].record, COST_SECONDS)))
            names_add(&noisy, answer->candidates[i].record.method);
    if (noisy.count == 0)
        return;
    Text text = {0};
    text_add(&text, "Timing was noisy for ");
    names_write(&text, &noisy);
    text_add(&text, ", even with as many more samples as there was time for. The machine may be "
                    "busy: errors and evaluations do not depend on that, but ranks by time do.");
    print_paragraph(STYLE_WARNING, &text);
}

void print_accuracy_advice(const Advice *advice)
{
    const Recommendation *answer = advice->answer;
    Text text = {0};
    if (advice->request->target > 0)
        add_advice_for_target(&text, advice);
    else
        add_advice_for_step(&text, advice);
    if (answer->hardest_start)
        text_printf(&text, " For %s, the worst case is %s.", answer->candidates[0].record.method,
                    answer->hardest_start);
    print_paragraph(run_is_troubled(&answer->candidates[0].record) ? STYLE_WARNING : STYLE_HEADING,
                    &text);
    if (answer->without_events)
        print_without_events(advice);
    print_noise(answer);
}
