/* Phrases that the parts of the advice share. */
#include <math.h>

#include "cli/advice/parts.h"
#include "verdict/wording.h"

const char *metric_phrase(Metric metric)
{
    static const char *const phrases[] = {[METRIC_PATH] = "a path error",
                                          [METRIC_FINAL] = "an error",
                                          [METRIC_ENERGY] = "an energy error"};
    return phrases[metric];
}

void add_setting(Text *text, const Record *record)
{
    if (isnan(record->dt))
        text_printf(text, "tolerance = %s", closely(record->tolerance).text);
    else
        text_printf(text, "dt = %s", to_digits(record->dt, 6).text);
    if (!isnan(record->max_step))
        text_printf(text, ", max_step = %s", to_digits(record->max_step, 6).text);
}

bool candidate_is_tied(const Recommendation *answer, size_t index)
{
    const Candidate *candidates = answer->candidates;
    return candidates[index].rank != index + 1 ||
           (index + 1 < answer->candidate_count &&
            candidates[index + 1].rank == candidates[index].rank);
}

void print_paragraph(Style style, Text *text)
{
    if (text->length > 0)
        print_wrapped("", style, text->data);
    text_free(text);
}
