#include "measure/linear/formula.h"

#include <complex.h>
#include <gsl/gsl_eigen.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "measure/linear/eigenvalues.h"

typedef void PartitionedStep(const StepFormula *formula, TestEquation equation, double h,
                             double state[2]);
/* The stability function R: one step multiplies a solution of y' = lambda y by R(h lambda). */
typedef double complex StabilityFunction(const StepFormula *formula, double complex z);

typedef struct {
    StabilityFunction *function; /* or else */
    PartitionedStep *step;
} FormulaKind;

struct StepFormula {
    const Method *method;
    FormulaKind kind;
    Coefficients table;
    double complex *stages;
    double complex *zeros, *poles; /* of a full tableau: the reciprocals of those of R */
};

static double complex weighted_stages(const StepFormula *formula, const Wide *weights, size_t count)
{
    double complex sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += weights[j].hi * formula->stages[j];
    return sum;
}

static double complex explicit_function(const StepFormula *formula, double complex z)
{
    const Coefficients *table = &formula->table;
    size_t count = table->stages;
    for (size_t s = 0; s < count; s++)
        formula->stages[s] = z * (1 + (s ? weighted_stages(formula, table->a + s * count, s) : 0));
    return 1 + weighted_stages(formula, table->b, count);
}

/* R = det(1 - z (A - 1 b')) / det(1 - z A). */
static double complex implicit_function(const StepFormula *formula, double complex z)
{
    double complex above = 1, below = 1;
    for (size_t s = 0; s < formula->table.stages; s++) {
        above *= 1 - z * formula->zeros[s];
        below *= 1 - z * formula->poles[s];
    }
    return above / below;
}

static double complex rosenbrock_function(const StepFormula *formula, double complex z)
{
    const Coefficients *table = &formula->table;
    size_t count = table->stages;
    for (size_t s = 0; s < count; s++)
        formula->stages[s] = (z * (1 + weighted_stages(formula, table->a + s * count, s)) +
                              weighted_stages(formula, table->g + s * count, s)) /
                             (1 / table->d[0].hi - z);
    return 1 + weighted_stages(formula, table->b, count);
}

static double complex euler_function(const StepFormula *formula, double complex z)
{
    (void)formula;
    return 1 + z;
}

static double complex rk4_function(const StepFormula *formula, double complex z)
{
    (void)formula;
    return 1 + z * (1 + z / 2 * (1 + z / 3 * (1 + z / 4)));
}

static void kick(TestEquation equation, double h, double state[2])
{
    state[1] -= h * (equation.stiffness * state[0] + equation.damping * state[1]);
}

static void drift(TestEquation equation, double h, double state[2])
{
    (void)equation;
    state[0] += h * state[1];
}

static void euler_cromer_step(const StepFormula *formula, TestEquation equation, double h,
                              double state[2])
{
    (void)formula;
    kick(equation, h, state);
    drift(equation, h, state);
}

static void splitting_step(const StepFormula *formula, TestEquation equation, double h,
                           double state[2])
{
    for (size_t s = 0; s < formula->table.stages; s++) {
        drift(equation, formula->table.drift[s].hi * h, state);
        kick(equation, formula->table.kick[s].hi * h, state);
    }
}

static void composition_step(const StepFormula *formula, TestEquation equation, double h,
                             double state[2])
{
    bool drift_first = formula->method->traits & METHOD_DRIFT_FIRST;
    for (size_t s = 0; s < formula->table.stages; s++) {
        double substep = formula->table.weight[s].hi * h;
        (drift_first ? drift : kick)(equation, substep / 2, state);
        (drift_first ? kick : drift)(equation, substep, state);
        (drift_first ? drift : kick)(equation, substep / 2, state);
    }
}

static void nystrom_step(const StepFormula *formula, TestEquation equation, double h,
                         double state[2])
{
    const Coefficients *table = &formula->table;
    size_t count = table->stages;
    for (size_t s = 0; s < count; s++)
        formula->stages[s] =
            -equation.stiffness * (state[0] + table->c[s].hi * h * state[1] +
                                   h * h * weighted_stages(formula, table->a + s * count, s));
    state[0] += h * (state[1] + h * creal(weighted_stages(formula, table->b, count)));
    state[1] += h * creal(weighted_stages(formula, table->bv, count));
}

