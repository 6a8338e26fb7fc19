#include "backend/source/forcing.h"

#include "base/memory.h"
#include "expr/inverse_cubes.h"
#include "expr/reciprocals.h"
#include "expr/tape_rates.h"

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

/* Writes model_forcing, and `name`, which reads that one's outputs after the states. Gives how many
 * there are, and spoils the tape; or gives 0 and does nothing. Flags in `used`, unless NULL, the
 * forcing's parameters. */
static size_t write_apart(SourceWriter *writer, const Emitter *emitter, const char *name,
                          Tape *tape, size_t *used)
{
    unsigned *needed = allocate(tape->count, sizeof *needed);
    ExprList forcings = {0};
    bool apart = tape->count <= LARGEST_SPLIT && split(tape, needed, &forcings);
    if (apart) {
        for (size_t i = 0; used && i < tape->count; i++)
            if (tape->nodes[i].op == OP_PARAMETER && needed[i] & FOR_FORCING)
                used[tape->nodes[i].index] = true;
        const Tape part = {tape->nodes, tape->origin, tape->count, forcings.items, forcings.count};
        emit_tape(&writer->body, emitter, "model_forcing", &part);
        for (size_t k = 0; k < forcings.count; k++) {
            ExprNode *node = &tape->nodes[forcings.items[k]];
            node->op = OP_STATE;
            node->index = (uint32_t)(writer->system->dim + k);
        }
        emit_tape(&writer->body, emitter, name, tape);
    }
    free(forcings.items);
    free(needed);
    return apart ? forcings.count : 0;
}

/* The rates as model_rhs has them. */
static Tape tape_of_rates(const System *system, const Expr *rhs)
{
    Tape tape = tape_new(system->graph, rhs, system->dim);
    tape_share_reciprocals(&tape);
    return tape;
}

void write_forcing(SourceWriter *writer, const Emitter *emitter, const Expr *rhs)
{
    const System *system = writer->system;
    const Method *method = writer->scheme->method;
    bool takes_whole_rhs =
        engine_of(method)->accelerations || !(method->traits & METHOD_NEEDS_PARTITION);
    if (writer->scheme->adaptive || writer->form.implicit || !takes_whole_rhs)
        return;
    size_t *used = allocate(system->parameter_count, sizeof *used);
    Tape tape = tape_of_rates(system, rhs);
    size_t count = write_apart(writer, emitter, "model_forced_rhs", &tape, used);
    if (count) {
        source_define(writer, "FORCINGS", count);
        source_lookup(writer, "FORCING_USES", used, system->parameter_count);
    }
    tape_free(&tape);
    free(used);
}

void write_iterated(SourceWriter *writer, const Emitter *emitter, const Expr *rhs)
{
    Tape tape = tape_of_rates(writer->system, rhs);
    const char *name = "model_stage_rhs";
    /* A fixed step is solved to rounding, which this would add to. A float has too little range. */
    if (writer->scheme->method->engine == ENGINE_ADAPTIVE_COLLOCATION &&
        writer->scheme->precision == PRECISION_DOUBLE)
        tape_overlap_inverse_cubes(&tape);
    if (writer->form.differentiated) {
        emit_tape(&writer->body, emitter, name, &tape);
        tape_differentiate(&tape);
        name = "model_second_rates";
    }
    size_t count = write_apart(writer, emitter, name, &tape, NULL);
    if (count)
        source_define(writer, "STAGE_FORCINGS", count);
    else
        emit_tape(&writer->body, emitter, name, &tape);
    tape_free(&tape);
}
