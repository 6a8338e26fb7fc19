/* An ODE system y' = f(t, y; parameters), with its energy and the structure found in it. */
#ifndef MODEL_SYSTEM_H
#define MODEL_SYSTEM_H

#include "base/text.h"
#include "config/config.h"
#include "expr/graph.h"

enum { STATE_LIMIT = 1000, COORDINATE_LIMIT = 200 };

typedef struct {
    char *name;
    char *unit;  /* "" if none is given */
    char *value; /* the default: a constant expression, which may use other names */
    Place place; /* of the default; the system owns the file name */
    bool angle;  /* its unit is rad, or it has none and is a state inside a sine or cosine */
    bool must_be_positive;
} Symbol;

/* From [definitions], kept for the defaults that use it. */
typedef struct {
    char *name, *text;
    Place place;
} Definition;

/* A curve from [compare NAME], in t and the parameters; a state in it means its initial value. */
typedef struct {
    char *name;
    int state; /* what it is drawn over; -1 for the energy */
    Expr value;
} Comparison;

/* From [drawing], in t, the states and the parameters. y points up. */
typedef struct {
    Expr x, y;
    Expr anchor_x, anchor_y; /* the other end of its link; EXPR_NONE for a free body */
    Expr tension;            /* EXPR_NONE for a rod; a spring is slack where this is 0 */
} Bob;

/* A Lagrangian system in z = (q, p): z is the state with a momentum in each velocity's slot.
 * Each array has `dim` entries. */
typedef struct {
    Expr *from_state; /* z, with OP_STATE meaning y */
    Expr *to_state;   /* y, with OP_STATE meaning z */
    Expr *rhs;        /* z', with OP_STATE meaning z */
} CanonicalForm;

typedef struct {
    char *name;
    bool built_in; /* its equations are those of the built-in called `name` */
    char *text;    /* self-contained INI that system_from_text turns into this system again */
    ExprGraph *graph;

    /* A symbol's number is its index in `symbols`: the parameters, then the states. */
    Symbol *symbols, *states;
    size_t parameter_count, dim;

    Definition *definitions;
    size_t definition_count;

    Expr *rhs;
    Expr energy, kinetic, potential; /* each may be EXPR_NONE */
    char *energy_unit, *time_unit;   /* "" if none is given */

    /* State position[i] has the derivative state velocity[i], for i < dof. */
    size_t dof, *position, *velocity;
    bool second_order;       /* those pairs are all the states */
    bool velocity_dependent; /* some acceleration uses a velocity */
    bool time_dependent;

    bool lagrangian;    /* from a Lagrangian quadratic in the velocities; `canonical` is filled */
    bool hamiltonian;   /* a Lagrangian, with no dissipation and no force that uses the state */
    bool constant_mass; /* a Lagrangian whose momenta are constants times the velocities */
    CanonicalForm canonical;

    Expr *switches; /* the branches' conditions in `rhs` that change along a run */
    size_t switch_count;
    /* The factors of the pivots of the mass matrix's factorisation that change along a run, such
     * as r for m*r^2. It is singular where one is 0, so also wherever one has changed sign. */
    Expr *pivots;
    size_t pivot_count;

    /* Lagrange's equations for people to read, as mass[dof * dof] q'' = forces[dof], and solved
     * for q'' unless that is unreadable. NULL for [equations]. */
    Expr *mass, *forces, *accelerations;
    Expr readable_energies[2]; /* kinetic and potential, if there is a `mass` */
    /* The terms whose sum is dE/dt; there are none if it is 0 for any parameters. */
    Expr *power_terms;
    size_t power_term_count;

    Comparison *comparisons;
    size_t comparison_count;
    Bob *bobs;
    size_t bob_count;

    char **files; /* the names that places point to */
    size_t file_count;
} System;

/* True for the kinds of section that describe a system: "equations", "parameters" and so on. */
bool system_owns_section(const char *kind);

/* Builds a system from the sections that it owns, ignoring the others. `overlay` (may be NULL) is
 * an experiment that names `definition` as its system: its [parameters] and [initial] replace
 * defaults, and its [compare], [units], [limits] and [drawing] add to the system's.
 * Reports every fault. Keeps nothing of either config. The caller frees *out. */
Status system_new(System **out, const char *name, const Config *definition, const Config *overlay,
                  Error *err);
Status system_built_in(System **out, const char *name, const Config *overlay, Error *err);
Status system_from_text(System **out, const char *name, const char *text, Error *err);
void system_free(System *system); /* Accepts NULL. */

/* The symbol that a key sets: the exact match, else the only match ignoring case, else -1. */
int system_find_symbol(const System *system, const char *key);

/* Fills jacobian[dim * dim], by rows, and dfdt[dim]. Adds to the graph. */
void system_jacobian(System *system, Expr *jacobian, Expr *dfdt);

/* Whether dE/dt vanishes everywhere, for these parameter values. Thread-safe. */
bool system_conserves_energy(const System *system, const double *values);

/* The equations, energy, defaults and structure, for people. */
void system_describe(Text *out, const System *system, bool latex);

#endif
