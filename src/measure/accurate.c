#include "measure/accurate.h"

#include <math.h>

static const double accurate_tolerance = 1e-11;

Scheme accurate_scheme(const Experiment *experiment, size_t which)
{
    static const char *const names[2][ACCURATE_COUNT] = {{"dop853", "verner9"},
                                                         {"radau5", "rodas5p"}};
    bool stiff = false;
    for (size_t i = 0; i < experiment->run_count; i++)
        stiff |= (experiment->runs[i].scheme.method->traits & METHOD_NEEDS_JACOBIAN) != 0;
    return (Scheme){
        .method = method_find(names[stiff][which]),
        .stabilise = experiment->system->constraints ? STABILISE_PROJECT : STABILISE_NONE,
        .adaptive = true,
        .locate_events = true,
        .libm = experiment->libm,
    };
}

void accurate_steppers_add(const Stepper *out[ACCURATE_COUNT], Steppers *steppers,
                           const Experiment *experiment)
{
    for (size_t which = 0; which < ACCURATE_COUNT; which++) {
        Scheme scheme = accurate_scheme(experiment, which);
        out[which] = steppers_add(steppers, experiment->system, &scheme);
    }
}

/* The absolute tolerance follows the smallest state, so that it does not depend on units. */
static double smallest_size(const System *system, const Case *start, const Truth *truth)
{
    double least = INFINITY;
    for (size_t i = 0; i < system->dim; i++) {
        double size = truth && truth->motion.reach > 0
                          ? truth->motion.states[i].scale
                          : fabs(start->values[system->parameter_count + i].hi);
        least = size > 0 ? fmin(least, size) : least;
    }
    return isfinite(least) ? least : 1;
}

Run accurate_run(const Experiment *experiment, size_t which, size_t case_index, const Truth *truth)
{
    double size = smallest_size(experiment->system, &experiment->cases[case_index], truth);
    Run run = {.case_index = case_index,
               .scheme = accurate_scheme(experiment, which),
               .tolerance = accurate_tolerance,
               .abs_tolerance = accurate_tolerance * size};
    /* A max_step says that longer steps miss something. */
    for (const Run *other = experiment->runs; other < experiment->runs + experiment->run_count;
         other++)
        if (other->case_index == case_index && other->max_step > 0)
            run.max_step = run.max_step > 0 ? fmin(run.max_step, other->max_step) : other->max_step;
    return run;
}
