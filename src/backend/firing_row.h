/* What an observer is told of a firing: a row, and after it each state's blur. */
#ifndef BACKEND_FIRING_ROW_H
#define BACKEND_FIRING_ROW_H

#include "backend/stepper.h"

/* A firing falls at some phase of its step, and its state carries the error of that part of a step.
 * So even a motion that repeats wobbles from one firing to the next. The blur is the size of that:
 * how far a step that stops at the firing ends from the run's own. It is 0 where it is not known.
 */
static inline size_t firing_blur_place(const System *system)
{
    return row_width(system);
}

static inline size_t firing_width(const System *system)
{
    return row_width(system) + system->dim;
}

#endif
