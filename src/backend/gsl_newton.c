/* GSL gives up after 7 passes with a frozen Jacobian, so a tight tolerance fails long steps; a
 * loose one costs the method its order and its bounded energy. Each state is therefore asked for
 * nearly all its digits, and for fewer only while GSL fails and the step's own error dwarfs what is
 * lost. Every level is relative to its own state, so no unit matters. */
#include "backend/gsl_newton.h"

#include <float.h>
#include <gsl/gsl_errno.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

/* Of a state's size: clear of the iteration's rounding, at which GSL reports divergence. */
static const double tightest = 1e-12;
/* The most that the iteration may leave, as a share of the step's truncation error. */
static const double largest_share = 1.0 / 16;
/* Slack of this share of a state's size may stay, even where the step turns out to be exact. */
static const double harmless = 1e-9;
/* A failure loosens by the first factor, and each step tightens by the second. Where GSL is always
 * at its limit, every other step is then tried twice; slower tightening lets the energy drift. */
static const double loosening = 4, tightening = 2;
/* A step does not resolve a state if a rough step's error is this share of it. That estimate runs
 * low for a state that only the later passes reach. */
static const double unresolved = 1e-4;
/* A state's level stays this many times above its measured noise. */
static const double noise_margin = 16;

typedef struct {
    double size;  /* at the ends of the latest step */
    double error; /* of recent steps, by GSL's step doubling */
    double slack; /* what failures have loosened it to */
    double noise; /* what rounding does to one step; 0 until a failure has it measured */
    bool young;   /* it started at 0, and has only grown */
    bool excused; /* from the test of convergence, for one step */
} StateScale;

struct NewtonControl {
    gsl_odeiv2_driver driver; /* only for the stepper to find `control` in */
    gsl_odeiv2_control control;
    gsl_odeiv2_step *stepper;
    const gsl_odeiv2_system *system;
    size_t dim;
    bool fresh;
    bool rough; /* there is no tolerance, and GSL makes a single pass */
    StateScale *states;
    double *result, *estimate, *nudged, *rough_result;
};

static double level_of(const StateScale *state)
{
    double level = fmax(tightest * state->size, fmax(state->slack, noise_margin * state->noise));
    return state->excused ? INFINITY : fmax(level, DBL_MIN);
}

static int give_level(void *self, double y, double slope, double h, size_t index, double *level)
{
    (void)y, (void)slope, (void)h;
    const NewtonControl *control = self;
    *level = control->rough ? INFINITY : level_of(&control->states[index]);
    return GSL_SUCCESS;
}

NewtonControl *newton_control_new(gsl_odeiv2_step *stepper, const gsl_odeiv2_system *system)
{
    static const gsl_odeiv2_control_type type = {.name = "newton", .errlevel = give_level};
    size_t dim = system->dimension;
    NewtonControl *control = allocate(1, sizeof *control);
    double *arrays = allocate(4 * dim, sizeof *arrays);
    *control = (NewtonControl){
        .driver = {.c = &control->control},
        .control = {&type, control},
        .stepper = stepper,
        .system = system,
        .dim = dim,
        .fresh = true,
        .states = allocate(dim, sizeof(StateScale)),
        .result = arrays,
        .estimate = arrays + dim,
        .nudged = arrays + 2 * dim,
        .rough_result = arrays + 3 * dim,
    };
    gsl_odeiv2_step_set_driver(stepper, &control->driver);
    return control;
}

void newton_control_free(NewtonControl *control)
{
    if (!control)
        return;
    free(control->states);
    free(control->result);
    free(control);
}

void newton_control_reset(NewtonControl *control)
{
    memset(control->states, 0, control->dim * sizeof *control->states);
    control->fresh = true;
}

/* Fills `result` and `estimate`. */
static int attempt(NewtonControl *control, double t, double h, const double *y, bool rough)
{
    control->rough = rough;
    memcpy(control->result, y, control->dim * sizeof *y);
    return gsl_odeiv2_step_apply(control->stepper, t, h, control->result, control->estimate, NULL,
                                 NULL, control->system);
}

/* Takes the scales from the latest attempt. A state's error passes through 0 now and then, so the
 * share `memory` of the earlier one is kept. */
static void learn_scales(NewtonControl *control, const double *y, double memory)
{
    for (size_t i = 0; i < control->dim; i++) {
        StateScale *state = &control->states[i];
        state->size = fmax(fabs(y[i]), fabs(control->result[i]));
        state->error = fmax(fabs(control->estimate[i]), memory * state->error);
        double most = fmax(largest_share * state->error, harmless * state->size);
        state->slack = fmin(state->slack / tightening, most);
    }
}

