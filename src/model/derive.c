#include "model/derive.h"

#include "base/memory.h"
#include "expr/simplify.h"
#include "expr/speed.h"
#include "expr/subgraph.h"
#include "model/constraints/multipliers.h"
#include "model/mass_matrix.h"
#include "model/pivots.h"

/* Arrays have an entry for each coordinate, and are in FORM_EXPANDED, unless they say otherwise. */
typedef struct {
    System *system;
    ExprGraph *graph;
    size_t n;
    bool *is_velocity; /* by state */
    Expr *states;      /* their leaves: q, then v */
    Expr kinetic, lagrangian;
    Expr *applied; /* Q - dR/dv */
    Expr *momenta; /* p = dL/dv */
    Expr *pushes;  /* p' = dL/dq + applied */
    Expr *mass;    /* dp/dv, by rows */
    Expr *forces;  /* p' less the part of it that comes without acceleration */
} Derivation;

static void simplify(const Derivation *work, const Expr *exprs, size_t count, Form form, Expr *out)
{
    expr_simplify(work->graph, exprs, count, work->is_velocity, form, out);
}

static bool too_large(const Derivation *work)
{
    return graph_size(work->graph) > GRAPH_LIMIT;
}

static Derivation derivation_new(System *system)
{
    size_t n = system->dof;
    Derivation work = {
        .system = system,
        .graph = system->graph,
        .n = n,
        .is_velocity = allocate(2 * n, sizeof(bool)),
        .states = allocate(2 * n, sizeof(Expr)),
        .applied = allocate(n, sizeof(Expr)),
        .momenta = allocate(n, sizeof(Expr)),
        .pushes = allocate(n, sizeof(Expr)),
        .mass = allocate(n * n, sizeof(Expr)),
        .forces = allocate(n, sizeof(Expr)),
    };
    for (size_t i = 0; i < 2 * n; i++) {
        work.is_velocity[i] = i >= n;
        work.states[i] = expr_leaf(work.graph, OP_STATE, (uint32_t)i);
    }
    return work;
}

static void derivation_free(Derivation *work)
{
    void *arrays[] = {work->is_velocity, work->states, work->applied, work->momenta,
                      work->pushes,      work->mass,   work->forces};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

/* An array by state: `first` for the coordinates, and `second`, or 0 if that is NULL, for the
 * velocities. The caller frees it. */
static Expr *by_state(const Derivation *work, const Expr *first, const Expr *second)
{
    Expr *both = allocate(2 * work->n, sizeof *both);
    for (size_t i = 0; i < work->n; i++) {
        both[i] = first[i];
        both[work->n + i] = second ? second[i] : expr_integer(work->graph, 0);
    }
    return both;
}

static void find_momenta(Derivation *work, const Mechanics *mechanics)
{
    ExprGraph *graph = work->graph;
    Expr energies[] = {mechanics->kinetic, mechanics->potential};
    simplify(work, energies, 2, FORM_EXPANDED, energies);
    work->kinetic = energies[0];
    work->lagrangian = expr_sub(graph, energies[0], energies[1]);
    for (size_t i = 0; i < work->n && !too_large(work); i++) {
        Expr q = work->states[i], v = work->states[work->n + i];
        Expr drag = expr_derivative(graph, mechanics->dissipation, v);
        work->applied[i] = expr_sub(graph, mechanics->forces[i], drag);
        work->momenta[i] = expr_derivative(graph, work->lagrangian, v);
        work->pushes[i] =
            expr_add(graph, expr_derivative(graph, work->lagrangian, q), work->applied[i]);
    }
    if (too_large(work))
        return;
    simplify(work, work->momenta, work->n, FORM_EXPANDED, work->momenta);
    if (!too_large(work))
        simplify(work, work->pushes, work->n, FORM_EXPANDED, work->pushes);
}

static void find_mass_and_forces(Derivation *work)
{
    size_t n = work->n;
    Expr *coasting = by_state(work, work->states + n, NULL);
    for (size_t i = 0; i < n && !too_large(work); i++) {
        expr_derivatives(work->graph, work->momenta + i, n - i, work->states[n + i],
                         work->mass + i * n + i);
        for (size_t j = 0; j < i; j++)
            work->mass[i * n + j] = work->mass[j * n + i];
        work->forces[i] = expr_sub(work->graph, work->pushes[i],
                                   expr_time_derivative(work->graph, work->momenta[i], coasting));
    }
    free(coasting);
    if (too_large(work))
        return;
    simplify(work, work->mass, n * n, FORM_EXPANDED, work->mass);
    if (!too_large(work))
        simplify(work, work->forces, n, FORM_EXPANDED, work->forces);
}

static MassMatrix mass_matrix(const Derivation *work)
{
    return (MassMatrix){work->graph, work->n, work->mass, work->is_velocity};
}

/* Whether p = M(q, t) v + b(q, t), which can be solved for v. */
static bool momenta_are_linear(const Derivation *work)
{
    Subgraph switches = expr_switches(work->graph, work->momenta, work->n);
    bool linear =
        !expr_uses_states(work->graph, work->mass, work->n * work->n, work->is_velocity) &&
        !expr_uses_states(work->graph, switches.nodes, switches.count, work->is_velocity);
    free(switches.nodes);
    return linear;
}

/* Whether every coupling has the sine or cosine of a sum or difference of angles. */
static bool couplings_have_compound_angles(const Derivation *work)
{
    const ExprGraph *graph = work->graph;
    Subgraph used = subgraph_of(graph, work->mass, work->n * work->n);
    bool *has = allocate(used.count + 1, sizeof *has); /* the last is for absent operands */
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(graph, used.nodes[i]);
        for (int k = 0; k < op_arity(node->op); k++)
            has[i] |= has[subgraph_index(&used, node->operand[k])];
        if (node->op != OP_SIN && node->op != OP_COS)
            continue;
        const ExprNode *angle = graph_node(graph, node->operand[0]);
        has[i] |= (angle->op == OP_ADD || angle->op == OP_SUB) &&
                  expr_varies(graph, angle->operand[0]) && expr_varies(graph, angle->operand[1]);
    }
    bool all = true;
    for (size_t i = 0; i < work->n; i++)
        for (size_t j = 0; j < i; j++)
            all &= has[subgraph_index(&used, work->mass[i * work->n + j])];
    free(has);
    free(used.nodes);
    return all;
}

