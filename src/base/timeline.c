#include "base/timeline.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

double timeline_time(Timeline timeline, double elapsed)
{
    double t = timeline.backward ? timeline.start - elapsed : timeline.start + elapsed;
    /* What is left where a run passes t = 0 is rounding. */
    return fabs(t) < 2 * DBL_EPSILON * fabs(timeline.start) ? 0 : t;
}

double timeline_elapsed(Timeline timeline, double t)
{
    return timeline.backward ? timeline.start - t : t - timeline.start;
}

int timeline_digits(Timeline timeline, double elapsed, int digits)
{
    double t = timeline_time(timeline, elapsed);
    double lead = floor(log10(fabs(t))) - floor(log10(elapsed));
    return lead > 0 ? (int)fmin(digits + lead, fmax(digits, DBL_DIG)) : digits;
}

NumberText timeline_text(Timeline timeline, double elapsed, int digits)
{
    NumberText out;
    snprintf(out.text, sizeof out.text, "%.*g", timeline_digits(timeline, elapsed, digits),
             timeline_time(timeline, elapsed));
    return out;
}

char *timeline_span(Timeline timeline, double length)
{
    enum { DIGITS = 6 };
    NumberText end = timeline_text(timeline, length, DIGITS);
    if (timeline_is_plain(timeline))
        return string_printf("to t = %s", end.text);
    int digits = timeline_digits(timeline, length, DIGITS);
    return string_printf("from t = %.*g %s %s", digits, timeline.start,
                         timeline.backward ? "back to" : "to", end.text);
}
