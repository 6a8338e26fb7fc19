/* Which runs the figures of the motion show, and over what stretch of time. */
#ifndef REPORT_FIGURES_SHOWN_MOTION_H
#define REPORT_FIGURES_SHOWN_MOTION_H

#include "report/figures/trace.h"

enum { MOST_FEATURED = 3, MOST_STATES = 8 };

/* A line that only goes rightwards can show more swings than one that crosses itself or others. */
enum { MOST_SWINGS = 60, FEW_SWINGS = 16 };

/* Some runs and their reference, over one stretch of time. */
typedef struct {
    Trace truth, runs[MOST_FEATURED];
    char *labels[MOST_FEATURED];
    size_t count;
    Stretch stretch;
    double end;
    const Record *like; /* a run of their case */
} ShownMotion;

const Record *most_accurate(Runs runs);

/* The whole run if it has at most `swings`, else its opening; nothing if even that is a blur.
 * If `slow` names a column, as of an observable, the rows need only follow that one. */
ShownMotion shown_motion_of(Gallery *gallery, Runs shown, unsigned varied, double swings,
                            const char *slow);
/* The same for the first methods among `runs`. */
ShownMotion featured_motion(Gallery *gallery, Runs runs, double swings);
void shown_motion_free(ShownMotion *motion);
/* Says in the caption what stretch is shown, adds the figure, and frees both. */
void shown_motion_finish(Gallery *gallery, Figure *figure, ShownMotion *motion);

#endif
