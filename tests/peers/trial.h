/* A row made ready to run: its system, its starts and their true ends. */
#ifndef TESTS_PEERS_TRIAL_H
#define TESTS_PEERS_TRIAL_H

#include "peer.h"
#include "rows.h"
#include "study/experiment.h"
#include "study/steppers.h"

typedef struct {
    Work work; /* first, so that pendulab's side finds the trial from it */
    const Row *row;
    Experiment *experiment;
    Steppers *steppers; /* pendulab's kernels, kept from one setting to the next */
    size_t count;       /* of starts; the hardest come first */
    double *starts, *truth, *states;
} Trial;

/* Release with trial_free, whatever happens. */
Status trial_new(Trial *trial, const Row *row, Error *err);
void trial_free(Trial *trial);

/* Runs the first `count` starts. False if the peer reports a failure. */
bool trial_run(const Trial *trial, const Peer *peer, void *prepared, size_t count);
/* The largest error that the last such run left; infinite if a state is not finite. */
double trial_error(const Trial *trial, size_t count);

#endif
