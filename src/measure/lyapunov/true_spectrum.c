#include "measure/lyapunov/true_spectrum.h"

#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "measure/run.h"
#include "model/constraints/constraints.h"
#include "results/csv.h"

/* How many states of one motion another method is tried from. */
enum { RESTARTS = 3 };

/* By the theorem of Poincare and Bendixson. An accurate run may still seem chaotic there, if it is
 * closer to a separatrix than its tolerance. */
static bool cannot_be_chaotic(const System *system)
{
    return !system->time_dependent && !system->events_act &&
           system->dim <= 2 + 2 * constraint_count(system);
}

/* A start at rest does not show how large the states are, but a first run does. */
static void fit_abs_tolerance(Orbit *orbit)
{
    Orbit rough = *orbit;
    rough.problem.duration = wide_of(orbit->problem.duration.hi / 16);
    OrbitSurvey survey = orbit_survey_new(&rough);
    double least = INFINITY;
    for (size_t i = 0; i < orbit->system->dim; i++)
        least = fmin(least, survey.axes[i].scale);
    if (least > 0)
        orbit->problem.abs_tolerance = orbit->problem.tolerance * least;
    orbit_survey_free(&survey);
}

AccurateSpectrum accurate_spectrum_new(const Experiment *experiment, size_t which,
                                       size_t case_index, const Scheme *scheme,
                                       const Stepper *stepper)
{
    Run run = accurate_run(experiment, which, case_index, NULL);
    Orbit orbit = {experiment->system, scheme, stepper, stepper, run_problem(experiment, &run)};
    fit_abs_tolerance(&orbit);
    Spectrum spectrum = spectrum_new(&orbit, 1);
    /* With friction, a deep dip is as likely a slow stretch of the motion as a saddle. */
    spectrum_doubt(&spectrum,
                   spectrum.spurious.of_steps +
                       (system_is_frictionless(orbit.system) ? spectrum.spurious.of_lapses : 0));
    if (cannot_be_chaotic(orbit.system) && (motion_is(spectrum.motion, MOTION_CHAOTIC) ||
                                            motion_is(spectrum.motion, MOTION_TRANSIENT)))
        spectrum.motion = MOTION_UNCLEAR;
    return (AccurateSpectrum){orbit, spectrum};
}

/* How long a chaotic transient lasts is chance, so one may be too short to count. */
static const char *common_motion(const char *a, const char *b)
{
    return motion_is(a, b)                                    ? a
           : motion_ends_regular(a) && motion_ends_regular(b) ? MOTION_TRANSIENT
                                                              : MOTION_UNCLEAR;
}

static void take_truth(ChaosRecord *chaos, const AccurateSpectrum *accurate)
{
    const Spectrum *first = &accurate[0].spectrum, *second = &accurate[1].spectrum;
    free(chaos->accurate_methods);
    chaos->accurate_methods = string_printf("%s and %s", accurate[0].orbit.scheme->method->name,
                                            accurate[1].orbit.scheme->method->name);
    if (!spectrum_is_known(first) || !spectrum_is_known(second)) {
        record_set(&chaos->true_motion, MOTION_UNMEASURED);
        record_set(&chaos->true_note, first->why_not ? first->why_not : second->why_not);
        return;
    }
    Exponent a = first->exponents[0], b = second->exponents[0];
    record_set(&chaos->true_motion, common_motion(first->motion, second->motion));
    /* The two may share most of their path, so their mean is no surer than either. */
    if (a.low <= b.high && b.low <= a.high)
        chaos->truth =
            (Exponent){(a.value + b.value) / 2, (a.low + b.low) / 2, (a.high + b.high) / 2};
}

/* What the orbit's method does from states of a motion, soon after its transient. */
static const char *motion_from_states(const Orbit *orbit, const Spectrum *source)
{
    const char *motion = NULL;
    for (int k = 0; k < RESTARTS && !(motion && motion_is(motion, MOTION_UNCLEAR)); k++) {
        int mark = source->from + k * (GROWTH_MARKS - source->from) / (4 * (RESTARTS - 1));
        const char *again =
            motion_from_row(orbit, source->growth.rows + (size_t)mark * row_width(orbit->system));
        motion = motion ? common_motion(motion, again) : again;
    }
    return motion;
}

/* A run may differ from the truth because its errors chanced to carry it to another attractor, or
 * to where a chaotic motion sticks. So each is tried from states of the other. */
