/* The commands, and the options that they share. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "compare/compare.h"
#include "study/study.h"

/* The command line, already checked. Options that were not given are 0, NULL or their default. */
typedef struct {
    const char *const *arguments;
    size_t argument_count;
    const char *output;    /* -o */
    ExperimentEdits edits; /* --set, --stepper */
    int jobs;              /* -j */
    unsigned formats;      /* --format */
    const char *figures;   /* --figures */
    Shard shard;           /* --shard */
    const char *system;    /* --system */
    const char *methods;   /* --methods, a comma-separated list */
    const char *columns;   /* --columns */
    const char *steps;     /* --dt of check, a comma-separated list */
    const char *dt;        /* --dt, one step as typed */
    const char *precision; /* --precision */
    const char *events;    /* --events */
    double error, energy_error, path_error;
    bool stable, all_starts;
    bool no_timing, no_plots, dry_run, resume, quiet, json, latex, overlay;
    Thresholds thresholds; /* of compare */
    json_t *answer;        /* the document for --json, where the command has one: see answer.h */
    const char *method, *language; /* of export */
    double tolerance;
    bool force;
} Options;

Status command_run(const Options *options, Error *err);
Status command_plot(const Options *options, Error *err);
Status command_list(const Options *options, Error *err);
Status command_show(const Options *options, Error *err);
Status command_init(const Options *options, Error *err);
Status command_recommend(const Options *options, Error *err);
Status command_audit(const Options *options, Error *err);
Status command_check(const Options *options, Error *err);
Status command_compare(const Options *options, Error *err);
Status command_animate(const Options *options, Error *err);
Status command_export(const Options *options, Error *err);
Status command_merge(const Options *options, Error *err);

#endif
