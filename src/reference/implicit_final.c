/* GSL's steppers work in doubles, and lose some of those digits. This finds the final state again
 * with radau5 in a wider precision, at ever tighter tolerances, each a check on the next. */
#include "reference/implicit_final.h"

#include <float.h>
#include <math.h>

#include "backend/stepper.h"
#include "base/clock.h"
#include "base/memory.h"
#include "expr/multiprecision.h"

/* A tolerance this much tighter takes about 3 times the steps, and leaves 1/300 of the error. */
static const double tightening = 100, first_tolerance = 1e-11;
/* The uncertainty is this many times the gap between two passes, and at least this share of the
 * tighter one's tolerance. */
static const double safety = 4, least_share = 0.01;
/* For runs in double, it is worth compiling a kernel only if GSL's error is over this share
 * of the smallest state. */
static const double good_enough = 1e-10;

typedef struct {
    const Solution *solution;
    size_t dim;
    System *system; /* a copy, since writing a kernel adds to the graph that other threads read */
    Stepper *stepper;
    Wide *values, duration;
    double least_size, largest_size, deadline;
    double steps_left;
    bool timed_out;
} Sharpening;

/* Stops at the end of each of the solution's pieces, so that it skips no pulse that they found.
 * Gives the number of steps, or 0 if it does not get there. */
static double run_pass(Sharpening *work, double tolerance, Wide *final)
{
    size_t parameter_count = work->system->parameter_count;
    Wide *values = duplicate(work->values, parameter_count + work->dim, sizeof *values);
    double steps = 0, t = 0, reach = work->solution->reach;
    Outcome outcome = {.status = RUN_OK};
    while (t < reach && outcome.status == RUN_OK) {
        double next = fmin(dense_next_time(&work->solution->dense, t), reach);
        MPFR_DECL_INIT(length, WIDE_BITS);
        wide_to_mp(length, next < reach ? wide_of(next) : work->duration);
        mpfr_sub_d(length, length, t, MPFR_RNDN);
        Problem problem = {.values = values,
                           .start = wide_of(t),
                           .duration = wide_from_mp(length),
                           .tolerance = tolerance,
                           .abs_tolerance = tolerance * work->least_size,
                           .step_limit = (uint64_t)fmax(1, work->steps_left)};
        stepper_run(work->stepper, &problem, NULL, final, &outcome);
        for (size_t i = 0; i < work->dim; i++)
            values[parameter_count + i] = final[i];
        steps += outcome.counts.steps;
        work->steps_left -= outcome.counts.steps + outcome.counts.rejected;
        work->timed_out = clock_seconds() > work->deadline;
        if (work->timed_out || work->steps_left < 0)
            outcome.status = RUN_FAILED;
        t = next;
    }
    free(values);
    return outcome.status == RUN_OK ? steps : 0;
}

static double largest_gap(const Wide *a, const Wide *b, size_t dim)
{
    double gap = 0;
    for (size_t i = 0; i < dim; i++)
        gap = fmax(gap, fabs(wide_difference(a[i], b[i])));
    return gap;
}

/* Gives the uncertainty of `best`; infinite if no two passes could be compared. */
static double run_passes(Sharpening *work, double least_tolerance, Wide *best)
{
    /* Passes whose steps are both set by the pieces would agree without being right. */
    const double more_steps = 1.5, next_cost = 3.5;
    Wide *last = allocate(2 * work->dim, sizeof *last), *final = last + work->dim;
    double error = INFINITY, last_steps = INFINITY, tolerance = first_tolerance;
    while (tolerance > least_tolerance) {
        double steps = run_pass(work, tolerance, final);
        if (steps == 0)
            break;
        double own = safety * largest_gap(final, last, work->dim) +
                     least_share * tolerance * work->largest_size;
        bool better = steps >= more_steps * last_steps && own < error;
        error = better ? own : error;
        for (size_t i = 0; i < work->dim; i++) {
            best[i] = better ? final[i] : best[i];
            last[i] = final[i];
        }
        if (next_cost * steps > work->steps_left)
            break;
        last_steps = steps;
        tolerance /= tightening;
    }
    free(last);
    return error;
}

/* False if a state's whole range may be GSL's noise: a sharp end would vouch for that as motion. */
static bool find_sizes(Sharpening *work)
{
    const double clear_margin = 1e3;
    const Solution *solution = work->solution;
    double *high = allocate(2 * work->dim, sizeof *high), *low = high + work->dim;
    dense_at(&solution->dense, 0, high);
    dense_at(&solution->dense, 0, low);
    dense_extend_bounds(&solution->dense, solution->reach, low, high);
    bool clear = true;
    work->least_size = INFINITY;
    for (size_t i = 0; i < work->dim; i++) {
        double size = fmax(high[i], -low[i]), range = high[i] - low[i];
        double noise = fmin(solution->uncertainties[i], clear_margin * solution->error);
        clear = clear && (range == 0 || range > clear_margin * noise);
        work->least_size = size > 0 ? fmin(work->least_size, size) : work->least_size;
        work->largest_size = fmax(work->largest_size, size);
    }
    free(high);
    return clear && work->largest_size > 0;
}

static bool load_stepper(Sharpening *work, const Inputs *inputs, Precision precision)
{
    const System *system = inputs->system;
    Error ignored = {0};
    if (system_from_text(&work->system, system->name, system->text, &ignored) != OK ||
        values_wide(work->values, system, inputs->request->overrides, &ignored) != OK)
        return false;
    MPFR_DECL_INIT(duration, WIDE_BITS);
    request_duration(duration, system, inputs->request, &ignored);
    work->duration = wide_from_mp(duration);
    Scheme scheme = {.method = method_find("radau5"), .precision = precision, .adaptive = true};
    work->stepper = stepper_new(work->system, &scheme);
    return stepper_load(work->stepper, &ignored) == OK;
}

bool sharpen_final(Solution *solution, const Inputs *inputs, double deadline)
{
    /* A few seconds in quad, whose steps cost about dim^2 for the systems that get this far. */
    const double step_budget = 4e6, tolerance_over_rounding = 1e3;
    const System *system = inputs->system;
    size_t dim = system->dim;
    if (solution->end != REFERENCE_WHOLE || system->switch_count || system->shifted ||
        !isnan(solution->parting_rate))
        return true;
    Sharpening work = {solution, dim, .deadline = deadline,
                       .steps_left = step_budget / (double)(4 + dim * dim)};
    double epsilon = inputs->request->epsilon;
    Precision precision =
        epsilon > 0 && epsilon < DBL_EPSILON ? PRECISION_QUAD : PRECISION_LONG_DOUBLE;
    if (!find_sizes(&work) ||
        (precision != PRECISION_QUAD && solution->error < good_enough * work.least_size))
        return true;

    work.values = allocate(system->parameter_count + 2 * dim, sizeof *work.values);
    Wide *final = work.values + system->parameter_count + dim;
    double error =
        load_stepper(&work, inputs, precision)
            ? run_passes(&work, tolerance_over_rounding * precisions[precision].epsilon, final)
            : INFINITY;
    if (error < solution->error && largest_gap(final, solution->final, dim) <= solution->error) {
        solution->error = error;
        for (size_t i = 0; i < dim; i++)
            solution->final[i] = final[i];
        solution_note(solution, "%s; its end is from radau5 in %s", solution->note,
                      precisions[precision].name);
    }
    stepper_free(work.stepper);
    system_free(work.system);
    free(work.values);
    return !work.timed_out;
}
