#include "trial.h"

#include <gsl/gsl_sf_ellint.h>
#include <gsl/gsl_sf_elljac.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "reference/reference.h"

static const double REFERENCE_SECONDS = 300, SMALLEST_SWING = 0.1;

static Status solve_one(Trial *trial, Error *err)
{
    Experiment *experiment = trial->experiment;
    const Case *start = &experiment->cases[0];
    ReferenceRequest request = {.overrides = start->overrides,
                                .duration = experiment->duration_text,
                                .epsilon = precisions[PRECISION_DOUBLE].epsilon,
                                .time_limit = REFERENCE_SECONDS};
    Reference *reference = NULL;
    Status status = reference_new(&reference, experiment->system, &request, err);
    if (status == OK &&
        !(reference_known(reference) && reference_error(reference) < trial->row->error / 100))
        status = fail(err, FAILED, "%s has no good reference: %s", trial->row->name,
                      reference_note(reference));
    for (size_t i = 0; status == OK && i < trial->work.dim; i++) {
        trial->starts[i] = start->values[trial->work.parameter_count + i].hi;
        trial->truth[i] = reference_final(reference)[i].hi;
    }
    reference_free(reference);
    return status;
}

static double value_of(const Trial *trial, const char *parameter)
{
    return trial->work.parameters[system_find_symbol(trial->experiment->system, parameter)];
}

/* Thousands of references in MPFR would take too long. GSL's elliptic functions are good to about
 * 1e-12 at these swings and times. */
static void solve_swings(Trial *trial)
{
    double widest = trial->experiment->cases[0].values[trial->work.parameter_count].hi;
    double frequency = sqrt(value_of(trial, "g") / value_of(trial, "l"));
    for (size_t i = 0; i < trial->count; i++) {
        double swing = widest - (widest - SMALLEST_SWING) * i / (trial->count - 1.0);
        double k = sin(swing / 2), sn = 0, cn = 0, dn = 0;
        double phase = gsl_sf_ellint_Kcomp(k, GSL_PREC_DOUBLE) - frequency * trial->work.duration;
        gsl_sf_elljac_e(phase, k * k, &sn, &cn, &dn);
        trial->starts[2 * i] = swing;
        trial->truth[2 * i] = 2 * asin(k * sn);
        trial->truth[2 * i + 1] = -2 * k * frequency * cn;
    }
}

static Work work_of(const Row *row, const Experiment *experiment)
{
    const System *system = experiment->system;
    const char **names = allocate(system->parameter_count, sizeof *names);
    double *parameters = allocate(system->parameter_count, sizeof *parameters);
    for (size_t i = 0; i < system->parameter_count; i++) {
        names[i] = system->symbols[i].name;
        parameters[i] = experiment->cases[0].values[i].hi;
    }
    return (Work){.equations = row->equations,
                  .parameter_count = system->parameter_count,
                  .dim = system->dim,
                  .parameter_names = names,
                  .parameters = parameters,
                  .duration = experiment->duration.hi,
                  .ensemble = row->members > 0};
}

Status trial_new(Trial *trial, const Row *row, Error *err)
{
    *trial = (Trial){.row = row,
                     .steppers = allocate(1, sizeof(Steppers)),
                     .count = row->members ? row->members : 1};
    Status status = experiment_parse(&trial->experiment, row->name, row->experiment, NULL, err);
    if (status != OK)
        return status;
    trial->work = work_of(row, trial->experiment);
    trial->starts = allocate(trial->count * trial->work.dim, sizeof(double));
    trial->truth = allocate(trial->count * trial->work.dim, sizeof(double));
    trial->states = allocate(trial->count * trial->work.dim, sizeof(double));
    if (!row->members)
        return solve_one(trial, err);
    solve_swings(trial);
    return OK;
}

void trial_free(Trial *trial)
{
    steppers_free(trial->steppers);
    free(trial->steppers);
    experiment_free(trial->experiment);
    free((void *)trial->work.parameter_names);
    free((void *)trial->work.parameters);
    free(trial->starts);
    free(trial->truth);
    free(trial->states);
}

bool trial_run(const Trial *trial, const Peer *peer, void *prepared, size_t count)
{
    memcpy(trial->states, trial->starts, count * trial->work.dim * sizeof(double));
    return peer->run(prepared, trial->states, count);
}

double trial_error(const Trial *trial, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count * trial->work.dim; i++) {
        double error = fabs(trial->states[i] - trial->truth[i]);
        largest = isnan(error) ? INFINITY : fmax(largest, error);
    }
    return largest;
}
