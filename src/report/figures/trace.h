/* Series files, and curves made from them. */
#ifndef REPORT_FIGURES_TRACE_H
#define REPORT_FIGURES_TRACE_H

#include "report/figures/gallery.h"
#include "results/csv.h"

/* A run, or the reference of its case, over time. It has no rows if there is no such file. Every
 * column after the states' is named with RESULT_PREFIX, so that no state can be taken for it. */
typedef struct {
    const Gallery *gallery;
    const Record *run;
    NumberTable table;
} Trace;

typedef enum { WHOLE_RUN, OPENING } Stretch;

/* The end of the OPENING stretch, which the close-ups of the run's case hold densely. */
double opening_end(Gallery *gallery, const Record *run);

/* A file that should be there but is missing or damaged spoils the figure being made. */
Trace trace_of_run(Gallery *gallery, const Record *run, Stretch stretch);
Trace trace_of_truth(Gallery *gallery, const Record *run, Stretch stretch);
/* The rows of either from one elapsed time to another. For OPENING they are the close-up's; without
 * a close-up, the whole series holds every step, and is read instead. */
Trace trace_between(Gallery *gallery, const Record *run, Stretch stretch, bool truth, double begin,
                    double end);
bool trace_has_closeup(const Gallery *gallery, const Record *run, bool truth);
void trace_free(Trace *trace);

const char *state_column(const Gallery *gallery, size_t state);
/* The name in a trace of pendulab's own column NAME + ending. The caller frees it. */
char *result_column(const char *name, const char *ending);
/* By symbol: its column, or -1 for a parameter that keeps the run's value. The caller frees them.
 */
int *trace_symbol_columns(const Trace *trace);
/* That of STATE_ERROR or of a quantity's error; -1 if there is none. */
int trace_error_column(const Trace *trace, ErrorKind kind);
/* Whether the rows are close enough for lines between them to follow the states. */
bool trace_is_resolved(const Trace *trace);
/* The same for one column. */
bool trace_resolves(const Trace *trace, const char *name);

/* Each adds a point for each row; a column that the file lacks gives gaps. */
void curve_add_columns(Curve *curve, const Trace *trace, const char *x, const char *y);
/* Pendulab's own column NAME + ending, against the time. */
void curve_add_result(Curve *curve, const Trace *trace, const char *name, const char *ending);
/* x and y are expressions of the gallery's system; EXPR_NONE for x means the time. */
void curve_add_expressions(Curve *curve, const Trace *trace, Expr x, Expr y);

/* Adds the largest error in each of a few dozen stretches of time, where that is known. */
void curve_add_error_envelope(Curve *curve, const Trace *trace, ErrorKind kind);

/* Draws the least error that could be measured, if most of the trace's errors are below it. */
void panel_add_error_limit(Panel *panel, const Trace *trace, ErrorKind kind);

/* Draws the reference beneath the runs that follow. */
Curve *panel_add_truth(Panel *panel);
/* Marks the point (x, y) of the reference at each firing of an event, unless they are too many to
 * tell apart. */
void panel_mark_events(Panel *panel, const Trace *truth, const char *x, const char *y);
/* Draws the system's [compare] curves for a state, or for the quantity now being drawn if `state`
 * is -1, from time 0 to `end`. */
void panel_add_comparisons(Panel *panel, const Gallery *gallery, const Record *run, int state,
                           double end);

bool has_comparisons(const Gallery *gallery, int state);

#endif
