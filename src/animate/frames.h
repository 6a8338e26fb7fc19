/* A run's state at evenly spaced times, for an animation. */
#ifndef ANIMATE_FRAMES_H
#define ANIMATE_FRAMES_H

#include "backend/stepper.h"
#include "experiment/experiment.h"

typedef struct {
    Run run;        /* borrows from the experiment */
    size_t count;   /* fewer than were asked for if the run ended early, but at least the start */
    double *states; /* count * dim */
    double *parameters; /* count * parameter_count, as they are held at each frame */
    double *energy_change;
    double initial_energy; /* NaN if the system has none */
    Outcome outcome;
} Frames;

/* Chooses up to `most` runs to show: for each method in `names`, a comma-separated list, its first
 * run, or a run like the experiment's first. With NULL for `names`, the first methods that the
 * experiment has. BAD_INPUT for a method that is unknown or does not apply. */
Status frames_choose_runs(Run *runs, size_t *count, size_t most, const Experiment *experiment,
                          const char *names, Error *err);

/* Runs for `count` frames, `interval` apart from t = 0, without cutting any step short to meet one.
 * The caller frees *out, on failure too. */
Status frames_record(Frames *out, Experiment *experiment, const Run *run, size_t count,
                     double interval, Error *err);
void frames_free(Frames *frames);

static inline double *frames_parameters(const Frames *frames, const System *system, size_t frame)
{
    return frames->parameters + frame * system->parameter_count;
}

#endif
