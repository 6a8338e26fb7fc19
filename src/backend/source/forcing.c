#include "backend/source/forcing.h"

#include "base/memory.h"

enum { LARGEST_SPLIT = 400 }; /* in nodes: a step's forcing is kept on the stack */
enum { FOR_RATES = 1, FOR_FORCING = 2 };

static bool is_forcing(const ExprNode *node)
{
    bool arithmetic = node->op == OP_ADD || node->op == OP_SUB || node->op == OP_MUL ||
                      node->op == OP_DIV || node->op == OP_NEG;
    return op_arity(node->op) > 0 && !arithmetic && node->uses & USES_TIME &&
           !(node->uses & USES_STATE);
}

/* Marks what each node is needed for, and lists the outermost forcings. Gives false if the parts
 * might round otherwise than the whole: a product that both need would be fused in each, and what a
 * switch compares is computed as typed. */
static bool split(const Tape *tape, unsigned *needed, ExprList *forcings)
{
    for (size_t r = 0; r < tape->root_count; r++)
        needed[tape->roots[r]] = FOR_RATES;
    for (Expr i = (Expr)tape->count; i-- > 0;) {
        const ExprNode *node = &tape->nodes[i];
        if (needed[i] & FOR_RATES && is_forcing(node)) {
            expr_list_add(forcings, i);
            needed[i] = FOR_FORCING;
        }
        bool shared = needed[i] == (FOR_RATES | FOR_FORCING) && node_varies(node);
        if ((shared && node->op != OP_TIME) || op_compares(node->op))
            return false;
        for (int k = 0; k < op_arity(node->op); k++)
            needed[node->operand[k]] |= needed[i];
    }
    return forcings->count > 0;
}

void write_forcing(SourceWriter *writer, const Emitter *emitter, const Expr *rhs)
{
    const System *system = writer->system;
    const Method *method = writer->scheme->method;
    bool takes_whole_rhs =
        engine_of(method)->accelerations || !(method->traits & METHOD_NEEDS_PARTITION);
    if (writer->scheme->adaptive || writer->form.implicit || !takes_whole_rhs)
        return;
    Tape tape = tape_new(system->graph, rhs, system->dim);
    unsigned *needed = allocate(tape.count, sizeof *needed);
    size_t *used = allocate(system->parameter_count, sizeof *used);
    ExprList forcings = {0};
    if (tape.count <= LARGEST_SPLIT && split(&tape, needed, &forcings)) {
        for (size_t i = 0; i < tape.count; i++)
            if (tape.nodes[i].op == OP_PARAMETER && needed[i] & FOR_FORCING)
                used[tape.nodes[i].index] = true;
        source_define(writer, "FORCINGS", forcings.count);
        source_lookup(writer, "FORCING_USES", used, system->parameter_count);
        const Tape part = {tape.nodes, tape.origin, tape.count, forcings.items, forcings.count};
        emit_tape(&writer->body, emitter, "model_forcing", &part);
        for (size_t k = 0; k < forcings.count; k++) {
            ExprNode *node = &tape.nodes[forcings.items[k]];
            node->op = OP_STATE;
            node->index = (uint32_t)(system->dim + k);
        }
        emit_tape(&writer->body, emitter, "model_forced_rhs", &tape);
    }
    free(forcings.items);
    free(used);
    free(needed);
    tape_free(&tape);
}
