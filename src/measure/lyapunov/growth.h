/* How far small differences from a run have grown, at evenly spaced times along it. */
#ifndef MEASURE_LYAPUNOV_GROWTH_H
#define MEASURE_LYAPUNOV_GROWTH_H

#include "measure/lyapunov/orbit.h"

/* The run is cut into this many equal parts. Mark k is the end of part k, and mark 0 the start. */
enum { GROWTH_MARKS = 400 };

typedef struct {
    double logs[GROWTH_MARKS + 1]; /* of the factor by which it has grown since the start */
    int wiped_by; /* the mark by which a step last wiped it out, and it was started again; or 0 */
} TangentGrowth;

typedef enum {
    GROWTH_FOLLOWED,
    GROWTH_OUT_OF_TIME,
    GROWTH_NEIGHBOUR_FAILED,
    GROWTH_NOT_SMOOTH,
    GROWTH_TOO_QUICK, /* they decay too fast to follow for so long */
} GrowthEnd;

typedef struct {
    GrowthEnd end;
    double end_time; /* unless it is GROWTH_FOLLOWED */
    TangentGrowth *tangents;
    size_t count;
    double peaks[GROWTH_MARKS + 1]; /* the highest that the first one's log is in each part */
    double rough_legs;              /* over which the derivative could only be guessed at */
    double dips;  /* how often the first one has shrunk a thousandfold, and grown as much again */
    double *rows; /* one of the run's, at or soon after each mark */
    double *direction; /* the first one's at the end: see tangents_leading */
} Growth;

/* Makes the run once more, with `count` tangents. The run must end well. Thread-safe. */
Growth growth_new(const Orbit *orbit, const OrbitSurvey *survey, size_t count);
void growth_free(Growth *growth);

#endif
