#include "model/constraints/constraints.h"

#include <string.h>

#include "base/memory.h"
#include "expr/subgraph.h"

char *constraint_symbol(const char *name, const char *suffix)
{
    int stem = (int)strcspn(name, "[");
    return string_printf("%.*s%s%s", stem, name, suffix, name + stem);
}

void constraints_free(Constraints *set)
{
    if (!set)
        return;
    for (size_t k = 0; k < set->count; k++)
        free(set->items[k].name);
    free(set->items);
    free(set->exprs);
    free(set);
}

Expr constraint_input(const System *system, size_t k)
{
    return expr_leaf(system->graph, OP_STATE, (uint32_t)(system->dim + k));
}

void constraints_with_inputs(const System *system, const Expr *inputs, const Expr *roots,
                             size_t count, Expr *out)
{
    size_t dim = system->dim, width = dim + system->constraints->count;
    Expr *states = allocate(width, sizeof *states);
    for (uint32_t i = 0; i < width; i++)
        states[i] = i < dim ? expr_leaf(system->graph, OP_STATE, i) : inputs[i - dim];
    expr_substitute(system->graph, roots, count, states, out);
    free(states);
}

/* A branch, not a product, since a slack string's gradient may be undefined. */
Expr constraint_masked(const System *system, size_t k, Expr expr)
{
    Expr operands[] = {system->constraints->items[k].mode, expr, expr_integer(system->graph, 0)};
    return expr == operands[2] ? expr : expr_apply(system->graph, OP_IF_ABOVE, operands);
}
