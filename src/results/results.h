/* A results folder in memory. docs/results.md describes the files. */
#ifndef RESULTS_RESULTS_H
#define RESULTS_RESULTS_H

#include "base/status.h"
#include "results/record.h"

enum { RESULTS_FORMAT = 1 };

typedef struct {
    char *name;
    char *column; /* the name, or "param.NAME" where that would clash with a key or column */
    char *unit;
    bool swept; /* by a [sweep], and so a column of summary.csv */
} ManifestSymbol;

typedef struct {
    size_t symbol, count;
} ManifestAxis;

typedef struct {
    char *name;
    bool ensemble, figure_each;
    ManifestAxis *axes; /* of an ensemble's grid, the last varies fastest */
    size_t axis_count;
} ManifestSweep;

typedef struct {
    char *name, *family;
    int order; /* 0 if none is stated */
} ManifestMethod;

/* Owns what it points to; arrays grow by APPEND. */
typedef struct {
    char *name, *title;
    char *experiment;  /* self-contained INI text that runs the same study again */
    char *fingerprint; /* a digest of all that decides the results */
    char *system_name, *system_text, *energy_unit, *math;
    bool has_energy;
    double duration;
    size_t run_count;
    int shard, shard_count; /* 1 of 1 unless sharded */

    ManifestSymbol *symbols; /* the parameters, then the states */
    size_t parameter_count, dim;
    ManifestSweep *sweeps;
    size_t sweep_count;
    ManifestMethod *methods;
    size_t method_count;

    char *version, *compiler, *flags, *cpu, *gsl, *mpfr;
    bool fma;
} Manifest;

/* A row of orders.csv: the fixed-step runs that differ only in dt. */
typedef struct {
    size_t record;         /* the index in `records` of one of them, for its names */
    double stated_order;   /* NaN if none */
    double observed_order; /* NaN if not asymptotic */
    double dt_min, dt_max; /* the fitted range */
    double constant;       /* error = constant * dt^observed_order there */
    double round_off_dt;   /* round-off wins below this step; NaN if not seen */
    char *verdict;         /* "ok", "below stated order" or "not asymptotic" */
} OrderFit;

/* A conclusion drawn from the records, as a sentence of plain text. */
typedef struct {
    char *code; /* such as "smoother-than-truth" */
    char *sentence;
    bool warning;
} Finding;

typedef struct {
    char *folder; /* holds series/, closeups/, truth/ and ensembles/ */
    Manifest manifest;
    Record *records; /* in the plan's order */
    size_t record_count;
    OrderFit *orders;
    size_t order_count;
    Finding *findings; /* the most important first */
    size_t finding_count;
} Results;

/* Reads a finished folder. An error names the file and the cause. The caller frees *out. */
Status results_read(Results **out, const char *folder, Error *err);
/* The same without checking any file against its checksum: quick, for a list of folders. */
Status results_peek(Results **out, const char *folder, Error *err);
void results_free(Results *results); /* Accepts NULL. */
void manifest_free(Manifest *manifest);

/* Whether the records of one fit the other. They may be of different shards. */
bool manifest_same_experiment(const Manifest *a, const Manifest *b);

/* Whether the runs were timed on different CPUs, as merged shards may have been. */
bool results_mix_cpus(const Results *results);

/* Whether summary.csv or orders.csv has a use of its own for this column name. */
bool results_column_reserved(const char *name);

#endif
