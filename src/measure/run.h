/* Measuring the runs of an experiment. A run need not be one of the experiment's own: any scheme
 * and setting on one of its cases will do, and its `name` and `sweep` may be NULL. */
#ifndef MEASURE_RUN_H
#define MEASURE_RUN_H

#include "experiment/experiment.h"
#include "measure/measure.h"

/* What the run asks of a stepper. Borrows the case's values. */
Problem run_problem(const Experiment *experiment, const Run *run);

/* Initialises `record` with all that is known without stepping: names, settings and the scheme's
 * note. False, and the record is a finished `unsupported` one, if the scheme does not apply.
 * The caller frees the record. */
bool run_describe(Record *record, const Experiment *experiment, const Run *run);

/* Runs once, and fills in a record from run_describe, all but its times. `problem` is from
 * run_problem, perhaps with other limits. */
Status run_measure(Record *record, const Run *run, const Stepper *stepper, const Problem *problem,
                   const Truth *truth, CurveFiles files, Error *err);

typedef struct {
    Reference *reference; /* NULL under reference = none */
    Truth *truth;
} SolvedCase;

/* Solves a case finely enough to judge runs in `finest` precision. The caller frees *out, on
 * failure too. Thread-safe. */
Status case_solve(SolvedCase *out, const Experiment *experiment, size_t case_index,
                  Precision finest, Error *err);
void solved_case_free(SolvedCase *solved);

/* Clears conserved[q] unless the true motion from this start conserves quantity q for the
 * elapsed time `whole`. */
void keep_conserved(bool *conserved, const Experiment *experiment, Overrides overrides,
                    double whole);
/* If the method needs a conserved energy, and symbols do not show the case to have one, asks its
 * true motion, and sets the case's `conservative`. */
void settle_conservation(Experiment *experiment, size_t case_index, const Method *method);

#endif
