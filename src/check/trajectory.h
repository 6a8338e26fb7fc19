/* The rows that another program wrote. They are read once, so the file may be a pipe, and are kept
 * on disk, so memory does not grow with it. */
#ifndef CHECK_TRAJECTORY_H
#define CHECK_TRAJECTORY_H

#include <stdio.h>

#include "base/timeline.h"
#include "check/columns.h"
#include "kernel/abi.h"

/* Times that are evenly spaced but for their rounding, in elapsed time. */
typedef struct {
    size_t count; /* of the rows on it: 0, all, or all but the last */
    double first, spacing;
    double first_blur, spacing_blur; /* how far each may be off */
} EvenTimes;

typedef struct RowCache RowCache;

/* One thread at a time may use it. */
typedef struct {
    char *path;
    size_t dim, count;
    ColumnMap map;
    DataDigits *digits; /* of the time, and then of each state */
    bool complete;      /* it has every state */
    bool may_be_float;  /* every state is a float, to its digits */
    bool is_float;      /* and too many digits, or its clock, show that this is no chance */
    int broken_line;    /* from which on it has nan or inf; 0 if it has none */
    Text notes;         /* what was assumed in reading it */

    /* From trajectory_place. */
    Timeline timeline;
    bool reversed; /* the file runs towards the start */
    EvenTimes even;
    bool exact_times; /* those that are not even, however few their digits */

    RowCache *cache;
} Trajectory;

/* `choices` is the text of --columns, or NULL. `start` is the system's initial state. The caller
 * frees *out, on failure too. */
Status trajectory_read(Trajectory *out, const char *path, const System *system, const double *start,
                       const char *choices, Error *err);
void trajectory_free(Trajectory *trajectory);

static inline bool trajectory_has(const Trajectory *trajectory, size_t state)
{
    return trajectory->map.columns[1 + state] != NO_COLUMN;
}

/* The time as it is written, and the states, with NaN for those that the file lacks. Rows count
 * away from the start. It is borrowed until the next call. */
const double *trajectory_row(const Trajectory *trajectory, size_t index);
/* FAILED if some row could not be had from the disk. */
Status trajectory_status(const Trajectory *trajectory, Error *err);

/* How far writing it down can have moved a value in a row's column. */
double trajectory_rounding(const Trajectory *trajectory, size_t column, double value);
/* The most significant digits of any state. */
int trajectory_digits(const Trajectory *trajectory);

#endif
