/* The keys of a [sweep] or [ensemble]: the fixed ones, and the system's symbols. */
#ifndef EXPERIMENT_SWEEP_KEYS_H
#define EXPERIMENT_SWEEP_KEYS_H

#include "model/system.h"

/* A symbol's meaning is KEY_COUNT plus its number. */
enum {
    KEY_METHODS,
    KEY_DT,
    KEY_TOLERANCE,
    KEY_ABS_TOLERANCE,
    KEY_PRECISION,
    KEY_SUMMATION,
    KEY_EVENTS,
    KEY_FIGURES,
    KEY_MAX_STEP, /* from here on, a symbol of the same name keeps it: see option.NAME */
    KEY_STABILISE,
    KEY_LYAPUNOV,
    KEY_COUNT
};

/* A number that keys share if they set the same thing in a sweep; -1 for an unknown key.
 * `system` may be NULL. */
int sweep_key_meaning(const System *system, const char *key);
void report_unknown_sweep_key(const System *system, const ConfigEntry *entry, Error *err);

#endif
