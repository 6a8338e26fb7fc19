#include "audit/problem.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/multiprecision.h"

/* This many steps of a high-order method at this tolerance make about half a swing. */
enum { SCOUT_STEPS = 12, WATCHFUL_LEGS = 6 };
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

static Outcome scout_to(const Stepper *scout, const Experiment *experiment, uint64_t steps)
{
    Problem problem = {.values = experiment->cases[0].values,
                       .duration = experiment->cases[0].duration,
                       .tolerance = SCOUT_TOLERANCE,
                       .abs_tolerance = SCOUT_TOLERANCE,
                       .step_limit = steps};
    Wide *final = allocate(experiment->system->dim, sizeof *final);
    Outcome outcome;
    stepper_run(scout, &problem, NULL, final, &outcome);
    free(final);
    return outcome;
}

/* Orders show only over a short time, and what is short depends on the system. The result is a
 * power of 2, so that times and steps are exact in every precision. */
static Status choose_time(double *time, Experiment *experiment, Error *err)
{
    Scheme scheme = {best_adaptive_runge_kutta(), .adaptive = true,
                     .locate_events = audit_locates(experiment->system), .libm = experiment->libm};
    Stepper *scout = stepper_new(experiment->system, &scheme);
    Status status = stepper_load(scout, err);
    /* Steps that watch for switches start short, so the longest of several legs counts. */
    uint64_t legs = scheme.locate_events ? WATCHFUL_LEGS : 1;
    double longest = 0, end = experiment->cases[0].duration.hi;
    Outcome outcome = {0};
    for (uint64_t leg = 1; status == OK && leg <= legs; leg++) {
        double before = outcome.t_reached;
        outcome = scout_to(scout, experiment, leg * SCOUT_STEPS);
        longest = fmax(longest, outcome.t_reached - before);
        /* Where the scout fails, as by chattering at a switch, so does the true motion. */
        if (outcome.status == RUN_FAILED && outcome.counts.steps < leg * SCOUT_STEPS)
            end = outcome.t_reached;
    }
    if (longest > 0)
        *time = exp2(fmin(round(log2(longest)), floor(log2(end))));
    else if (status == OK)
        status = fail(err, FAILED, "no step can be taken from the start: %s", outcome.note);
    stepper_free(scout);
    return status;
}

static Status solve(AuditProblem *audited, Experiment *experiment, Error *err)
{
    char *duration = string_printf("2^(%d)", ilogb(audited->time));
    ReferenceRequest request = {.overrides = experiment->cases[0].overrides,
                                .duration = duration,
                                .epsilon = precisions[PRECISION_QUAD].epsilon,
                                .time_limit = experiment->time_limit};
    Status status = reference_new(&audited->reference, experiment->system, &request, err);
    free(duration);
    if (status == OK && !reference_known(audited->reference))
        return fail(err, FAILED, "an audit needs the true solution up to t = %s, but %s",
                    timeline_text(experiment->cases[0].timeline, audited->time, 6).text,
                    reference_note(audited->reference));
    return status;
}

static void note_state(AuditProblem *audited)
{
    const System *system = audited->system;
    const Wide *final = reference_final(audited->reference);
    const double *ranges = reference_ranges(audited->reference);
    audited->later = duplicate(audited->experiment->cases[0].values,
                               system->parameter_count + system->dim, sizeof(Wide));
    memcpy(audited->later + system->parameter_count, final, system->dim * sizeof *final);
    audited->sizes = allocate(system->dim, sizeof *audited->sizes);
    for (size_t i = 0; i < system->dim; i++) {
        audited->sizes[i] = fmax(fabs(final[i].hi), ranges[i]);
        audited->size = fmax(audited->size, audited->sizes[i]);
    }
    if (audited->size == 0)
        audited->size = 1;
    for (size_t i = 0; i < system->dim; i++)
        audited->sizes[i] = fmax(audited->sizes[i], SMALLEST_SIZE * audited->size);
}

