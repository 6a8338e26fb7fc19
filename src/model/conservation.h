/* Whether energy is conserved. */
#ifndef MODEL_CONSERVATION_H
#define MODEL_CONSERVATION_H

#include "model/system.h"

/* Fills the system's power_terms. */
void find_power_terms(System *system);

#endif
