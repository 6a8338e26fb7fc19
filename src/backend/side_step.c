#include "backend/side_step.h"

#include <float.h>
#include <math.h>

#include "backend/host.h"
#include "base/clock.h"
#include "base/memory.h"

/* An absolute tolerance that every step meets, and whose square is finite. */
static const double any_error = 1e150;

struct SideStepper {
    const Stepper *stepper;
    void (*run)(Job *job);
    Host host;
    Wide *values, *final;
    Library *library, untested; /* the engine's, if it has one, and the same without step control */
    double *step_error; /* a stand-in's, for the step that ends at `error_time`; else NULL */
    double error_time;
};

static void restart_library(void *self, const Callbacks *callbacks)
{
    const Library *library = self;
    library->restart(library->self, callbacks);
}

static int step_library(void *self, double t, double h, double *y)
{
    const Library *library = self;
    return library->step(library->self, t, h, y);
}

static int step_to_end(void *self, double *t, double end, double *h, double *y, uint64_t *rejected)
{
    (void)h, (void)rejected;
    int code = step_library(self, *t, end - *t, y);
    *t = end;
    return code;
}

bool method_steps_aside(const Method *method)
{
    const EngineDescriptor *engine = engine_of(method);
    bool multistep = engine->library && !(method->traits & METHOD_FIXED_STEP);
    return !multistep && !engine->users_code;
}

SideStepper *side_stepper_new(const Stepper *stepper, const Problem *problem)
{
    const Scheme *scheme = &stepper->scheme;
    const EngineDescriptor *engine = engine_of(scheme->method);
    void (*run)(Job * job) =
        stepper->kernel->run ? stepper->kernel->run : stepper->kernel->run_member;
    if (!method_steps_aside(scheme->method) || !run)
        return NULL;

    const System *system = stepper->system;
    SideStepper *side = allocate(1, sizeof *side);
    side->stepper = stepper;
    side->run = run;
    side->values = duplicate(problem->values, system->parameter_count + system->dim, sizeof(Wide));
    side->final = allocate(system->dim, sizeof(Wide));
    host_prepare(&side->host, problem, stepper);
    host_start_clock(&side->host, clock_seconds());

    Job *job = &side->host.job;
    if (engine->library) {
        side->library =
            engine->library->open(scheme->method->data, system->dim,
                                  scheme->adaptive ? job->tolerance : 0, job->abs_tolerance);
        side->untested = (Library){side->library, restart_library, step_library, step_to_end};
        job->library = &side->untested;
    }
    job->values = (const double *)side->values;
    job->final = (double *)side->final;
    size_t sliding_bytes = stepper->sliding ? stepper->sliding->kernel->scratch_bytes : 0;
    job->scratch = allocate(stepper->kernel->scratch_bytes + sliding_bytes, 1);
    job->abs_tolerance = any_error;
    job->max_step = 0;
    job->aside = true;
    return side;
}

void side_stepper_free(SideStepper *side)
{
    if (!side)
        return;
    if (side->library)
        engine_of(side->stepper->scheme.method)->library->close(side->library);
    free(side->host.job.scratch);
    free(side->values);
    free(side->final);
    free(side->step_error);
    free(side);
}

static void set_time(double parts[3], double t)
{
    parts[0] = t;
    parts[1] = parts[2] = 0;
}

bool side_steps(SideStepper *side, const double *row, double dt, uint64_t count, double t,
                double *state)
{
    const System *system = side->stepper->system;
    Job *job = &side->host.job;
    for (size_t i = 0; i < system->dim; i++)
        side->values[system->parameter_count + i] = wide_of(row[ROW_STATE + i]);
    if (system->held_count)
        put_held(system, row + ROW_HELD(system->dim, system->quantity_count), side->values);
    set_time(job->start, row[ROW_TIME]);
    set_time(job->end, t);
    set_time(job->last_dt, t - row[ROW_TIME] - (double)(count - 1) * dt);
    set_time(job->dt, dt);
    job->step_count = count;
    side->run(job);
    if (run_slides(side->stepper, job->ending, job->counts))
        side->stepper->sliding->kernel->run(job);
    for (size_t i = 0; i < system->dim; i++)
        state[i] = side->final[i].hi;
    return job->ending == END_DONE;
}

bool side_step(SideStepper *side, const double *row, double t, double *state)
{
    /* An adaptive method tries dt first: so long a one that no rounding leaves a sliver over. */
    return side_steps(side, row, 2 * (t - row[ROW_TIME]), 1, t, state);
}

Scheme stand_in_scheme(const Scheme *scheme)
{
    bool stiff = scheme->method->traits & METHOD_NEEDS_JACOBIAN;
    return (Scheme){.method = method_find(stiff ? "radau5" : "dop853"),
                    .adaptive = true,
                    .locate_events = true};
}

SideStepper *side_stepper_for_any(const Stepper *stepper, const Problem *problem)
{
    if (!stepper->stand_in)
        return side_stepper_new(stepper, problem);
    Problem exact = {.values = problem->values, .tolerance = 1e-13, .step_limit = 2000};
    SideStepper *side = side_stepper_new(stepper->stand_in, &exact);
    side->step_error = allocate(stepper->system->dim, sizeof *side->step_error);
    side->error_time = NAN;
    return side;
}

bool side_step_joined(SideStepper *side, const double *from, const double *to, double t,
                      double *state)
{
    size_t dim = side->stepper->system->dim;
    if (side->step_error && side->error_time != to[ROW_TIME]) {
        Job *job = &side->host.job;
        double size = DBL_MIN;
        for (size_t i = ROW_STATE; i < ROW_STATE + dim; i++)
            size = fmax(size, fmax(fabs(from[i]), fabs(to[i])));
        job->abs_tolerance = job->solve_abs_tolerance = job->tolerance * size;
        bool followed = side_step(side, from, to[ROW_TIME], side->step_error);
        for (size_t i = 0; i < dim; i++)
            side->step_error[i] = followed ? to[ROW_STATE + i] - side->step_error[i] : NAN;
        side->error_time = to[ROW_TIME];
    }
    if ((side->step_error && isnan(side->step_error[0])) || !side_step(side, from, t, state))
        return false;
    double share = (t - from[ROW_TIME]) / (to[ROW_TIME] - from[ROW_TIME]);
    for (size_t i = 0; side->step_error && i < dim; i++)
        state[i] += share * side->step_error[i];
    return true;
}
