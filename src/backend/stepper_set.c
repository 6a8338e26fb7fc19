#include "backend/stepper_set.h"

#include "base/memory.h"
#include "base/parallel.h"

static const Stepper *add(Steppers *steppers, System *system, const Scheme *scheme, bool may_draft)
{
    for (size_t i = 0; i < steppers->count; i++)
        if (scheme_equal(&steppers->items[i].scheme, scheme)) {
            steppers->items[i].may_draft &= may_draft;
            return steppers->items[i].stepper;
        }
    Stepper *stepper = stepper_new(system, scheme);
    *APPEND(steppers->items, steppers->count) = (SharedStepper){*scheme, stepper, may_draft, 0};
    return stepper;
}

const Stepper *steppers_add(Steppers *steppers, System *system, const Scheme *scheme)
{
    return add(steppers, system, scheme, false);
}

const Stepper *steppers_add_draft(Steppers *steppers, System *system, const Scheme *scheme)
{
    return add(steppers, system, scheme, true);
}

static Status load_shared(const SharedStepper *shared, Error *err)
{
    return (shared->may_draft ? stepper_load_draft : stepper_load)(shared->stepper, err);
}

static Status load_one(void *steppers, size_t index, Error *err)
{
    return load_shared(&((SharedStepper *)steppers)[index], err);
}

Status steppers_load(const Steppers *steppers, int jobs, Progress progress, Error *err)
{
    WantedKernels wanted = {0};
    for (size_t i = 0; i < steppers->count; i++)
        stepper_list_kernels(steppers->items[i].stepper, steppers->items[i].may_draft, &wanted);
    Status status = kernels_precompile(&wanted, jobs, progress, err);
    free(wanted.items);
    return status == OK ? parallel_for(steppers->count, jobs, load_one, steppers->items, err)
                        : status;
}

static SharedStepper *find(const Steppers *steppers, const Stepper *stepper)
{
    SharedStepper *shared = steppers->items;
    while (shared->stepper != stepper)
        shared++;
    return shared;
}

Status steppers_prepare(const Steppers *steppers, const Stepper *stepper, double evaluations,
                        Error *err)
{
    /* Compiling and evaluating both grow with the equations, so this holds whatever their size. */
    const double break_even = 3e6;
    SharedStepper *shared = find(steppers, stepper);
    if (!shared->may_draft || shared->evaluations + evaluations < break_even)
        return OK;
    shared->may_draft = false;
    return load_shared(shared, err);
}

void steppers_count(const Steppers *steppers, const Stepper *stepper, double evaluations)
{
    SharedStepper *shared = find(steppers, stepper);
    if (shared->may_draft)
        shared->evaluations += evaluations;
}

void steppers_free(Steppers *steppers)
{
    for (size_t i = 0; i < steppers->count; i++)
        stepper_free(steppers->items[i].stepper);
    free(steppers->items);
    *steppers = (Steppers){0};
}
