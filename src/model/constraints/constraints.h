/* The [constraints] of a Lagrangian. With the residuals g(t, q) and their gradients G = dg/dq, the
 * motion obeys M q'' = f - G' lambda, where the multipliers lambda are those that keep g'' at 0. */
#ifndef MODEL_CONSTRAINTS_CONSTRAINTS_H
#define MODEL_CONSTRAINTS_CONSTRAINTS_H

#include <mpfr.h>

#include "model/system.h"

#define MULTIPLIER_SUFFIX "_multiplier"
#define FORCE_SUFFIX "_force"
#define HIT_SUFFIX "_hit"
#define RELEASE_SUFFIX "_release"

typedef struct {
    char *name;
    Place place;     /* the system owns the file name */
    size_t quantity; /* the invariant that measures how far it is broken */
    bool one_sided;  /* its residual is at most 0, and its multiplier at least 0 */
    /* It holds while this is positive: a held parameter if it is one-sided, and otherwise 1. One
     * that does not hold has no part in the multipliers, the coupling or the correction. */
    Expr mode;
    Expr restitution;
    /* Held parameters, or 0 where they are not needed: what the impact that is being settled is to
     * take off the residual's rate; the rate under which that counts as 0; the rate of the last
     * bounce, while that is under way; and the residual at which it hits. */
    Expr jump, slow, last, give;
} Constraint;

/* Rates are by the user's own t, even where the system runs backward. An expression that needs more
 * inputs than the state, one for each constraint, finds them in the states from `dim` on. */
struct Constraints {
    Constraint *items;
    size_t count;
    bool any_one_sided;
    size_t impulse_event; /* if so, the one that applies the impulses of an impact */
    bool constant_mass, free_uses_velocities;

    /* All that follow lie in this one block. */
    Expr *exprs;
    size_t expr_count;
    Expr *residuals, *rates;           /* g, and g' = G v + dg/dt */
    Expr *held_residuals, *held_rates; /* the same, but 0 for those that do not hold */
    Expr *multipliers;
    Expr *gradients; /* G, a row of `dof` for each constraint */
    Expr *coupling;  /* G M^-1 G', by rows: singular where the constraints are dependent */
    Expr *free;      /* M^-1 f: the accelerations if there were no constraints */
    /* M^-1 G' (G M^-1 G')^-1 r for the inputs r: of all the moves d with G d = r, the least by the
     * measure of the kinetic energy. */
    Expr *correction;
    Expr *impulses; /* (G M^-1 G')^-1 r, which make that move */
    /* A residual at the point of the drawing that the first two inputs give; 0 if it is no wall. */
    Expr *walls;
    /* For people, with the multipliers as inputs: each physical force, and f - G' lambda. */
    Expr *readable_forces, *readable_totals;
};

static inline size_t constraint_count(const System *system)
{
    return system->constraints ? system->constraints->count : 0;
}

void constraints_free(Constraints *set); /* Accepts NULL. */

/* "rod_force", or "rod_force[2]" for the constraint rod[2]. The caller frees it. */
char *constraint_symbol(const char *name, const char *suffix);

/* The leaf that stands for constraint k's input. */
Expr constraint_input(const System *system, size_t k);
/* Fills out[count] with the roots at these inputs. Adds to the graph. */
void constraints_with_inputs(const System *system, const Expr *inputs, const Expr *roots,
                             size_t count, Expr *out);
/* `expr` while constraint k holds, and otherwise 0. */
Expr constraint_masked(const System *system, size_t k, Expr expr);

/* Moves a start, among the values of all the symbols, onto the constraints if it misses them only
 * as numbers typed to 8 digits do, and sets the modes. Otherwise BAD_INPUT, at `place`, gives the
 * residual and the nearest start, or names constraints that are dependent. Thread-safe. */
Status constraints_settle(const System *system, mpfr_ptr values, Place place, Error *err);

#endif
