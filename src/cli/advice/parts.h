/* The parts of print_advice. */
#ifndef CLI_ADVICE_PARTS_H
#define CLI_ADVICE_PARTS_H

#include "cli/advice/advice.h"
#include "cli/terminal.h"

void print_ranking(const Advice *advice);
void print_left_out(const Advice *advice);
void print_accuracy_advice(const Advice *advice);
void print_stability_advice(const Advice *advice);

/* Such as "a path error". */
const char *metric_phrase(Metric metric);
/* "dt = 0.01", or a tolerance with any max_step. */
void add_setting(Text *text, const Record *record);
bool candidate_is_tied(const Recommendation *answer, size_t index);
/* Prints the text, unless it is empty, and frees it. */
void print_paragraph(Style style, Text *text);

#endif
