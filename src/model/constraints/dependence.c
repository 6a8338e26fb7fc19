#include "model/constraints/dependence.h"

#include <math.h>

#include "base/memory.h"

DependenceTest dependence_new(const System *system)
{
    size_t m = system->constraints->count;
    DependenceTest test = {system,
                           .tape = tape_new(system->graph, system->constraints->coupling, m * m)};
    test.work = allocate(test.tape.count + m * m + 2 * m, sizeof *test.work);
    test.matrix = test.work + test.tape.count;
    test.scales = test.matrix + m * m;
    test.usual = test.scales + m;
    return test;
}

void dependence_free(DependenceTest *test)
{
    tape_free(&test->tape);
    free(test->work);
}

static size_t mode_index(const DependenceTest *test, size_t k)
{
    return graph_node(test->system->graph, test->system->constraints->items[k].mode)->index;
}

static bool holds(const DependenceTest *test, size_t k, const double *parameters)
{
    return !test->system->constraints->items[k].one_sided || parameters[mode_index(test, k)] > 0;
}

void dependence_close_contacts(const DependenceTest *test, double t, const double *state,
                               double *parameters, double ahead)
{
    const Constraints *set = test->system->constraints;
    for (size_t k = 0; k < set->count; k++) {
        if (holds(test, k, parameters))
            continue;
        Tape tape = tape_new(test->system->graph, (Expr[]){set->residuals[k], set->rates[k]}, 2);
        double *work = allocate(tape.count, sizeof *work), out[2];
        tape_evaluate(&tape, t, state, parameters, work, out);
        parameters[mode_index(test, k)] = out[0] + ahead * fabs(out[1]) >= 0;
        free(work);
        tape_free(&tape);
    }
}

/* Leaves L and D, of L D L', in the matrix's lower triangle. */
double independence_at(DependenceTest *test, double t, const double *state,
                       const double *parameters)
{
    size_t m = test->system->constraints->count;
    double *a = test->matrix, least = 1;
    tape_evaluate(&test->tape, t, state, parameters, test->work, a);
    for (size_t k = 0; k < m; k++)
        test->scales[k] = fmax(holds(test, k, parameters) ? fabs(a[k * m + k]) : 0, test->usual[k]);
    for (size_t k = 0; k < m && least > INDEPENDENCE_FLOOR; k++) {
        if (!holds(test, k, parameters))
            continue;
        if (!isfinite(a[k * m + k]))
            return NAN;
        double share = test->scales[k] > 0 ? fabs(a[k * m + k]) / test->scales[k] : 0;
        if (share <= least) {
            least = share;
            test->weakest = k;
        }
        for (size_t i = k + 1; i < m && share > 0; i++) {
            a[i * m + k] = a[k * m + i] / a[k * m + k];
            for (size_t j = i; a[i * m + k] != 0 && j < m; j++)
                a[i * m + j] -= a[i * m + k] * a[k * m + j];
        }
    }
    return least;
}

void dependence_note_sizes(DependenceTest *test)
{
    for (size_t k = 0; k < test->system->constraints->count; k++)
        test->usual[k] = test->scales[k];
}

void dependence_describe(Text *out, const DependenceTest *test)
{
    enum { MOST_NAMED = 8 };
    const double least_part = 0.01; /* of the largest in the combination that vanishes */
    const Constraints *set = test->system->constraints;
    size_t m = set->count, last = test->weakest, count = 0;
    double *parts = allocate(m, sizeof *parts), largest = 0;
    parts[last] = 1;
    for (size_t k = last; k-- > 0;)
        for (size_t i = k + 1; i <= last; i++)
            parts[k] -= test->matrix[i * m + k] * parts[i];
    for (size_t k = 0; k <= last; k++) {
        parts[k] = fabs(parts[k]) * sqrt(test->scales[k]);
        largest = fmax(largest, parts[k]);
    }
    Text names = {0};
    for (size_t k = 0; k < last; k++)
        if (parts[k] > least_part * largest && count++ < MOST_NAMED) {
            text_separate(&names, ", ");
            text_add(&names, set->items[k].name);
        }
    if (count > MOST_NAMED)
        text_printf(&names, ", %zu more", count - MOST_NAMED);
    if (count)
        text_printf(out, "the constraints %s and %s are dependent", names.data,
                    set->items[last].name);
    else
        text_printf(out, "the gradient of the constraint %s is 0", set->items[last].name);
    text_free(&names);
    free(parts);
}
