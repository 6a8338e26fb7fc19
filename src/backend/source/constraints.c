/* Writes the functions that kernel/steppers/constraints.h and rattle.h call. */
#include "backend/source/writer.h"

#include "base/memory.h"
#include "expr/subgraph.h"
#include "model/constraints/constraints.h"

/* The size of each coordinate, which its rounding scales with. One that is 0, as on a floor, still
 * takes in a trace of the others' through their corrections. The caller frees the result. */
static Expr *coordinate_sizes(const System *system)
{
    enum { TRACE = 100000000 };
    ExprGraph *graph = system->graph;
    Expr *sizes = allocate(system->dof, sizeof *sizes), all = expr_integer(graph, 0);
    for (uint32_t j = 0; j < system->dof; j++) {
        sizes[j] = magnitude(graph, expr_leaf(graph, OP_STATE, j));
        all = expr_add(graph, all, sizes[j]);
    }
    for (size_t j = 0; j < system->dof; j++)
        sizes[j] = expr_add(graph, sizes[j], expr_div(graph, all, expr_integer(graph, TRACE)));
    return sizes;
}

/* The residuals; for each, the sum of |G| times those sizes; and the size of each one's terms. */
static void write_residuals(SourceWriter *writer, const Emitter *emitter)
{
    const System *system = writer->system;
    const Constraints *set = system->constraints;
    ExprGraph *graph = system->graph;
    size_t m = set->count;
    Expr *roots = allocate(3 * m, sizeof *roots), *sizes = coordinate_sizes(system);
    for (size_t k = 0; k < m; k++) {
        roots[k] = set->held_residuals[k];
        roots[m + k] = expr_integer(graph, 0);
        for (size_t j = 0; j < system->dof; j++) {
            Expr slope = magnitude(graph, set->gradients[k * system->dof + j]);
            roots[m + k] = expr_add(graph, roots[m + k], expr_mul(graph, slope, sizes[j]));
        }
        roots[m + k] = constraint_masked(system, k, roots[m + k]);
        roots[2 * m + k] = size_of_terms(graph, set->residuals[k]);
    }
    emit_function(&writer->body, emitter, "model_residuals", roots, 3 * m);
    free(sizes);
    free(roots);
}

static void write_for_rattle(SourceWriter *writer, const Emitter *emitter)
{
    const System *system = writer->system;
    size_t n = system->dof;
    const Expr *accelerations = system->constraints->free;
    Expr *diagonal = allocate(n, sizeof *diagonal);
    for (size_t i = 0; i < n; i++)
        diagonal[i] = system->mass[i * n + i];
    source_define(writer, "FREE_USES_VELOCITIES", system->constraints->free_uses_velocities);
    emit_function(&writer->body, emitter, "model_free", accelerations, n);
    emit_function(&writer->body, emitter, "model_inertia", diagonal, n);
    free(diagonal);
}

void write_constraints(SourceWriter *writer, Emitter emitter)
{
    const System *system = writer->system;
    const Constraints *set = system->constraints;
    source_define(writer, "CONSTRAINTS", set->count);
    write_residuals(writer, &emitter);

    ExprList placed = {0};
    bool *unplaced = allocate(system->dim + set->count, sizeof *unplaced);
    for (size_t i = system->dof; i < system->dim + set->count; i++)
        unplaced[i] = true;
    emitter.velocity = unplaced;
    emitter.placed = &placed;
    emit_function(&writer->body, &emitter, "model_residual_rates", set->rates, set->count);
    emit_function(&writer->body, &emitter, "model_correction", set->correction, system->dof);
    if (writer->scheme->method->traits & METHOD_NEEDS_CONSTRAINTS)
        write_for_rattle(writer, &emitter);
    emitter.placed = NULL;
    emit_function(&writer->body, &emitter, "model_constraint_place", placed.items, placed.count);
    source_define(writer, "CONSTRAINT_PLACED", placed.count);
    free(placed.items);
    free(unplaced);
}
