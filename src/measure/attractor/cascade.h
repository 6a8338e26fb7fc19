/* Where an event's cycle changes along an ensemble's axis. docs/bifurcations.md gives the rules. */
#ifndef MEASURE_ATTRACTOR_CASCADE_H
#define MEASURE_ATTRACTOR_CASCADE_H

#include "measure/attractor/cycle.h"
#include "results/results.h"

enum { LOST_MEMBER = -1 }; /* in place of its cycle: it did not finish */

static inline int cycle_or_none(bool finished, double cycle)
{
    return !finished ? LOST_MEMBER : cycle >= 1 && cycle <= LONGEST_CYCLE ? (int)cycle : NO_CYCLE;
}

/* Neighbouring members that have one cycle. */
typedef struct {
    int cycle;
    size_t first, last; /* members */
    double first_value, last_value;
} Plateau;

/* Start from {0}, and free `plateaus`. */
typedef struct {
    Plateau *plateaus;
    size_t count;
} Cascade;

/* Members come in order, and any that are skipped between two of one cycle are taken to have it. */
void cascade_add(Cascade *cascade, size_t member, double value, int cycle);

/* A threshold, and the members on either side of it. */
typedef struct {
    Threshold threshold; /* with its cycles and bounds alone */
    size_t members[2];
    int cycles[2];
} CycleChange;

/* There are none unless the values rise or fall throughout. The caller frees the array. */
CycleChange *cascade_changes(const Cascade *cascade, size_t *count);

#endif
