/* The recording pass of one run: from a stepper to a record and, if wanted, its series. */
#ifndef STUDY_MEASURE_H
#define STUDY_MEASURE_H

#include "backend/stepper.h"
#include "reference/reference.h"
#include "results/record.h"
#include "study/experiment.h"

/* A run need not be one of the experiment's own: any scheme and setting on one of its cases will
 * do, and its `name` and `sweep` may be NULL. */

/* What the run asks of a stepper. Borrows the case's values. */
Problem run_problem(const Experiment *experiment, const Run *run);

/* Initialises `record` with all that is known without stepping: names, settings and the scheme's
 * note. False, and the record is a finished `unsupported` one, if the scheme does not apply.
 * The caller frees the record. */
bool run_describe(Record *record, const Experiment *experiment, const Run *run);

/* Adds a clause to the record's note. */
void run_add_note(Record *record, const char *format, ...) PRINTF_LIKE(2, 3);

/* Solves a case finely enough to judge runs in `finest` precision. The caller frees *out. */
Status case_reference(Reference **out, const Experiment *experiment, size_t case_index,
                      Precision finest, Error *err);

typedef struct {
    const Experiment *experiment;
    const Stepper *stepper;
    Problem problem;
    const Reference *reference; /* NULL, or one that is not known, leaves the errors empty */
    Precision precision;
    bool adaptive, compensated;
    double period; /* motion_period of the reference, where runs share one; 0 finds it afresh */
    const char *series_path, *closeup_path; /* NULL writes no file */
} Measurement;

/* A measurement of `run` that writes no file. Its problem may then be changed, to set limits,
 * but must run forwards from t = 0. */
Measurement measurement_of(const Experiment *experiment, const Run *run, const Stepper *stepper,
                           const Reference *reference);

/* Runs once, and fills in a record from run_describe, all but its times. Fails only if a file
 * cannot be written, or on an interrupt. Thread-safe. */
Status measure(Record *record, const Measurement *measurement, Error *err);

#endif
