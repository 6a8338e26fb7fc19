/* Reversibility and symplecticity of a few long steps. Long steps make a defect plain: it shrinks
 * with the step as fast as the error does. */
#include <math.h>
#include <string.h>

#include "audit/problem.h"
#include "backend/engine.h"
#include "base/memory.h"
#include "expr/multiprecision.h"

enum { STEPS = 2, HALVINGS = 24 };

static const double LARGEST_ERROR = 1e-3; /* past it, implicit steps may have several solutions */
static const double ROUNDINGS = 300;      /* that the steps of a long method may gather */
static const double CLEAR_OF_NOISE = 10, ERROR_OVER_NOISE = 100, ERROR_OVER_DEFECT = 1000;
/* A defect this far below the error comes of an implicit solve that barely converged. */
static const double UNSOLVED_SHARE = 1e-6;

typedef struct {
    const AuditProblem *audited;
    const Stepper *stepper;
    bool library;    /* it is GSL's */
    double rounding; /* of one operation */
    int halvings;    /* of the audit's time, that have been tried as the step */
    double dt, error;
    Wide *values, *state; /* a start to change at will: all the values, and the state among them */
    Wide *final;
} StepTrial;

static bool advance(const StepTrial *trial, const Wide *values, double dt, uint64_t steps,
                    Wide *final)
{
    const AuditProblem *audited = trial->audited;
    double start = dt > 0 ? audited->time : audited->time - dt * steps;
    Outcome outcome =
        audit_problem_run(audited, trial->stepper, values, start, dt * steps, steps, final);
    /* In GSL, further Jacobians beyond one to start with are steps tried again with a looser
     * solve. Our own methods take more in order to solve to round-off. */
    return outcome.status == RUN_OK &&
           !(trial->library && outcome.counts.jacobians > outcome.counts.steps + 1);
}

/* The next longest step that behaves, both ways; its error is judged against steps of half the
 * length. Leaves the end of the way there and back in `final`. */
static bool choose_step(StepTrial *trial)
{
    const AuditProblem *audited = trial->audited;
    while (trial->halvings < HALVINGS) {
        trial->dt = ldexp(audited->time, -trial->halvings++);
        if (!advance(trial, audited->later, trial->dt, STEPS, trial->final) ||
            !advance(trial, audited->later, trial->dt / 2, 2 * STEPS, trial->state))
            continue;
        trial->error = audit_problem_distance(audited, trial->final, trial->state) / audited->size;
        memcpy(trial->state, trial->final, audited->system->dim * sizeof *trial->state);
        if (trial->error <= LARGEST_ERROR &&
            advance(trial, trial->values, -trial->dt, STEPS, trial->final))
            return true;
    }
    return false;
}

static Property judge(const StepTrial *trial, double defect, double noise)
{
    Property property = {ANSWER_UNCLEAR, defect, noise};
    if (defect > CLEAR_OF_NOISE * noise)
        property.answer = ANSWER_NO;
    else if (defect <= noise &&
             trial->error > fmax(ERROR_OVER_NOISE * noise, ERROR_OVER_DEFECT * defect))
        property.answer = ANSWER_YES;
    return property;
}

static Wide shifted(Wide value, double shift)
{
    mpfr_t sum;
    mpfr_init2(sum, WIDE_BITS);
    wide_to_mp(sum, value);
    mpfr_add_d(sum, sum, shift, MPFR_RNDN);
    value = wide_from_mp(sum);
    mpfr_clear(sum);
    return value;
}

/* How many times the way back magnifies a small error, which is a lot against strong damping.
 * Needs the way there in `state` and the way back in `final`. */
static double magnification(const StepTrial *trial)
{
    const AuditProblem *audited = trial->audited;
    size_t dim = audited->system->dim;
    double nudge = sqrt(trial->rounding) * audited->size;
    for (size_t i = 0; i < dim; i++)
        trial->state[i] =
            shifted(trial->state[i], nudge * cos((double)i)); /* no special direction */
    Wide *nudged = allocate(dim, sizeof *nudged);
    bool returned = advance(trial, trial->values, -trial->dt, STEPS, nudged);
    double factor =
        returned ? audit_problem_distance(audited, nudged, trial->final) / nudge : INFINITY;
    free(nudged);
    return fmax(factor, 1);
}

/* Rounded substeps do not quite add up to the step, which a force that
 * depends on time will notice. */
static Property measure_reversibility(const StepTrial *trial, const Method *method)
{
    const AuditProblem *audited = trial->audited;
    double rounding = trial->rounding;
    if (method->digits && audited->system->time_dependent)
        rounding = fmax(rounding, pow(10, -method->digits));
    const Wide *start = audited->later + audited->system->parameter_count;
    return judge(trial, audit_problem_distance(audited, trial->final, start) / audited->size,
                 ROUNDINGS * rounding * magnification(trial));
}

