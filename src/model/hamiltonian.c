/* [hamiltonian]: Hamilton's equations, q' = dH/dp and p' = -dH/dq. */
#include <string.h>

#include "base/memory.h"
#include "expr/simplify.h"
#include "expr/speed.h"
#include "model/coordinates.h"

static char *default_momentum_name(const char *coordinate)
{
    return string_printf("p_%s", coordinate);
}

void hamiltonian_declare(Builder *builder)
{
    static const char *const keys[] = {"coordinates", "momenta", "H"};
    const ConfigSection *section = builder->dynamics;
    for (size_t i = 0; i < section->entry_count; i++)
        check_dynamics_key(builder, &section->entries[i], keys, COUNT_OF(keys),
                           "[hamiltonian] takes coordinates, momenta and H; a named expression "
                           "goes in [definitions], and friction needs [lagrangian] or [equations]");
    declare_coordinates(builder,
                        &(Partners){"momenta", default_momentum_name, .are_velocities = false});
}

/* False if the equations are too large. */
static bool derive_hamiltons_equations(System *system, Expr hamiltonian)
{
    ExprGraph *graph = system->graph;
    size_t dim = system->dim, n = dim / 2;
    Expr *rhs = system->rhs = allocate(dim, sizeof *rhs);
    for (uint32_t i = 0; i < dim; i++) {
        Expr slope = expr_derivative(graph, hamiltonian, expr_leaf(graph, OP_STATE, i));
        rhs[(i + n) % dim] = i < n ? expr_neg(graph, slope) : slope;
        if (graph_size(graph) > GRAPH_LIMIT)
            return false;
    }
    system->hamiltons_equations = allocate(dim, sizeof(Expr));
    expr_simplify(graph, rhs, dim, NULL, FORM_READABLE, system->hamiltons_equations);
    expr_simplify(graph, rhs, dim, NULL, FORM_FAST, rhs);
    expr_share_angles(graph, rhs, dim);
    return graph_size(graph) <= GRAPH_LIMIT;
}

/* With unit masses the momenta are the velocities, and the system is of second order. */
static void pair_unit_masses(Builder *builder)
{
    const System *system = builder->system;
    uint32_t n = (uint32_t)system->dim / 2;
    for (uint32_t i = 0; i < n; i++)
        if (system->rhs[i] != expr_leaf(builder->graph, OP_STATE, n + i))
            return;
    for (size_t i = 0; i < n; i++)
        declare_pair(builder, i, n + i);
}

void hamiltonian_read(Builder *builder)
{
    System *system = builder->system;
    ExprGraph *graph = builder->graph;
    const ConfigEntry *entry = builder_entry(builder, "H");
    Expr hamiltonian = EXPR_NONE;
    if (!entry)
        error_add(builder->err, builder->dynamics->place,
                  "[hamiltonian] has no H; add a line such as 'H = p^2/2 - cos(q)'");
    else if (strchr(entry->value, '\''))
        error_add(builder->err, entry->place,
                  "H is a function of the coordinates and momenta, not of velocities; write it "
                  "with the momenta, or use [lagrangian]");
    else
        hamiltonian = builder_parse(builder, entry);
    if (entry && !builder_failed(builder) && !derive_hamiltons_equations(system, hamiltonian))
        error_add(builder->err, entry->place,
                  "the equations of motion are too large: the limit is %d operations", GRAPH_LIMIT);
    builder_learn_rates(builder);
    if (!scope_find_text(&builder->scope, "H"))
        scope_bind(&builder->scope, (Binding){"H", .expr = hamiltonian});
    if (builder_failed(builder))
        return;
    pair_unit_masses(builder);
    define_quantity(system, ENERGY, hamiltonian,
                    expr_derivative(graph, hamiltonian, expr_leaf(graph, OP_TIME, 0)));
}

/* H may be switched at a set time; that takes no impulse. */
void hamiltonian_check_jumps(const Builder *builder, const double *values)
{
    refuse_jump(builder, values, builder->system->quantities[ENERGY].value, USES_STATE, "H", "H");
}
