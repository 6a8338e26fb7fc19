#include "reference/solution.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "model/sliding/sliding.h"

Status request_duration(mpfr_ptr out, const System *system, const ReferenceRequest *request,
                        Error *err)
{
    Status status = values_evaluate(out, system, request->overrides,
                                    (Source){.text = request->duration}, UNIT_TIME, err);
    if (system->backward)
        mpfr_abs(out, out, MPFR_RNDN);
    return status;
}

NumberText inputs_time(const Inputs *inputs, double elapsed)
{
    return timeline_text(inputs->timeline, elapsed, 6);
}

const double *inputs_start(const Inputs *inputs)
{
    return inputs->values + inputs->system->parameter_count;
}

void inputs_exact(const Inputs *inputs, mpfr_ptr values, mpfr_ptr duration)
{
    /* reference_new has reported any fault in these. */
    Error ignored = {0};
    const System *own = system_own(inputs->system);
    values_mpfr(values, own, inputs->request->overrides, &ignored);
    request_duration(duration, own, inputs->request, &ignored);
    /* A sliding form's modes come between the parameters and the states. */
    size_t first = own->parameter_count, added = inputs->system->parameter_count - first;
    for (size_t i = own->dim; added && i-- > 0;)
        mpfr_swap(values + first + added + i, values + first + i);
    for (size_t i = 0; i < added; i++)
        mpfr_set_zero(values + first + i, 1);
}

void inputs_lower(Inputs *inputs, bool with_events)
{
    const System *system = inputs->system;
    inputs->event_count = with_events ? system->event_count : 0;
    Expr *roots = allocate(system->dim + system->event_count, sizeof *roots);
    size_t count = system->dim;
    memcpy(roots, system->rhs, count * sizeof *roots);
    for (size_t e = 0; e < inputs->event_count; e++)
        if (system->events[e].when != EXPR_NONE)
            roots[count++] = system->events[e].when;
    double *fixed = duplicate(inputs->values, system->parameter_count, sizeof *fixed);
    for (size_t i = 0; i < system->parameter_count; i++)
        fixed[i] = system->symbols[i].held ? NAN : fixed[i];
    Tape tape = tape_new(system->graph, roots, count);
    inputs->recurrences = recurrences_new(&tape, system->dim, fixed);
    tape_free(&tape);
    free(fixed);
    free(roots);
}

Solution solution_new(size_t dim)
{
    return (Solution){
        .end = REFERENCE_BUDGET,
        .end_time = NAN,
        .parting_rate = NAN,
        .sticks_at = NAN,
        .limited_by = INFINITY,
        .final = allocate(dim, sizeof(Wide)),
        .uncertainties = allocate(dim, sizeof(double)),
    };
}

void solution_free(Solution *solution)
{
    free(solution->final);
    free(solution->uncertainties);
    dense_free(&solution->dense);
    firings_free(&solution->firings);
}

void solution_parameters(const Solution *solution, const Inputs *inputs, size_t fired,
                         double *parameters)
{
    const System *system = inputs->system;
    const double *held = fired ? firings_held(&solution->firings, fired - 1) : NULL;
    for (size_t i = 0; i < system->parameter_count; i++)
        parameters[i] = held && system->symbols[i].held ? *held++ : inputs->values[i];
}

bool solution_is_settled(const Solution *solution)
{
    return solution->end == REFERENCE_WHOLE || !isnan(solution->end_time);
}

void solution_keep_longer(Solution *kept, Solution *other)
{
    if (!solution_is_settled(kept) && (solution_is_settled(other) || other->reach > kept->reach)) {
        Solution shorter = *kept;
        *kept = *other;
        *other = shorter;
    }
    solution_free(other);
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

void solution_compare(Solution *solution, const Wide *other, size_t dim, double least)
{
    const double wide_rounding = 0x1p-155;
    solution->error = least;
    for (size_t i = 0; i < dim; i++) {
        double gap = fabs(wide_difference(solution->final[i], other[i]));
        solution->error = fmax(solution->error, fmax(gap, wide_rounding * fabs(other[i].hi)));
    }
}
