/* Writes the functions of the system that a kernel's stepper and driver call. */
#include "backend/source/writer.h"

#include "backend/source/forcing.h"
#include "backend/source/guards.h"
#include "base/memory.h"
#include "expr/subgraph.h"
#include "model/sliding/sliding.h"

static void write_jacobian(SourceWriter *writer, Emitter emitter)
{
    size_t dim = writer->system->dim;
    Expr *jacobian = allocate(dim * dim, sizeof *jacobian), *dfdt = allocate(dim, sizeof *dfdt);
    system_jacobian(writer->system, jacobian, dfdt);
    emit_function(&writer->body, &emitter, "model_dfdt", dfdt, dim);
    emitter.sparse = true;
    emit_function(&writer->body, &emitter, "model_jacobian", jacobian, dim * dim);
    free(jacobian);
    free(dfdt);
}

static void write_rhs_terms(SourceWriter *writer, const Emitter *emitter, const Expr *rhs)
{
    const System *system = writer->system;
    Expr *roots = allocate(system->dim, sizeof *roots);
    for (size_t i = 0; i < system->dim; i++)
        roots[i] = size_of_terms(system->graph, rhs[i]);
    emit_function(&writer->body, emitter, "model_rhs_terms", roots, system->dim);
    free(roots);
}

/* For projection: the energy, the size of its terms and its gradient. */
static void write_level(SourceWriter *writer, const Emitter *emitter)
{
    const System *system = writer->system;
    Expr *roots = allocate(2 + system->dim, sizeof *roots);
    Expr energy = roots[0] = system->quantities[ENERGY].value;
    roots[1] = size_of_terms(system->graph, energy);
    for (uint32_t i = 0; i < system->dim; i++)
        roots[2 + i] =
            expr_derivative(system->graph, energy, expr_leaf(system->graph, OP_STATE, i));
    emit_function(&writer->body, emitter, "model_level", roots, 2 + system->dim);
    free(roots);
}

/* The rates of one of the partition's groups. */
static void write_group(SourceWriter *writer, const Emitter *emitter, const char *name,
                        const Expr *rhs, const size_t *states, size_t count)
{
    Expr *rates = allocate(count, sizeof *rates);
    for (size_t i = 0; i < count; i++)
        rates[i] = rhs[states[i]];
    emit_function(&writer->body, emitter, name, rates, count);
    free(rates);
}

static void write_groups(SourceWriter *writer, const Emitter *emitter, const Expr *rhs)
{
    const Partition *groups = &writer->system->partition;
    write_group(writer, emitter, "model_speed", rhs, groups->drifted, groups->drifted_count);
    write_group(writer, emitter, "model_force", rhs, groups->kicked, groups->kicked_count);
}

/* The right-hand side in three parts: what depends on time and position alone, and from that the
 * speeds and the forces. */
static void write_in_parts(SourceWriter *writer, Emitter emitter, const Expr *rhs)
{
    const Partition *groups = &writer->system->partition;
    ExprList placed = {0};
    bool *kicked = allocate(writer->system->dim, sizeof *kicked);
    for (size_t i = 0; i < groups->kicked_count; i++)
        kicked[groups->kicked[i]] = true;
    emitter.velocity = kicked;
    emitter.placed = &placed;
    write_groups(writer, &emitter, rhs);
    emitter.placed = NULL;
    emit_function(&writer->body, &emitter, "model_place", placed.items, placed.count);
    source_define(writer, "PLACED", placed.count);
    free(placed.items);
    free(kicked);
}

/* The rates of change of linear speeds, as a function of the states' own rates. */
static void write_acceleration(SourceWriter *writer, const Emitter *emitter, const Expr *rhs)
{
    const System *system = writer->system;
    const Partition *groups = &system->partition;
    Expr *rates = allocate(system->dim, sizeof *rates);
    Expr *roots = allocate(groups->drifted_count, sizeof *roots);
    for (uint32_t i = 0; i < system->dim; i++)
        rates[i] = expr_leaf(system->graph, OP_STATE, i);
    for (size_t i = 0; i < groups->drifted_count; i++)
        roots[i] = expr_time_derivative(system->graph, rhs[groups->drifted[i]], rates);
    emit_function(&writer->body, emitter, "model_acceleration", roots, groups->drifted_count);
    free(roots);
    free(rates);
}

