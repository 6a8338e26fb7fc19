#include "reference/agreement.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "model/sliding/sliding.h"

static double floor_of(const Pass *pass, size_t state, double largest)
{
    return pass->floors ? pass->floors[state] : largest;
}

double least_scale(const Pass *pass, size_t state, double largest)
{
    const int noise_bits = 30; /* room for a step's rounding to add up, and still pass as a gap */
    return fmax(ldexp(floor_of(pass, state, largest), -FLOOR_SLACK_BITS),
                ldexp(pass->noise[state], noise_bits));
}

/* A singularity or chatter counts only if both passes come to it at one time. */
static void compare_ends(Agreement *agreement, const Pass *coarse, const Pass *fine, double limit)
{
    const Pass *first = fine->t_reached < coarse->t_reached ? fine : coarse;
    const Pass *second = first == fine ? coarse : fine;
    bool together = first->end == PASS_OVERFLOWS ||
                    second->t_reached - first->t_reached <= sqrt(limit) * first->t_reached;
    agreement->end = first->end == PASS_OK ? second->end : first->end;
    agreement->parted = pass_met_an_end(first) &&
                        !(together && (second->end == first->end || second->end == PASS_OK));
    agreement->parted |= first->stopped && !(together && second->stopped);
    /* The two end a little apart, and it is the finer one's time that is kept. */
    bool end_alike = fine->stopped || fine->end == PASS_PILES_UP;
    agreement->reach = end_alike && !agreement->parted && coarse->end == fine->end &&
                               coarse->stopped == fine->stopped && together
                           ? fine->t_reached
                           : fmin(pass_usable(coarse), pass_usable(fine));
}

/* A dense output cannot show what happens between one double's time and the next. */
static double change_within_rounding(const DenseOutput *dense, double t, size_t state)
{
    double *before = allocate(2 * dense->dim, sizeof *before), *after = before + dense->dim;
    dense_at(dense, t * (1 - 2 * DBL_EPSILON), before);
    dense_at(dense, t * (1 + 2 * DBL_EPSILON), after);
    double change = fabs(after[state] - before[state]);
    free(before);
    return change;
}

/* The index of the first firing from `index` on that is the user's; else the count. */
static size_t next_listed(const System *system, const TrueFirings *firings, size_t index)
{
    while (index < firings->count && system->events[firings->items[index].event].internal)
        index++;
    return index;
}

/* The time of the first of the user's firings that the passes do not share, with the values that it
 * sets; infinite if there is none. The states will tell if the model's own events differ. */
static double first_unshared_firing(const System *system, const Pass *coarse, const Pass *fine,
                                    double limit)
{
    const TrueFirings *a = &coarse->firings, *b = &fine->firings;
    double *sizes = allocate(b->held_count, sizeof *sizes);
    size_t i = next_listed(system, a, 0), j = next_listed(system, b, 0);
    for (; i < a->count && j < b->count;
         i = next_listed(system, a, i + 1), j = next_listed(system, b, j + 1)) {
        bool shared = a->items[i].event == b->items[j].event &&
                      fabs(a->items[i].t.hi - b->items[j].t.hi) <= limit * b->items[j].t.hi;
        for (size_t k = 0; k < b->held_count; k++) {
            /* A value that is only rounding shrinks with it, and is no size to judge by. */
            const double rounding_ratio = 0x1p-12;
            double rough = firings_held(a, i)[k], value = firings_held(b, j)[k];
            sizes[k] = fmax(sizes[k], fabs(value));
            shared = shared && (!(fabs(rough - value) > limit * sizes[k]) ||
                                fabs(value) < rounding_ratio * fabs(rough) || rough == 0);
        }
        if (!shared)
            break;
    }
    free(sizes);
    /* Past the end of one pass, the other's firings are no disagreement. */
    double t = fmin(i < a->count ? a->items[i].t.hi : INFINITY,
                    j < b->count ? b->items[j].t.hi : INFINITY);
    bool both_whole = coarse->end == PASS_OK && fine->end == PASS_OK;
    return both_whole || t < (1 - limit) * fmin(coarse->t_reached, fine->t_reached) ? t : INFINITY;
}

static bool fires_near(const Pass *pass, double t, double limit)
{
    return firings_until(&pass->firings, t * (1 - limit)) !=
           firings_until(&pass->firings, t * (1 + limit));
}

