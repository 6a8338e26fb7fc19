/* The independence touches 0 without changing sign, so each of its dips is followed down. */
#include "reference/dependence.h"

#include <math.h>

#include "base/memory.h"
#include "model/constraints/dependence.h"

typedef struct {
    const Solution *solution;
    const Inputs *inputs;
    DependenceTest test;
    double *state, *parameters;
} DependenceScan;

static double independence(DependenceScan *scan, double t)
{
    dense_at(&scan->solution->dense, t, scan->state);
    solution_parameters(scan->solution, scan->inputs, firings_until(&scan->solution->firings, t),
                        scan->parameters);
    return independence_at(&scan->test, t, scan->state, scan->parameters);
}

static double next_sample(const DependenceScan *scan, double t)
{
    return fmin(dense_next_sample(&scan->solution->dense, t), scan->solution->reach);
}

/* The time of the least independence, by golden section. */
static double deepest(DependenceScan *scan, double low, double high)
{
    enum { SECTIONS = 50 };
    const double golden = (3 - sqrt(5)) / 2;
    double best = low + golden * (high - low), least = independence(scan, best);
    for (int n = 0; n < SECTIONS && least > INDEPENDENCE_FLOOR; n++) {
        bool above = high - best > best - low;
        double t = best + golden * ((above ? high : low) - best), value = independence(scan, t);
        if (value < least) {
            *(above ? &low : &high) = best;
            best = t;
            least = value;
        } else {
            *(above ? &high : &low) = t;
        }
    }
    return best;
}

/* The first time at which it is 0, as it is at `high`. */
static double onset(DependenceScan *scan, double low, double high)
{
    enum { HALVINGS = 50 };
    for (int n = 0; n < HALVINGS; n++) {
        double middle = (low + high) / 2;
        *(independence(scan, middle) <= INDEPENDENCE_FLOOR ? &high : &low) = middle;
    }
    independence(scan, high);
    return high;
}

/* NaN if there is none. Sets *before to a time short of it. */
static double first_dependence(DependenceScan *scan, double *before)
{
    /* A dip to 0 is a parabola, whose least sample is well under the greater of its neighbours. */
    const double steep_dip = 0.5;
    /* Rounding is magnified near a dependence, which may end a solution just short of it. */
    const double all_but = 1e-6;
    double t[3] = {0}, first = independence(scan, 0), value[3] = {first, first, first};
    dependence_note_sizes(&scan->test);
    while (t[2] < scan->solution->reach) {
        for (int i = 0; i < 2; i++) {
            t[i] = t[i + 1];
            value[i] = value[i + 1];
        }
        t[2] = next_sample(scan, t[1]);
        value[2] = independence(scan, t[2]);
        dependence_note_sizes(&scan->test);
        if (value[2] <= INDEPENDENCE_FLOOR) {
            *before = t[1];
            return onset(scan, t[1], t[2]);
        }
        bool is_last = t[2] == scan->solution->reach;
        bool dips = value[1] <= value[0] && (value[1] <= value[2] || is_last) &&
                    fmin(value[1], value[2]) < steep_dip * fmax(value[0], value[2]);
        *before = t[0];
        double bottom = dips ? deepest(scan, t[0], t[2]) : NAN;
        if (dips && independence(scan, bottom) <= INDEPENDENCE_FLOOR)
            return bottom;
    }
    if (scan->solution->end == REFERENCE_WHOLE)
        return NAN;
    double end = fmax(scan->solution->end_time, t[2]);
    independence(scan, t[2]);
    dependence_close_contacts(&scan->test, t[2], scan->state, scan->parameters,
                              2 * (end - t[2]) + all_but * all_but * end);
    return independence_at(&scan->test, t[2], scan->state, scan->parameters) < all_but * first
               ? end
               : NAN;
}

void end_at_dependence(Solution *solution, const Inputs *inputs)
{
    const System *system = inputs->system;
    if (!system->constraints || solution->reach == 0)
        return;
    DependenceScan scan = {solution, inputs, dependence_new(system),
                           allocate(system->dim, sizeof(double)),
                           allocate(system->parameter_count, sizeof(double))};
    double before = 0, when = first_dependence(&scan, &before);
    if (!isnan(when)) {
        Text which = {0};
        dependence_describe(&which, &scan.test);
        solution_note(solution,
                      "%s at t = %s, where the forces have no single value and the motion may "
                      "branch; use fewer coordinates, or shorten the duration",
                      text_get(&which), inputs_time(inputs, when).text);
        solution->end = REFERENCE_DEPENDENT;
        solution->end_time = solution->parting_rate = NAN;
        solution->reach = before > 0 ? before : when / 2;
        text_free(&which);
    }
    dependence_free(&scan.test);
    free(scan.parameters);
    free(scan.state);
}
