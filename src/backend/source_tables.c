/* Writes a method's coefficients as the constant tables that its engine's header reads. */
#include "backend/draft.h"

#include <math.h>

#include "base/memory.h"
#include "expr/multiprecision.h"

/* A table of `count` numbers, in rows of `row_length` unless that is 0. */
static void write_table(Draft *draft, const char *name, const Wide *values, size_t count,
                        size_t row_length)
{
    if (!values)
        return;
    Text *out = &draft->body;
    text_printf(out, "static const scalar %s[]%s __attribute__((unused)) = {", name,
                row_length ? "[STAGES]" : "");
    for (size_t i = 0; i < count; i++) {
        text_add(out, row_length && i % row_length == 0 ? "{" : "");
        emit_number(out, values[i]);
        text_add(out, row_length && (i + 1) % row_length == 0 ? "},\n" : ", ");
    }
    text_add(out, "};\n");
}

static void write_mp_table(Draft *draft, const char *name, mpfr_srcptr values, size_t count)
{
    Wide *wide = allocate(count, sizeof *wide);
    for (size_t i = 0; i < count; i++)
        wide[i] = wide_from_mp(values + i);
    write_table(draft, name, wide, count, 0);
    free(wide);
}

static mpfr_ptr to_mp(const Wide *values, size_t count)
{
    mpfr_ptr array = mp_array_new(count, WIDE_BITS);
    for (size_t i = 0; i < count; i++)
        wide_to_mp(array + i, values[i]);
    return array;
}

static bool last_stage_is_the_result(const Coefficients *table)
{
    size_t last = table->stages - 1;
    bool same = last > 0 && table->b[last].hi == 0;
    for (size_t j = 0; j < last && same; j++)
        same = table->a[last * table->stages + j].hi == table->b[j].hi;
    return same;
}

