#include "measure/lyapunov/spectrum.h"

#include <math.h>

#include "backend/side_step.h"
#include "base/memory.h"
#include "model/elapsed.h"

/* Fewer fixed steps than this would leave a block of the interval with hardly any. */
static const double fewest_steps = 100;
static const char out_of_time[] = "measuring them passed the time limit";

Scheme scheme_in_double(const Scheme *scheme)
{
    Scheme in_double = *scheme;
    in_double.precision = PRECISION_DOUBLE;
    return in_double;
}

static char *why_unsuited(const Orbit *orbit, const OrbitSurvey *survey)
{
    if (survey->outcome.status == RUN_TIMED_OUT)
        return string_copy(out_of_time);
    if (survey->outcome.status != RUN_OK || survey->outcome.ending != END_DONE)
        return string_printf("the run ends early, since %s", survey->outcome.note);
    if (survey->steps_over_jump)
        return string_copy("it steps over jumps, and so would leave out how they part nearby runs; "
                           "use events = locate");
    if (survey->steps < (orbit->scheme->adaptive ? 1 : fewest_steps))
        return string_printf("they need at least %g steps", fewest_steps);
    return NULL;
}

static char *why_not_followed(const Orbit *orbit, const Growth *growth)
{
    static const char *const causes[] = {
        [GROWTH_NEIGHBOUR_FAILED] = "a nearby run fails",
        [GROWTH_NOT_SMOOTH] = "nearby runs do not depend smoothly on their starts",
        [GROWTH_TOO_QUICK] = "differences change too fast to be followed for the whole duration",
    };
    if (growth->end == GROWTH_FOLLOWED || growth->end == GROWTH_OUT_OF_TIME)
        return growth->end == GROWTH_FOLLOWED ? NULL : string_copy(out_of_time);
    Timeline timeline = system_timeline(orbit->system, orbit->problem.values);
    return string_printf("%s, near t = %s", causes[growth->end],
                         timeline_text(timeline, growth->end_time, 6).text);
}

/* Equal exponents, such as a Hamiltonian's zeros, may come out in either order. */
static void sort_exponents(Spectrum *spectrum)
{
    Exponent *exponents = spectrum->exponents;
    TangentGrowth *tangents = spectrum->growth.tangents;
    for (size_t next = 1; next < spectrum->growth.count; next++)
        for (size_t j = next; j > 0 && exponents[j].value > exponents[j - 1].value; j--) {
            Exponent exponent = exponents[j];
            exponents[j] = exponents[j - 1];
            exponents[j - 1] = exponent;
            TangentGrowth tangent = tangents[j];
            tangents[j] = tangents[j - 1];
            tangents[j - 1] = tangent;
        }
}

static void estimate(Spectrum *spectrum, const Orbit *orbit, const OrbitSurvey *survey)
{
    const Growth *growth = &spectrum->growth;
    spectrum->from = transient_end(growth);
    spectrum->motion = motion_shown(orbit, survey, growth, spectrum->from);
    spectrum->exponents = allocate(growth->count, sizeof *spectrum->exponents);
    for (size_t j = 0; j < growth->count; j++)
        spectrum->exponents[j] =
            exponent_of(&growth->tangents[j], spectrum->from, orbit->problem.duration.hi);
    spectrum->spurious = spurious_rates(orbit, survey, growth);
    sort_exponents(spectrum);
}

Spectrum spectrum_new(const Orbit *orbit, size_t count)
{
    Spectrum spectrum = {.motion = MOTION_UNMEASURED};
    if (!method_steps_aside(orbit->scheme->method)) {
        spectrum.why_not = string_copy("the method may remember earlier steps, so a step is not a "
                                       "map of the state alone");
        return spectrum;
    }
    OrbitSurvey survey = orbit_survey_new(orbit);
    spectrum.why_not = why_unsuited(orbit, &survey);
    if (!spectrum.why_not) {
        spectrum.growth = growth_new(orbit, &survey, count);
        spectrum.why_not = why_not_followed(orbit, &spectrum.growth);
    }
    if (!spectrum.why_not)
        estimate(&spectrum, orbit, &survey);
    orbit_survey_free(&survey);
    return spectrum;
}

void spectrum_free(Spectrum *spectrum)
{
    growth_free(&spectrum->growth);
    free(spectrum->exponents);
    free(spectrum->why_not);
    *spectrum = (Spectrum){0};
}

void spectrum_doubt(Spectrum *spectrum, double rate)
{
    if (!spectrum_is_known(spectrum) || spectrum->exponents->low <= 0 ||
        spectrum->exponents->value >= rate)
        return;
    spectrum->motion = MOTION_UNCLEAR;
    double reach = spectrum->exponents->high; /* the others may mirror the first */
    for (size_t j = 0; j < spectrum->growth.count; j++) {
        Exponent *own = &spectrum->exponents[j];
        if (fabs(own->value) <= reach)
            *own = (Exponent){own->value, fmin(own->low, 0), fmax(own->high, 0)};
    }
}

const char *motion_from_row(const Orbit *orbit, const double *row)
{
    const System *system = orbit->system;
    for (size_t e = 0; e < system->event_count; e++)
        if (system->events[e].when == EXPR_NONE && event_acts(&system->events[e]))
            return MOTION_UNMEASURED; /* a run that starts late would fire every earlier tick */

    size_t count = system->parameter_count;
    Wide *values = duplicate(orbit->problem.values, count + system->dim, sizeof *values);
    double *parameters = allocate(count, sizeof *parameters);
    row_parameters(system, row, parameters);
    for (size_t i = 0; i < count + system->dim; i++)
        if (i >= count || system->symbols[i].held)
            values[i] = wide_of(i < count ? parameters[i] : row[ROW_STATE + i - count]);
    Orbit later = *orbit;
    later.problem.values = values;
    later.problem.start = wide_of(row[ROW_TIME]);
    later.problem.duration = wide_of(orbit->problem.duration.hi - row[ROW_TIME]);
    Spectrum spectrum = spectrum_new(&later, 1);
    const char *motion = spectrum.motion;
    spectrum_free(&spectrum);
    free(parameters);
    free(values);
    return motion;
}
