/* The floors, walls and wires that a system's constraints put in a picture. */
#ifndef ANIMATE_WALLS_H
#define ANIMATE_WALLS_H

#include "animate/frames.h"
#include "plot/figure.h"

/* Adds strokes to `strokes`, as pairs of points, for the walls within the stage's ranges at a frame
 * whose time is t. The side that a one-sided constraint forbids is hatched. */
void walls_outline(Curve *strokes, const Panel *stage, const System *system, const Frames *frames,
                   size_t frame, double t);

#endif
