#include "measure/linear/region.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <math.h>

#include "backend/confined.h"
#include "measure/linear/limit.h"

/* Each stride along the boundary is between these shares of the distance from the origin, and turns
 * by at most so many radians, but at a corner. */
static const double longest_stride = 0.2, shortest_stride = 1e-3, sharpest_turn = 0.1;
/* The boundary starts this near the origin, where it decides the fate of short steps. One that gets
 * this far has no end. */
static const double nearest = 1e-6, farthest = 1e3;

typedef struct {
    const TestStepper *stepper;
    gsl_root_fsolver *solver;
    double complex from;
    double heading, stride;
} BoundaryWalk;

static double complex stride_end(const BoundaryWalk *walk, double turn)
{
    return walk->from + walk->stride * cexp((walk->heading + turn) * I);
}

/* Negative within the region, and always finite. */
static double excess_after_turn(double turn, void *context)
{
    const BoundaryWalk *walk = context;
    double complex z = stride_end(walk, turn);
    double h = cabs(z);
    StepMatrix matrix = test_step_matrix(walk->stepper, (TestEquation){1, -2 * creal(z) / h}, h);
    return fmin(matrix.excess - rounding_excess(h), 1);
}

/* Between a turn that ends outside and one that ends inside. */
static double turn_to_boundary(BoundaryWalk *walk, double outside, double inside)
{
    const double precision = 1e-9;
    gsl_function excess = {excess_after_turn, walk};
    int code = gsl_root_fsolver_set(walk->solver, &excess, outside, inside);
    for (int k = 0; code == GSL_SUCCESS && k < 40; k++) {
        code = gsl_root_fsolver_iterate(walk->solver);
        if (gsl_root_fsolver_x_upper(walk->solver) - gsl_root_fsolver_x_lower(walk->solver) <
            precision)
            break;
    }
    return gsl_root_fsolver_root(walk->solver);
}

/* Shortens the stride until the turn is gentle. At a corner it keeps to the outside, and so passes
 * from one lobe to the next where they touch. NaN if it has lost the boundary. */
static double next_turn(BoundaryWalk *walk)
{
    while (walk->stride >= shortest_stride * cabs(walk->from)) {
        if (excess_after_turn(-sharpest_turn, walk) > 0 &&
            excess_after_turn(sharpest_turn, walk) <= 0)
            return turn_to_boundary(walk, -sharpest_turn, sharpest_turn);
        walk->stride /= 2;
    }
    int most = (int)(M_PI / sharpest_turn);
    bool was_outside = false;
    for (int k = -most; k <= most; k++) {
        bool outside = excess_after_turn(k * sharpest_turn, walk) > 0;
        if (was_outside && !outside)
            return turn_to_boundary(walk, (k - 1) * sharpest_turn, k * sharpest_turn);
        was_outside = outside;
    }
    return NAN;
}

/* Every consistent method's boundary leaves the origin up the imaginary axis. False if it cannot be
 * followed to its end. */
static bool walk_boundary(StabilityRegion *region, BoundaryWalk *walk)
{
    double reach = isfinite(region->real_axis) ? fmax(farthest, 2 * region->real_axis) : farthest;
    region->boundary[0] = 0;
    for (region->boundary_count = 1; region->boundary_count < MOST_BOUNDARY_POINTS;) {
        double turn = next_turn(walk);
        if (isnan(turn))
            return false;
        double complex from = walk->from, to = stride_end(walk, turn);
        bool lands = cimag(to) <= 0;
        if (lands)
            to = creal(from) + creal(to - from) * cimag(from) / cimag(from - to);
        if (lands && fabs(creal(to) + region->real_axis) < walk->stride)
            to = -region->real_axis;
        region->boundary[region->boundary_count++] = to;
        if (lands || cabs(to) > reach)
            return true;
        walk->from = to;
        walk->heading += turn;
        walk->stride = fmin(walk->stride * (fabs(turn) < sharpest_turn / 2 ? 1.5 : 1),
                            longest_stride * cabs(to));
    }
    return false;
}

static void find_boundary(StabilityRegion *region, const TestStepper *stepper)
{
    BoundaryWalk walk = {stepper, gsl_root_fsolver_alloc(gsl_root_fsolver_brent),
                         .heading = M_PI / 2, .stride = nearest};
    if (!walk_boundary(region, &walk)) {
        region->boundary_count = 0;
        region->note = "the edge of its region is too ragged to follow";
    }
    gsl_root_fsolver_free(walk.solver);
}

void region_unknown(StabilityRegion *region, const char *reason)
{
    region->real_axis = region->imaginary_axis = region->oscillator = region->iteration = NAN;
    region->note = reason;
    region->boundary_count = 0;
}

typedef struct {
    const Method *method;
    const Stepper *kernel;
} RegionRequest;

static void measure_region(const void *context, void *result)
{
    const RegionRequest *request = context;
    StabilityRegion *region = result;
    TestStepper stepper = test_stepper_new(request->method, request->kernel);
    stepper.confined = engine_of(request->method)->users_code;
    bool partitioned = (request->method->traits & METHOD_NEEDS_PARTITION) ||
                       (request->kernel && test_step_is_partitioned(&stepper));
    region_unknown(region, request->kernel ? test_step_fault(&stepper, partitioned) : NULL);
    if (!region->note) {
        StabilityLimit swing = stability_limit(&stepper, (TestEquation){1, 0}), decay = {0};
        region->oscillator = swing.strict;
        if (!partitioned) {
            decay = stability_limit(&stepper, (TestEquation){0, 1});
            region->real_axis = decay.strict;
            region->imaginary_axis = swing.strict;
            region->iteration = stepper.formula ? formula_iteration_limit(stepper.formula) : NAN;
        }
        /* Where steps fail depends on the state and the system, so that edge is no region's. */
        if (swing.unsolved || decay.unsolved)
            region->note = "its steps fail before they amplify";
        else if (!partitioned)
            find_boundary(region, &stepper);
    }
    test_stepper_free(&stepper);
}

void region_find(StabilityRegion *region, const Method *method, const Stepper *kernel,
                 double seconds)
{
    RegionRequest request = {method, kernel};
    if (!engine_of(method)->users_code)
        measure_region(&request, region);
    else if (!confine(measure_region, &request, region, sizeof *region, seconds))
        region_unknown(region, "it crashes or takes too long on the test equation");
}
