/* Whether energy is conserved. */
#ifndef MODEL_CONSERVATION_H
#define MODEL_CONSERVATION_H

#include "model/system.h"

/* Fills the system's power_terms with what is left of `rate`, which is dE/dt, once simplified. */
void find_power_terms(System *system, Expr rate);

#endif