static FormulaKind kind_of(const Method *method)
{
    static const FormulaKind by_engine[ENGINE_COUNT] = {
        [ENGINE_RUNGE_KUTTA] = {.function = explicit_function},
        [ENGINE_COLLOCATION] = {.function = implicit_function},
        [ENGINE_NEWTON] = {.function = implicit_function},
        [ENGINE_ROSENBROCK] = {.function = rosenbrock_function},
        [ENGINE_NYSTROM] = {.step = nystrom_step},
        [ENGINE_SPLITTING] = {.step = splitting_step},
        [ENGINE_COMPOSITION] = {.step = composition_step},
        [ENGINE_SYMPLECTIC_EULER] = {.step = euler_cromer_step},
    };
    /* These have no coefficients. One that is not listed has its kernel compiled instead. */
    static const struct {
        const char *header;
        FormulaKind kind;
    } textbook[] = {
        {"steppers/euler.h", {.function = euler_function}},
        {"steppers/rk4.h", {.function = rk4_function}},
        {"steppers/euler_cromer.h", {.step = euler_cromer_step}},
    };
    for (size_t i = 0; method->engine == ENGINE_TEXTBOOK && i < COUNT_OF(textbook); i++)
        if (strcmp(method->data, textbook[i].header) == 0)
            return textbook[i].kind;
    return by_engine[method->engine];
}

bool method_has_formula(const Method *method)
{
    FormulaKind kind = kind_of(method);
    return kind.function || kind.step;
}

/* Those of A - share 1 b'. The caller frees them. */
static double complex *tableau_eigenvalues(const Coefficients *table, double share)
{
    size_t count = table->stages;
    gsl_matrix *matrix = gsl_matrix_alloc(count, count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            gsl_matrix_set(matrix, i, j, table->a[i * count + j].hi - share * table->b[j].hi);
    double complex *values = allocate(count, sizeof *values);
    gsl_vector_complex_view view = gsl_vector_complex_view_array((double *)values, count);
    gsl_eigen_nonsymm_workspace *solver = gsl_eigen_nonsymm_alloc(count);
    gsl_eigen_nonsymm(matrix, &view.vector, solver);
    gsl_eigen_nonsymm_free(solver);
    gsl_matrix_free(matrix);
    return values;
}

StepFormula *formula_new(const Method *method)
{
    StepFormula *formula = allocate(1, sizeof *formula);
    *formula = (StepFormula){method, kind_of(method), .table = coefficients_new(method)};
    formula->stages = allocate(formula->table.stages, sizeof *formula->stages);
    if (formula->kind.function == implicit_function) {
        formula->zeros = tableau_eigenvalues(&formula->table, 1);
        formula->poles = tableau_eigenvalues(&formula->table, 0);
    }
    return formula;
}

void formula_free(StepFormula *formula)
{
    if (!formula)
        return;
    coefficients_free(&formula->table);
    free(formula->stages);
    free(formula->zeros);
    free(formula->poles);
    free(formula);
}

double formula_iteration_limit(const StepFormula *formula)
{
    return formula->method->engine == ENGINE_COLLOCATION
               ? 1 / largest_eigenvalue(formula->poles, formula->table.stages)
               : NAN;
}

/* With eigenvalues m + d and m - d, R(h J) = mean + slope (J - m), which is R at both. */
void formula_step(const StepFormula *formula, TestEquation equation, double h, double state[2])
{
    if (formula->kind.step) {
        formula->kind.step(formula, equation, h, state);
        return;
    }
    const double apart = 1e-9; /* so that a double eigenvalue has a slope */
    double m = -equation.damping / 2, square = m * m - equation.stiffness;
    double d = fmax(sqrt(fabs(square)), apart), mean, slope;
    if (square <= 0) {
        double complex value = formula->kind.function(formula, h * (m + d * I));
        mean = creal(value);
        slope = cimag(value) / d;
    } else {
        double upper = creal(formula->kind.function(formula, h * (m + d)));
        double lower = creal(formula->kind.function(formula, h * (m - d)));
        mean = (upper + lower) / 2;
        slope = (upper - lower) / (2 * d);
    }
    double x = state[0], v = state[1];
    state[0] = mean * x + slope * (v - m * x);
    state[1] = mean * v + slope * (m * v - equation.stiffness * x);
}
