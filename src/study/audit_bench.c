#include "study/audit_bench.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/multiprecision.h"

/* This many steps of a high-order method at this tolerance make about half a swing. */
enum { SCOUT_STEPS = 12 };
static const double SCOUT_TOLERANCE = 1e-10;
static const double SMALLEST_SIZE = 1e-6; /* of a state, against the largest */
static const double ASYMMETRY_LIMIT = 1e-12;
static const double NEWTON_ROUNDING = 1e-13; /* GSL's implicit steppers iterate no further */

static const Method *best_adaptive_runge_kutta(void)
{
    const Method *best = methods;
    for (const Method *method = methods; method < methods + method_count; method++)
        if (method->engine == ENGINE_RUNGE_KUTTA && method->order > best->order &&
            method->traits & METHOD_ADAPTIVE)
            best = method;
    return best;
}

/* Orders show only over a short time, and what is short depends on the system. The result is a
 * power of 2, so that times and steps are exact in every precision. */
static Status choose_time(double *time, Experiment *experiment, Error *err)
{
    Scheme scheme = {best_adaptive_runge_kutta(), .adaptive = true, .libm = experiment->libm};
    Stepper *scout = stepper_new(experiment->system, &scheme);
    Status status = stepper_load(scout, err);
    if (status == OK) {
        Problem problem = {.values = experiment->cases[0].values,
                           .duration = experiment->duration,
                           .tolerance = SCOUT_TOLERANCE,
                           .abs_tolerance = SCOUT_TOLERANCE,
                           .step_limit = SCOUT_STEPS};
        Wide *final = allocate(experiment->system->dim, sizeof *final);
        Outcome outcome;
        stepper_run(scout, &problem, NULL, final, &outcome);
        free(final);
        if (outcome.t_reached > 0)
            *time = exp2(fmin(round(log2(outcome.t_reached)), floor(log2(problem.duration.hi))));
        else
            status = fail(err, FAILED, "no step can be taken from the start: %s", outcome.note);
    }
    stepper_free(scout);
    return status;
}

static Status solve(Bench *bench, Experiment *experiment, Error *err)
{
    char *duration = string_printf("2^(%d)", ilogb(bench->time));
    ReferenceRequest request = {.overrides = experiment->cases[0].overrides,
                                .duration = duration,
                                .epsilon = precisions[PRECISION_QUAD].epsilon,
                                .time_limit = experiment->time_limit};
    Status status = reference_new(&bench->reference, experiment->system, &request, err);
    free(duration);
    if (status == OK && !reference_known(bench->reference))
        return fail(err, FAILED, "an audit needs the true solution up to t = %g, but %s",
                    bench->time, reference_note(bench->reference));
    return status;
}

static void note_state(Bench *bench)
{
    const System *system = bench->system;
    const Wide *final = reference_final(bench->reference);
    const double *ranges = reference_ranges(bench->reference);
    bench->later = duplicate(bench->experiment->cases[0].values,
                             system->parameter_count + system->dim, sizeof(Wide));
    memcpy(bench->later + system->parameter_count, final, system->dim * sizeof *final);
    bench->sizes = allocate(system->dim, sizeof *bench->sizes);
    for (size_t i = 0; i < system->dim; i++) {
        bench->sizes[i] = fmax(fabs(final[i].hi), ranges[i]);
        bench->size = fmax(bench->size, bench->sizes[i]);
    }
    if (bench->size == 0)
        bench->size = 1;
    for (size_t i = 0; i < system->dim; i++)
        bench->sizes[i] = fmax(bench->sizes[i], SMALLEST_SIZE * bench->size);
}

/* The Jacobian of f at the later state, by rows. The caller frees it. */
static double *jacobian_at(const Bench *bench, System *system)
{
    size_t dim = system->dim, symbol_count = system->parameter_count + dim;
    Expr *entries = allocate(dim * dim + dim, sizeof *entries);
    system_jacobian(system, entries, entries + dim * dim);
    Tape tape = tape_new(system->graph, entries, dim * dim);
    double *values = allocate(symbol_count + tape.count, sizeof *values);
    double *jacobian = allocate(dim * dim, sizeof *jacobian);
    for (size_t i = 0; i < symbol_count; i++)
        values[i] = bench->later[i].hi;
    tape_evaluate(&tape, bench->time, values + system->parameter_count, values,
                  values + symbol_count, jacobian);
    free(values);
    tape_free(&tape);
    free(entries);
    return jacobian;
}

