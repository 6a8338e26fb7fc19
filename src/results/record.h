/* The run record: all that is known of one run. Summaries and verdicts derive from records alone.
 */
#ifndef RESULTS_RECORD_H
#define RESULTS_RECORD_H

#include <stdbool.h>
#include <stddef.h>

#include "base/run_status.h"

/* A number that does not apply is NaN, and such a string is "". Counts are doubles, exact to 2^53.
 * Most fields are columns of summary.csv, which docs/results.md defines. Owns what it points to. */
typedef struct {
    double index; /* the run's place in the plan */
    char *run, *sweep, *method, *precision, *summation, *events;
    char *case_name; /* shared by the runs that have the same parameters and start */
    double dt, tolerance, abs_tolerance;
    double *values; /* the parameters, then the initial state; NaN on an ensemble's axes */

    RunStatus status;
    char *note;
    double t_reached, steps, rejected, evaluations, jacobians, crossings;
    double *final; /* by state */

    /* Filled by the timing pass. */
    double seconds, seconds_low, seconds_high, timings;
    char *cpu; /* times from different CPUs are not ranked against each other */

    bool conservative;
    double energy_initial, energy_final, energy_min, energy_max, energy_error, energy_drift;
    double energy_scale; /* the largest kinetic energy: E(0) may be 0 */
    double energy_floor; /* the uncertainty of E_true; a smaller energy_error is not known */
    char *energy_trend;
    double ripple, true_ripple; /* rms of E about a smooth fit, in the run and in the reference */

    char *reference, *reference_note;
    double error, reference_error, trusted_until;
    double state_range; /* the largest range of a state in the reference */

    /* An ensemble's: its size, how many ended ok, and quantiles of their energy errors. */
    double members, members_ok, energy_error_p05, energy_error_p50, energy_error_p95;

    char *warnings; /* set by judging, from all the records together */
} Record;

/* Every number NaN and every string "". */
void record_init(Record *record, size_t value_count, size_t dim);
/* `to` is uninitialised. */
void record_copy(Record *to, const Record *from, size_t value_count, size_t dim);
void record_free(Record *record);
/* Replaces one of a record's strings with a copy of `text`. */
void record_set(char **field, const char *text);

/* Whether the error stands clear of the reference's own, and so may be plotted, fitted or ranked.
 */
bool record_error_known(const Record *record);
bool record_energy_error_known(const Record *record);

#endif
