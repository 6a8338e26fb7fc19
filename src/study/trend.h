/* What a run's energy error does over time. docs/measuring.md gives the rules. */
#ifndef STUDY_TREND_H
#define STUDY_TREND_H

#include "study/history.h"

/* Turning points, two to a cycle, that tell a trend from part of an oscillation. */
enum { TREND_TURNS = 6 };

typedef struct {
    const History *history;
    bool conservative;
    double rounding;  /* what one rounding of the state or the energy can change the energy by */
    double roundings; /* how many add up along the run */
    double scale;     /* the energy of the motion itself */
    double floor;     /* the uncertainty of the true energy */
    size_t turns;     /* of the state that has most; need not be counted past TREND_TURNS */
} TrendEvidence;

/* "bounded", "drifting", "random-walk", "round-off" or "unclear". */
const char *energy_trend(const TrendEvidence *evidence);

#endif
