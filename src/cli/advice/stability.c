/* What the largest stable steps mean for this system. */
#include <math.h>

#include "base/memory.h"
#include "cli/advice/parts.h"
#include "recommend/conditions.h"
#include "verdict/wording.h"

static void add_basis(Text *text, const Advice *advice)
{
    const Recommendation *answer = advice->answer;
    if (answer->linear && answer->grows)
        text_add(text, "The true motion grows without bound, so here a run counts as stable if it "
                       "does not far outgrow it within this duration.");
    else if (answer->linear)
        text_add(text, "The equations are linear, so a limit from linear theory holds for any "
                       "start and duration.");
    else
        text_add(text, "The equations are not linear with constant coefficients, so these limits "
                       "are for this motion only: another start, or a longer run, may need shorter "
                       "steps. They come from linearising along it, and from runs.");
    if (answer->fastest_rate > 0)
        text_printf(text, " The fastest mode has a rate of %s.",
                    closely(answer->fastest_rate).text);
    if (!isnan(answer->known_until))
        text_printf(
            text,
            " The true motion is known only up to t = %s, and past that a run need only stay "
            "finite.",
            timeline_text(advice->experiment->cases[0].timeline, answer->known_until, 3).text);
}

static void add_causes(Text *text, const Recommendation *answer)
{
    static const char *const meanings[] = {
        [STEP_UNLIMITED] = NULL,
        [STEP_LIMITED_BY_MODE] = NULL,
        [STEP_LIMITED_BY_SOLVE] =
            "\"Failed steps\": a longer step could not be taken, as when an implicit method's "
            "iteration does not converge, however stable it is in theory.",
        [STEP_LIMITED_BY_GROWTH] =
            "\"Runs\": a longer step blew up, or left the motion far behind.",
        [STEP_LIMITED_BY_DRIFT] = "\"Slow growth\": no sharp limit, so a longer run is likely to "
                                  "need a shorter step.",
    };
    bool seen[COUNT_OF(meanings)] = {0}, unrun = false, beats = false;
    for (size_t i = 0; i < answer->candidate_count; i++) {
        const Candidate *candidate = &answer->candidates[i];
        seen[candidate->cause] = true;
        beats |= !isnan(candidate->record.growth);
        unrun |= isfinite(candidate->record.dt) && isnan(candidate->record.counts.steps);
    }
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (seen[i] && meanings[i]) {
            text_separate(text, " ");
            text_add(text, meanings[i]);
        }
    if (beats) {
        text_separate(text, " ");
        text_add(text, "\"Unstable\": so near its limit, a run swells to many times its true size "
                       "before it falls back, and this one is too short to show the fall.");
    }
    if (unrun) {
        text_separate(text, " ");
        text_add(text, "\"Not run\": it would take too many steps, so the limit is unconfirmed.");
    }
}

void print_stability_advice(const Advice *advice)
{
    const RecommendRequest *request = advice->request;
    Text text = {0};
    add_causes(&text, advice->answer);
    NameList doubled = {0};
    for (size_t i = 0; i < request->method_count; i++)
        if ((request->methods[i]->traits & METHOD_STEP_DOUBLING) &&
            advice->answer->left_out[i] == LEFT_COUNT)
            names_add(&doubled, request->methods[i]->name);
    if (doubled.count > 0) {
        text_separate(&text, " ");
        text_add(&text, "Each step of ");
        names_write(&text, &doubled);
        text_add(&text, " is two of dt/2.");
    }
    print_paragraph(STYLE_PLAIN, &text);

    add_basis(&text, advice);
    text_add(&text, " A stable run may still be far from the truth: --path-error finds "
                    "a step that is accurate.");
    if (advice->answer->scheme.locate_events && has_events_to_locate(advice->experiment->system))
        text_add(&text, " A plain loop does not locate events: --events ignore gives its limits.");
    print_paragraph(STYLE_HEADING, &text);
}