/* The Jacobian of f at the later state, by rows. The caller frees it. */
static double *jacobian_at(const AuditProblem *audited, System *system)
{
    size_t dim = system->dim, symbol_count = system->parameter_count + dim;
    Expr *entries = allocate(dim * dim + dim, sizeof *entries);
    system_jacobian(system, entries, entries + dim * dim);
    Tape tape = tape_new(system->graph, entries, dim * dim);
    double *values = allocate(symbol_count + tape.count, sizeof *values);
    double *jacobian = allocate(dim * dim, sizeof *jacobian);
    for (size_t i = 0; i < symbol_count; i++)
        values[i] = audited->later[i].hi;
    tape_evaluate(&tape, audited->time, values + system->parameter_count, values,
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
static bool states_are_canonical(const AuditProblem *audited, System *system)
{
    double *jacobian = jacobian_at(audited, system);
    const size_t *q = audited->position, *p = audited->momentum, dim = system->dim;
    bool canonical = true;
    for (size_t i = 0; i < audited->pair_count; i++)
        for (size_t j = 0; j < audited->pair_count; j++)
            canonical = canonical &&
                        agree(jacobian[p[i] * dim + q[j]], jacobian[p[j] * dim + q[i]]) &&
                        agree(jacobian[q[i] * dim + p[j]], jacobian[q[j] * dim + p[i]]) &&
                        agree(jacobian[q[i] * dim + q[j]], -jacobian[p[j] * dim + p[i]]);
    free(jacobian);
    return canonical;
}

static void choose_variables(AuditProblem *audited, Audit *audit, System *system)
{
    static const size_t plane[] = {0, 1};
    const Partition *groups = &system->partition;
    bool paired = 2 * groups->kicked_count == system->dim;
    audited->pair_count = paired ? groups->kicked_count : system->dim == 2;
    audited->position = paired ? groups->drifted : &plane[0];
    audited->momentum = paired ? groups->kicked : &plane[1];

    if (system->hamiltonian) {
        audit->variables = "the positions and canonical momenta";
        audited->to_canonical = tape_new(system->graph, system->canonical.from_state, system->dim);
    } else if (system->hamiltons_equations) {
        audit->variables = "the coordinates and momenta";
    } else if (system->constraints) {
        audit->remark = "the true motion is symplectic only along the constraints, and the test "
                        "would step off them";
    } else if (system->lagrangian) {
        audit->remark = "dissipation or a force that depends on the state leaves the true motion "
                        "no symplectic form to keep";
    } else if (audited->pair_count == 0) {
        audit->remark = "the states do not pair up as positions and velocities or momenta; if they "
                        "obey Hamilton's equations, give the system as a [hamiltonian]";
    } else if (states_are_canonical(audited, system)) {
        audit->variables = "the states, which are canonical as they are";
    } else {
        audit->remark = "the true motion is not symplectic in these states; if it has a "
                        "Lagrangian and no friction, give it as a [lagrangian]";
    }
    if (!audit->variables)
        audited->pair_count = 0;
}

Status audit_problem_new(AuditProblem *audited, Audit *audit, Experiment *experiment, Error *err)
{
    *audited = (AuditProblem){.experiment = experiment, .system = experiment->system};
    Status status = choose_time(&audited->time, experiment, err);
    if (status == OK)
        status = solve(audited, experiment, err);
    if (status != OK)
        return status;
    audit->time = audited->time;
    audit->timeline = experiment->cases[0].timeline;
    note_state(audited);
    choose_variables(audited, audit, experiment->system);
    return OK;
}

void audit_problem_free(AuditProblem *audited)
{
    reference_free(audited->reference);
    free(audited->later);
    free(audited->sizes);
    tape_free(&audited->to_canonical);
}

Outcome audit_problem_run(const AuditProblem *audited, const Stepper *stepper, const Wide *values,
                          double start, double duration, uint64_t steps, Wide *final)
{
    mpfr_t dt;
    mpfr_init2(dt, WIDE_BITS);
    mpfr_set_d(dt, duration, MPFR_RNDN);
    mpfr_div_ui(dt, dt, steps, MPFR_RNDN);
    Problem problem = {.values = values,
                       .start = wide_of(start),
                       .duration = wide_of(duration),
                       .dt = wide_from_mp(dt),
                       .time_limit = audited->experiment->time_limit};
    mpfr_clear(dt);
    Outcome outcome;
    stepper_run(stepper, &problem, NULL, final, &outcome);
    return outcome;
}

double audit_problem_distance(const AuditProblem *audited, const Wide *a, const Wide *b)
{
    double distance = 0;
    for (size_t i = 0; i < audited->system->dim; i++)
        distance = fmax(distance, fabs(wide_difference(a[i], b[i])));
    return distance;
}

double audit_rounding(const AuditRow *row)
{
    bool iterates = engine_of(row->method)->library && row->method->traits & METHOD_NEEDS_JACOBIAN;
    return iterates ? NEWTON_ROUNDING : precisions[row->precision].epsilon;
}
