#include "audit/audit.h"

#include <math.h>

#include "audit/problem.h"
#include "backend/stepper_set.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"

/* NULL where the method does not apply. They are the same if there is no switch to locate. */
typedef struct {
    const Stepper *for_order, *for_geometry;
} RowSteppers;

typedef struct {
    const AuditProblem *audited;
    AuditRow *rows;
    RowSteppers *steppers;
} Auditor;

static bool applies(const Scheme *scheme, const Experiment *experiment, Text *note)
{
    return scheme_applies(scheme, experiment->system, experiment->cases[0].conservative, note);
}

/* Quad leaves room for the highest orders to show. A user's C may well assume double. */
static Precision finest_precision(Scheme scheme, const Experiment *experiment)
{
    static const Precision choices[] = {PRECISION_QUAD, PRECISION_LONG_DOUBLE};
    for (size_t i = 0; !engine_of(scheme.method)->users_code && i < COUNT_OF(choices); i++) {
        Text ignored = {0};
        scheme.precision = choices[i];
        bool usable = applies(&scheme, experiment, &ignored);
        text_free(&ignored);
        if (usable)
            return choices[i];
    }
    return PRECISION_DOUBLE;
}

static RowSteppers plan_row(AuditRow *row, Steppers *steppers, Experiment *experiment)
{
    Scheme scheme = {.method = row->method, .libm = experiment->libm};
    scheme.precision = row->precision = finest_precision(scheme, experiment);
    if (!(row->method->traits & METHOD_FIXED_STEP)) {
        text_add(&row->note, "it chooses its own steps, and an audit needs fixed ones");
    } else if (applies(&scheme, experiment, &row->note)) {
        text_free(&row->note); /* the measurements say more than a caveat could */
        const Stepper *plain = steppers_add(steppers, experiment->system, &scheme);
        scheme.locate_events = audit_locates(experiment->system);
        return (RowSteppers){steppers_add(steppers, experiment->system, &scheme), plain};
    }
    row->status = RUN_UNSUPPORTED;
    return (RowSteppers){0};
}

static Status audit_row(void *context, size_t index, Error *err)
{
    const Auditor *auditor = context;
    AuditRow *row = &auditor->rows[index];
    if (row->status == RUN_OK)
        audit_order(row, auditor->audited, auditor->steppers[index].for_order);
    if (row->status == RUN_OK)
        audit_geometry(row, auditor->audited, auditor->steppers[index].for_geometry);
    return interrupted() ? fail(err, INTERRUPTED, "interrupted") : OK;
}

Status audit_run(Audit *out, Experiment *experiment, const AuditRequest *request, Error *err)
{
    size_t count = request->method_count;
    *out = (Audit){.rows = allocate(count, sizeof *out->rows), .row_count = count};
    const System *system = experiment->system;
    for (const Event *event = system->events; event && event < system->events + system->event_count;
         event++)
        if (event_acts(event) && !event->internal)
            return fail_at(
                err, event->place,
                "an audit tests a method's own steps, which [event %s] would break into; "
                "remove it, or see the order through events with a [sweep] over dt",
                event->name);
    AuditProblem audited;
    Steppers steppers = {0};
    Auditor auditor = {&audited, out->rows, allocate(count, sizeof *auditor.steppers)};
    for (size_t i = 0; i < count; i++) {
        out->rows[i] = (AuditRow){.method = request->methods[i], .order = NAN};
        auditor.steppers[i] = plan_row(&out->rows[i], &steppers, experiment);
    }
    Status status = audit_problem_new(&audited, out, experiment, err);
    if (status == OK)
        status = steppers_load(&steppers, request->jobs, request->progress, err);
    if (status == OK)
        status = parallel_for(count, request->jobs, audit_row, &auditor, err);
    steppers_free(&steppers);
    free(auditor.steppers);
    audit_problem_free(&audited);
    return status;
}

void audit_free(Audit *audit)
{
    for (size_t i = 0; i < audit->row_count; i++)
        text_free(&audit->rows[i].note);
    free(audit->rows);
}