static void swap_starts(ChaosRecord *chaos, const Orbit *orbit, const Spectrum *own,
                        const AccurateSpectrum *accurate)
{
    const System *system = orbit->system;
    if (motion_is(own->motion, MOTION_CHAOTIC)) {
        const char *motion = motion_from_states(&accurate->orbit, own);
        record_set(&chaos->truth_from_run,
                   cannot_be_chaotic(system) && motion_is(motion, MOTION_CHAOTIC) ? MOTION_UNCLEAR
                                                                                  : motion);
        return;
    }
    record_set(&chaos->method_from_truth, motion_from_states(orbit, &accurate->spectrum));
    if (system_is_frictionless(system))
        return;
    Orbit onward = accurate->orbit; /* only the run's last state is sure to be past its transient */
    onward.problem.duration = wide_of(2 * onward.problem.duration.hi);
    record_set(&chaos->truth_from_run,
               motion_from_row(&onward, own->growth.rows + GROWTH_MARKS * row_width(system)));
}

static double running_mean(const Spectrum *spectrum, size_t j, int mark, double duration)
{
    if (!spectrum_is_known(spectrum) || mark <= spectrum->from ||
        isinf(spectrum->exponents[j].value))
        return NAN;
    const double *logs = spectrum->growth.tangents[j].logs;
    return (logs[mark] - logs[spectrum->from]) / (mark - spectrum->from) * GROWTH_MARKS / duration;
}

/* A mark of -1 asks for the headings. */
static void put_spectrum(CsvWriter *csv, const char *prefix, const Spectrum *spectrum, size_t count,
                         int mark, double duration)
{
    for (size_t j = 0; mark < 0 && j <= count; j++) {
        char *name = j ? exponent_column(j - 1, NULL) : string_copy("growth");
        char *heading = string_printf("%s%s", prefix, name);
        csv_text(csv, heading);
        free(heading);
        free(name);
    }
    if (mark < 0)
        return;
    bool grows = spectrum_is_known(spectrum) && !isinf(spectrum->exponents[0].value);
    csv_number(csv, grows ? spectrum->growth.tangents[0].logs[mark] : NAN);
    for (size_t j = 0; j < count; j++)
        csv_number(csv, running_mean(spectrum, j, mark, duration));
}

static Status write_convergence(const Record *record, const Spectrum *own,
                                const AccurateSpectrum *accurate, const char *path, Error *err)
{
    static const char *const prefixes[ACCURATE_COUNT] = {"accurate1_", "accurate2_"};
    double duration = fabs(record->duration);
    CsvWriter csv;
    Status status = csv_open(&csv, path, err);
    if (status != OK)
        return status;
    for (int mark = -1; mark <= GROWTH_MARKS; mark++) {
        if (mark < 0)
            csv_text(&csv, "t");
        else
            csv_number(&csv,
                       timeline_time(record_timeline(record), duration * mark / GROWTH_MARKS));
        put_spectrum(&csv, "", own, record->exponent_count, mark, duration);
        for (size_t k = 0; k < ACCURATE_COUNT; k++)
            put_spectrum(&csv, prefixes[k], &accurate[k].spectrum, 1, mark, duration);
        csv_end_row(&csv);
    }
    return csv_finish(&csv, OK, err);
}

Status measure_exponents(Record *record, const Orbit *orbit,
                         const AccurateSpectrum accurate[ACCURATE_COUNT], const char *path,
                         Error *err)
{
    ChaosRecord *chaos = &record->chaos;
    Spectrum own = orbit ? spectrum_new(orbit, record->exponent_count)
                         : (Spectrum){.motion = MOTION_UNMEASURED};
    take_truth(chaos, accurate);
    if (chaos->truth.low <= 0 && chaos->truth.high >= 0)
        spectrum_doubt(&own, own.spurious.of_steps + own.spurious.of_lapses);
    record_set(&chaos->motion, own.motion);
    if (own.why_not)
        record_add_note(record, NO_EXPONENTS_NOTE "%s", own.why_not);
    if (orbit && spectrum_is_known(&own)) {
        memcpy(record->exponents, own.exponents, record->exponent_count * sizeof *own.exponents);
        chaos->from = orbit->problem.duration.hi * own.from / GROWTH_MARKS;
        if (chaos_differs(chaos))
            swap_starts(chaos, orbit, &own, accurate);
    }
    Status status = interrupted() ? fail(err, INTERRUPTED, "interrupted")
                                  : write_convergence(record, &own, accurate, path, err);
    spectrum_free(&own);
    return status;
}
