/* Writes a system's Taylor recurrences as C: term n of every series, from the terms before it. */
#include "backend/source/writer.h"

#include <stdio.h>

#include "backend/source/loops.h"
#include "base/memory.h"
#include "expr/recurrence.h"

enum {
    NO_SLOT = -1,
    POWER_COLUMNS = 10,     /* the products that make up any whole power below 64 */
    SUMS_PER_LOOP = 12,     /* as many as stay in registers */
    SUMS_PER_STATEMENT = 4, /* the same in loops, where their columns take registers too */
    UNROLLED_TERMS = 400,
    LONGEST_UNKEPT = 800, /* in characters */
};

/* Of x[j][a] * x[n - j][b] for 0 < j < n, times j if it is weighted: a part of the sum of `slot`.
 */
typedef struct {
    int slot, a, b;
    bool weighted;
    size_t loop; /* that it shares, if unrolled */
} Convolution;

typedef struct {
    Recurrences list;
    int *slot;     /* each item's column of the series */
    Expr *by_slot; /* and back */
    size_t slot_count;
    size_t column_count; /* the slots, and then the powers' own columns */
    bool rolled;
    bool *kept;    /* by item: its terms must be in its column */
    char **unkept; /* by item: its term, if that is not in its column; else NULL */
    Convolution *sums;
    char **terms; /* statements, marked as in loops.h */
    size_t sum_count, term_count;
    Text term; /* the one that is being written */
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

static void add_to_sum(Series *series, int slot, bool weighted, int a, int b)
{
    size_t loop = series->sum_count / SUMS_PER_LOOP;
    *APPEND(series->sums, series->sum_count) = (Convolution){slot, a, b, weighted, loop};
}

/* The name of a slot's sum, once all has been added to it. */
static NumberText sum_of(const Series *series, int slot)
{
    NumberText name = {"0"};
    if (!series->rolled)
        snprintf(name.text, sizeof name.text, "s%d", slot);
    else if (series->sum_count && series->sums[series->sum_count - 1].slot == slot)
        snprintf(name.text, sizeof name.text, "w[@%d]", slot);
    return name;
}

static void write_chain_rule(Series *series, const Recurrence *item, int self)
{
    if (op_table[item->node.op].in_roots) /* as in series_of_root */
        text_printf(&series->term, "x[0][#%d] == 0 ? 0 : ", self);
    Text ends = {0};
    for (int k = 0; k < 2; k++) {
        if (item->slope[k] == EXPR_NONE)
            continue;
        int a = series->slot[item->node.operand[k]], slope = series->slot[item->slope[k]];
        add_to_sum(series, self, true, a, slope);
        text_printf(&ends, " + x[n][$%d] * x[0][#%d]", a, slope);
    }
    text_printf(&series->term, "%s * inverse%s", sum_of(series, self).text, text_get(&ends));
    text_free(&ends);
}

static bool is_constant(const Series *series, Expr item)
{
    return series->list.items[item].rule == RULE_CONSTANT;
}

/* Whether its term n takes only its operands' terms n, each once. */
static bool is_linear(const Series *series, const Recurrence *item)
{
    return item->rule == RULE_ADD || item->rule == RULE_SUB || item->rule == RULE_NEG ||
           (item->rule == RULE_MUL &&
            (is_constant(series, item->a) || is_constant(series, item->b)));
}

/* In loops, a term that only one linear item reads stands in that item's statement. */
static void find_kept_terms(Series *series)
{
    const Recurrences *list = &series->list;
    bool *read = allocate(list->count, sizeof *read);
    for (size_t i = 0; i < list->root_count; i++)
        series->kept[list->roots[i]] = true;
    for (size_t i = 0; i < list->count; i++) {
        const Recurrence *item = &list->items[i];
        series->kept[i] |= !series->rolled || !(is_linear(series, item) || item->rule == RULE_MUL ||
                                                item->rule == RULE_CONSTANT);
        for (int k = 0; item->rule != RULE_CONSTANT && k < op_arity(item->node.op); k++) {
            Expr operand = item->node.operand[k];
            series->kept[operand] |=
                !is_linear(series, item) || (read[operand] && !is_constant(series, operand));
            read[operand] = true;
        }
        for (int k = 0; k < 2; k++)
            if (item->slope[k] != EXPR_NONE)
                series->kept[item->slope[k]] = true;
    }
    free(read);
}

/* Adds an operand's term n, and then `after`. */
static void write_operand(Series *series, Expr item, const char *after)
{
    if (series->unkept[item])
        text_printf(&series->term, "(%s)%s", series->unkept[item], after);
    else
        text_printf(&series->term, "x[n][$%d]%s", series->slot[item], after);
}

static void write_product(Series *series, const Recurrence *item, int self)
{
    int a = series->slot[item->a], b = series->slot[item->b];
    if (is_linear(series, item)) {
        bool first = is_constant(series, item->a);
        write_operand(series, first ? item->b : item->a, " * ");
        text_printf(&series->term, "x[0][#%d]", first ? a : b);
    } else {
        add_to_sum(series, self, false, a, b);
        text_printf(&series->term,
                    "REAL(muladd)(x[n][$%d], x[0][#%d], REAL(muladd)(x[0][#%d], x[n][$%d], %s))", a,
                    b, a, b, sum_of(series, self).text);
    }
}

static void write_branch(Series *series, const Emitter *emitter, const Recurrence *item)
{
    int held = held_side(emitter, series->list.tape.origin[item->a]);
    text_printf(&series->term, "REAL(%s)(", op_table[item->node.op].c_name);
    if (held >= 0)
        text_printf(&series->term, "sides[#%d] != 0 ? sides[#%d] : ", held, held);
    text_printf(&series->term, "x[0][#%d], x[n][$%d], x[n][$%d])", series->slot[item->a],
                series->slot[item->b], series->slot[item->node.operand[2]]);
}

static void write_term(Series *series, const Emitter *emitter, Expr i)
{
    const Recurrence *item = &series->list.items[i];
    int self = series->slot[i], arity = op_arity(item->node.op);
    int a = arity > 0 ? series->slot[item->a] : 0, b = arity > 1 ? series->slot[item->b] : 0;
    Text *out = &series->term;
    switch (item->rule) {
    case RULE_STATE: /* never written: the stepper sets it */
    case RULE_CONSTANT:
    case RULE_LEVEL:
        text_add(out, series->kept[i] ? "0" : "(real)0");
        break;
    case RULE_TIME:
        text_add(out, "n == 1");
        break;
    case RULE_ADD:
    case RULE_SUB:
        write_operand(series, item->a, item->rule == RULE_ADD ? " + " : " - ");
        write_operand(series, item->b, "");
        break;
    case RULE_NEG:
        text_add(out, "-");
        write_operand(series, item->a, "");
        break;
    case RULE_MUL:
        write_product(series, item, self);
        break;
    case RULE_DIV:
        if (!is_constant(series, item->b))
            add_to_sum(series, self, false, b, self);
        text_printf(out, "(x[n][$%d] - REAL(muladd)(x[n][$%d], x[0][#%d], %s)) * (1 / x[0][#%d])",
                    a, b, self, sum_of(series, self).text, b);
        break;
    case RULE_SQRT:
        add_to_sum(series, self, false, self, self);
        text_printf(out, "series_of_root(x[n][$%d] - %s, x[0][#%d])", a, sum_of(series, self).text,
                    self);
        break;
    case RULE_POWER:
        text_printf(out, "series_of_power(n, x, $%d, $%d, x[0][#%d], #%zu)", self, a, b,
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
    if (series->kept[i] || out->length > LONGEST_UNKEPT)
        *APPEND(series->terms, series->term_count) =
            string_printf("x[n][$%d] = %s;", self, text_get(out));
    else
        series->unkept[i] = text_take(out);
    text_free(out);
}

static const char over_terms[] = "for (int j = 1; j < n; j++) {";

/* One pass of a convolution's loop, which adds to the variable s`variable`. */
static void write_addition(Text *out, const Convolution *sum, int variable)
{
    text_printf(out, "s%d = REAL(muladd)(%sx[j][#%d], x[n - j][#%d], s%d);", variable,
                sum->weighted ? "(real)j * " : "", sum->a, sum->b, variable);
}

static bool has_term(const Series *series, Expr i)
{
    return series->slot[i] != NO_SLOT && series->list.items[i].rule != RULE_STATE;
}

/* Sums share loops, since none needs a term n: side by side, they hide each other's latency. */
static void write_unrolled(Text *body, const Series *series)
{
    Text marked = {0};
    for (Expr i = 0; i < series->list.count; i++)
        if (has_term(series, i))
            text_printf(&marked, "    __attribute__((unused)) real s%d = 0;\n", series->slot[i]);
    for (size_t k = 0; k < series->sum_count; k++) {
        if (k % SUMS_PER_LOOP == 0)
            text_printf(&marked, "%s    %s\n", k ? "    }\n" : "", over_terms);
        text_add(&marked, "        ");
        write_addition(&marked, &series->sums[k], series->sums[k].slot);
        text_add(&marked, k + 1 < series->sum_count ? "\n" : "\n    }\n");
    }
    for (size_t k = 0; k < series->term_count; k++)
        text_printf(&marked, "    %s\n", series->terms[k]);
    write_unmarked(body, text_get(&marked));
    text_free(&marked);
}

/* One statement for some sums. Two for one slot take turns only where they would if unrolled, so
 * that they round alike. */
static void add_sums(Statements *statements, const Convolution *sums, size_t count)
{
    Text start = {0}, loop = {0}, end = {0};
    int variable = -1;
    for (size_t k = 0; k < count; k++) {
        if (k == 0 || sums[k].slot != sums[k - 1].slot) {
            text_printf(&start, "real s%d = 0; ", ++variable);
            text_printf(&end, "w[@%d] = s%d; ", sums[k].slot, variable);
        } else if (sums[k].loop != sums[k - 1].loop) {
            text_printf(&loop, "} %s", over_terms);
        }
        write_addition(&loop, &sums[k], variable);
    }
    char *statement = string_printf("{ %s%s%s} %s}", text_get(&start), over_terms, text_get(&loop),
                                    text_get(&end));
    statements_add(statements, statement);
    free(statement);
    text_free(&start);
    text_free(&loop);
    text_free(&end);
}

static void write_rolled(Text *before, Text *body, const Series *series, size_t dim,
                         const CSignature *signature)
{
    Statements *statements = statements_new(dim);
    Convolution waiting[2][SUMS_PER_STATEMENT] = {0}; /* by `weighted`, for few shapes */
    size_t counts[2] = {0};
    for (size_t k = 0; k < series->sum_count; k++) {
        const Convolution *sum = &series->sums[k];
        if (k + 1 < series->sum_count && sum[1].slot == sum->slot) {
            add_sums(statements, sum, 2);
            k++;
            continue;
        }
        size_t *count = &counts[sum->weighted];
        waiting[sum->weighted][*count] = *sum;
        *count = (*count + 1) % SUMS_PER_STATEMENT;
        if (*count == 0)
            add_sums(statements, waiting[sum->weighted], SUMS_PER_STATEMENT);
    }
    for (int weighted = 0; weighted < 2; weighted++)
        if (counts[weighted])
            add_sums(statements, waiting[weighted], counts[weighted]);
    for (size_t k = 0; k < series->term_count; k++)
        statements_add(statements, series->terms[k]);
    write_loops(before, body, statements, signature);
    statements_free(statements);
}

static void write_next(SourceWriter *writer, const Series *series)
{
    static const CSignature signature = {
        "model_series_next", "const scalar *sides, int n, scalar inverse, real x[][SERIES_NODES]",
        "sides, n, inverse, x", "real"};
    Text body = {0};
    text_add(&writer->body, "#include \"number/series.h\"\n");
    if (series->rolled)
        write_rolled(&writer->body, &body, series, writer->system->dim, &signature);
    else
        write_unrolled(&body, series);
    text_printf(&writer->body,
                "%s void %s(%s)\n{\n    (void)sides, (void)inverse, (void)x;\n%s}\n\n",
                series->rolled ? "OUTLINE" : "INLINE", signature.name, signature.parameters,
                text_get(&body));
    text_free(&body);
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

    series.rolled = !emitter->names && series.slot_count - dim > UNROLLED_TERMS;
    series.kept = allocate(series.list.count, sizeof *series.kept);
    series.unkept = allocate(series.list.count, sizeof *series.unkept);
    find_kept_terms(&series);
    series.column_count = series.slot_count;
    for (Expr i = 0; i < series.list.count; i++)
        if (has_term(&series, i))
            write_term(&series, emitter, i);
    source_define(writer, "SERIES_NODES", series.column_count);
    source_define(writer, "POWER_COLUMNS", POWER_COLUMNS);
    write_next(writer, &series);

    free(series.sums);
    free(series.kept);
    strings_free(series.unkept, series.list.count);
    strings_free(series.terms, series.term_count);
    recurrences_free(&series.list);
    free(series.slot);
    free(series.by_slot);
    free(slopes);
}
