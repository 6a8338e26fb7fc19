/* Writes a system's Taylor recurrences as C: term n of every series, from the terms before it. */
#include "backend/source/writer.h"

#include "base/memory.h"
#include "expr/recurrence.h"

enum {
    NO_SLOT = -1,
    POWER_COLUMNS = 10, /* the products that make up any whole power below 64 */
    SUMS_PER_LOOP = 12  /* as many as stay in registers */
};

typedef struct {
    Recurrences list;
    int *slot;     /* each item's column of the series */
    Expr *by_slot; /* and back */
    size_t slot_count;
    size_t column_count; /* the slots, and then the powers' own columns */
    size_t sum_count;
    Text sums, loop, terms;
} Series;

static void give_slot(Series *series, Expr node)
{
    if (series->slot[node] == NO_SLOT) {
        series->slot[node] = (int)series->slot_count;
        *APPEND(series->by_slot, series->slot_count) = node;
    }
}

static void give_slots(Series *series)
{
    const Tape *tape = &series->list.tape;
    series->slot = allocate(tape->count, sizeof *series->slot);
    for (size_t i = 0; i < tape->count; i++)
        series->slot[i] = NO_SLOT;
    for (size_t r = 0; r < tape->root_count; r++)
        give_slot(series, tape->roots[r]);
    for (size_t i = 0; i < tape->count; i++)
        for (int k = 0; node_varies(&tape->nodes[i]) && k < op_arity(tape->nodes[i].op); k++)
            give_slot(series, tape->nodes[i].operand[k]);
}

/* Adds weight * x[j][a] * x[n - j][b], for 0 < j < n, to the sum of `slot`. Sums share loops,
 * since none needs a term n: side by side, they hide each other's latency. */
static void add_to_sum(Series *series, int slot, const char *weight, int a, int b)
{
    if (series->sum_count++ % SUMS_PER_LOOP == 0)
        text_printf(&series->loop, "%s    for (int j = 1; j < n; j++) {\n",
                    series->sum_count > 1 ? "    }\n" : "");
    text_printf(&series->loop, "        s%d = REAL(muladd)(%sx[j][%d], x[n - j][%d], s%d);\n", slot,
                weight, a, b, slot);
}

static void write_chain_rule(Series *series, const Recurrence *item, int self)
{
    if (op_table[item->node.op].in_roots) /* as in series_of_root */
        text_printf(&series->terms, "x[0][%d] == 0 ? 0 : ", self);
    text_printf(&series->terms, "s%d * inverse", self);
    for (int k = 0; k < 2; k++) {
        if (item->slope[k] == EXPR_NONE)
            continue;
        int a = series->slot[item->node.operand[k]], slope = series->slot[item->slope[k]];
        add_to_sum(series, self, "(real)j * ", a, slope);
        text_printf(&series->terms, " + x[n][%d] * x[0][%d]", a, slope);
    }
}

static bool is_constant(const Series *series, Expr item)
{
    return series->list.items[item].rule == RULE_CONSTANT;
}

static void write_product(Series *series, const Recurrence *item, int self)
{
    int a = series->slot[item->a], b = series->slot[item->b];
    if (is_constant(series, item->a)) {
        text_printf(&series->terms, "x[n][%d] * x[0][%d]", b, a);
    } else if (is_constant(series, item->b)) {
        text_printf(&series->terms, "x[n][%d] * x[0][%d]", a, b);
    } else {
        add_to_sum(series, self, "", a, b);
        text_printf(&series->terms,
                    "REAL(muladd)(x[n][%d], x[0][%d], REAL(muladd)(x[0][%d], x[n][%d], s%d))", a, b,
                    a, b, self);
    }
}

static void write_branch(Series *series, const Emitter *emitter, const Recurrence *item)
{
    int held = held_side(emitter, series->list.tape.origin[item->a]);
    text_printf(&series->terms, "REAL(%s)(", op_table[item->node.op].c_name);
    if (held >= 0)
        text_printf(&series->terms, "sides[%d] != 0 ? sides[%d] : ", held, held);
    text_printf(&series->terms, "x[0][%d], x[n][%d], x[n][%d])", series->slot[item->a],
                series->slot[item->b], series->slot[item->node.operand[2]]);
}

