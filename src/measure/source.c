#include "measure/source.h"

#include "base/memory.h"

typedef struct {
    const Stepper *stepper;
    Problem problem;
    SideStepper *side;
} RunSource;

static void read_run(void *self, const Observer *observer, Wide *final, Outcome *outcome)
{
    const RunSource *run = self;
    stepper_run(run->stepper, &run->problem, observer, final, outcome);
}

static bool step_aside(void *self, const double *row, double t, double *state)
{
    const RunSource *run = self;
    return side_step(run->side, row, t, state);
}

RowSource run_source_new(const Stepper *stepper, const Scheme *scheme, const Problem *problem)
{
    RunSource *run = allocate(1, sizeof *run);
    *run = (RunSource){stepper, *problem, side_stepper_new(stepper, problem)};
    return (RowSource){
        .self = run,
        .read = read_run,
        .state_at = run->side ? step_aside : NULL,
        .epsilon = precisions[scheme->precision].epsilon,
        .compensated = scheme->compensated,
        .undamped = scheme->method->traits & (METHOD_SYMMETRIC | METHOD_SYMPLECTIC) &&
                    scheme->stabilise == STABILISE_NONE,
        .adaptive = scheme->adaptive,
        .has_firings = true,
    };
}

void run_source_free(RowSource *source)
{
    RunSource *run = source->self;
    side_stepper_free(run->side);
    free(run);
}