Agreement agreement_new(const Inputs *inputs, const Pass *coarse, const Pass *fine, double limit)
{
    size_t dim = inputs->system->dim;
    Agreement agreement = {.gaps = allocate(4 * dim, sizeof(double))};
    agreement.last_gaps = agreement.gaps + dim;
    agreement.scales = agreement.gaps + 2 * dim;
    agreement.resolutions = agreement.gaps + 3 * dim;
    compare_ends(&agreement, coarse, fine, limit);

    double *a = allocate(3 * dim, sizeof *a), *b = a + dim, *sizes = b + dim;
    double until = agreement.reach, largest = starting_scale(inputs), piece_end = 0;
    double unshared = first_unshared_firing(inputs->system, coarse, fine, limit);
    if (unshared <= until) {
        until = unshared * (1 - 2 * limit);
        agreement.parted = true;
    }
    agreement.reach = 0;
    for (double t = 0; agreement.reach < until;
         t = fmin(dense_next_sample(&fine->dense, t), until)) {
        /* Their jumps come a rounding apart, and the last of a pile are the finer one's alone. */
        bool is_incomparable =
            fires_near(coarse, t, limit) || fires_near(fine, t, limit) || t > coarse->t_reached;
        dense_at(is_incomparable ? &fine->dense : &coarse->dense, t, a);
        dense_at(&fine->dense, t, b);
        bool close = true;
        for (size_t i = 0; i < dim; i++) {
            double scale = fmax(fmax(sizes[i], fabs(b[i])), least_scale(fine, i, largest));
            close = close && (fabs(a[i] - b[i]) <= limit * scale ||
                              fabs(a[i] - b[i]) <= change_within_rounding(&fine->dense, t, i));
        }
        if (!close) {
            agreement.parted = true;
            break;
        }
        if (t >= piece_end) {
            piece_end = dense_next_time(&fine->dense, t);
            memset(agreement.last_gaps, 0, dim * sizeof(double));
        }
        for (size_t i = 0; i < dim; i++) {
            sizes[i] = fmax(sizes[i], fabs(b[i]));
            largest = fmax(largest, sizes[i]);
            agreement.gaps[i] = fmax(agreement.gaps[i], fabs(a[i] - b[i]));
            agreement.last_gaps[i] = fmax(agreement.last_gaps[i], fabs(a[i] - b[i]));
        }
        agreement.reach = t;
    }
    for (size_t i = 0; i < dim; i++) {
        agreement.scales[i] = fmax(sizes[i], least_scale(fine, i, largest));
        double held_to = fmax(sizes[i], floor_of(fine, i, largest));
        agreement.resolutions[i] = sizes[i] > 0 ? fine->tolerance * held_to + fine->noise[i] : 0;
    }
    free(a);
    return agreement;
}

void agreement_free(Agreement *agreement)
{
    free(agreement->gaps);
}

static void explain_end(Solution *solution, const Inputs *inputs, const Agreement *agreement,
                        const Pass *fine)
{
    /* Each phrase stands either side of the time. */
    static const struct {
        ReferenceEnd end;
        const char *before, *after;
    } causes[] = {
        [PASS_OK] = {REFERENCE_WHOLE, "", ""},
        [PASS_STOPPED] = {REFERENCE_SENSITIVE, "the digits run out", ""},
        [PASS_TOO_MANY_STEPS] = {REFERENCE_BUDGET, "the reference runs out of steps",
                                 "; shorten the duration"},
        [PASS_OUT_OF_TIME] = {REFERENCE_OUT_OF_TIME, "the time limit stops the reference",
                              "; raise time_limit or shorten the duration"},
        [PASS_SINGULAR] = {REFERENCE_SINGULAR, "the solution is singular",
                           ", where it or its rate blows up or is no longer defined"},
        [PASS_CHATTERS] =
            {REFERENCE_CHATTERS, "the motion chatters",
             ": it crosses its switches without end, and cannot be followed along them"},
        [PASS_UNDECIDED] = {REFERENCE_CHATTERS, "several switches hold the motion at once",
                            ", where the equations allow more than one way to go on"},
        [PASS_PILES_UP] = {REFERENCE_PILES_UP, "piles up",
                           ": it would fire infinitely often by then, and the equations do not say "
                           "what comes after"},
        [PASS_CYCLES] = {REFERENCE_PILES_UP, "cannot settle",
                         ": each state that it could take calls for another"},
        [PASS_OVERFLOWS] = {REFERENCE_BUDGET, "the solution outgrows the range of a double", ""},
        [PASS_UNDERFLOWS] = {REFERENCE_SENSITIVE, "the digits run out",
                             ", where a state that had all but died away grows again"},
    };
    PassEnd end = agreement->parted ? PASS_STOPPED : agreement->end;
    bool in_events = end == PASS_PILES_UP || end == PASS_CYCLES;
    if (in_events && fine->culprit >= system_own(inputs->system)->event_count)
        end = end == PASS_CYCLES ? PASS_UNDECIDED : PASS_CHATTERS;
    solution->end = causes[end].end;
    bool by_event = solution->end == REFERENCE_PILES_UP;
    bool has_a_time = end == PASS_SINGULAR || end == PASS_CHATTERS || in_events;
    double t = fine->t_reached + fine->time_beyond;
    solution->end_time = has_a_time ? t : NAN;
    solution_note(solution, "%s at t = %s%s", causes[end].before,
                  inputs_time(inputs, has_a_time ? t : agreement->reach).text, causes[end].after);
    if (by_event) {
        const Event *event = &inputs->system->events[fine->culprit];
        solution_note(solution, "%s%.*s %s", event->internal ? "" : "the event ",
                      (int)utf8_prefix(event->name, 80), event->name, solution->note);
    }
}

void solution_adopt(Solution *solution, const Inputs *inputs, const Agreement *agreement,
                    const Pass *fine, double gap_share)
{
    size_t dim = fine->dense.dim;
    solution->reach = agreement->reach;
    explain_end(solution, inputs, agreement, fine);
    solution->stopped = fine->stopped && solution->end == REFERENCE_WHOLE;
    firings_free(&solution->firings);
    solution->firings = firings_copy(&fine->firings, agreement->reach);
    dense_free(&solution->dense);
    solution->dense = dense_copy(&fine->dense, agreement->reach);
    memcpy(solution->final, fine->final, dim * sizeof *fine->final);
    for (size_t i = 0; i < dim; i++)
        solution->uncertainties[i] = gap_share * agreement->gaps[i] + agreement->resolutions[i];
}
