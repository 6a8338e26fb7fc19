/* Writes the tables that a kernel's headers read: the functions, and the method's coefficients. */
#include "backend/source/writer.h"

#include <math.h>

#include "backend/source/source.h"
#include "base/memory.h"
#include "expr/multiprecision.h"
#include "method/coefficients.h"

static void write_mp_table(SourceWriter *writer, const char *name, mpfr_srcptr values, size_t count)
{
    Wide *wide = allocate(count, sizeof *wide);
    for (size_t i = 0; i < count; i++)
        wide[i] = wide_from_mp(values + i);
    write_table(writer, name, wide, count, 0);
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

static void write_tableau(SourceWriter *writer, const Coefficients *table)
{
    size_t all = table->stages, stages = all;
    bool adaptive = writer->scheme->adaptive;
    /* Trailing stages that serve only the error estimate are of no use at fixed steps. */
    while (!adaptive && stages > 1 && table->b[stages - 1].hi == 0 &&
           (!table->bv || table->bv[stages - 1].hi == 0))
        stages--;
    source_define(writer, "STAGES", stages);
    source_define(writer, "REUSE_LAST", adaptive && !table->bv && last_stage_is_the_result(table));
    source_define(writer, "TWO_ESTIMATES", table->e_low != NULL);

    Wide *a = allocate(stages * stages, sizeof *a);
    for (size_t i = 0; i < stages; i++)
        for (size_t j = 0; j < stages; j++)
            a[i * stages + j] = table->a[i * all + j];
    write_table(writer, "rk_a", a, stages * stages, stages);
    free(a);
    const struct {
        const char *name;
        const Wide *values;
    } rows[] = {{"rk_b", table->b},         {"rk_c", table->c},   {"rk_e", table->e},
                {"rk_e_low", table->e_low}, {"rk_bv", table->bv}, {"rk_ev", table->ev}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        write_table(writer, rows[i].name, rows[i].values, stages, 0);
}

static void write_rosenbrock(SourceWriter *writer, const Coefficients *table)
{
    size_t stages = table->stages;
    write_tableau(writer, table);
    write_table(writer, "rk_g", table->g, stages * stages, stages);
    write_table(writer, "rk_d", table->d, stages, 0);
}

/* The running sums of `values`, each with its own value if `inclusive`. */
static void write_running_sums(SourceWriter *writer, const char *name, mpfr_srcptr values,
                               size_t count, bool inclusive)
{
    mpfr_ptr sums = mp_array_new(count + 1, WIDE_BITS);
    for (size_t i = 0; i < count; i++)
        mpfr_add(sums + i + 1, sums + i, values + i, MPFR_RNDN);
    write_mp_table(writer, name, sums + inclusive, count);
    mp_array_free(sums, count + 1);
}

/* Takes the arrays over. */
static void write_drifts_and_kicks(SourceWriter *writer, mpfr_ptr drifts, mpfr_ptr kicks,
                                   size_t stages)
{
    source_define(writer, "STAGES", stages);
    source_define(writer, "REUSE_LAST",
                  stages > 1 && mpfr_zero_p(drifts) && !mpfr_zero_p(kicks + stages - 1));
    write_mp_table(writer, "drifts", drifts, stages);
    write_mp_table(writer, "kicks", kicks, stages);
    write_running_sums(writer, "kick_times", drifts, stages, true);
    write_running_sums(writer, "drift_times", kicks, stages, false);
    mp_array_free(drifts, stages);
    mp_array_free(kicks, stages);
}

static void write_splitting(SourceWriter *writer, const Coefficients *table)
{
    write_drifts_and_kicks(writer, to_mp(table->drift, table->stages),
                           to_mp(table->kick, table->stages), table->stages);
}

/* Implicit substeps are a loop, which is as fast with its numbers from the job. The compositions
 * then have one kernel. */
static void leave_substeps_to_job(SourceWriter *writer)
{
    text_add(&writer->settings, "#define STAGES (run->job->substep_count)\n"
                                "#define substeps (run->job->substep_table)\n"
                                "#define substep_times (substeps + STAGES)\n");
}

double *substep_table(const Method *method, int *count)
{
    if (method->engine != ENGINE_COMPOSITION)
        return NULL;
    Coefficients table = coefficients_new(method);
    double *values = allocate(2 * table.stages, sizeof *values);
    mpfr_ptr weights = to_mp(table.weight, table.stages), sum = mp_array_new(1, WIDE_BITS);
    for (size_t i = 0; i < table.stages; i++) {
        values[i] = table.weight[i].hi;
        values[table.stages + i] = wide_from_mp(sum).hi;
        mpfr_add(sum, sum, weights + i, MPFR_RNDN);
    }
    *count = (int)table.stages;
    mp_array_free(weights, table.stages);
    mp_array_free(sum, 1);
    coefficients_free(&table);
    return values;
}

static void write_composition(SourceWriter *writer, const Coefficients *table)
{
    size_t count = table->stages;
    bool drift_first = writer->scheme->method->traits & METHOD_DRIFT_FIRST;
    mpfr_ptr weights = to_mp(table->weight, count);
    if (writer->form.implicit)
        source_define(writer, "DRIFT_FIRST", drift_first);
    if (writer->form.implicit && count > 1 && writer->scheme->precision == PRECISION_DOUBLE &&
        !writer->form.member_lanes && !writer->names) {
        leave_substeps_to_job(writer);
    } else if (writer->form.implicit) {
        source_define(writer, "STAGES", count);
        write_mp_table(writer, "substeps", weights, count);
        write_running_sums(writer, "substep_times", weights, count, false);
    } else { /* explicit steps, whose touching halves merge */
        mpfr_ptr halves = mp_array_new(count + 1, WIDE_BITS),
                 wholes = mp_array_new(count + 1, WIDE_BITS);
        for (size_t i = 0; i < count; i++) {
            mpfr_set(wholes + i + !drift_first, weights + i, MPFR_RNDN);
            mpfr_div_2ui(halves + i + 1, weights + i, 1, MPFR_RNDN);
            mpfr_add(halves + i, halves + i, halves + i + 1, MPFR_RNDN);
        }
        write_drifts_and_kicks(writer, drift_first ? halves : wholes, drift_first ? wholes : halves,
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

/* mu[i][j] = a[i][j] / b[j]. Entries below the diagonal are near 1, so that the compiler gets each
 * mirrored entry as 1 minus it exactly, in whatever precision. */
static void write_mu(SourceWriter *writer, mpfr_srcptr a, mpfr_srcptr b, size_t n)
{
    MPFR_DECL_INIT(mu, WIDE_BITS);
    text_add(&writer->body, "static const scalar gauss_mu[] = {");
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++) {
            size_t row = i > j ? i : j, column = i > j ? j : i;
            mpfr_div(mu, a + row * n + column, b + column, MPFR_RNDN);
            text_add(&writer->body, i < j ? "1 - (scalar)" : "");
            emit_number(&writer->body, i == j ? wide_of(0.5) : wide_from_mp(mu));
            text_add(&writer->body, ", ");
        }
    text_add(&writer->body, "};\n");
}

/* The matrices are written by columns. */
static void write_collocation(SourceWriter *writer, const Coefficients *table)
{
    size_t n = table->stages;
    mpfr_ptr a = to_mp(table->a, n * n), b = to_mp(table->b, n), c = to_mp(table->c, n);
    mpfr_ptr eta = mp_array_new(n * n, WIDE_BITS), ahead = mp_array_new(n * n, WIDE_BITS);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            size_t at = j * n + i;
            for (size_t m = 0; m < n; m++)
                mpfr_fma(eta + at, a + i * n + m, a + m * n + j, eta + at, MPFR_RNDN);
            mpfr_div(eta + at, eta + at, b + j, MPFR_RNDN);
            extrapolation_weight(ahead + at, c, n, i, j);
            mpfr_mul(ahead + at, ahead + at, b + i, MPFR_RNDN);
            mpfr_div(ahead + at, ahead + at, b + j, MPFR_RNDN);
        }
    source_define(writer, "STAGES", n);
    source_define(writer, "VELOCITY_DEPENDENT", writer->system->velocity_dependent);
    write_mu(writer, a, b, n);
    write_mp_table(writer, "gauss_eta", eta, n * n);
    write_mp_table(writer, "gauss_ahead", ahead, n * n);
    write_mp_table(writer, "gauss_b", b, n);
    write_mp_table(writer, "gauss_c", c, n);
    mp_array_free(eta, n * n);
    mp_array_free(ahead, n * n);
    mp_array_free(a, n * n);
    mp_array_free(b, n);
    mp_array_free(c, n);
}

/* Read from the equations as they are stepped, with whatever holds them on a surface. */
static bool accelerations_use_velocities(const System *system)
{
    bool *is_velocity = allocate(system->dim, sizeof *is_velocity), used = false;
    Expr *accelerations = allocate(system->dof, sizeof *accelerations);
    for (size_t i = 0; i < system->dof; i++) {
        is_velocity[system->velocity[i]] = true;
        accelerations[i] = system->rhs[system->velocity[i]];
    }
    Tape tape = tape_new(system->graph, accelerations, system->dof);
    for (const ExprNode *node = tape.nodes; node < tape.nodes + tape.count; node++)
        used |= node->op == OP_STATE && is_velocity[node->index];
    tape_free(&tape);
    free(accelerations);
    free(is_velocity);
    return used;
}

/* A matrix that is given by columns, in the order of `transform` in stage_solve.h. */
static void write_flipped(SourceWriter *writer, const char *name, const Wide *columns, size_t n)
{
    Wide *entries = allocate(n * n, sizeof *entries);
    for (size_t flip = 0; flip < n; flip++)
        for (size_t row = 0; row < n; row++)
            entries[flip * n + row] = columns[(row ^ flip) * n + row];
    write_table(writer, name, entries, n * n, 0);
    free(entries);
}

static void write_adaptive_collocation(SourceWriter *writer, const Coefficients *table)
{
    size_t n = table->stages;
    GaussLobatto rules = gauss_lobatto_new(n);
    source_define(writer, "STAGES", n);
    source_define(writer, "POSITIONS_SUFFICE",
                  writer->system->second_order && !accelerations_use_velocities(writer->system));
    source_define(writer, "DIFFERENTIATED", writer->form.differentiated);
    write_table(writer, "gauss_times", rules.gauss.times, n, 0);
    write_flipped(writer, "gauss_once", rules.gauss.once, n);
    write_flipped(writer, "gauss_twice", rules.gauss.twice, n);
    write_table(writer, "lobatto_times", rules.lobatto.times, n, 0);
    write_flipped(writer, "lobatto_once", rules.lobatto.once, n);
    write_flipped(writer, "lobatto_twice", rules.lobatto.twice, n);
    write_table(writer, "lobatto_weights", rules.lobatto_weights, n, 0);
    write_flipped(writer, "to_legendre", rules.to_legendre, n);
    gauss_lobatto_free(&rules);
}

static void (*const writers[ENGINE_COUNT])(SourceWriter *, const Coefficients *) = {
    [ENGINE_RUNGE_KUTTA] = write_tableau,
    [ENGINE_NYSTROM] = write_tableau,
    [ENGINE_SPLITTING] = write_splitting,
    [ENGINE_COMPOSITION] = write_composition,
    [ENGINE_COLLOCATION] = write_collocation,
    [ENGINE_NEWTON] = write_implicit_tableau,
    [ENGINE_ROSENBROCK] = write_rosenbrock,
    [ENGINE_ADAPTIVE_COLLOCATION] = write_adaptive_collocation,
};

/* Lists libm's functions of this arity, for number/real.h to wrap in each of its types. */
static void write_functions(SourceWriter *writer, const char *list, int arity)
{
    text_printf(&writer->settings, "#define %s(X)", list);
    for (const Operation *row = op_table; row < op_table + operation_count; row++)
        if (row->c_name && row->arity == arity && !(row->traits & OPERATION_OWN_KERNEL))
            text_printf(&writer->settings, " X(%s)", row->c_name);
    text_add(&writer->settings, "\n");
}

void write_tables(SourceWriter *writer)
{
    write_functions(writer, "UNARY_FUNCTIONS", 1);
    write_functions(writer, "BINARY_FUNCTIONS", 2);
    const Method *method = writer->scheme->method;
    /* GSL's own control sets every later step, so one order serves for all their first steps, and
     * its steppers share two kernels. */
    if (writer->scheme->adaptive)
        source_define(writer, "ESTIMATE_ORDER",
                      engine_of(method)->library ? 4 : (size_t)method->estimate_order);
    if (!writers[method->engine])
        return;
    Coefficients table = coefficients_new(method);
    writers[method->engine](writer, &table);
    coefficients_free(&table);
}
