#include "measure/linear/limit.h"

#include <math.h>

#include "base/interrupt.h"

/* A step amplifies if the spectral radius of its matrix passes 1 by more than rounding. Growth is
 * slow while it is under 5% a step. */
static const double rounding = 1e-11, slow_growth = 0.05;
/* Steps are tried closely up to where explicit methods end, and then by doubling. */
static const double first_step = 0.05, close_ratio = 1.03, last_close_step = 40, last_step = 1e6;
/* An iteration fails erratically as it nears its own limit, so keep this far clear of that. */
static const double near = 1.2;
enum { BISECTIONS = 40 };

typedef struct {
    StepOfLength *step;
    const void *context;
    bool may_resonate;
} ExcessSearch;

static StepMatrix step_at(const ExcessSearch *search, double h)
{
    return search->step(search->context, h);
}

/* A very long step rounds terms that are as large as itself. */
double rounding_excess(double h)
{
    return rounding * fmax(1, h);
}

static bool exceeds(StepMatrix matrix, double h, double allowed)
{
    return !(matrix.excess <= allowed + rounding_excess(h));
}

static double bisect_excess(const ExcessSearch *search, double within, double past, double allowed)
{
    for (int k = 0; k < BISECTIONS; k++) {
        double h = (within + past) / 2;
        *(exceeds(step_at(search, h), h, allowed) ? &past : &within) = h;
    }
    return within;
}

static double bisect_zero(const ExcessSearch *search, double from, double to, size_t row)
{
    bool negative = step_at(search, from).entry[row][1 - row] < 0;
    for (int k = 0; k < BISECTIONS; k++) {
        double h = (from + to) / 2;
        *((step_at(search, h).entry[row][1 - row] < 0) == negative ? &from : &to) = h;
    }
    return from;
}

/* The largest step at and below which the excess is at most `allowed`. A step that turns the mode
 * by half a cycle may resonate with it, in a band too narrow for the scan to land in. The band lies
 * between the zeros of the two entries off the diagonal. */
static double first_excess(const ExcessSearch *search, double allowed)
{
    double within = 0, last_entry = 0;
    for (double h = first_step; h < last_step && !interrupted();) {
        StepMatrix matrix = step_at(search, h);
        if (exceeds(matrix, h, allowed))
            return bisect_excess(search, within, h, allowed);
        if (search->may_resonate && matrix.entry[0][1] * last_entry < 0 && h < last_close_step) {
            double between =
                (bisect_zero(search, within, h, 0) + bisect_zero(search, within, h, 1)) / 2;
            if (exceeds(step_at(search, between), between, allowed))
                return bisect_excess(search, within, between, allowed);
        }
        last_entry = matrix.entry[0][1];
        within = h;
        h *= h < last_close_step ? close_ratio : 2;
    }
    return INFINITY;
}

static StabilityLimit first_limit(const ExcessSearch *search, double allowed)
{
    double h = first_excess(search, allowed);
    bool unsolved = isfinite(h) && isinf(step_at(search, h * near).excess);
    h /= unsolved ? near : 1;
    return (StabilityLimit){h, h, unsolved};
}

StabilityLimit limit_of_excess(StepOfLength *step, const void *context, double allowed)
{
    return first_limit(&(ExcessSearch){step, context, false}, allowed);
}

typedef struct {
    const TestStepper *stepper;
    TestEquation equation;
} ModeTest;

static StepMatrix step_mode(const void *context, double h)
{
    const ModeTest *test = context;
    return test_step_matrix(test->stepper, test->equation, h);
}

StabilityLimit stability_limit(const TestStepper *stepper, TestEquation equation)
{
    const double just = 1e-7;
    ExcessSearch search = {step_mode, &(ModeTest){stepper, equation}, equation.damping == 0};
    StabilityLimit limit = first_limit(&search, 0);
    if (isinf(limit.strict) || limit.unsolved)
        return limit;
    /* Growth as a power of the step has only risen out of the rounding here, and was there before.
     * A true limit is a crossing, with a slope. */
    bool crosses = equation.damping > 0 ||
                   step_at(&search, limit.strict * (1 + just)).excess > 100 * rounding ||
                   step_at(&search, limit.strict / near).excess < -rounding;
    double strict = crosses ? limit.strict : 0, fast = first_excess(&search, slow_growth);
    return (StabilityLimit){strict, fast < near * strict ? strict : fast, false};
}