/* Loosens the states that are held most tightly for their errors. False if none has room. */
static bool loosen(NewtonControl *control)
{
    double share = INFINITY;
    for (const StateScale *state = control->states; state < control->states + control->dim; state++)
        if (state->error > 0)
            share = fmin(share, level_of(state) / state->error);
    if (!(share > 0 && share < largest_share / 2))
        return false;
    share = fmin(loosening * share, largest_share);
    for (StateScale *state = control->states; state < control->states + control->dim; state++)
        state->slack = fmax(state->slack, share * state->error);
    return true;
}

static int solve(NewtonControl *control, double t, double h, const double *y)
{
    int code = attempt(control, t, h, y, false);
    while (code == GSL_FAILURE && loosen(control))
        code = attempt(control, t, h, y, false);
    return code;
}

/* A state that is 0 but for rounding never settles on its own scale. Its noise is what the rough
 * step in `result` changes by when each state is nudged by a few roundings. */
static void measure_noise(NewtonControl *control, double t, double h, const double *y)
{
    enum { TRIALS = 4, LARGEST_NUDGE = 8 };
    memcpy(control->rough_result, control->result, control->dim * sizeof *y);
    for (int trial = 1; trial <= TRIALS; trial++) {
        for (size_t i = 0; i < control->dim; i++)
            control->nudged[i] = y[i] * (1 + LARGEST_NUDGE * DBL_EPSILON * sin(trial * (i + 1.0)));
        if (attempt(control, t, h, control->nudged, true) != GSL_SUCCESS)
            continue;
        for (size_t i = 0; i < control->dim; i++)
            control->states[i].noise =
                fmax(control->states[i].noise, fabs(control->result[i] - control->rough_result[i]));
    }
}

/* At rest every correction is rounding, and GSL takes one that does not shrink for divergence. */
static bool is_at_rest(const NewtonControl *control, const double *y)
{
    for (size_t i = 0; i < control->dim; i++)
        if (!(fabs(control->rough_result[i] - y[i]) <= level_of(&control->states[i])))
            return false;
    return true;
}

/* States that rise from 0 as high powers of t wake one by one, a pass each, which also looks like
 * divergence. No step resolves them at first, so the others judge the solve. So does the
 * state that a shorter step shows to move most evenly, which is the first to wake. */
static bool excuse_young_states(NewtonControl *control, double t, double h, const double *y)
{
    if (attempt(control, t, h / 2, y, true) != GSL_SUCCESS)
        return false;
    size_t first = 0;
    double largest = 0;
    for (size_t i = 0; i < control->dim; i++) {
        double early_share = fabs((control->result[i] - y[i]) / (control->rough_result[i] - y[i]));
        if (early_share > largest && isfinite(early_share)) {
            largest = early_share;
            first = i;
        }
    }
    bool any = false;
    for (size_t i = 0; i < control->dim; i++) {
        StateScale *state = &control->states[i];
        state->excused = i != first && state->young && state->error >= unresolved * state->size;
        state->slack = 0;
        any |= state->excused;
    }
    return any && largest > 0;
}

/* For a step that the earlier ones say nothing about. A rough step's error overstates the true one,
 * so the first solve only serves to give the second its scales. */
static int solve_afresh(NewtonControl *control, double t, double h, const double *y)
{
    if (attempt(control, t, h, y, true) != GSL_SUCCESS)
        return GSL_FAILURE;
    learn_scales(control, y, 0);
    measure_noise(control, t, h, y);
    if (is_at_rest(control, y))
        return attempt(control, t, h, y, true);
    if (solve(control, t, h, y) == GSL_SUCCESS) {
        learn_scales(control, y, 0);
        if (solve(control, t, h, y) == GSL_SUCCESS)
            return GSL_SUCCESS;
    }
    return excuse_young_states(control, t, h, y) ? solve(control, t, h, y) : GSL_FAILURE;
}

static void start(NewtonControl *control, double t, double h, const double *y)
{
    bool sizes_known = true;
    for (size_t i = 0; i < control->dim; i++) {
        control->states[i].size = fabs(y[i]);
        control->states[i].young = y[i] == 0;
        sizes_known &= y[i] != 0;
    }
    if (!sizes_known && attempt(control, t, h, y, true) == GSL_SUCCESS)
        for (size_t i = 0; i < control->dim; i++)
            if (y[i] == 0)
                control->states[i].size = fabs(control->result[i]);
    control->fresh = false;
}

int newton_control_step(NewtonControl *control, double t, double h, double *y)
{
    if (control->fresh)
        start(control, t, h, y);
    int code = solve(control, t, h, y);
    if (code == GSL_FAILURE)
        code = solve_afresh(control, t, h, y);
    if (code != GSL_SUCCESS)
        return code;
    learn_scales(control, y, 0.5);
    for (size_t i = 0; i < control->dim; i++) {
        control->states[i].young &= fabs(control->result[i]) >= fabs(y[i]);
        control->states[i].excused = false;
        y[i] = control->result[i];
    }
    return GSL_SUCCESS;
}
