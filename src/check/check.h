/* Judges trajectories that other programs wrote. docs/check.md gives the rules. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "check/convergence.h"
#include "check/match.h"
#include "check/suspicion.h"
#include "results/results.h"

enum { CHECKED_FILE_LIMIT = 100 };

typedef struct {
    const char *source; /* of the experiment */
    ExperimentEdits edits;
    const char *const *paths;
    size_t path_count;
    const char *columns; /* the text of --columns, or NULL */
    const double *steps; /* by file, if the user gave them; else NULL */
    const char *root;
    int jobs;
    Progress progress;
} CheckRequest;

typedef struct {
    Trajectory trajectory;
    MethodMatch match;
    Suspicion suspicion;
    double dt;             /* the program's own step; NaN if that is not known */
    const Method *claimed; /* by the file's name or the experiment's sweeps; or NULL */
} CheckedFile;

typedef struct {
    Experiment *experiment;
    CheckedFile *files; /* in the order given, as the results' records are */
    size_t file_count;
    Convergence convergence;
    Results *results;
} Check;

/* Leaves a finished results folder, without figures. The caller frees *out, on failure too. */
Status check_run(Check *out, const CheckRequest *request, Error *err);
void check_free(Check *check);

#endif
