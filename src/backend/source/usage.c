#include "backend/source/usage.h"

#include "base/memory.h"

typedef struct {
    const Emitter *emitter;
    const Tape *tape;
    Usage *usage;
} UsageSearch;

static Origin origin_of(const UsageSearch *search, Expr i)
{
    const ExprNode *node = &search->tape->nodes[i];
    bool operation = op_arity(node->op) > 0;
    if (search->tape->origin[i] == EXPR_NONE)
        return COMPUTED;
    if (search->emitter->constants && !node_varies(node) && (operation || node->op == OP_PARAMETER))
        return FROM_CONSTANTS;
    if (search->emitter->placed && operation && !search->usage[i].uses_velocity)
        return FROM_PLACED;
    return COMPUTED;
}

static void find_velocity_users(const UsageSearch *search)
{
    for (Expr i = 0; i < search->tape->count; i++) {
        const ExprNode *node = &search->tape->nodes[i];
        Usage *usage = &search->usage[i];
        usage->sine = usage->cosine = EXPR_NONE;
        usage->uses_velocity = node->op == OP_STATE && search->emitter->velocity &&
                               search->emitter->velocity[node->index];
        for (int k = 0; k < op_arity(node->op); k++)
            usage->uses_velocity |= search->usage[node->operand[k]].uses_velocity;
    }
}

bool output_is_written(const Emitter *emitter, const Tape *tape, size_t output)
{
    const ExprNode *root = &tape->nodes[tape->roots[output]];
    return !(emitter->sparse && root->op == OP_NUMBER && root->value == 0);
}

/* Counts each node's users, from the roots down, and gives the number of operations. */
static size_t count_users(const UsageSearch *search)
{
    const Tape *tape = search->tape;
    size_t operations = 0;
    for (size_t r = 0; r < tape->root_count; r++) {
        search->usage[tape->roots[r]].compared = search->emitter->compared;
        search->usage[tape->roots[r]].output = true;
        search->usage[tape->roots[r]].users += output_is_written(search->emitter, tape, r);
    }
    for (Expr i = (Expr)tape->count; i-- > 0;) {
        const ExprNode *node = &tape->nodes[i];
        Usage *usage = &search->usage[i];
        if (!usage->users || (usage->origin = origin_of(search, i)) != COMPUTED)
            continue;
        int arity = op_arity(node->op);
        operations += node->op == OP_SIN || node->op == OP_COS ? 8 : arity > 0;
        usage->by_inverse = node->op == OP_DIV && !usage->compared && search->emitter->constants &&
                            !node_varies(&tape->nodes[node->operand[1]]) &&
                            tape->origin[node->operand[1]] != EXPR_NONE;
        bool compares = op_compares(node->op);
        for (int k = 0; k < arity - usage->by_inverse; k++) {
            search->usage[node->operand[k]].users++;
            search->usage[node->operand[k]].compared |= usage->compared || (compares && k == 0);
        }
        if (node->op == OP_SIN)
            search->usage[node->operand[0]].sine = i;
        if (node->op == OP_COS)
            search->usage[node->operand[0]].cosine = i;
    }
    return operations;
}

static bool can_fuse(const UsageSearch *search, Expr i)
{
    const Usage *usage = &search->usage[i];
    return search->tape->nodes[i].op == OP_MUL && usage->origin == COMPUTED && usage->users == 1 &&
           !usage->compared && !usage->output;
}

/* Of two products, the later node tends to be the one that is waited for, so it is the one fused.
 */
static void choose_fusions(const UsageSearch *search)
{
    for (Expr i = 0; i < search->tape->count; i++) {
        const ExprNode *node = &search->tape->nodes[i];
        const Usage *usage = &search->usage[i];
        if (!usage->users || usage->origin != COMPUTED ||
            (node->op != OP_ADD && node->op != OP_SUB))
            continue;
        Expr a = node->operand[0], b = node->operand[1];
        Expr later = a > b ? a : b, earlier = a > b ? b : a;
        if (can_fuse(search, later))
            search->usage[later].fused = true;
        else if (can_fuse(search, earlier))
            search->usage[earlier].fused = true;
    }
}

Usage *usage_of(const Emitter *emitter, const Tape *tape, size_t *operations)
{
    UsageSearch search = {emitter, tape, allocate(tape->count, sizeof *search.usage)};
    find_velocity_users(&search);
    *operations = count_users(&search);
    choose_fusions(&search);
    return search.usage;
}
