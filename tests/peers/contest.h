/* A row made ready to run: its system, its starts and their true ends. */
#ifndef TESTS_PEERS_CONTEST_H
#define TESTS_PEERS_CONTEST_H

#include "backend/stepper_set.h"
#include "experiment/experiment.h"
#include "peer.h"
#include "rows.h"

typedef struct {
    Work work; /* first, so that pendulab's side finds the contest from it */
    const Row *row;
    Experiment *experiment;
    Steppers *steppers; /* pendulab's kernels, kept from one setting to the next */
    size_t count;       /* of starts; the hardest come first */
    double *starts, *truth, *states;
} Contest;

/* Release with contest_free, whatever happens. */
Status contest_new(Contest *contest, const Row *row, Error *err);
void contest_free(Contest *contest); /* Accepts {0}. */
/* Whether the row has the same runs to make, so that it may take the place of the contest's own. */
bool contest_serves(const Contest *contest, const Row *row);

/* Runs the first `count` starts. False if the peer reports a failure. */
bool contest_run(const Contest *contest, const Peer *peer, void *prepared, size_t count);
/* The largest error that the last such run left; infinite if a state is not finite. */
double contest_error(const Contest *contest, size_t count);

#endif
