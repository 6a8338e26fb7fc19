#include "cli/advice/advice.h"

#include "cli/advice/parts.h"
#include "recommend/conditions.h"
#include "verdict/wording.h"

static void add_question(Text *text, const Advice *advice)
{
    const RecommendRequest *request = advice->request;
    const Case *defaults = &advice->experiment->cases[0];
    if (request->question == QUESTION_STABLE)
        text_add(text, "the largest stable steps");
    else if (request->target == 0)
        text_add(text, "the least path error");
    else
        text_printf(text, "%s of at most %s", metric_phrase(request->metric),
                    closely(request->target).text);
    if (request->question == QUESTION_GIVEN_STEP)
        text_printf(text, " at dt = %s", to_digits(request->dt.hi, 6).text);
    if (advice->answer->times_vary)
        return;
    text_printf(text, " %s t = %s", request->metric == METRIC_PATH ? "up to" : "by",
                timeline_text(defaults->timeline, defaults->duration.hi, 6).text);
}

static void print_heading(const Advice *advice)
{
    const Recommendation *answer = advice->answer;
    Text heading = {0};
    text_printf(&heading, "%s: ", advice->experiment->title);
    add_question(&heading, advice);
    text_printf(&heading, ", in %s precision", precisions[answer->scheme.precision].name);
    if (answer->scheme.compensated)
        text_add(&heading, " with compensated summation");
    if (has_events_to_locate(advice->experiment->system))
        text_printf(&heading, ", with events = %s",
                    answer->scheme.locate_events ? "locate" : "ignore");
    if (answer->scheme.stabilise != STABILISE_NONE)
        text_printf(&heading, ", with stabilise = %s", stabilise_names[answer->scheme.stabilise]);
    if (answer->start_count > 1)
        text_printf(&heading, ", in the worst case of %zu starts", answer->start_count);
    print_paragraph(STYLE_HEADING, &heading);
}

void print_advice(const Advice *advice)
{
    const Recommendation *answer = advice->answer;
    print_heading(advice);
    putchar('\n');
    print_ranking(advice);
    putchar('\n');
    print_left_out(advice);
    if (advice->request->question == QUESTION_STABLE)
        print_stability_advice(advice);
    else
        print_accuracy_advice(advice);
    for (size_t i = 0; i < answer->note_count; i++)
        print_wrapped("", STYLE_WARNING, answer->notes[i]);
}

Status fail_with_refusal(const Advice *advice, Error *err)
{
    const Recommendation *answer = advice->answer;
    Text question = {0};
    add_question(&question, advice);
    bool ignored =
        has_events_to_locate(advice->experiment->system) && !answer->scheme.locate_events;
    Status status =
        fail(err, FAILED, "%s: %s cannot be %s in %s precision%s. %s%s",
             advice->experiment->config->file, question.data,
             advice->request->target > 0 ? "met" : "found",
             precisions[answer->scheme.precision].name, ignored ? " with events = ignore" : "",
             answer->refusal, ignored ? " Try --events locate too." : "");
    text_free(&question);
    return status;
}
