/* A system's sliding form: the same system, but where both sides of a switch push onto it, the
 * motion slides along it (docs/friction.md). Modes say which side of each surface it is on, or that
 * it is stuck there, and internal events set them.
 *
 * It is used only for a motion that the system itself cannot follow. So a switch that is only
 * crossed costs no more than any other, and nothing that measures or shows a run sees the modes. */
#ifndef MODEL_SLIDING_SLIDING_H
#define MODEL_SLIDING_SLIDING_H

#include "model/system.h"

/* The parameters are the system's own, then one that is left for Baumgarte's gain, and then the
 * modes, which start at 0. The events are its own, and then those that set the modes. One of those
 * that stops says that the motion has no single answer. */
struct Sliding {
    System own; /* the system as it was, in the form's graph */
    size_t mode_count;
    /* What each state becomes by a step of Newton's method onto the stuck surfaces. NULL if no
     * method's step can leave them. */
    Expr *settled;
};

/* Of whatever will follow the form. */
typedef struct {
    int bits; /* a distance of 2^-bits of a function's terms is on its surface */
    /* If it tells the side of a root by Taylor series, so that rounding cannot mislead it: the
     * duration, which gives a function a size even where its terms are all 0. Otherwise 0. */
    double series_span;
} SlidingPrecision;

/* NULL if no motion can slide, or the form would pass SURFACE_LIMIT or GRAPH_LIMIT. It has a graph
 * of its own, so threads may call this together. Borrows the rest from `system`, which must be in
 * elapsed time. The caller frees it with sliding_form_free. */
System *sliding_form_new(const System *system, SlidingPrecision precision);
void sliding_form_free(System *form); /* Accepts NULL. */

/* Whether any surface is stuck, by the values of all the form's held parameters. */
bool sliding_is_stuck(const System *form, const double *held);

/* The system whose values a form starts from, and whose rows it gives; any other is its own. */
static inline const System *system_own(const System *system)
{
    return system->sliding ? &system->sliding->own : system;
}

#endif