static void write_for_stepper(SourceWriter *writer, Emitter emitter, const Expr *rhs)
{
    const Method *method = writer->scheme->method;
    bool jacobian = method->traits & METHOD_NEEDS_JACOBIAN;
    source_define(writer, "JACOBIAN", jacobian);
    emitter.reciprocals = true;
    emit_function(&writer->body, &emitter, "model_rhs", rhs, writer->system->dim);
    if (jacobian)
        write_jacobian(writer, emitter);
    if (engine_of(method)->rhs_terms && !writer->scheme->adaptive)
        write_rhs_terms(writer, &emitter, rhs);
    if (engine_of(method)->series)
        write_series(writer, &emitter, rhs);
    if (engine_of(method)->stage_lanes)
        emitter.type = &stage_type;
    if (engine_of(method)->accelerations)
        write_acceleration(writer, &emitter, rhs);
    if (writer->form.in_parts)
        write_in_parts(writer, emitter, rhs);
    else if (method->traits & METHOD_NEEDS_PARTITION)
        write_groups(writer, &emitter, rhs);
    else if (engine_of(method)->stage_lanes)
        write_iterated(writer, &emitter, rhs);
}

/* `to_state` is NULL if the stepper's state is the system's. */
static void write_guards(SourceWriter *writer, const Emitter *emitter, const Expr *to_state)
{
    /* The host knows the guards of the system itself, and no others. */
    System *system = writer->system->sliding ? &writer->system->sliding->own : writer->system;
    Guards guards = guards_of(system);
    size_t count = guards.starts[guards.count], *ends = allocate(count, sizeof *ends);
    for (size_t g = 1; g <= guards.count; g++)
        ends[guards.starts[g] - 1] = true;
    if (to_state)
        expr_substitute(system->graph, guards.components, count, to_state, guards.components);
    source_define(writer, "GUARD_COMPONENTS", count);
    source_lookup(writer, "GUARD_ENDS", ends, count);
    emit_function(&writer->body, emitter, "model_guards", guards.components, count);
    free(ends);
    guards_free(&guards);
}

/* Call it last: the other functions fill the list of constants. */
static void write_constants(SourceWriter *writer, Emitter emitter, const char *function,
                            const char *count)
{
    ExprList *constants = emitter.constants;
    emitter.constants = NULL;
    emit_function(&writer->body, &emitter, function, constants->items, constants->count);
    source_define(writer, count, constants->count);
    free(constants->items);
}

static void write_quantities(SourceWriter *writer, Emitter emitter)
{
    const System *system = writer->system;
    ExprList constants = {0};
    emitter.type = emitter.constant_type = &measure_type;
    emitter.constants = &constants;
    Expr *roots = allocate(system->quantity_count, sizeof *roots);
    for (size_t i = 0; i < system->quantity_count; i++)
        roots[i] = system->quantities[i].value;
    source_define(writer, "QUANTITIES", system->quantity_count);
    emit_function(&writer->body, &emitter, "model_quantities", roots, system->quantity_count);
    write_constants(writer, emitter, "model_quantity_constants", "QUANTITY_CONSTANTS");
    free(roots);
}

static void write_structure(SourceWriter *writer)
{
    const System *system = writer->system;
    const Partition *groups = &system->partition;
    size_t *flags = allocate(system->dim, sizeof *flags);
    for (size_t i = 0; i < system->dof; i++)
        flags[system->velocity[i]] = true;
    source_lookup(writer, "POSITION", system->position, system->dof);
    source_lookup(writer, "VELOCITY", system->velocity, system->dof);
    source_lookup(writer, "IS_VELOCITY", flags, system->dim);
    free(flags);
    if (engine_of(writer->scheme->method)->users_code) /* it may use these names itself */
        return;
    source_define(writer, "IN_PARTS", writer->form.in_parts);
    source_define(writer, "DRIFTED_COUNT", groups->drifted_count);
    source_define(writer, "KICKED_COUNT", groups->kicked_count);
    source_lookup(writer, "DRIFTED", groups->drifted, groups->drifted_count);
    source_lookup(writer, "KICKED", groups->kicked, groups->kicked_count);
}

/* Negates the velocities. The result is in one block, which the caller frees as `rhs`. */
static CanonicalForm mirror(const System *system)
{
    ExprGraph *graph = system->graph;
    Expr *rhs = allocate(2 * system->dim, sizeof *rhs), *flip = rhs + system->dim;
    for (uint32_t i = 0; i < system->dim; i++) {
        flip[i] = expr_leaf(graph, OP_STATE, i);
        rhs[i] = system->rhs[i];
    }
    for (const size_t *v = system->velocity; v < system->velocity + system->dof; v++) {
        flip[*v] = expr_neg(graph, flip[*v]);
        rhs[*v] = expr_neg(graph, rhs[*v]);
    }
    expr_substitute(graph, rhs, system->dim, flip, rhs);
    return (CanonicalForm){.from_state = flip, .to_state = flip, .rhs = rhs};
}

