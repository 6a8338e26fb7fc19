#include "measure/period.h"

#include <math.h>

#include "base/memory.h"

TurnCounter turn_counter_new(size_t dim)
{
    return (TurnCounter){.swings = allocate(dim, sizeof(Swing)), .dim = dim};
}

/* A turn is a retreat from the latest extreme by more than rounding could explain. */
static void follow(Swing *swing, double value)
{
    double change = value - swing->extreme;
    if (change * swing->direction > 0) {
        swing->extreme = value;
    } else if (fabs(change) > 1e-6 * fabs(swing->extreme)) {
        swing->turns += swing->direction != 0;
        swing->direction = change > 0 ? 1 : -1;
        swing->extreme = value;
    }
}

void turn_counter_see(TurnCounter *counter, const double *state)
{
    for (size_t i = 0; i < counter->dim; i++) {
        Swing *swing = &counter->swings[i];
        if (counter->seen == 0)
            swing->extreme = state[i];
        follow(swing, state[i]);
        if (swing->turns > counter->most)
            counter->most = swing->turns;
    }
    counter->seen++;
}

bool turn_counter_follow(TurnCounter *counter, double t, const double *state, size_t enough)
{
    bool wanting = false;
    for (size_t i = 0; i < counter->dim; i++) {
        Swing *swing = &counter->swings[i];
        size_t before = swing->turns;
        if (before >= enough)
            continue;
        if (counter->seen == 0)
            swing->extreme = state[i];
        follow(swing, state[i]);
        if (swing->turns > before)
            swing->turned_at = t;
        wanting = true;
    }
    counter->seen++;
    return wanting;
}

/* The root mean square change of a state over `lag` rows. */
static double change_over(const KeptRows *rows, size_t state, size_t lag)
{
    double norm = 0;
    for (size_t k = lag; k < rows->count; k++)
        norm = hypot(norm, kept_row(rows, k)[ROW_STATE + state] -
                               kept_row(rows, k - lag)[ROW_STATE + state]);
    return norm / sqrt((double)(rows->count - lag));
}

bool steps_resonate(const KeptRows *rows, const double *weights, size_t dim, double steps)
{
    /* A resonance of n steps works through the swing's nth harmonic, and higher ones are faint. */
    enum { HIGHEST_HARMONIC = 16 };
    if (rows->count < 2)
        return false;
    const double *last = kept_row(rows, rows->count - 1);
    if (round(last[ROW_TIME] / last[rows->width]) >= (double)rows->count)
        return false; /* The steps are shorter than the gaps between the rows. */
    for (size_t lag = 2; lag <= HIGHEST_HARMONIC && 2 * lag <= rows->count; lag++) {
        /* Its pushes cancel only once the phases have slipped by a whole step. */
        bool locked = true;
        for (size_t i = 0; locked && i < dim; i++)
            locked = weights[i] == 0 ||
                     change_over(rows, i, lag) * steps / (double)lag <= change_over(rows, i, 1);
        if (locked)
            return true;
    }
    return false;
}

static size_t turns_until(const Reference *reference, size_t dim, double until)
{
    enum { TIMES = 192 };
    TurnCounter counter = turn_counter_new(dim);
    double *state = allocate(dim, sizeof *state);
    for (int i = 0; i <= TIMES; i++) {
        reference_at(reference, until * i / TIMES, state);
        turn_counter_see(&counter, state);
    }
    free(state);
    free(counter.swings);
    return counter.most;
}

double motion_period(const Reference *reference, size_t dim)
{
    /* Windows grow from a very short one, so that none holds enough cycles to alias them. */
    for (int halvings = 18;; halvings -= 2) {
        double until = ldexp(reference_reach(reference), -halvings);
        size_t turns = turns_until(reference, dim, until);
        if (turns >= 12 || halvings == 0)
            return turns >= 2 ? 2 * until / (double)turns : INFINITY;
    }
}

/* A share of the duration, brought within `fewest` to `most` cycles if there are cycles. */
static double first_stretch(double duration, double share, double period, double fewest,
                            double most)
{
    if (isinf(period))
        return share * duration;
    return fmin(duration, fmin(fmax(share * duration, fewest * period), most * period));
}

/* Enough times to draw smooth curves, within a limit. */
static Window drawn(double until, double period, size_t limit)
{
    double wanted = 1 + fmax(200, 64 * ceil(until / period));
    return (Window){until, (size_t)fmin(wanted, (double)limit), limit};
}

Window ripple_window(double duration, double period)
{
    /* Enough cycles that a degree-6 polynomial cannot follow them, and few enough that it can
     * follow a decay or a beat. */
    return (Window){first_stretch(duration, 0.25, period, 6, 12), 1001, 1001};
}

Window closeup_window(double duration, double period, size_t samples)
{
    size_t limit = samples / 2;
    double most = fmin(16, (double)limit / 32);
    return drawn(first_stretch(duration, 0.1, period, 3, most), period, limit);
}

Window whole_window(double duration, double period, size_t samples)
{
    return drawn(duration, period, samples);
}
