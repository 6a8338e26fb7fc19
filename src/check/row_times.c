/* After n steps of h, a program's states are those of the time n h, whatever its clock says: that
 * may have added up h with rounding, and is written to a few digits. So times that are even but for
 * such rounding are put back on their grid. */
#include "check/row_times.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "measure/rows.h"

/* What may have rounded the times. */
typedef struct {
    bool printing;
    double epsilon;
    double steps; /* the most that it has added up from one row to the next */
} ClockRounding;

static double written(const Trajectory *trajectory, size_t index)
{
    return trajectory_row(trajectory, index)[ROW_TIME];
}

static double written_elapsed(const Trajectory *trajectory, size_t index)
{
    return timeline_elapsed(trajectory->timeline, written(trajectory, index));
}

/* Whether a time is the start, as nearly as its digits or a float can say. */
static bool is_start(const Trajectory *trajectory, double t, double start)
{
    double rounding = start == 0 ? 0 : trajectory_rounding(trajectory, ROW_TIME, t);
    double next = trajectory->count > 1 ? written(trajectory, 1) - written(trajectory, 0) : 0;
    return fabs(t - start) <=
           fmin(fmax(rounding + FLT_EPSILON * fabs(start), 1e-9 * fabs(next)), fabs(next) / 4);
}

Status trajectory_side(int *side, const Trajectory *trajectory, double start, Error *err)
{
    double ends[] = {written(trajectory, 0), written(trajectory, trajectory->count - 1)};
    int sides[2];
    for (size_t k = 0; k < 2; k++)
        sides[k] = is_start(trajectory, ends[k], start) ? 0 : ends[k] > start ? 1 : -1;
    *side = sides[0] ? sides[0] : sides[1];
    Place place = {trajectory->path, 0};
    if (sides[0] * sides[1] < 0)
        return fail_at(err, place,
                       "its times go from %.15g to %.15g, on both sides of the start at t = %.15g; "
                       "if its first row is the start, add --set experiment.start=%.15g",
                       ends[0], ends[1], start, ends[0]);
    if (*side == 0 && trajectory->broken_line)
        return fail_at(err, ((Place){trajectory->path, trajectory->broken_line}),
                       "the first step is already not finite, so there is nothing to judge");
    return *side ? OK : fail_at(err, place, "it has no row but at the start, t = %.15g", start);
}

static double clock_error(const Trajectory *trajectory, ClockRounding clock, double t)
{
    return (clock.printing ? trajectory_rounding(trajectory, ROW_TIME, t) : 0) +
           2 * clock.epsilon * fabs(t);
}

/* The spacings that agree with the first `count` rows; low > high if there are none. */
static Extent possible_spacings(const Trajectory *trajectory, ClockRounding clock, size_t count)
{
    const EvenTimes *even = &trajectory->even;
    double first_error =
        even->first == 0 ? 0 : clock_error(trajectory, clock, written(trajectory, 0));
    double before = even->first, error_before = first_error, added_up = 0;
    Extent spacing = {0, INFINITY};
    for (size_t n = 1; n < count && spacing.low <= spacing.high; n++) {
        double t = written(trajectory, n), elapsed = timeline_elapsed(trajectory->timeline, t);
        double error = clock_error(trajectory, clock, t);
        double gained = clock.steps * clock.epsilon * fabs(t) / 2;
        added_up += gained;
        double slack = first_error + error + added_up, span = elapsed - even->first;
        spacing.low = fmax(spacing.low, fmax((span - slack) / (double)n,
                                             elapsed - before - error - error_before - gained));
        spacing.high = fmin(spacing.high, fmin((span + slack) / (double)n,
                                               elapsed - before + error + error_before + gained));
        before = elapsed;
        error_before = error;
    }
    return spacing;
}

/* The spacing as a person would give it: a short decimal, 1/N or duration/N. Gives the chance that
 * so simple a number would lie in the range by accident. */
static double simplest_spacing(double *spacing, Extent range, double duration)
{
    double middle = (range.low + range.high) / 2, width = range.high - range.low, chance = 1;
    *spacing = middle;
    for (int digits = DBL_DIG; digits > 0; digits--) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, middle);
        double decimal = strtod(text, NULL);
        if (decimal >= range.low && decimal <= range.high) {
            *spacing = decimal;
            chance = width / pow(10, floor(log10(decimal)) + 1 - digits);
        }
    }
    const double wholes[] = {1, duration};
    for (size_t k = 0; k < COUNT_OF(wholes); k++) {
        double parts = round(wholes[k] / middle), part = wholes[k] / parts;
        /* Few whole numbers are frame rates, such as 60. */
        double own = width * parts / part * (k == 0 && fmod(parts, 30) == 0 ? 1.0 / 30 : 1);
        if (part >= range.low && part <= range.high && own < chance) {
            *spacing = part;
            chance = own;
        }
    }
    return chance;
}

