/* The equations cannot tell a bead on the slope x + y = 0 from two masses on a rope with
 * y1 + y2 = 0, so the names must: coordinates are of one point if they differ only in an x, y or z.
 */
#ifndef MODEL_CONSTRAINTS_POINTS_H
#define MODEL_CONSTRAINTS_POINTS_H

#include <stdbool.h>

/* 'x', 'y' or 'z'; 0 if the name has no axis. */
char axis_of(const char *name);
/* False if either has no axis. */
bool same_point(const char *a, const char *b);

#endif