/* The arrays of `change` are NULL if the stepper's state is the system's. */
static void write_sliding(SourceWriter *writer, const Emitter *emitter, const CanonicalForm *change)
{
    const System *system = writer->system, *own = system_own(system);
    ExprGraph *graph = system->graph;
    source_define(writer, "SLIDING_MODES", system->sliding->mode_count);
    source_define(writer, "ROWS_HAVE_EVENTS", own->events_act);
    text_printf(&writer->settings, "#define SLIDING_EVENT(e) ((int)EVENT_INDEX(e) >= %zu)\n",
                own->event_count);
    if (!system->sliding->settled)
        return;
    source_define(writer, "SLIDING_DRIFTS", true);
    Expr *moves = allocate(2 * system->dim, sizeof *moves), *stepped = moves + system->dim;
    for (uint32_t i = 0; i < system->dim; i++)
        stepped[i] = moves[i] =
            expr_sub(graph, system->sliding->settled[i], expr_leaf(graph, OP_STATE, i));
    for (size_t i = 0; change->to_state && i < system->dim; i++) {
        stepped[i] = expr_integer(graph, 0);
        for (uint32_t k = 0; k < system->dim; k++) {
            Expr slope =
                expr_derivative(graph, change->from_state[i], expr_leaf(graph, OP_STATE, k));
            stepped[i] = expr_add(graph, stepped[i], expr_mul(graph, slope, moves[k]));
        }
        expr_substitute(graph, stepped + i, 1, change->to_state, stepped + i);
    }
    emit_function(&writer->body, emitter, "model_settle", stepped, system->dim);
    free(moves);
}

void write_system(SourceWriter *writer)
{
    const System *system = writer->system;
    Precision precision = writer->scheme->precision;
    write_structure(writer);
    CanonicalForm mirrored = writer->form.mirrored ? mirror(system) : (CanonicalForm){0};
    const CanonicalForm *change = writer->form.canonical ? &system->canonical : &mirrored;
    const Expr *rhs = mirrored.rhs ? mirrored.rhs : formulation_rhs(&writer->form, system);
    ExprList constants = {0};
    Emitter emitter = {
        .graph = system->graph,
        .names = writer->names,
        .type = &real_type,
        .constant_type = &real_type,
        .constants = &constants,
        .outline = precision == PRECISION_QUAD, /* its arithmetic is all calls anyway */
        .most_values = &writer->most_values,
    };

    if (graph_table(system->graph, 0))
        source_define(writer, "USES_TABLES", true);
    Switches switches = switches_new(system->graph, rhs, system->dim);
    bool locate = writer->scheme->locate_events && (switches.count || system->events_act) &&
                  !writer->form.member_lanes;
    source_define(writer, "SWITCHES", switches.count);
    source_define(writer, "LOCATE_EVENTS", locate);
    Emitter held = emitter;
    held.held = locate ? &switches : NULL;
    write_for_stepper(writer, held, rhs);
    if (writer->form.holds_constraints)
        write_constraints(writer, held);
    if (locate || system->events_act)
        write_watched(writer, held, rhs, change->to_state);
    write_events(writer, &emitter);
    if (writer->form.member_lanes) {
        write_recorded(writer, &emitter, rhs, change->to_state);
        write_forcing(writer, &emitter, rhs);
    }
    if (system->sliding)
        write_sliding(writer, &held, change);

    write_guards(writer, &emitter, change->to_state);
    if (system->shifted && engine_of(writer->scheme->method)->users_code)
        emit_function(&writer->body, &emitter, "model_start", &system->start, 1);
    if (writer->scheme->method->traits & METHOD_NEEDS_CONSERVATION)
        write_level(writer, &emitter);

    emitter.outline = true; /* a timed run calls none of the rest in its loop */
    if (change->to_state) {
        emit_function(&writer->body, &emitter, "model_to_state", change->to_state, system->dim);
        emit_function(&writer->body, &emitter, "model_from_state", change->from_state, system->dim);
    }
    write_quantities(writer, emitter);
    write_constants(writer, emitter, "model_constants", "CONSTANTS");
    switches_free(&switches);
    free(mirrored.rhs);
}