/* Whether solving is sure to pass the limit, so that a refusal need not wait for it. Compound
 * angles have expr_share_angles build the solution again, before the canonical form is solved for.
 */
static bool too_large_to_solve(const Derivation *work)
{
    if (too_large(work))
        return true;
    MassMatrix matrix = mass_matrix(work);
    size_t room = GRAPH_LIMIT - graph_size(work->graph);
    size_t nodes = mass_solve_least_nodes(&matrix, work->forces);
    return nodes > room ||
           (2 * nodes > room && momenta_are_linear(work) && couplings_have_compound_angles(work));
}

static SolveOutcome find_accelerations(const Derivation *work, size_t *massless)
{
    System *system = work->system;
    size_t n = work->n;
    MassMatrix matrix = mass_matrix(work);
    Expr *solved = allocate(2 * n, sizeof *solved);
    system->accelerations = allocate(n, sizeof(Expr));
    MassSolution solution = {solved, solved + n, system->accelerations, 0};
    SolveOutcome outcome = mass_solve(&matrix, work->forces, &solution);
    *massless = solution.massless;
    if (outcome == SOLVED) {
        find_pivot_factors(system, solution.pivots);
        /* Rewritten together, so that the pivots keep sharing the accelerations' nodes. */
        solved = reallocate(solved, n + system->pivot_count, sizeof *solved);
        for (size_t i = 0; i < system->pivot_count; i++)
            solved[n + i] = system->pivots[i];
        expr_share_angles(work->graph, solved, n + system->pivot_count);
        for (size_t i = 0; i < system->pivot_count; i++)
            system->pivots[i] = solved[n + i];
        system->rhs = by_state(work, work->states + n, solved);
    }
    if (system->accelerations[0] == EXPR_NONE) {
        free(system->accelerations);
        system->accelerations = NULL;
    }
    free(solved);
    return outcome;
}

/* v = M^-1 (p - b), with p in the velocities' slots. */
static SolveOutcome find_velocities(const Derivation *work, Expr *velocities)
{
    size_t n = work->n;
    Expr *at_rest = by_state(work, work->states, NULL), *moving = allocate(n, sizeof *moving);
    expr_substitute(work->graph, work->momenta, n, at_rest, moving);
    bool constant = true;
    for (size_t i = 0; i < n; i++) {
        constant = constant && expr_is_zero(work->graph, moving[i]);
        moving[i] = expr_sub(work->graph, work->states[n + i], moving[i]);
    }
    for (size_t i = 0; i < n * n; i++)
        constant = constant && !expr_varies(work->graph, work->mass[i]);
    work->system->constant_mass = constant;
    MassMatrix matrix = mass_matrix(work);
    SolveOutcome outcome = mass_solve(&matrix, moving, &(MassSolution){.x = velocities});
    free(moving);
    free(at_rest);
    return outcome;
}

static SolveOutcome find_canonical_form(const Derivation *work)
{
    size_t n = work->n;
    CanonicalForm *form = &work->system->canonical;
    form->from_state = by_state(work, work->states, NULL);
    form->to_state = by_state(work, work->states, NULL);
    simplify(work, work->momenta, n, FORM_FAST, form->from_state + n);
    SolveOutcome outcome = find_velocities(work, form->to_state + n);
    if (outcome != SOLVED)
        return outcome;
    form->rhs = by_state(work, form->to_state + n, NULL);
    simplify(work, work->pushes, n, FORM_FAST, form->rhs + n);
    expr_substitute(work->graph, form->rhs + n, n, form->to_state, form->rhs + n);
    expr_share_angles(work->graph, form->from_state, 2 * n);
    expr_share_angles(work->graph, form->to_state, 2 * n);
    expr_share_angles(work->graph, form->rhs, 2 * n);
    return SOLVED;
}

