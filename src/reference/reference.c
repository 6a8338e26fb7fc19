#include "reference/reference.h"

#include <float.h>
#include <math.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "expr/constant.h"
#include "expr/multiprecision.h"
#include "reference/cache.h"

enum { GOAL_MARGIN_BITS = 10 }; /* how far below the runs' precision the reference aims */

struct Reference {
    Inputs inputs; /* its request is not kept */
    Solution solution;
    double *ranges;
};

static Status inputs_init(Inputs *inputs, const System *system, const ReferenceRequest *request,
                          Error *err)
{
    size_t count = system->parameter_count + system->dim;
    Wide *values = allocate(count, sizeof *values), duration = {0};
    Status status = values_wide(values, system, request->overrides, err);
    if (status == OK)
        status = constant_wide(&duration, request->duration, QUANTITY_TIME, (Place){0}, err);
    if (status == OK && !(duration.hi > 0))
        status = fail(err, BAD_INPUT, "the duration must be positive, not %s", request->duration);
    if (status == OK) {
        double epsilon = request->epsilon > 0 ? fmin(request->epsilon, DBL_EPSILON) : DBL_EPSILON;
        *inputs = (Inputs){
            .system = system,
            .request = request,
            .values = allocate(count, sizeof(double)),
            .duration = duration.hi,
            .goal_bits = (int)lround(fmin(-log2(epsilon), 128)) + GOAL_MARGIN_BITS,
            .deadline = request->time_limit > 0 ? clock_seconds() + request->time_limit : INFINITY,
            .rhs = tape_new(system->graph, system->rhs, system->dim),
            .energy = tape_new(system->graph, &system->energy, system->energy != EXPR_NONE),
        };
        for (size_t i = 0; i < count; i++)
            inputs->values[i] = values[i].hi;
        inputs->recurrences = recurrences_new(&inputs->rhs, inputs->values);
    }
    free(values);
    return status;
}

static void solve(Solution *solution, const Inputs *inputs)
{
    if (solve_elliptic(solution, inputs) || solution_load(solution, inputs))
        return;
    if (!solve_taylor(solution, inputs))
        solve_implicit(solution, inputs);
    if (solution->solver == SOLVED_NOT)
        curve_free(&solution->curve);
    if (!solution->out_of_time)
        solution_save(solution, inputs);
}

static double *find_ranges(const Solution *solution, size_t dim)
{
    double *high = allocate(dim, sizeof *high), *low = allocate(dim, sizeof *low);
    for (size_t i = 0; i < dim; i++)
        low[i] = high[i] = solution->final[i].hi;
    curve_extend_bounds(&solution->curve, low, high);
    for (size_t i = 0; i < dim; i++)
        high[i] -= low[i];
    free(low);
    return high;
}

/* What doubles cost reference_at's energies: the rounding of the time, the states and the formula.
 * Sampled as the gap to the exactly evaluated energy at the next double's time. */
static double energy_rounding(const Reference *reference)
{
    const int samples = 128;
    const double safety = 4;
    const Inputs *inputs = &reference->inputs;
    size_t parameter_count = inputs->system->parameter_count, dim = inputs->system->dim;
    double *state = allocate(dim, sizeof *state), worst = 0;
    mpfr_ptr values = mp_array_new(parameter_count + dim, WIDE_BITS);
    mpfr_t t, exact;
    mpfr_inits2(WIDE_BITS, t, exact, (mpfr_ptr)NULL);
    inputs_exact(inputs, values, t);
    for (int sample = 1; sample <= samples; sample++) {
        double time = inputs->duration * sample / samples, before = nextafter(time, 0), energy;
        reference_at(reference, time, NULL, &energy);
        reference_at(reference, before, state, NULL);
        mpfr_set_d(t, before, MPFR_RNDN);
        for (size_t i = 0; i < dim; i++)
            mpfr_set_d(values + parameter_count + i, state[i], MPFR_RNDN);
        tape_evaluate_mpfr(&inputs->energy, t, values + parameter_count, values, exact);
        mpfr_sub_d(exact, exact, energy, MPFR_RNDN);
        worst = fmax(worst, fabs(mpfr_get_d(exact, MPFR_RNDN)));
    }
    mpfr_clears(t, exact, (mpfr_ptr)NULL);
    mp_array_free(values, parameter_count + dim);
    free(state);
    return safety * worst;
}

Status reference_new(Reference **out, System *system, const ReferenceRequest *request, Error *err)
{
    *out = NULL;
    Inputs inputs;
    Status status = inputs_init(&inputs, system, request, err);
    if (status != OK)
        return status;

    Reference *reference = allocate(1, sizeof *reference);
    Solution *solution = &reference->solution;
    reference->inputs = inputs;
    solution->final = allocate(system->dim, sizeof *solution->final);
    solve(solution, &inputs);
    if (reference_known(reference)) {
        reference->ranges = find_ranges(solution, system->dim);
        solution->energy_error += system->energy == EXPR_NONE ? NAN : energy_rounding(reference);
    }
    reference->inputs.request = NULL;
    recurrences_free(&reference->inputs.recurrences);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); /* This thread may be about to end. */

    if (interrupted()) {
        reference_free(reference);
        return fail(err, INTERRUPTED, "interrupted");
    }
    *out = reference;
    return OK;
}

void reference_free(Reference *reference)
{
    if (!reference)
        return;
    free(reference->inputs.values);
    tape_free(&reference->inputs.rhs);
    tape_free(&reference->inputs.energy);
    free(reference->solution.final);
    curve_free(&reference->solution.curve);
    free(reference->ranges);
    free(reference);
}

bool reference_known(const Reference *reference)
{
    return reference->solution.solver != SOLVED_NOT;
}

const char *reference_kind(const Reference *reference)
{
    static const char *const names[SOLVED_COUNT] = {"none", "elliptic", "taylor", "gsl"};
    return names[reference->solution.solver];
}

const char *reference_note(const Reference *reference)
{
    return reference->solution.note;
}

const Wide *reference_final(const Reference *reference)
{
    return reference->solution.final;
}

double reference_error(const Reference *reference)
{
    return reference->solution.error;
}

void reference_at(const Reference *reference, double t, double *state, double *energy)
{
    const Curve *curve = &reference->solution.curve;
    double small[64], *large = NULL;
    if (!state)
        state = curve->dim <= COUNT_OF(small) ? small : (large = allocate(curve->dim, sizeof t));
    curve_at(curve, t, state);
    if (energy)
        *energy = inputs_energy(&reference->inputs, t, state);
    free(large);
}

double reference_energy_error(const Reference *reference)
{
    return reference->solution.energy_error;
}

const double *reference_ranges(const Reference *reference)
{
    return reference->ranges;
}
