#include "experiment/times.h"

#include <float.h>
#include <math.h>

#include "expr/multiprecision.h"
#include "model/constraints/constraints.h"
#include "model/elapsed.h"

/* For a file with no sweep, such as a system's, given to a command that needs a duration. */
static const char DEFAULT_DURATION[] = "10";

/* A run must span this many doubles, or its times could not be written down. */
static const double least_instants = 1e4;

static Source time_source(const Experiment *experiment, const char *key, const char *absent)
{
    const ConfigEntry *entry = config_entry(config_section(experiment->config, "experiment"), key);
    return entry ? (Source){key, entry->value, entry->place}
                 : (Source){key, absent, {experiment->config->file, 0}};
}

/* With its sign. */
static Status find_duration(Wide *out, const Experiment *experiment, Overrides overrides,
                            Error *err)
{
    Source source = time_source(experiment, "duration", DEFAULT_DURATION);
    MPFR_DECL_INIT(duration, WIDE_BITS);
    if (values_evaluate(duration, experiment->system, overrides, source, UNIT_TIME, err) != OK)
        return BAD_INPUT;
    *out = wide_from_mp(duration);
    if (out->hi == 0)
        return fail_at(err, source.place,
                       "duration must be positive, or negative for a backward run, got 0");
    return OK;
}

static void refuse_backward_sets(const System *system, Error *err)
{
    for (size_t k = 0; k < constraint_count(system); k++)
        if (system->constraints->items[k].one_sided) {
            error_add(err, system->constraints->items[k].place,
                      "a backward run would have to undo the impacts of '%s', which cannot be done "
                      "in general; make the duration positive",
                      system->constraints->items[k].name);
            return;
        }
    for (size_t e = 0; e < system->event_count; e++)
        if (system->events[e].set_count && !system->events[e].internal)
            error_add(err, system->events[e].place,
                      "a backward run would have to undo what [event %s] sets, which cannot be "
                      "done in general; make the duration positive",
                      system->events[e].name);
}

void read_times(ExperimentReader *reader)
{
    Experiment *experiment = reader->experiment;
    System *system = experiment->system;
    experiment->duration_text =
        string_copy(time_source(experiment, "duration", DEFAULT_DURATION).text);
    /* Without a system, the names in a formula cannot be checked. */
    if (!system && values_are_needed(experiment->duration_text, UNIT_TIME))
        return;
    Wide duration = {0};
    bool sound = find_duration(&duration, experiment, (Overrides){0}, reader->err) == OK;
    Expr start;
    if (system && parameter_expression(&start, system, time_source(experiment, "start", "0"),
                                       UNIT_TIME, reader->err) != OK)
        return;
    reader->duration = duration.hi;
    if (system && duration.hi < 0)
        refuse_backward_sets(system, reader->err);
    if (system && sound)
        system_use_elapsed_time(system, start, duration.hi < 0);
}

void require_duration(const Experiment *experiment, Error *err)
{
    const ConfigSection *section = config_section(experiment->config, "experiment");
    if (experiment->sweep_count > 0 && !config_entry(section, "duration"))
        error_add(err, section ? section->place : (Place){experiment->config->file, 1},
                  "the duration is missing; add a line such as 'duration = 80' to [experiment]");
}

static Status check_ticks(const System *system, const Wide *values, double duration, Error *err)
{
    const double most_ticks = 1e9;
    for (size_t e = 0; e < system->event_count; e++) {
        const Event *event = &system->events[e];
        double every = values_tick_interval(system, event, values);
        if (every > 0 && duration / every > most_ticks)
            return fail_at(err, event->place,
                           "[event %s] ticks every %g, which is %.2g times in the duration; the "
                           "limit is %g, as each tick is written down",
                           event->name, every, duration / every, most_ticks);
    }
    return OK;
}

Status find_times(Case *out, const ExperimentReader *reader, Overrides overrides,
                  const Wide *values, Error *err)
{
    if (reader->duration == 0) /* That has been reported, and the case may have other faults. */
        return OK;
    const Experiment *experiment = reader->experiment;
    Wide duration;
    if (find_duration(&duration, experiment, overrides, err) != OK)
        return BAD_INPUT;
    out->duration = wide_abs(duration);
    out->timeline = system_timeline(experiment->system, values);
    if ((duration.hi < 0) != out->timeline.backward)
        return fail_at(err, time_source(experiment, "duration", "").place,
                       "the duration is %s at the defaults and %s in a sweep, but all the runs of "
                       "a file go the same way; give each direction a file of its own",
                       duration.hi < 0 ? "positive" : "negative",
                       duration.hi < 0 ? "negative" : "positive");
    Place place = time_source(experiment, "start", "").place;
    double start = out->timeline.start;
    if (!isfinite(start + duration.hi))
        return fail_at(err, place, "start is not a finite number");
    if (out->duration.hi < least_instants * DBL_EPSILON * fabs(start))
        return fail_at(err, place,
                       "start = %g is too large for a duration of %g: a double could hardly tell "
                       "the run's times apart; count time from nearer the start",
                       start, duration.hi);
    return check_ticks(experiment->system, values, out->duration.hi, err);
}
