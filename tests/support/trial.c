#include "support/trial.h"

#include "base/memory.h"
#include "model/values.h"
#include "support/check.h"
#include "support/systems.h"

Trial *trial_new(const char *system, const char *method, Scheme scheme)
{
    Error err = {0};
    Trial *trial = allocate(1, sizeof *trial);
    trial->system = system_of(system);
    assert_true(trial->system->parameter_count + trial->system->dim <= TRIAL_SYMBOLS);
    CHECK_OK(values_wide(trial->values, trial->system, (Overrides){0}, &err), &err);
    trial->initial = trial->values + trial->system->parameter_count;
    if (method)
        scheme.method = method_find(method);
    CHECK(scheme.method, "no method %s", method ? method : "given");
    trial->adaptive = scheme.adaptive;
    trial->stepper = stepper_new(trial->system, &scheme);
    CHECK_OK(stepper_load(trial->stepper, &err), &err);
    return trial;
}

void trial_free(Trial *trial)
{
    stepper_free(trial->stepper);
    system_free(trial->system);
    free(trial);
}

Problem trial_problem(const Trial *trial, double duration, double setting)
{
    return (Problem){.values = trial->values,
                     .duration = wide_of(duration),
                     .dt = wide_of(trial->adaptive ? 0 : setting),
                     .tolerance = trial->adaptive ? setting : 0,
                     .abs_tolerance = trial->adaptive ? setting : 0};
}

static void watch_energy(void *context, const double *rows, size_t count)
{
    Trial *trial = context;
    for (size_t i = 0; i < count; i++, rows += row_width(trial->system))
        trial->energy_change =
            fmax(trial->energy_change, fabs(rows[ROW_CHANGE(trial->system->dim, ENERGY)]));
}

RunStatus trial_run(Trial *trial, double duration, double setting)
{
    Problem problem = trial_problem(trial, duration, setting);
    trial->energy_change = 0;
    stepper_run(trial->stepper, &problem, &(Observer){.see = watch_energy, .context = trial},
                trial->final, &trial->outcome);
    return trial->outcome.status;
}
