/* Gives each state a scale of its own. A state's size is not known until a pass has been made, so
 * the first pass holds all of them to the largest, and is repeated if that was too loose. */
#ifndef REFERENCE_FLOORS_H
#define REFERENCE_FLOORS_H

#include "reference/pass.h"

/* How many times to repeat a pass for its floors. Each time gains all the digits of a pass. */
enum { FLOOR_ROUND_LIMIT = 12 };

/* The floors for a repeat of the pass, which the caller frees, or NULL if its own were tight
 * enough. A state that is only the rounding of terms that cancel gets the floor that the pass can
 * meet with `spare_bits` of arithmetic beyond its accuracy; 0 if the pass allows for that itself.
 */
double *tighter_floors(const Inputs *inputs, const Pass *pass, int spare_bits);

#endif