static void find_kinetic_and_potential(const Derivation *work, const Mechanics *mechanics)
{
    Expr simplified;
    simplify(work, &work->kinetic, 1, FORM_FAST, &simplified);
    Expr chosen[] = {mechanics->kinetic, mechanics->potential};
    Expr candidate[] = {simplified, mechanics->potential};
    expr_share_angles(work->graph, candidate, 2);
    expr_keep_cheaper(work->graph, chosen, candidate, 2);
    work->system->kinetic = chosen[0];
    work->system->potential = chosen[1];
}

/* With h = p.v - L, dh/dt = applied.v - dL/dt; and h - (T + U) = p.v - 2T, which is usually 0. */
static DerivedEnergy find_energy(const Derivation *work)
{
    ExprGraph *graph = work->graph;
    const System *system = work->system;
    Expr explicit_rate = expr_derivative(graph, work->lagrangian, expr_leaf(graph, OP_TIME, 0));
    Expr rate = expr_neg(graph, explicit_rate), jacobi = expr_neg(graph, work->lagrangian);
    Expr excess = expr_mul(graph, expr_integer(graph, -2), work->kinetic);
    for (size_t i = 0; i < work->n; i++) {
        Expr v = work->states[work->n + i], action = expr_mul(graph, work->momenta[i], v);
        rate = expr_add(graph, rate, expr_mul(graph, work->applied[i], v));
        excess = expr_add(graph, excess, action);
        jacobi = expr_add(graph, jacobi, action);
    }
    if (system->constraints)
        rate = expr_add(graph, rate, constraints_power(system));
    simplify(work, &excess, 1, FORM_EXPANDED, &excess);
    bool timeless = !(graph_node(graph, work->lagrangian)->uses & USES_TIME);
    if (timeless && !expr_is_zero(graph, excess)) {
        simplify(work, &jacobi, 1, FORM_READABLE, &jacobi);
        return (DerivedEnergy){jacobi, rate, false};
    }
    return (DerivedEnergy){expr_add(graph, system->kinetic, system->potential),
                           expr_sub(graph, rate, expr_time_derivative(graph, excess, system->rhs)),
                           true};
}

static void keep_readable_forms(const Derivation *work, const Mechanics *mechanics)
{
    System *system = work->system;
    system->mass = allocate(work->n * work->n, sizeof(Expr));
    system->forces = allocate(work->n, sizeof(Expr));
    simplify(work, work->mass, work->n * work->n, FORM_READABLE, system->mass);
    simplify(work, work->forces, work->n, FORM_READABLE, system->forces);
    simplify(work, (Expr[]){work->kinetic, mechanics->potential}, 2, FORM_READABLE,
             system->readable_energies);
}

static Status refuse(const Derivation *work, SolveOutcome outcome, size_t massless, Place place,
                     Error *err)
{
    const System *system = work->system;
    if (outcome == SOLVE_TOO_LARGE)
        return fail_at(err, place,
                       "the equations of motion are too large: the limit is %d operations",
                       GRAPH_LIMIT);
    return fail_at(err, place,
                   "the mass matrix is singular: %s has no inertia of its own; give the kinetic "
                   "energy a term in %s^2, or remove a redundant coordinate",
                   system->states[massless].name, system->states[system->dof + massless].name);
}

static Status derive(Derivation *work, DerivedEnergy *energy, const Mechanics *mechanics,
                     Error *err)
{
    System *system = work->system;
    size_t massless = 0;
    find_momenta(work, mechanics);
    find_mass_and_forces(work);
    SolveOutcome outcome =
        too_large_to_solve(work) ? SOLVE_TOO_LARGE : find_accelerations(work, &massless);
    if (outcome != SOLVED)
        return refuse(work, outcome, massless, mechanics->place, err);
    bool linear = momenta_are_linear(work);
    if (system->constraints && !linear)
        return fail_at(err, mechanics->place,
                       "[constraints] needs a kinetic energy that is quadratic in the velocities");
    if (system->constraints && eliminate_multipliers(system, work->mass, err) != OK)
        return BAD_INPUT;
    if (linear && too_large(work)) /* the canonical form has still to be solved for */
        return refuse(work, SOLVE_TOO_LARGE, 0, mechanics->place, err);
    find_kinetic_and_potential(work, mechanics);
    *energy = find_energy(work);
    keep_readable_forms(work, mechanics);
    if (system->constraints)
        show_multipliers(system);
    if (!linear || system->constraints)
        return OK;
    system->lagrangian = system->hamiltonian = true;
    for (size_t i = 0; i < work->n; i++)
        if (graph_node(work->graph, work->applied[i])->uses & USES_STATE)
            system->hamiltonian = false;
    outcome = find_canonical_form(work);
    return outcome == SOLVED ? OK : refuse(work, outcome, 0, mechanics->place, err);
}

Status derive_equations(System *system, DerivedEnergy *energy, const Mechanics *mechanics,
                        Error *err)
{
    Derivation work = derivation_new(system);
    Status status = derive(&work, energy, mechanics, err);
    derivation_free(&work);
    return status;
}