static void write_term(Series *series, const Emitter *emitter, Expr i)
{
    const Recurrence *item = &series->list.items[i];
    int self = series->slot[i], arity = op_arity(item->node.op);
    int a = arity > 0 ? series->slot[item->a] : 0, b = arity > 1 ? series->slot[item->b] : 0;
    Text *out = &series->terms;
    text_printf(&series->sums, "    __attribute__((unused)) real s%d = 0;\n", self);
    text_printf(out, "    x[n][%d] = ", self);
    switch (item->rule) {
    case RULE_STATE: /* never written: the stepper sets it */
    case RULE_CONSTANT:
    case RULE_LEVEL:
        text_add(out, "0");
        break;
    case RULE_TIME:
        text_add(out, "n == 1");
        break;
    case RULE_ADD:
    case RULE_SUB:
        text_printf(out, "x[n][%d] %s x[n][%d]", a, item->rule == RULE_ADD ? "+" : "-", b);
        break;
    case RULE_NEG:
        text_printf(out, "-x[n][%d]", a);
        break;
    case RULE_MUL:
        write_product(series, item, self);
        break;
    case RULE_DIV:
        if (!is_constant(series, item->b))
            add_to_sum(series, self, "", b, self);
        text_printf(out, "(x[n][%d] - REAL(muladd)(x[n][%d], x[0][%d], s%d)) * (1 / x[0][%d])", a,
                    b, self, self, b);
        break;
    case RULE_SQRT:
        add_to_sum(series, self, "", self, self);
        text_printf(out, "series_of_root(x[n][%d] - s%d, x[0][%d])", a, self, self);
        break;
    case RULE_POWER:
        text_printf(out, "series_of_power(n, x, %d, %d, x[0][%d], %zu)", self, a, b,
                    series->column_count);
        series->column_count += POWER_COLUMNS;
        break;
    case RULE_BRANCH:
        write_branch(series, emitter, item);
        break;
    case RULE_CHAIN:
        write_chain_rule(series, item, self);
        break;
    }
    text_add(out, ";\n");
}

void write_series(SourceWriter *writer, const Emitter *emitter, const Expr *rhs)
{
    size_t dim = writer->system->dim;
    Series series = {.list = recurrences_in_graph(emitter->graph, rhs, dim)};
    give_slots(&series);

    size_t *slopes = allocate(dim, sizeof *slopes);
    for (size_t i = 0; i < dim; i++)
        slopes[i] = (size_t)series.slot[series.list.roots[i]];
    source_lookup(writer, "SLOPE_NODE", slopes, dim);

    Tape every_slot = series.list.tape;
    every_slot.roots = series.by_slot;
    every_slot.root_count = series.slot_count;
    emit_tape(&writer->body, emitter, "model_series_start", &every_slot);

    series.column_count = series.slot_count;
    for (Expr i = 0; i < series.list.count; i++)
        if (series.slot[i] != NO_SLOT && series.list.items[i].rule != RULE_STATE)
            write_term(&series, emitter, i);
    source_define(writer, "SERIES_NODES", series.column_count);
    source_define(writer, "POWER_COLUMNS", POWER_COLUMNS);
    text_printf(&writer->body,
                "#include \"number/series.h\"\n"
                "INLINE void model_series_next(const scalar *sides, int n, scalar inverse, "
                "real x[][SERIES_NODES])\n{\n    (void)sides, (void)inverse, (void)x;\n%s"
                "%s%s%s}\n\n",
                text_get(&series.sums), text_get(&series.loop), series.sum_count ? "    }\n" : "",
                text_get(&series.terms));

    text_free(&series.sums);
    text_free(&series.loop);
    text_free(&series.terms);
    recurrences_free(&series.list);
    free(series.slot);
    free(series.by_slot);
    free(slopes);
}
