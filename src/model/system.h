/* An ODE system y' = f(t, y; parameters), with its quantities and the structure found in it. */
#ifndef MODEL_SYSTEM_H
#define MODEL_SYSTEM_H

#include "base/text.h"
#include "config/config.h"
#include "expr/scope.h"
#include "model/events.h"
#include "model/table.h"

enum { STATE_LIMIT = 1000, COORDINATE_LIMIT = 200, QUANTITY_LIMIT = 100 };

typedef struct {
    char *name;
    char *unit;  /* "" if none is given */
    char *value; /* the default: a constant expression, which may use other names */
    Place place; /* of the default; the system owns the file name */
    bool angle;  /* its unit is rad, or it has none and is a state inside a sine or cosine */
    bool must_be_positive;
    bool fixed;          /* an index depends on it, so its value is built into the equations */
    Expr value_built_in; /* if so, in the system's graph */
    bool hidden;         /* a mode: a held parameter of the model's own, which no key can name */
    bool held;           /* a parameter that an event sets, so `value` is only its first */
} Symbol;

typedef struct {
    char *name;
    IndexRange range;
} Index;

/* From [definitions], kept for the defaults that use it. */
typedef struct {
    char *name, *text;
    Place place;
} Definition;

/* A function of the time and the state that a study measures along every run. */
typedef struct {
    char *name;
    char *unit;      /* "" if none is given */
    Place place;     /* of a user's; the system owns the file name */
    bool defined;    /* false only for the energy of a system that has none, whose value is 0 */
    bool invariant;  /* claimed to be constant */
    bool constraint; /* how far one is broken; these follow the energy */
    Expr value;
    /* The terms whose sum is its rate of change; there are none if that is 0 for any parameters. */
    Expr *rate_terms;
    size_t rate_term_count;
} Quantity;

/* Every list of quantities begins with the energy. */
enum { ENERGY = 0 };

/* A curve from [compare NAME], in t and the parameters; a state in it means its initial value. */
typedef struct {
    char *name;
    int state, quantity; /* what it is drawn over; the other is -1 */
    Expr value;
} Comparison;

/* What keeps a link's length: nothing, or a constraint. */
typedef enum { MATERIAL_FREE, MATERIAL_ROD, MATERIAL_STRING } Material;

/* From [drawing], in t, the states and the parameters. y points up. */
typedef struct {
    Expr x, y;
    Expr anchor_x, anchor_y; /* the other end of its link; EXPR_NONE for a free body */
    Expr tension;            /* EXPR_NONE for a rod; a spring is slack where this is 0 */
    Material material;
} Bob;

/* A Lagrangian system in z = (q, p): z is the state with a momentum in each velocity's slot.
 * Each array has `dim` entries. */
typedef struct {
    Expr *from_state; /* z, with OP_STATE meaning y */
    Expr *to_state;   /* y, with OP_STATE meaning z */
    Expr *rhs;        /* z', with OP_STATE meaning z */
} CanonicalForm;

/* The states in two groups: positions, which drift at their speeds, and velocities or momenta,
 * which forces kick. If they are equal in number, kicked[i] belongs to drifted[i]. */
typedef struct {
    size_t *drifted, *kicked;
    size_t drifted_count, kicked_count; /* both 0 if the states form no such groups */
    bool separable;                     /* each group's rates use no state of its own */
    bool linear_speeds; /* in the kicked states, as where the kinetic energy is quadratic */
    bool speeds_use_time;
} Partition;

