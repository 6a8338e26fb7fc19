/* What [lagrangian] and [hamiltonian] share: coordinates, each with a velocity or a momentum. */
#ifndef MODEL_COORDINATES_H
#define MODEL_COORDINATES_H

#include "model/builder.h"

typedef struct {
    const char *key;                               /* that lists their names */
    char *(*default_name)(const char *coordinate); /* the caller frees it */
    bool are_velocities;
} Partners;

/* Declares the states: the dynamics' coordinates, and then a partner for each. */
void declare_coordinates(Builder *builder, const Partners *partners);

/* Reports the entry, with a suggestion or else `advice`, unless it has one of the keys. */
void check_dynamics_key(const Builder *builder, const ConfigEntry *entry, const char *const *keys,
                        size_t count, const char *advice);

/* Refuses an energy, typed at `key`, that is discontinuous in any of `uses` at these values: its
 * derivative would miss the impulse. */
void refuse_jump(const Builder *builder, const double *values, Expr energy, unsigned uses,
                 const char *key, const char *called);

#endif
