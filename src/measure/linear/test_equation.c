#include "measure/linear/test_equation.h"

#include <math.h>
#include <string.h>

#include "backend/confined.h"
#include "base/memory.h"

/* A step that resolves the equation, and how closely results that should be equal are then. */
static const double short_step = 0.25, agreement = 1e-9;

Status test_system_new(System **out, bool undamped, Error *err)
{
    char *text = string_printf("[equations]\nx'' = -k*x%s\n[parameters]\nk = 1\nc = 1\n"
                               "[initial]\nx = 1\nx_dot = 0\n",
                               undamped ? "" : " - c*x'");
    Status status = system_from_text(out, "test equation", text, err);
    free(text);
    return status;
}

bool test_applies(const Method *method, const System *test_system)
{
    Text note = {0};
    bool applies = scheme_applies(&(Scheme){.method = method}, test_system, false, &note);
    text_free(&note);
    return applies;
}

bool test_needs_kernel(const Method *method)
{
    return !method_has_formula(method) && !engine_of(method)->library;
}

TestStepper test_stepper_new(const Method *method, const Stepper *kernel)
{
    const LibraryBinding *binding = engine_of(method)->library;
    if (kernel)
        return (TestStepper){.kernel = kernel};
    if (binding)
        return (TestStepper){.library = binding->open(method->data, 2, 0, 0), .binding = binding};
    return (TestStepper){.formula = formula_new(method)};
}

void test_stepper_free(TestStepper *stepper)
{
    formula_free(stepper->formula);
    if (stepper->library)
        stepper->binding->close(stepper->library);
}

static int test_rhs(double t, const double *y, double *dydt, void *context)
{
    (void)t;
    const TestEquation *equation = context;
    dydt[0] = y[1];
    dydt[1] = -equation->stiffness * y[0] - equation->damping * y[1];
    return isfinite(dydt[0]) && isfinite(dydt[1]) ? 0 : CALLBACK_NOT_FINITE;
}

static int test_jacobian(double t, const double *y, double *dfdy, double *dfdt, void *context)
{
    (void)t, (void)y;
    const TestEquation *equation = context;
    memcpy(dfdy, (double[]){0, 1, -equation->stiffness, -equation->damping}, 4 * sizeof *dfdy);
    dfdt[0] = dfdt[1] = 0;
    return 0;
}

static bool run_kernel(const TestStepper *stepper, TestEquation equation, double h, int steps,
                       double state[2])
{
    Wide final[2], values[] = {wide_of(equation.stiffness), wide_of(equation.damping),
                               wide_of(state[0]), wide_of(state[1])};
    Problem problem = {.values = values, .duration = wide_of(steps * h), .dt = wide_of(h)};
    Outcome outcome = {0};
    if (stepper->confined)
        stepper_run_confined(stepper->kernel, &problem, final, &outcome);
    else
        stepper_run(stepper->kernel, &problem, NULL, final, &outcome);
    state[0] = final[0].hi;
    state[1] = final[1].hi;
    return outcome.status == RUN_OK;
}

/* Replaces the state. False if a step fails. */
static bool take_steps(const TestStepper *stepper, TestEquation equation, double h, int steps,
                       double state[2])
{
    if (stepper->kernel)
        return run_kernel(stepper, equation, h, steps, state);
    const Library *library = stepper->library;
    if (library)
        library->restart(library->self, &(Callbacks){test_rhs, test_jacobian, &equation});
    for (int k = 0; k < steps; k++)
        if (!library)
            formula_step(stepper->formula, equation, h, state);
        else if (library->step(library->self, k * h, h, state) != 0)
            return false;
    return isfinite(state[0]) && isfinite(state[1]);
}

StepMatrix test_step_matrix(const TestStepper *stepper, TestEquation equation, double h)
{
    StepMatrix matrix = {.excess = INFINITY};
    for (size_t column = 0; column < 2; column++) {
        double state[] = {column == 0, column == 1};
        if (!take_steps(stepper, equation, h, 1, state))
            return matrix;
        matrix.entry[0][column] = state[0];
        matrix.entry[1][column] = state[1];
    }
    double a = matrix.entry[0][0], d = matrix.entry[1][1], mean = (a + d) / 2;
    double square = (a - d) * (a - d) / 4 + matrix.entry[0][1] * matrix.entry[1][0];
    matrix.excess = (square < 0 ? sqrt(mean * mean - square) : fabs(mean) + sqrt(square)) - 1;
    return matrix;
}

static bool has_memory(const TestStepper *stepper, TestEquation equation)
{
    enum { STEPS = 16 };
    double together[] = {1, 1}, apart[] = {1, 1};
    take_steps(stepper, equation, short_step, STEPS, together);
    for (int k = 0; k < STEPS; k++)
        take_steps(stepper, equation, short_step, 1, apart);
    return hypot(together[0] - apart[0], together[1] - apart[1]) > agreement;
}

/* A step that solves its equations only to a tolerance is linear only to that. */
static bool is_linear(const TestStepper *stepper, TestEquation equation)
{
    const double x = 30, v = -20, tolerance = 1e-5;
    double state[] = {x, v};
    StepMatrix matrix = test_step_matrix(stepper, equation, short_step);
    bool linear = isfinite(matrix.excess) && take_steps(stepper, equation, short_step, 1, state);
    for (size_t row = 0; row < 2; row++)
        linear = linear && fabs(matrix.entry[row][0] * x + matrix.entry[row][1] * v - state[row]) <=
                               tolerance * x;
    return linear;
}

/* Not so if a user's stepper has its own system's equations written in. */
static bool follows_equation(const TestStepper *stepper)
{
    const double h = 1e-3, stiffness = 3, tolerance = 0.05;
    StepMatrix matrix = test_step_matrix(stepper, (TestEquation){stiffness, 0}, h);
    return hypot(matrix.entry[0][1] / h - 1, matrix.entry[1][0] / h + stiffness) < tolerance;
}

const char *test_step_fault(const TestStepper *stepper, bool undamped)
{
    TestEquation equation = {1, undamped ? 0 : 1};
    if (!follows_equation(stepper))
        return "it does not solve the test equation";
    if (has_memory(stepper, equation))
        return "its steps depend on earlier ones";
    return is_linear(stepper, equation) ? NULL : "its step is not linear in the state";
}

/* A function of the equation's matrix commutes with that matrix. */
bool test_step_is_partitioned(const TestStepper *stepper)
{
    const double h = 2 * short_step;
    StepMatrix step = test_step_matrix(stepper, (TestEquation){1, 1}, h);
    return hypot(step.entry[0][1] + step.entry[1][0],
                 step.entry[0][0] - step.entry[1][1] - step.entry[0][1]) > 1e3 * agreement;
}
