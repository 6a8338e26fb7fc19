/* Every run is worked out forwards from 0, in elapsed time. A timeline turns that into the user's
 * own t, wherever a time is shown or written. */
#ifndef BASE_TIMELINE_H
#define BASE_TIMELINE_H

#include "base/text.h"

typedef struct {
    double start;
    bool backward;
} Timeline;

/* Whether t is the elapsed time itself. */
static inline bool timeline_is_plain(Timeline timeline)
{
    return timeline.start == 0 && !timeline.backward;
}

double timeline_time(Timeline timeline, double elapsed);
double timeline_elapsed(Timeline timeline, double t);
/* The digits of t that resolve as much as `digits` of the elapsed time do. */
int timeline_digits(Timeline timeline, double elapsed, int digits);
/* t to that many digits. */
NumberText timeline_text(Timeline timeline, double elapsed, int digits);
/* "to t = 10", or "from t = 2 to 12" or "from t = 2 back to -8". The caller frees it. */
char *timeline_span(Timeline timeline, double length);

#endif
