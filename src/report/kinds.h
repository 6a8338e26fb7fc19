/* The kinds of figure. Each looks at the runs that its row in kinds.c gives it, and adds to the
 * gallery whatever figures they call for, which may be none. */
#ifndef REPORT_KINDS_H
#define REPORT_KINDS_H

#include "report/gallery.h"

typedef void Draw(Gallery *gallery, Runs runs);

Draw draw_cost_in_time, draw_cost_in_evaluations, draw_events, draw_across_cases;
Draw draw_order, draw_round_off;
Draw draw_energy_error, draw_energy_and_state;
Draw draw_energy_by_step, draw_energy_by_method, draw_closeup, draw_ripple, draw_each_energy;
Draw draw_states, draw_comparisons, draw_phase_portraits, draw_paths, draw_energy_exchange,
    draw_step_sizes;
Draw draw_ensembles;

/* Adds a sentence to the caption if some of these runs have no known error to show. */
void note_missing_errors(Figure *figure, Runs runs, bool (*known)(const Record *));
/* Adds a sentence to the caption if only `shown` of `count` things are. */
void note_selection(Figure *figure, size_t shown, size_t count, const char *things);

#endif
