/* What the parts of an audit share: the stretch of the true motion that methods are tried on. */
#ifndef AUDIT_PROBLEM_H
#define AUDIT_PROBLEM_H

#include "audit/audit.h"
#include "backend/stepper.h"
#include "expr/tape.h"
#include "reference/reference.h"

/* Orders are measured from 0 to `time`. The other properties start at `time`, since a start at rest
 * has symmetries that could hide a defect. */
typedef struct {
    const Experiment *experiment;
    const System *system;
    double time;
    Reference *reference;
    Wide *later;         /* the parameters, then the true state at `time` */
    double *sizes, size; /* each state's typical magnitude, and the largest of them */

    /* The pairs of canonical variables, as indices into the state; none if there are none. */
    size_t pair_count;
    const size_t *position, *momentum;
    Tape to_canonical; /* empty if the states are canonical as they are */
} AuditProblem;

/* The caller frees *audited with audit_problem_free, whatever happens. Fills in all of `audit` but
 * its rows.
 */
Status audit_problem_new(AuditProblem *audited, Audit *audit, Experiment *experiment, Error *err);
void audit_problem_free(AuditProblem *audited);

/* Equal steps from time `start`; backwards if the duration is negative. */
Outcome audit_problem_run(const AuditProblem *audited, const Stepper *stepper, const Wide *values,
                          double start, double duration, uint64_t steps, Wide *final);
/* The max norm of a - b. */
double audit_problem_distance(const AuditProblem *audited, const Wide *a, const Wide *b);

/* The relative noise of one of the method's operations. */
double audit_rounding(const AuditRow *row);

/* Each fills in its part of the row. Thread-safe. */
void audit_order(AuditRow *row, const AuditProblem *audited, const Stepper *stepper);
void audit_geometry(AuditRow *row, const AuditProblem *audited, const Stepper *stepper);

#endif