static void write_tableau(Draft *draft, const Coefficients *table)
{
    size_t all = table->stages, stages = all;
    bool adaptive = draft->scheme->adaptive;
    /* Trailing stages that serve only the error estimate are of no use at fixed steps. */
    while (!adaptive && stages > 1 && table->b[stages - 1].hi == 0 &&
           (!table->bv || table->bv[stages - 1].hi == 0))
        stages--;
    draft_define(draft, "STAGES", stages);
    draft_define(draft, "REUSE_LAST", adaptive && !table->bv && last_stage_is_the_result(table));
    draft_define(draft, "TWO_ESTIMATES", table->e_low != NULL);

    Wide *a = allocate(stages * stages, sizeof *a);
    for (size_t i = 0; i < stages; i++)
        for (size_t j = 0; j < stages; j++)
            a[i * stages + j] = table->a[i * all + j];
    write_table(draft, "rk_a", a, stages * stages, stages);
    free(a);
    const struct {
        const char *name;
        const Wide *values;
    } rows[] = {{"rk_b", table->b},         {"rk_c", table->c},   {"rk_e", table->e},
                {"rk_e_low", table->e_low}, {"rk_bv", table->bv}, {"rk_ev", table->ev}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        write_table(draft, rows[i].name, rows[i].values, stages, 0);
}

/* The running sums of `values`, each with its own value if `inclusive`. */
static void write_running_sums(Draft *draft, const char *name, mpfr_srcptr values, size_t count,
                               bool inclusive)
{
    mpfr_ptr sums = mp_array_new(count + 1, WIDE_BITS);
    for (size_t i = 0; i < count; i++)
        mpfr_add(sums + i + 1, sums + i, values + i, MPFR_RNDN);
    write_mp_table(draft, name, sums + inclusive, count);
    mp_array_free(sums, count + 1);
}

/* Takes the arrays over. */
static void write_drifts_and_kicks(Draft *draft, mpfr_ptr drifts, mpfr_ptr kicks, size_t stages)
{
    draft_define(draft, "STAGES", stages);
    draft_define(draft, "REUSE_LAST",
                 stages > 1 && mpfr_zero_p(drifts) && !mpfr_zero_p(kicks + stages - 1));
    write_mp_table(draft, "drifts", drifts, stages);
    write_mp_table(draft, "kicks", kicks, stages);
    write_running_sums(draft, "kick_times", drifts, stages, true);
    mp_array_free(drifts, stages);
    mp_array_free(kicks, stages);
}

static void write_splitting(Draft *draft, const Coefficients *table)
{
    write_drifts_and_kicks(draft, to_mp(table->drift, table->stages),
                           to_mp(table->kick, table->stages), table->stages);
}

static void write_composition(Draft *draft, const Coefficients *table)
{
    size_t count = table->stages;
    bool drift_first = draft->scheme->method->traits & METHOD_DRIFT_FIRST;
    mpfr_ptr weights = to_mp(table->weight, count);
    if (draft->form.generalised_verlet) {
        draft_define(draft, "STAGES", count);
        draft_define(draft, "DRIFT_FIRST", drift_first);
        write_mp_table(draft, "substeps", weights, count);
        write_running_sums(draft, "substep_times", weights, count, false);
    } else { /* explicit steps, whose touching halves merge */
        mpfr_ptr halves = mp_array_new(count + 1, WIDE_BITS),
                 wholes = mp_array_new(count + 1, WIDE_BITS);
        for (size_t i = 0; i < count; i++) {
            mpfr_set(wholes + i + !drift_first, weights + i, MPFR_RNDN);
            mpfr_div_2ui(halves + i + 1, weights + i, 1, MPFR_RNDN);
            mpfr_add(halves + i, halves + i, halves + i + 1, MPFR_RNDN);
        }
        write_drifts_and_kicks(draft, drift_first ? halves : wholes, drift_first ? wholes : halves,
                               count + 1);
    }
    mp_array_free(weights, count);
}

/* The Lagrange polynomial of node j, at node i of the next step. */
static void extrapolation_weight(mpfr_ptr out, mpfr_srcptr c, size_t stages, size_t i, size_t j)
{
    mpfr_t gap;
    mpfr_init2(gap, WIDE_BITS);
    mpfr_set_ui(out, 1, MPFR_RNDN);
    for (size_t m = 0; m < stages; m++) {
        if (m == j)
            continue;
        mpfr_sub(gap, c + i, c + m, MPFR_RNDN);
        mpfr_fma(out, out, gap, out, MPFR_RNDN);
        mpfr_sub(gap, c + j, c + m, MPFR_RNDN);
        mpfr_div(out, out, gap, MPFR_RNDN);
    }
    mpfr_clear(gap);
}

/* The matrices are written by columns. */
static void write_collocation(Draft *draft, const Coefficients *table)
{
    size_t n = table->stages;
    mpfr_ptr a = to_mp(table->a, n * n), b = to_mp(table->b, n), c = to_mp(table->c, n);
    size_t count = 3 * n * n + n;
    mpfr_ptr columns = mp_array_new(count, WIDE_BITS);
    mpfr_ptr squared = columns + n * n, ahead = squared + n * n, ba = ahead + n * n;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            size_t at = j * n + i;
            mpfr_set(columns + at, a + i * n + j, MPFR_RNDN);
            for (size_t m = 0; m < n; m++)
                mpfr_fma(squared + at, a + i * n + m, a + m * n + j, squared + at, MPFR_RNDN);
            mpfr_fma(ba + j, b + i, a + i * n + j, ba + j, MPFR_RNDN);
            extrapolation_weight(ahead + at, c, n, i, j);
        }
    draft_define(draft, "STAGES", n);
    write_mp_table(draft, "gauss_a", columns, n * n);
    write_mp_table(draft, "gauss_a2", squared, n * n);
    write_mp_table(draft, "gauss_ahead", ahead, n * n);
    write_mp_table(draft, "gauss_ba", ba, n);
    write_mp_table(draft, "gauss_b", b, n);
    write_mp_table(draft, "gauss_c", c, n);
    mp_array_free(columns, count);
    mp_array_free(a, n * n);
    mp_array_free(b, n);
    mp_array_free(c, n);
}

static void (*const writers[ENGINE_COUNT])(Draft *, const Coefficients *) = {
    [ENGINE_RUNGE_KUTTA] = write_tableau,     [ENGINE_NYSTROM] = write_tableau,
    [ENGINE_SPLITTING] = write_splitting,     [ENGINE_COMPOSITION] = write_composition,
    [ENGINE_COLLOCATION] = write_collocation,
};

void draft_tables(Draft *draft)
{
    const Method *method = draft->scheme->method;
    /* GSL's own control sets every later step, so one order serves for all their first steps, and
     * its steppers share two kernels. */
    if (draft->scheme->adaptive)
        draft_define(draft, "ESTIMATE_ORDER",
                     method->engine == ENGINE_GSL ? 4 : (size_t)method->estimate_order);
    if (!writers[method->engine])
        return;
    Coefficients table = coefficients_new(method);
    writers[method->engine](draft, &table);
    coefficients_free(&table);
}