static bool find_grid(Trajectory *trajectory, ClockRounding clock, size_t count, double duration)
{
    const double accident = 0.01;
    EvenTimes *even = &trajectory->even;
    Extent range = possible_spacings(trajectory, clock, count);
    if (!(range.low > 0 && range.low <= range.high))
        return false;
    double spacing, blur = clock_error(trajectory, clock, written(trajectory, 0));
    bool exact = simplest_spacing(&spacing, range, duration) < accident;
    /* With digits as coarse as the spacing, uneven times could pass for even. */
    if (!exact && clock_error(trajectory, clock, written(trajectory, count - 1)) > spacing / 4)
        return false;
    double multiple = spacing * round(even->first / spacing);
    bool aligned = even->first == 0 || (exact && fabs(multiple - even->first) <= blur);
    *even = (EvenTimes){count, aligned ? multiple : even->first, spacing, aligned ? 0 : blur,
                        exact ? 0 : range.high - range.low};
    return true;
}

void trajectory_place(Trajectory *trajectory, Timeline timeline, double duration)
{
    static const ClockRounding clocks[] = {{false, DBL_EPSILON, 1},  {true, DBL_EPSILON, 1},
                                           {true, DBL_EPSILON, 1e4}, {true, FLT_EPSILON, 1},
                                           {true, FLT_EPSILON, 30},  {true, FLT_EPSILON, 1000}};
    size_t count = trajectory->count;
    trajectory->timeline = timeline;
    trajectory->reversed = written_elapsed(trajectory, 0) > written_elapsed(trajectory, count - 1);
    trajectory->even.first = is_start(trajectory, written(trajectory, 0), timeline.start)
                                 ? 0
                                 : written_elapsed(trajectory, 0);
    /* The last step may have been cut short, to land on the end. */
    for (size_t k = 0; k < COUNT_OF(clocks) && count > 1; k++) {
        if (clocks[k].epsilon * clocks[k].steps > FLT_EPSILON && !trajectory->may_be_float)
            return;
        if (find_grid(trajectory, clocks[k], count, duration) ||
            (count > 4 && find_grid(trajectory, clocks[k], count - 1, duration))) {
            trajectory->is_float |= trajectory->may_be_float && clocks[k].epsilon > DBL_EPSILON;
            return;
        }
    }
}

static double grid_time(const EvenTimes *even, size_t index)
{
    return even->first + (double)index * even->spacing;
}

double clock_drift(const Trajectory *trajectory, size_t index)
{
    const EvenTimes *even = &trajectory->even;
    if (even->count == 0)
        return 0;
    index = index < even->count ? index : even->count - 1;
    double gap = fabs(written_elapsed(trajectory, index) - grid_time(even, index));
    return gap > trajectory_rounding(trajectory, ROW_TIME, written(trajectory, index)) +
                       even->first_blur + (double)index * even->spacing_blur
               ? gap
               : 0;
}

double row_time(const Trajectory *trajectory, size_t index)
{
    const EvenTimes *even = &trajectory->even;
    if (index < even->count || index == 0)
        return grid_time(even, index);
    /* What is left after the last even row is measured by the program's own clock. */
    if (even->count && clock_drift(trajectory, index - 1) > 0)
        return grid_time(even, index - 1) +
               (written_elapsed(trajectory, index) - written_elapsed(trajectory, index - 1));
    return fmax(written_elapsed(trajectory, index), 0);
}

double row_time_blur(const Trajectory *trajectory, size_t index)
{
    const EvenTimes *even = &trajectory->even;
    double t = written(trajectory, index), blur = DBL_EPSILON * fabs(t);
    if (index < even->count)
        return blur + even->first_blur + (double)index * even->spacing_blur;
    if (trajectory->exact_times || row_time(trajectory, index) == 0)
        return blur;
    return blur + trajectory_rounding(trajectory, ROW_TIME, t);
}

double row_spacing(const Trajectory *trajectory)
{
    if (trajectory->even.count)
        return trajectory->even.spacing;
    double span = last_row_time(trajectory) - row_time(trajectory, 0);
    return span > 0 ? span / (double)(trajectory->count - 1) : last_row_time(trajectory);
}

size_t row_before(const Trajectory *trajectory, double t)
{
    size_t low = 0, high = trajectory->count - 1;
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (row_time(trajectory, middle) <= t)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}
