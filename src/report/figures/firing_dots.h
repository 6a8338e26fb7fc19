/* The files of firings, as the points of figures. */
#ifndef REPORT_FIGURES_FIRING_DOTS_H
#define REPORT_FIGURES_FIRING_DOTS_H

#include "report/figures/gallery.h"

/* One of the user's events, and how its states are shown. */
typedef struct {
    const Event *event;
    size_t number;    /* among the user's */
    size_t states[2]; /* that say most, as the trigger does not fix them */
    size_t state_count;
    bool wraps[2];
} ShownEvent;

/* For the first few events that the user has; `event` is NULL past them. `run` gives parameters. */
ShownEvent shown_event(const Gallery *gallery, const Record *run, size_t number);
/* For one of its `states`. */
Scale shown_scale(const Gallery *gallery, const ShownEvent *shown, size_t which);

typedef struct {
    double key; /* of an ensemble's member: its value on the axis that was asked for */
    double elapsed;
    double states[2]; /* wrapped */
} FiringDot;

typedef void DotTaker(void *context, FiringDot dot);

/* Of a run's firings, or of those of an accurate run of its case. The caller frees it. */
char *firings_path(const Gallery *gallery, const Record *run, bool accurate);

/* Passes on each firing of the event in that file. `axis` is the place of one among an ensemble's.
 * A fault spoils the figure being made. */
void read_firings(Gallery *gallery, const Record *run, bool accurate, const ShownEvent *shown,
                  size_t axis, DotTaker *take, void *context);

#endif
