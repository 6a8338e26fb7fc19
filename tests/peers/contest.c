#include "contest.h"

#include <gsl/gsl_sf_ellint.h>
#include <gsl/gsl_sf_elljac.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "reference/reference.h"

static const double REFERENCE_SECONDS = 300, SMALLEST_SWING = 0.1;

bool contest_serves(const Contest *contest, const Row *row)
{
    return contest->row && contest->row->members == row->members &&
           strcmp(contest->row->experiment, row->experiment) == 0;
}

static bool is_good(const Reference *reference, const Contest *contest)
{
    double error = contest->row->error;
    for (const Row *row = rows; row < rows + row_count; row++)
        if (contest_serves(contest, row))
            error = fmin(error, row->error);
    if (!reference_known(reference))
        return false;
    for (size_t i = 0; i < contest->work.dim; i++) {
        double scale = contest->row->stiff ? fabs(reference_final(reference)[i].hi) : 1;
        if (!(fmin(reference_error(reference), reference_uncertainties(reference)[i]) <
              scale * error / 10))
            return false;
    }
    return reference_error(reference) < error / 100;
}

static Status solve_one(Contest *contest, Error *err)
{
    Experiment *experiment = contest->experiment;
    const Case *start = &experiment->cases[0];
    ReferenceRequest request = {.overrides = start->overrides,
                                .duration = experiment->duration_text,
                                .epsilon = precisions[PRECISION_DOUBLE].epsilon,
                                .time_limit = REFERENCE_SECONDS};
    Reference *reference = NULL;
    Status status = reference_new(&reference, experiment->system, &request, err);
    if (status == OK && !is_good(reference, contest))
        status = fail(err, FAILED, "%s has no good reference: %s", contest->row->name,
                      reference_note(reference));
    for (size_t i = 0; status == OK && i < contest->work.dim; i++) {
        contest->starts[i] = start->values[contest->work.parameter_count + i].hi;
        contest->truth[i] = reference_final(reference)[i].hi;
    }
    reference_free(reference);
    return status;
}

static double value_of(const Contest *contest, const char *parameter)
{
    return contest->work.parameters[system_find_symbol(contest->experiment->system, parameter)];
}

/* Thousands of references in MPFR would take too long. GSL's elliptic functions are good to about
 * 1e-12 at these swings and times. */
static void solve_swings(Contest *contest)
{
    double widest = contest->experiment->cases[0].values[contest->work.parameter_count].hi;
    double frequency = sqrt(value_of(contest, "g") / value_of(contest, "l"));
    for (size_t i = 0; i < contest->count; i++) {
        double swing = widest - (widest - SMALLEST_SWING) * i / (contest->count - 1.0);
        double k = sin(swing / 2), sn = 0, cn = 0, dn = 0;
        double phase = gsl_sf_ellint_Kcomp(k, GSL_PREC_DOUBLE) - frequency * contest->work.duration;
        gsl_sf_elljac_e(phase, k * k, &sn, &cn, &dn);
        contest->starts[2 * i] = swing;
        contest->truth[2 * i] = 2 * asin(k * sn);
        contest->truth[2 * i + 1] = -2 * k * frequency * cn;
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
                  .duration = experiment->cases[0].duration.hi,
                  .ensemble = row->members > 0};
}

Status contest_new(Contest *contest, const Row *row, Error *err)
{
    *contest = (Contest){.row = row,
                         .steppers = allocate(1, sizeof(Steppers)),
                         .count = row->members ? row->members : 1};
    Status status = experiment_parse(&contest->experiment, row->name, row->experiment, NULL, err);
    if (status != OK)
        return status;
    contest->work = work_of(row, contest->experiment);
    contest->starts = allocate(contest->count * contest->work.dim, sizeof(double));
    contest->truth = allocate(contest->count * contest->work.dim, sizeof(double));
    contest->states = allocate(contest->count * contest->work.dim, sizeof(double));
    if (!row->members)
        return solve_one(contest, err);
    solve_swings(contest);
    return OK;
}

void contest_free(Contest *contest)
{
    if (!contest->row)
        return;
    steppers_free(contest->steppers);
    free(contest->steppers);
    experiment_free(contest->experiment);
    free((void *)contest->work.parameter_names);
    free((void *)contest->work.parameters);
    free(contest->starts);
    free(contest->truth);
    free(contest->states);
}

bool contest_run(const Contest *contest, const Peer *peer, void *prepared, size_t count)
{
    memcpy(contest->states, contest->starts, count * contest->work.dim * sizeof(double));
    return peer->run(prepared, contest->states, count);
}

double contest_error(const Contest *contest, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count * contest->work.dim; i++) {
        double error = fabs(contest->states[i] - contest->truth[i]);
        error /= contest->row->stiff ? fabs(contest->truth[i]) : 1;
        largest = isnan(error) ? INFINITY : fmax(largest, error);
    }
    return largest;
}
