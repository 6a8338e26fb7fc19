/* The kinds of figure. Each looks at the runs that its row in kinds.c gives it, and adds to the
 * gallery whatever figures they call for, which may be none. The kinds that show a quantity show
 * the one that the gallery names. */
#ifndef REPORT_FIGURES_KINDS_H
#define REPORT_FIGURES_KINDS_H

#include "report/figures/gallery.h"

typedef void Draw(Gallery *gallery, Runs runs);

Draw draw_cost_in_time, draw_cost_in_evaluations, draw_events, draw_across_cases;
Draw draw_order, draw_round_off, draw_path_error;
Draw draw_quantity_error, draw_quantity_and_state;
Draw draw_quantity_by_step, draw_quantity_by_method, draw_each_run, draw_closeup, draw_ripple;
Draw draw_states, draw_comparisons, draw_quantity_comparison, draw_phase_portraits, draw_paths,
    draw_energy_exchange, draw_step_sizes, draw_elements;
Draw draw_stability, draw_error_growth;
Draw draw_ensembles;
Draw draw_bifurcations, draw_firings_by_case, draw_sections, draw_lyapunov, draw_lyapunov_by_case;

/* Moves the pictures from `first` on back to `place`, keeping their order. */
void move_pictures(Gallery *gallery, size_t first, size_t place);

#endif
