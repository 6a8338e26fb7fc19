/* Writes the functions of the system that a kernel's stepper and driver call. */
#include "backend/draft.h"

#include "backend/guards.h"
#include "base/memory.h"
#include "expr/subgraph.h"

/* d/dt of `expr` along the flow `rhs`. */
static Expr rate_of(const System *system, const Expr *rhs, Expr expr)
{
    ExprGraph *graph = system->graph;
    Expr rate = expr_derivative(graph, expr, expr_leaf(graph, OP_TIME, 0));
    for (uint32_t i = 0; i < system->dim; i++) {
        Expr slope = expr_derivative(graph, expr, expr_leaf(graph, OP_STATE, i));
        rate = expr_binary(graph, OP_ADD, rate, expr_binary(graph, OP_MUL, slope, rhs[i]));
    }
    return rate;
}

static void write_switches(Draft *draft, const Emitter *emitter, const Expr *rhs)
{
    const ExprList *switches = emitter->held;
    Expr *roots = allocate(2 * switches->count, sizeof *roots);
    for (size_t i = 0; i < switches->count; i++) {
        roots[i] = switches->items[i];
        roots[switches->count + i] = rate_of(draft->system, rhs, switches->items[i]);
    }
    emit_function(&draft->body, emitter, "model_switches", roots, 2 * switches->count);
    free(roots);
}

static void write_jacobian(Draft *draft, Emitter emitter)
{
    size_t dim = draft->system->dim;
    Expr *jacobian = allocate(dim * dim, sizeof *jacobian), *dfdt = allocate(dim, sizeof *dfdt);
    system_jacobian(draft->system, jacobian, dfdt);
    emit_function(&draft->body, &emitter, "model_dfdt", dfdt, dim);
    emitter.sparse = true;
    emit_function(&draft->body, &emitter, "model_jacobian", jacobian, dim * dim);
    free(jacobian);
    free(dfdt);
}

/* `expr` with every term made positive: its rounding error is about epsilon times this. */
static Expr size_of_terms(ExprGraph *graph, Expr expr)
{
    Tape tape = tape_new(graph, &expr, 1);
    Expr *size = allocate(tape.count, sizeof *size);
    for (size_t i = 0; i < tape.count; i++) {
        const ExprNode *node = &tape.nodes[i];
        Expr self = tape.origin[i];
        if (node->op == OP_ADD || node->op == OP_SUB || node->op == OP_MUL)
            size[i] = expr_binary(graph, node->op == OP_MUL ? OP_MUL : OP_ADD,
                                  size[node->operand[0]], size[node->operand[1]]);
        else if (node->op == OP_NEG)
            size[i] = size[node->operand[0]];
        else if (node->op == OP_DIV && !node_varies(&tape.nodes[node->operand[1]]))
            size[i] = expr_binary(graph, OP_DIV, size[node->operand[0]], size[node->operand[1]]);
        else if (self == EXPR_NONE) /* inside a power: the root of its base, or a 1 */
            size[i] = node->op == OP_SQRT ? expr_unary(graph, OP_SQRT, size[node->operand[0]])
                                          : expr_integer(graph, 1);
        else
            size[i] = expr_branch(graph, self, self, expr_unary(graph, OP_NEG, self));
    }
    Expr result = size[tape.roots[0]];
    free(size);
    tape_free(&tape);
    return result;
}

/* For projection: the energy, the size of its terms and its gradient. */
static void write_level(Draft *draft, const Emitter *emitter)
{
    const System *system = draft->system;
    Expr *roots = allocate(2 + system->dim, sizeof *roots);
    roots[0] = system->energy;
    roots[1] = size_of_terms(system->graph, system->energy);
    for (uint32_t i = 0; i < system->dim; i++)
        roots[2 + i] =
            expr_derivative(system->graph, system->energy, expr_leaf(system->graph, OP_STATE, i));
    emit_function(&draft->body, emitter, "model_level", roots, 2 + system->dim);
    free(roots);
}

/* The right-hand side in three parts: what depends on time and position alone, and from that the
 * positions' and the velocities' slopes. */
static void write_in_parts(Draft *draft, Emitter emitter, const Expr *rhs)
{
    const System *system = draft->system;
    ExprList placed = {0};
    Expr *speeds = allocate(system->dof, sizeof *speeds),
         *forces = allocate(system->dof, sizeof *forces);
    for (size_t i = 0; i < system->dof; i++) {
        speeds[i] = rhs[system->position[i]];
        forces[i] = rhs[system->velocity[i]];
    }
    emitter.placed = &placed;
    emit_function(&draft->body, &emitter, "model_speed", speeds, system->dof);
    emit_function(&draft->body, &emitter, "model_force", forces, system->dof);
    emitter.placed = NULL;
    emit_function(&draft->body, &emitter, "model_place", placed.items, placed.count);
    draft_define(draft, "PLACED", placed.count);
    free(placed.items);
    free(speeds);
    free(forces);
}

