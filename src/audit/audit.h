/* Measures, on one system, each method's order, time reversibility and symplecticity. */
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "base/progress.h"
#include "base/run_status.h"
#include "experiment/experiment.h"

typedef enum { ANSWER_NOT_MEASURED, ANSWER_YES, ANSWER_NO, ANSWER_UNCLEAR } Answer;

/* A property holds if its defect is lost in the noise, while the method's error stands far above
 * that noise: a method is not symplectic just because it is accurate. All three are relative. */
typedef struct {
    Answer answer;
    double defect, noise;
} Property;

typedef struct {
    const Method *method;
    Precision precision; /* quad, where the method allows */
    RunStatus status;
    Text note;
    double order; /* NaN if the errors show none */
    Property reversible, symplectic;
} AuditRow;

typedef struct {
    double time; /* over which the order is measured */
    Timeline timeline;
    const char *variables; /* in which symplecticity is measured; NULL if it is not */
    const char *remark;    /* why not, or NULL */
    AuditRow *rows;
    size_t row_count;
} Audit;

typedef struct {
    const Method *const *methods;
    size_t method_count;
    int jobs;
    Progress progress;
} AuditRequest;

/* Whether orders are measured with events = locate. A step across a switch would lower any
 * method's order, and put the blame on the method. */
static inline bool audit_locates(const System *system)
{
    return system->switch_count > 0;
}

/* Audits the experiment's default start. Release *out with audit_free, whatever happens. */
Status audit_run(Audit *out, Experiment *experiment, const AuditRequest *request, Error *err);
void audit_free(Audit *audit);

#endif
