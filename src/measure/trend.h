/* What a quantity's error does over time. docs/trends.md gives the rules. */
#ifndef MEASURE_TREND_H
#define MEASURE_TREND_H

#include "measure/course.h"

/* Turning points, two to a cycle, that tell a trend from part of an oscillation. */
enum { TREND_TURNS = 2 * COURSE_PARTS };

/* What the states that the quantity depends on do. */
typedef enum {
    MOTION_OSCILLATES, /* one makes TREND_TURNS turns */
    MOTION_DIES_AWAY,  /* the same, and then all come to rest */
    MOTION_FEW_SWINGS,
    MOTION_PASSES, /* a decay, a scattering, one pulse, or the start of a swing */
} MotionKind;

typedef struct {
    const History *history;
    bool conserved;
    MotionKind motion;
    bool resonant;   /* see steps_resonate */
    double rounding; /* what rounding one row's states, or the formula, can change it by */
    double added_up; /* what the roundings of all the steps can add up to */
    double scale;    /* how much of the quantity the motion moves about */
    double floor;    /* the uncertainty of its true value */
} TrendEvidence;

typedef struct {
    const char *verdict; /* "bounded", "drifting", "random-walk", "round-off" or "unclear" */
    Estimate band, drift;
} Trend;

Trend trend_of(const TrendEvidence *evidence);

#endif