static void write_for_stepper(Draft *draft, Emitter emitter, const Expr *rhs)
{
    const Method *method = draft->scheme->method;
    bool jacobian = method->traits & METHOD_NEEDS_JACOBIAN;
    draft_define(draft, "JACOBIAN", jacobian);
    emit_function(&draft->body, &emitter, "model_rhs", rhs, draft->system->dim);
    if (jacobian)
        write_jacobian(draft, emitter);
    if (method->engine == ENGINE_TAYLOR)
        draft_series(draft, &emitter, rhs);
    if (method->engine == ENGINE_COLLOCATION)
        emitter.type = &stage_type;
    if (draft->form.canonical || draft->form.generalised_verlet)
        write_in_parts(draft, emitter, rhs);
    else if (method->engine == ENGINE_COLLOCATION)
        emit_function(&draft->body, &emitter, "model_stage_rhs", rhs, draft->system->dim);
}

/* Call it last: the other functions fill the list of constants. */
static void write_constants(Draft *draft, Emitter emitter, const char *function, const char *count)
{
    ExprList *constants = emitter.constants;
    emitter.constants = NULL;
    emit_function(&draft->body, &emitter, function, constants->items, constants->count);
    draft_define(draft, count, constants->count);
    free(constants->items);
}

static void write_energy(Draft *draft, Emitter emitter)
{
    const System *system = draft->system;
    ExprList constants = {0};
    emitter.type = emitter.constant_type = &measure_type;
    emitter.constants = &constants;
    Expr roots[] = {system->energy, system->kinetic};
    size_t known = system->energy == EXPR_NONE ? 0 : system->kinetic == EXPR_NONE ? 1 : 2;
    emit_function(&draft->body, &emitter, "model_energy", roots, known);
    write_constants(draft, emitter, "model_energy_constants", "ENERGY_CONSTANTS");
}

/* Gives the flags of the states that are velocities. */
static bool *write_structure(Draft *draft)
{
    const System *system = draft->system;
    bool *velocity = allocate(system->dim, sizeof *velocity);
    size_t *flags = allocate(system->dim, sizeof *flags);
    for (size_t i = 0; i < system->dof; i++)
        flags[system->velocity[i]] = velocity[system->velocity[i]] = true;
    draft_lookup(draft, "POSITION", system->position, system->dof);
    draft_lookup(draft, "VELOCITY", system->velocity, system->dof);
    draft_lookup(draft, "IS_VELOCITY", flags, system->dim);
    free(flags);
    return velocity;
}

void draft_system(Draft *draft)
{
    const System *system = draft->system;
    const Expr *rhs = form_rhs(&draft->form, system);
    Precision precision = draft->scheme->precision;
    bool *velocity = write_structure(draft);
    ExprList constants = {0};
    Emitter emitter = {
        .graph = system->graph,
        .type = &real_type,
        .constant_type = &real_type,
        .constants = &constants,
        .velocity = velocity,
        .outline = precision == PRECISION_QUAD, /* its arithmetic is all calls anyway */
        .largest = &draft->largest_function,
    };

    Subgraph conditions = expr_switches(system->graph, rhs, system->dim);
    ExprList switches = {conditions.nodes, conditions.count};
    bool locate = draft->scheme->locate_events && switches.count && !draft->form.member_lanes;
    draft_define(draft, "SWITCHES", switches.count);
    draft_define(draft, "LOCATE_EVENTS", locate);
    Emitter held = emitter;
    held.held = locate ? &switches : NULL;
    write_for_stepper(draft, held, rhs);
    if (locate)
        write_switches(draft, &held, rhs);

    ExprList guards = guards_of(system, draft->form.canonical ? velocity : NULL);
    draft_define(draft, "GUARDS", guards.count);
    emit_function(&draft->body, &emitter, "model_guards", guards.items, guards.count);
    if (draft->scheme->method->traits & METHOD_NEEDS_CONSERVATION)
        write_level(draft, &emitter);

    emitter.outline = true; /* a timed run calls none of the rest in its loop */
    if (draft->form.canonical) {
        emit_function(&draft->body, &emitter, "model_to_state", system->canonical.to_state,
                      system->dim);
        emit_function(&draft->body, &emitter, "model_from_state", system->canonical.from_state,
                      system->dim);
    }
    write_energy(draft, emitter);
    write_constants(draft, emitter, "model_constants", "CONSTANTS");
    free(switches.items);
    free(guards.items);
    free(velocity);
}
