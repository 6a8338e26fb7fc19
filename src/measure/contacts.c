#include "measure/contacts.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/tape.h"
#include "kernel/crossing.h"
#include "model/constraints/constraints.h"

/* Contacts whose impulses move each other by a smaller share act apart, as a corner's walls do. */
static const double least_coupling = 1e-9;

typedef struct {
    const System *system;
    Tape impulses, coupling;
    double *parameters, *state, *unit, *matrix, *work;
} ImpactTest;

static double *held(const ImpactTest *test, Expr leaf)
{
    return test->parameters + graph_node(test->system->graph, leaf)->index;
}

/* Another contact in the impact whose impulse depends on contact k's; their count if none. */
static size_t partner_of(const ImpactTest *test, size_t k, double t)
{
    const Constraints *set = test->system->constraints;
    size_t m = set->count;
    for (size_t l = 0; l < m; l++)
        test->state[test->system->dim + l] = l == k;
    tape_evaluate(&test->impulses, t, test->state, test->parameters, test->work, test->unit);
    tape_evaluate(&test->coupling, t, test->state, test->parameters, test->work, test->matrix);
    for (size_t l = 0; l < m; l++)
        if (l != k && set->items[l].one_sided &&
            fabs(test->unit[l]) * sqrt(test->matrix[l * m + l]) >
                least_coupling * fabs(test->unit[k]) * sqrt(test->matrix[k * m + k]))
            return l;
    return m;
}

/* Needs the parameters and the state from just before the impulses. */
static char *sharing_contacts(const ImpactTest *test, double t)
{
    const Constraints *set = test->system->constraints;
    size_t involved = 0;
    for (const Constraint *c = set->items; c < set->items + set->count; c++)
        if (c->one_sided) { /* those that have dropped out count too */
            *held(test, c->mode) = fabs(*held(test, c->mode));
            involved += *held(test, c->mode) > 0;
        }
    for (size_t k = 0; involved > 1 && k < set->count; k++) {
        const Constraint *c = &set->items[k];
        if (!c->one_sided || !(*held(test, c->jump) > *held(test, c->slow)))
            continue;
        size_t l = partner_of(test, k, t);
        if (l < set->count)
            return string_printf("%s and %s", c->name, set->items[l].name);
    }
    return NULL;
}

SharedImpact find_shared_impact(const System *system, const Reference *reference)
{
    const Constraints *set = system->constraints;
    SharedImpact found = {NAN, NULL};
    if (!reference || !set || !set->any_one_sided)
        return found;
    size_t m = set->count;
    ImpactTest test = {system, tape_new(system->graph, set->impulses, m),
                       .coupling = tape_new(system->graph, set->coupling, m * m)};
    test.parameters = allocate(system->parameter_count + system->dim + (2 + m) * m +
                                   test.impulses.count + test.coupling.count,
                               sizeof(double));
    test.state = test.parameters + system->parameter_count;
    test.unit = test.state + system->dim + m;
    test.matrix = test.unit + m;
    test.work = test.matrix + m * m;
    const TrueFirings *firings = reference_firings(reference);
    for (size_t i = 0; i < firings->count && !found.names; i++) {
        if (firings->items[i].event != set->impulse_event)
            continue;
        reference_parameters(reference, i, test.parameters);
        for (size_t j = 0; j < system->dim; j++)
            test.state[j] = firings_before(firings, i)[j];
        found.names = sharing_contacts(&test, firings->items[i].t.hi);
        found.t = found.names ? firings->items[i].t.hi : NAN;
    }
    free(test.parameters);
    tape_free(&test.coupling);
    tape_free(&test.impulses);
    return found;
}

ContactSizes contact_sizes(const System *system, const Reference *reference, size_t k)
{
    enum { SAMPLES = 256, RESIDUAL = 0, RATE, GRADIENT };
    const Constraints *set = system->constraints;
    size_t n = system->dof;
    Expr *roots = allocate(GRADIENT + n, sizeof *roots);
    roots[RESIDUAL] = set->residuals[k];
    roots[RATE] = set->rates[k];
    memcpy(roots + GRADIENT, set->gradients + k * n, n * sizeof *roots);
    Tape tape = tape_new(system->graph, roots, GRADIENT + n);
    double *state =
        allocate(3 * n + GRADIENT + system->parameter_count + tape.count, sizeof *state);
    double *out = state + 2 * n, *parameters = out + GRADIENT + n;
    ContactSizes sizes = {0, 0};
    for (int sample = 0; sample <= SAMPLES; sample++) {
        double t = reference_reach(reference) * sample / SAMPLES;
        reference_at(reference, t, state);
        reference_parameters_at(reference, t, parameters);
        tape_evaluate(&tape, t, state, parameters, parameters + system->parameter_count, out);
        double blur = INSTANT_ROUNDINGS * t * fabs(out[RATE]);
        for (size_t j = 0; j < n; j++)
            blur += fabs(out[GRADIENT + j] * state[j]);
        sizes = (ContactSizes){fmax(sizes.scale, fabs(out[RESIDUAL])), fmax(sizes.blur, blur)};
    }
    free(state);
    tape_free(&tape);
    free(roots);
    return sizes;
}
