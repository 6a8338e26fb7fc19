#include "reference/solution.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "expr/constant.h"

void inputs_exact(const Inputs *inputs, mpfr_ptr values, mpfr_ptr duration)
{
    /* reference_new has reported any fault in these. */
    Error ignored = {0};
    values_mpfr(values, inputs->system, inputs->request->overrides, &ignored);
    constant_evaluate(duration, inputs->request->duration, QUANTITY_TIME, (Place){0}, &ignored);
}

double inputs_energy(const Inputs *inputs, double t, const double *state)
{
    const Tape *tape = &inputs->energy;
    if (tape->root_count == 0)
        return NAN;
    double small[512], energy;
    double *work = tape->count <= COUNT_OF(small) ? small : allocate(tape->count, sizeof *work);
    tape_evaluate(tape, t, state, inputs->values, work, &energy);
    if (work != small)
        free(work);
    return energy;
}

bool inputs_expired(const Inputs *inputs)
{
    return interrupted() || clock_seconds() > inputs->deadline;
}

void solution_note(Solution *solution, const char *format, ...)
{
    Text note = {0}; /* The arguments may include the present note. */
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&note, format, arguments);
    va_end(arguments);
    snprintf(solution->note, sizeof solution->note, "%s", text_get(&note));
    text_free(&note);
}

void solution_time_out(Solution *solution, const Inputs *inputs)
{
    solution->out_of_time = true;
    solution_note(solution,
                  "no reference can be had in the time limit of %g s; raise time_limit or shorten "
                  "the duration",
                  inputs->request->time_limit);
}

void solution_compare(Solution *solution, const Wide *other, size_t dim, double least)
{
    const double wide_rounding = 0x1p-155;
    solution->error = least;
    for (size_t i = 0; i < dim; i++) {
        double gap = fabs(wide_difference(solution->final[i], other[i]));
        solution->error = fmax(solution->error, fmax(gap, wide_rounding * fabs(other[i].hi)));
    }
}
