/* A few stretches of a file on which methods are tried, each long enough for the steps' error to
 * stand clear of the file's digits. */
#ifndef CHECK_SAMPLES_H
#define CHECK_SAMPLES_H

#include "check/stretch.h"

enum { MOST_SAMPLES = 8 };

typedef struct {
    Replay flow;        /* of the true motion */
    size_t span, count; /* the rows in a stretch, and the stretches */
    RowStretch stretches[MOST_SAMPLES];
    double *true_ends, *end; /* by stretch and state; room for one state */
    double clarity;          /* the largest misfit of the true motion */
    double file_error;       /* the distance from the file to the true motion */
} RowSamples;

/* The rows that a stretch may use: all but a last one that is off the grid. */
size_t usable_rows(const Trajectory *file);

/* There are none if the true motion cannot be followed from the rows. The caller frees the result.
 */
RowSamples samples_new(Replay flow);
void samples_free(RowSamples *samples);

/* Over all the samples, from where the method arrives to where the true motion does, or the file.
 * Infinite if the method fails. */
double samples_distance(RowSamples *samples, const Replay *replay, bool to_file);
bool fits_samples(const RowSamples *samples, Replay replay, double substeps);
/* The steps to a row at which a method of this order errs as much as the file does. */
double estimate_substeps(RowSamples *samples, Replay replay, int order);

/* Goes over the whole file, or over as much as a budget allows. Fills *failed if it gives false,
 * and otherwise *every_row. */
bool fits_file(const RowSamples *samples, const Replay *replay, RowStretch *failed,
               bool *every_row);

#endif