typedef struct Constraints Constraints;
typedef struct Sliding Sliding;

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
    Table *tables;
    size_t table_count;
    Index *indices;
    size_t index_count;

    Expr *rhs;
    char *time_unit; /* "" if none is given */
    Quantity *quantities;
    size_t quantity_count;
    Expr kinetic, potential; /* T and U, if they are known; else EXPR_NONE */
    bool energy_is_sum;      /* the energy is T + U */

    /* State position[i] has the derivative state velocity[i], for i < dof. */
    size_t dof, *position, *velocity;
    bool second_order;       /* those pairs are all the states */
    bool velocity_dependent; /* some acceleration uses a velocity */
    bool time_dependent;
    Partition partition;

    /* If it is shifted, OP_TIME is the elapsed time, and `time` gives t: see model/elapsed.h. */
    bool shifted, backward;
    Expr start, time;

    bool lagrangian;    /* from a Lagrangian quadratic in the velocities; `canonical` is filled */
    bool hamiltonian;   /* a Lagrangian, with no dissipation and no force that uses the state */
    bool constant_mass; /* a Lagrangian whose momenta are constants times the velocities */
    CanonicalForm canonical;
    /* NULL if there are none. With them the system is not `lagrangian`: `rhs` has their forces. */
    Constraints *constraints;

    Event *events; /* those at one instant act in this order */
    size_t event_count, user_event_count, held_count;
    bool events_act; /* some event sets or stops */

    Expr *switches; /* the branches' conditions in `rhs` that change along a run */
    size_t switch_count;
    Sliding *sliding; /* NULL but in the sliding form of a system: see model/sliding/sliding.h */
    /* The factors of the pivots of the mass matrix's factorisation that change along a run, such
     * as r for m*r^2. It is singular where one is 0, so also wherever one has changed sign. */
    Expr *pivots;
    size_t pivot_count;

    /* Lagrange's equations for people to read, as mass[dof * dof] q'' = forces[dof], and solved
     * for q'' unless that is unreadable. NULL but for [lagrangian]. */
    Expr *mass, *forces, *accelerations;
    Expr readable_energies[2]; /* kinetic and potential, if there is a `mass` */
    Expr *typed_rhs; /* `rhs` before its opposites were shared. NULL but for [equations] */
    /* `rhs` for people to read. NULL but for [hamiltonian], whose states are q and then p. */
    Expr *hamiltons_equations;
    Comparison *comparisons;
    size_t comparison_count;
    Bob *bobs;
    size_t bob_count;

    char **files; /* the names that places point to */
    size_t file_count;
} System;

/* Whether the kicked states are known to be momenta, and not velocities. */
static inline bool system_has_momenta(const System *system)
{
    return !system->second_order && (system->partition.separable || system->hamiltons_equations);
}

/* Then it keeps volumes, and has no attractors. */
static inline bool system_is_frictionless(const System *system)
{
    return !system->events_act &&
           (system->hamiltonian || system->hamiltons_equations || system->partition.separable);
}

/* True for the kinds of section that describe a system: "equations", "parameters" and so on. */
bool system_owns_section(const char *kind);

typedef struct {
    const char *kind;
    bool named;          /* its header takes a name, as in [compare NAME] */
    bool defines_system; /* it holds the equations, so it cannot stand beside `system =` */
    bool overridable;    /* an experiment's keys replace those of the system that it names */
} SystemSection;

/* Lists those kinds. Past the last, `kind` is NULL. */
SystemSection system_section(size_t index);

/* Builds a system from the sections that it owns, ignoring the others. `overlay` (may be NULL) is
 * an experiment that names `definition` as its system: its [parameters] and [initial] replace
 * defaults, and its [compare], [invariants], [observables], [units], [limits] and [drawing] add to
 * the system's. Reports every fault. Keeps nothing of either config. The caller frees *out. */
Status system_new(System **out, const char *name, const Config *definition, const Config *overlay,
                  Error *err);
Status system_built_in(System **out, const char *name, const Config *overlay, Error *err);
Status system_from_text(System **out, const char *name, const char *text, Error *err);
void system_free(System *system); /* Accepts NULL. */

/* The symbol that a key sets: the exact match, else the only match ignoring case, else -1. */
int system_find_symbol(const System *system, const char *key);

/* The first symbol that is an element of the name that `key` begins with, or NULL. */
const Symbol *system_first_element(const System *system, const char *key);

/* The name that a position's velocity has by default: x_dot, or x_dot[2]. The caller frees it. */
char *default_velocity_name(const char *position);

/* Fills jacobian[dim * dim], by rows, and dfdt[dim]. Adds to the graph. */
void system_jacobian(System *system, Expr *jacobian, Expr *dfdt);

/* Whether a quantity is constant on every motion, for these parameter values. One that is not may
 * still be constant on the motion from a particular start. Thread-safe. */
bool system_conserves(const System *system, size_t index, const double *values);
/* The same but for what events do to it, whatever values they give the held parameters. */
bool system_conserves_between_events(const System *system, size_t index, const double *values);

/* What the roots are once the event's sets are made, in the values from before. Adds to the graph.
 * `out` may be `roots`. */
void event_substitute(const System *system, const Event *event, const Expr *roots, size_t count,
                      Expr *out);

static inline bool system_has_energy(const System *system)
{
    return system->quantities[ENERGY].defined;
}

/* The equations, quantities, defaults and structure, for people. */
void system_describe(Text *out, const System *system, bool latex);

#endif