/* Adds sign * z(t, state) to `sum`, where z are the canonical variables. */
static void add_canonical(mpfr_ptr sum, const AuditProblem *audited, double t, const Wide *state,
                          int sign)
{
    size_t dim = audited->system->dim, parameter_count = audited->system->parameter_count;
    size_t count = parameter_count + 2 * dim + 1;
    mpfr_ptr parameters = mp_array_new(count, WIDE_BITS);
    mpfr_ptr y = parameters + parameter_count, z = y, time = y + 2 * dim;
    for (size_t i = 0; i < parameter_count; i++)
        wide_to_mp(parameters + i, audited->later[i]);
    for (size_t i = 0; i < dim; i++)
        wide_to_mp(y + i, state[i]);
    mpfr_set_d(time, t, MPFR_RNDN);
    if (audited->to_canonical.root_count > 0) {
        z = y + dim;
        tape_evaluate_mpfr(&audited->to_canonical, time, y, parameters, z);
    }
    for (size_t i = 0; i < dim; i++) {
        mpfr_mul_si(z + i, z + i, sign, MPFR_RNDN);
        mpfr_add(sum + i, sum + i, z + i, MPFR_RNDN);
    }
    mp_array_free(parameters, count);
}

/* Row i of `before` and of `after` is the central difference of z as state i is nudged. */
static bool follow_nudges(mpfr_ptr before, mpfr_ptr after, const StepTrial *trial, double nudge)
{
    const AuditProblem *audited = trial->audited;
    size_t dim = audited->system->dim;
    const Wide *start = audited->later + audited->system->parameter_count;
    for (size_t i = 0; i < dim; i++)
        for (int sign = -1; sign <= 1; sign += 2) {
            for (size_t j = 0; j < dim; j++)
                trial->state[j] = shifted(start[j], i == j ? sign * nudge * audited->sizes[i] : 0);
            if (!advance(trial, trial->values, trial->dt, STEPS, trial->final))
                return false;
            add_canonical(before + i * dim, audited, audited->time, trial->state, sign);
            add_canonical(after + i * dim, audited, audited->time + STEPS * trial->dt, trial->final,
                          sign);
        }
    return true;
}

/* The sum of dq ^ dp on two displacements. */
static void symplectic_area(mpfr_ptr area, const AuditProblem *audited, mpfr_srcptr u,
                            mpfr_srcptr v)
{
    mpfr_t term;
    mpfr_init2(term, WIDE_BITS);
    mpfr_set_zero(area, 1);
    for (size_t k = 0; k < audited->pair_count; k++) {
        size_t q = audited->position[k], p = audited->momentum[k];
        mpfr_fmms(term, u + q, v + p, u + p, v + q, MPFR_RNDN);
        mpfr_add(area, area, term, MPFR_RNDN);
    }
    mpfr_clear(term);
}

/* The largest change of area between two nudges, over the largest area. NaN if a run fails. */
static double area_defect(const StepTrial *trial, double nudge)
{
    size_t dim = trial->audited->system->dim, count = 2 * dim * dim + 2;
    mpfr_ptr before = mp_array_new(count, WIDE_BITS), after = before + dim * dim;
    mpfr_ptr old_area = after + dim * dim, change = old_area + 1;
    double largest_area = 0, largest_change = 0;
    bool followed = follow_nudges(before, after, trial, nudge);
    for (size_t i = 0; i < dim; i++)
        for (size_t j = 0; j < i; j++) {
            symplectic_area(old_area, trial->audited, before + i * dim, before + j * dim);
            symplectic_area(change, trial->audited, after + i * dim, after + j * dim);
            mpfr_sub(change, change, old_area, MPFR_RNDN);
            largest_area = fmax(largest_area, fabs(mpfr_get_d(old_area, MPFR_RNDN)));
            largest_change = fmax(largest_change, fabs(mpfr_get_d(change, MPFR_RNDN)));
        }
    mp_array_free(before, count);
    return followed ? largest_change / largest_area : NAN;
}

/* A true defect is the same for every nudge, while the error of the differences is not: rounding
 * shows in a smaller nudge, and truncation in a larger one. */
static Property measure_symplecticity(const StepTrial *trial)
{
    double nudge = cbrt(trial->rounding);
    double defect = area_defect(trial, nudge);
    double spread =
        fabs(area_defect(trial, nudge / 4) - defect) + fabs(area_defect(trial, nudge * 4) - defect);
    if (isnan(spread))
        return (Property){ANSWER_UNCLEAR, NAN, NAN};
    return judge(trial, defect, fmax(spread, CLEAR_OF_NOISE * nudge * nudge));
}

void audit_geometry(AuditRow *row, const AuditProblem *audited, const Stepper *stepper)
{
    const System *system = audited->system;
    StepTrial trial = {
        .audited = audited,
        .stepper = stepper,
        .library = engine_of(row->method)->library,
        .rounding = audit_rounding(row),
        .values = duplicate(audited->later, system->parameter_count + system->dim, sizeof(Wide)),
        .final = allocate(system->dim, sizeof(Wide))};
    trial.state = trial.values + system->parameter_count;
    Property unclear = {ANSWER_UNCLEAR, NAN, NAN};
    bool stepped;
    do {
        stepped = choose_step(&trial);
        row->reversible = stepped ? measure_reversibility(&trial, row->method) : unclear;
    } while (row->reversible.answer == ANSWER_NO &&
             row->reversible.defect < UNSOLVED_SHARE * trial.error);
    /* At rest every step is exact, so nothing has limited this one to a sensible length. */
    if (audited->pair_count > 0)
        row->symplectic = stepped && trial.error > 0 ? measure_symplecticity(&trial) : unclear;
    free(trial.values);
    free(trial.final);
}
