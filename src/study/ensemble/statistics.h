/* What an ensemble's rows add up to. Running and joining both count through this, so they agree. */
#ifndef STUDY_ENSEMBLE_STATISTICS_H
#define STUDY_ENSEMBLE_STATISTICS_H

#include "results/record.h"

typedef struct {
    double *values;
    size_t count;
} ErrorList;

typedef struct {
    size_t members, members_ok;
    bool timed_out;
    RunStatus first_fault; /* RUN_OK until a member is not */
    char *why;             /* of that member */
    ErrorList *errors;     /* by quantity */
    size_t quantity_count;
} MemberStatistics;

MemberStatistics statistics_new(size_t quantity_count);
/* In member order. `errors` is by quantity, with NaN for none. `why` is kept only for the first
 * member that is not ok. */
void statistics_add(MemberStatistics *statistics, RunStatus status, const double *errors,
                    const char *why);
/* Sets the record's status, members and errors, and adds to its note what went wrong. */
void statistics_finish(MemberStatistics *statistics, Record *record);
void statistics_free(MemberStatistics *statistics);

#endif
