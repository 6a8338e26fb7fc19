/* Stretch k lies between rows k - 1 and k, so stretches 0 and `count` are the level ends.
 * kernel/number/table.h does the same in a kernel's types. */
#include "expr/table.h"

#include <math.h>

Expr expr_table(ExprGraph *graph, const char *name, const double *x, const double *y, size_t count,
                Expr argument)
{
    Expr data = graph_add_table(graph, name, x, y, count);
    Expr stretch = graph_intern(graph, OP_STRETCH, argument, data, EXPR_NONE);
    return graph_intern(graph, OP_TABLE, argument, stretch, data);
}

static size_t stretch_at(const LookupTable *table, double u)
{
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table->x[middle] <= u)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Not so the stretch between two rows at one x, which a reference passes through at a jump. */
static bool is_sloping(const LookupTable *table, double stretch)
{
    return stretch >= 1 && stretch < (double)table->count &&
           table->x[(size_t)stretch - 1] < table->x[(size_t)stretch];
}

double table_apply(const ExprNode *node, double a, double b)
{
    const LookupTable *table = node->table;
    if (isnan(a) || isnan(b))
        return NAN;
    if (node->op == OP_STRETCH)
        return (double)stretch_at(table, a);
    if (node->op == OP_STRETCH_START)
        return a < 1 ? -INFINITY : a > (double)table->count ? INFINITY : table->x[(size_t)a - 1];
    if (!is_sloping(table, b))
        return node->op == OP_TABLE ? table->y[(size_t)fmin(fmax(b, 0), (double)table->count - 1)]
                                    : 0;
    const double *x = table->x + (size_t)b - 1, *y = table->y + (size_t)b - 1;
    double slope = (y[1] - y[0]) / (x[1] - x[0]);
    return node->op == OP_TABLE ? y[0] + slope * (a - x[0]) : slope;
}

void table_apply_mpfr(mpfr_ptr out, const ExprNode *node, mpfr_srcptr a, mpfr_srcptr b)
{
    const LookupTable *table = node->table;
    double stretch = mpfr_get_d(b, MPFR_RNDN);
    if (op_arity(node->op) == 2 || !is_sloping(table, stretch)) {
        /* Rounding down keeps a number on its side of every row. */
        mpfr_set_d(out, table_apply(node, mpfr_get_d(a, MPFR_RNDD), stretch), MPFR_RNDN);
        return;
    }
    const double *x = table->x + (size_t)stretch - 1, *y = table->y + (size_t)stretch - 1;
    mpfr_t slope, run;
    mpfr_inits2(mpfr_get_prec(out) + 64, slope, run, (mpfr_ptr)NULL);
    mpfr_set_d(slope, y[1], MPFR_RNDN);
    mpfr_sub_d(slope, slope, y[0], MPFR_RNDN);
    mpfr_set_d(run, x[1], MPFR_RNDN);
    mpfr_sub_d(run, run, x[0], MPFR_RNDN);
    mpfr_div(slope, slope, run, MPFR_RNDN);
    if (node->op == OP_TABLE) {
        mpfr_sub_d(run, a, x[0], MPFR_RNDN);
        mpfr_mul(run, run, slope, MPFR_RNDN);
        mpfr_add_d(out, run, y[0], MPFR_RNDN);
    } else {
        mpfr_set(out, slope, MPFR_RNDN);
    }
    mpfr_clears(slope, run, (mpfr_ptr)NULL);
}
