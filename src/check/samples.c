#include "check/samples.h"

#include <math.h>

#include "base/interrupt.h"
#include "base/memory.h"

enum { LONGEST_UNEVEN_SPAN = 256 };

/* Steps, in one stretch and in going over a whole file. */
static const double stretch_budget = 1e5, file_budget = 2e6, most_stretches = 2e4;
/* A clarity that longer stretches need not improve on. */
static const double ample = 1e5;

size_t usable_rows(const Trajectory *file)
{
    return file->even.count ? file->even.count : file->count;
}

/* Stretch `index` of `count`, which are spread over the file or else follow each other. */
static RowStretch stretch_at(const Trajectory *file, size_t span, size_t index, size_t count)
{
    if (!file->complete)
        return (RowStretch){0, span * (index + 1)};
    size_t room = usable_rows(file) - 1 - span, from = count > 1 ? room * index / (count - 1) : 0;
    return (RowStretch){from, from + span};
}

/* Keeps the stretches over which the true motion can be followed, and gives its largest misfit. */
static double take_samples(RowSamples *samples, size_t span)
{
    const Trajectory *file = samples->flow.trajectory;
    size_t count = (usable_rows(file) - 1) / span;
    count = count < MOST_SAMPLES ? count : MOST_SAMPLES;
    double clarity = 0;
    samples->span = span;
    samples->count = 0;
    for (size_t k = 0; k < count; k++) {
        RowStretch stretch = stretch_at(file, span, k, count);
        if (!replay_stretch(&samples->flow, stretch,
                            samples->true_ends + samples->count * file->dim))
            break;
        samples->stretches[samples->count++] = stretch;
        clarity = fmax(clarity, replay_misfit(&samples->flow, stretch));
    }
    return samples->clarity = clarity;
}

/* One step's error may be lost in the digits where that of many is not. In chaos the rounding at a
 * stretch's start catches up, so the longest is not the best. */
static void choose_span(RowSamples *samples)
{
    const Trajectory *file = samples->flow.trajectory;
    size_t longest = (usable_rows(file) - 1) / (file->complete ? 2 : MOST_SAMPLES), best = 1;
    size_t limit = file->even.count ? (size_t)stretch_budget / MOST_SAMPLES : LONGEST_UNEVEN_SPAN;
    double clearest = take_samples(samples, 1);
    for (size_t span = 3; clearest < ample && span <= longest && span <= limit; span *= 3) {
        if (take_samples(samples, span) > clearest) {
            clearest = samples->clarity;
            best = span;
        }
        if (samples->count == 0)
            break;
    }
    if (best != samples->span)
        take_samples(samples, best);
}

/* A `replay` of NULL stands for the file. */
double samples_distance(RowSamples *samples, const Replay *replay, bool to_file)
{
    const Trajectory *file = samples->flow.trajectory;
    double sum = 0;
    for (size_t k = 0; k < samples->count; k++) {
        if (replay && !replay_stretch(replay, samples->stretches[k], samples->end))
            return INFINITY;
        const double *row = trajectory_row(file, samples->stretches[k].to) + ROW_STATE;
        const double *ends = replay ? samples->end : row;
        const double *others = to_file ? row : samples->true_ends + k * file->dim;
        for (size_t i = 0; i < file->dim; i++) {
            double size = fmax(samples->flow.scales[i], fabs(row[i]));
            if (trajectory_has(file, i) && size > 0)
                sum = hypot(sum, (ends[i] - others[i]) / size);
        }
    }
    return sum;
}

bool fits_samples(const RowSamples *samples, Replay replay, double substeps)
{
    replay.substeps = substeps;
    for (size_t k = 0; k < samples->count; k++)
        if (substeps < 1 || replay_misfit(&replay, samples->stretches[k]) > 1)
            return false;
    return true;
}

double estimate_substeps(RowSamples *samples, Replay replay, int order)
{
    const int tries = 8;
    double most = floor(stretch_budget / (double)samples->span);
    for (int k = 0; k < tries && samples->flow.trajectory->even.count; k++) {
        double ratio = samples_distance(samples, &replay, false) / samples->file_error;
        double factor = isfinite(ratio) ? fmin(pow(ratio, 1.0 / order), 1000) : 4;
        double next = fmax(round(replay.substeps * factor), 1);
        if (next == replay.substeps || next > most)
            break;
        replay.substeps = next;
    }
    return replay.substeps;
}

RowSamples samples_new(Replay flow)
{
    size_t dim = flow.trajectory->dim;
    RowSamples samples = {flow, .true_ends = allocate(MOST_SAMPLES * dim, sizeof(double)),
                          .end = allocate(dim, sizeof(double))};
    choose_span(&samples);
    samples.file_error = samples_distance(&samples, NULL, false);
    return samples;
}

void samples_free(RowSamples *samples)
{
    free(samples->true_ends);
    free(samples->end);
}

bool fits_file(const RowSamples *samples, const Replay *replay, RowStretch *failed, bool *every_row)
{
    /* Among so many, one may pass the bound, which is itself an estimate. */
    const double most_misfit = 3;
    const Trajectory *file = replay->trajectory;
    double span = (double)samples->span, all = ceil((double)(usable_rows(file) - 1) / span);
    double count = fmin(all, fmin(most_stretches, ceil(file_budget / (span * replay->substeps))));
    for (size_t k = 0; k < (size_t)count && !interrupted(); k++) {
        *failed = stretch_at(file, samples->span, k, (size_t)count);
        if (replay_misfit(replay, *failed) > most_misfit)
            return false;
    }
    *every_row = count == all;
    return true;
}