static bool agree(double a, double b)
{
    return fabs(a - b) <= ASYMMETRY_LIMIT * fmax(fabs(a), fabs(b));
}

/* Whether the states, as they are, obey Hamilton's equations for some H. */
static bool states_are_canonical(const Bench *bench, System *system)
{
    double *jacobian = jacobian_at(bench, system);
    const size_t *q = bench->position, *p = bench->momentum, dim = system->dim;
    bool canonical = true;
    for (size_t i = 0; i < bench->pair_count; i++)
        for (size_t j = 0; j < bench->pair_count; j++)
            canonical = canonical &&
                        agree(jacobian[p[i] * dim + q[j]], jacobian[p[j] * dim + q[i]]) &&
                        agree(jacobian[q[i] * dim + q[j]], -jacobian[p[j] * dim + p[i]]);
    free(jacobian);
    return canonical;
}

static void choose_variables(Bench *bench, Audit *audit, System *system)
{
    static const size_t plane[] = {0, 1};
    bool paired = system->second_order;
    bench->pair_count = paired ? system->dof : system->dim == 2;
    bench->position = paired ? system->position : &plane[0];
    bench->momentum = paired ? system->velocity : &plane[1];

    if (system->hamiltonian) {
        audit->variables = "the positions and canonical momenta";
        bench->to_canonical = tape_new(system->graph, system->canonical.from_state, system->dim);
    } else if (system->lagrangian) {
        audit->remark = "dissipation or a force that depends on the state leaves the true motion "
                        "no symplectic form to keep";
    } else if (bench->pair_count == 0) {
        audit->remark = "the states do not pair up as positions and velocities";
    } else if (states_are_canonical(bench, system)) {
        audit->variables = "the states, which are canonical as they are";
    } else {
        audit->remark = "the true motion is not symplectic in these states; if it has a "
                        "Lagrangian and no friction, give it as a [lagrangian]";
    }
    if (!audit->variables)
        bench->pair_count = 0;
}

Status bench_new(Bench *bench, Audit *audit, Experiment *experiment, Error *err)
{
    *bench = (Bench){.experiment = experiment, .system = experiment->system};
    Status status = choose_time(&bench->time, experiment, err);
    if (status == OK)
        status = solve(bench, experiment, err);
    if (status != OK)
        return status;
    audit->time = bench->time;
    note_state(bench);
    choose_variables(bench, audit, experiment->system);
    return OK;
}

void bench_free(Bench *bench)
{
    reference_free(bench->reference);
    free(bench->later);
    free(bench->sizes);
    tape_free(&bench->to_canonical);
}

Outcome bench_run(const Bench *bench, const Stepper *stepper, const Wide *values, double start,
                  double duration, uint64_t steps, Wide *final)
{
    mpfr_t dt;
    mpfr_init2(dt, WIDE_BITS);
    mpfr_set_d(dt, duration, MPFR_RNDN);
    mpfr_div_ui(dt, dt, steps, MPFR_RNDN);
    Problem problem = {.values = values,
                       .start = wide_of(start),
                       .duration = wide_of(duration),
                       .dt = wide_from_mp(dt),
                       .time_limit = bench->experiment->time_limit};
    mpfr_clear(dt);
    Outcome outcome;
    stepper_run(stepper, &problem, NULL, final, &outcome);
    return outcome;
}

double bench_distance(const Bench *bench, const Wide *a, const Wide *b)
{
    double distance = 0;
    for (size_t i = 0; i < bench->system->dim; i++)
        distance = fmax(distance, fabs(wide_difference(a[i], b[i])));
    return distance;
}

double audit_rounding(const AuditRow *row)
{
    bool iterates =
        row->method->engine == ENGINE_GSL && row->method->traits & METHOD_NEEDS_JACOBIAN;
    return iterates ? NEWTON_ROUNDING : precisions[row->precision].epsilon;
}
