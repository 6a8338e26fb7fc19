/* The forcing of a system: the functions in its rates that use the time but no state, such as
 * sin(w t). Members that take the same steps can share them, and so can the passes of one step.
 * Private to this folder. */
#ifndef BACKEND_SOURCE_FORCING_H
#define BACKEND_SOURCE_FORCING_H

#include "backend/source/writer.h"

/* If that would save work and change no bit, splits `rhs` into model_forcing and model_forced_rhs,
 * which finds the FORCINGS after the states in y. */
void write_forcing(SourceWriter *writer, const Emitter *emitter, const Expr *rhs);

/* Writes model_stage_rhs, and model_second_rates if the form is differentiated. A step's passes all
 * call the last of these at the same times, so it finds any STAGE_FORCINGS in the same way. */
void write_iterated(SourceWriter *writer, const Emitter *emitter, const Expr *rhs);

#endif
