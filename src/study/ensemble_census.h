/* What an ensemble's rows add up to. Running and joining both count through this, so they agree. */
#ifndef STUDY_ENSEMBLE_CENSUS_H
#define STUDY_ENSEMBLE_CENSUS_H

#include "results/record.h"

/* Start from {0}. */
typedef struct {
    size_t members, members_ok;
    bool timed_out;
    RunStatus first_fault; /* RUN_OK until a member is not */
    char *why;             /* of that member */
    double *errors;
    size_t error_count;
} Census;

/* In member order. `why` is kept only for the first member that is not ok. */
void census_add(Census *census, RunStatus status, double energy_error, const char *why);

/* Sets the record's status, members, energy errors and the note's last clause. */
void census_finish(Census *census, Record *record);
void census_free(Census *census);

/* The `why` in a note from census_finish, or "". */
const char *census_why(const Record *record);

#endif
