/* The commands, and the options that they share. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "study/study.h"

/* The command line, already checked. Options that were not given are 0, NULL or their default. */
typedef struct {
    const char *const *arguments;
    size_t argument_count;
    const char *output;    /* -o */
    ExperimentEdits edits; /* --set, --stepper */
    int jobs;              /* -j */
    unsigned formats;      /* --format */
    Shard shard;           /* --shard */
    const char *system;    /* --system */
    const char *methods;   /* --methods, a comma-separated list */
    double error, energy_error;
    bool no_timing, no_plots, dry_run, resume, quiet, json, latex, overlay;
} Options;

Status command_run(const Options *options, Error *err);
Status command_plot(const Options *options, Error *err);
Status command_list(const Options *options, Error *err);
Status command_show(const Options *options, Error *err);
Status command_init(const Options *options, Error *err);
Status command_recommend(const Options *options, Error *err);
Status command_audit(const Options *options, Error *err);
Status command_animate(const Options *options, Error *err);
Status command_merge(const Options *options, Error *err);

#endif
