/* Whether a quantity is conserved. */
#ifndef MODEL_CONSERVATION_H
#define MODEL_CONSERVATION_H

#include "model/system.h"

/* Fills the quantity's rate_terms with what is left of its time derivative, once simplified. */
void find_rate_terms(Quantity *quantity, const System *system, Expr rate);

#endif
