#include "backend/stepper_set.h"

#include "base/memory.h"
#include "base/parallel.h"

const Stepper *steppers_add(Steppers *steppers, System *system, const Scheme *scheme)
{
    for (size_t i = 0; i < steppers->count; i++)
        if (scheme_equal(&steppers->items[i].scheme, scheme))
            return steppers->items[i].stepper;
    Stepper *stepper = stepper_new(system, scheme);
    *APPEND(steppers->items, steppers->count) = (SharedStepper){*scheme, stepper};
    return stepper;
}

typedef struct {
    const Steppers *steppers;
    Tally tally;
} Loading;

static Status load_one(void *context, size_t index, Error *err)
{
    Loading *loading = context;
    Status status = stepper_load(loading->steppers->items[index].stepper, err);
    tally_add(&loading->tally, 1);
    return status;
}

Status steppers_load(const Steppers *steppers, int jobs, Progress progress, Error *err)
{
    Loading loading = {steppers, tally_start(progress, "compiling", (double)steppers->count)};
    return parallel_for(steppers->count, jobs, load_one, &loading, err);
}

void steppers_free(Steppers *steppers)
{
    for (size_t i = 0; i < steppers->count; i++)
        stepper_free(steppers->items[i].stepper);
    free(steppers->items);
    *steppers = (Steppers){0};
}
