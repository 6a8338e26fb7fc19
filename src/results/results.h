/* A results folder in memory. docs/results.md describes the files. */
#ifndef RESULTS_RESULTS_H
#define RESULTS_RESULTS_H

#include "base/status.h"
#include "results/expectation.h"
#include "results/record.h"

enum { RESULTS_FORMAT = 1 };

typedef struct {
    char *name;
    char *column; /* the name, or "param.NAME" where that would clash with a key or column */
    char *unit;
    bool swept; /* by a [sweep], and so a column of summary.csv */
} ManifestSymbol;

typedef struct {
    char *name, *unit;
    bool defined, invariant; /* as in the system */
    bool constraint;         /* it is a constraint's residual */
} ManifestQuantity;

typedef struct {
    char *name;
} ManifestEvent;

typedef struct {
    size_t symbol, count;
} ManifestAxis;

typedef struct {
    char *name;
    bool ensemble, figure_each;
    ManifestAxis *axes; /* of an ensemble's grid, the last varies fastest */
    size_t axis_count;
    size_t grid_back; /* how many sweeps earlier the first ensemble with the same members is */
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
    char *system_name, *system_text, *math;
    double duration; /* at the defaults; each record has its own */
    size_t run_count;
    int shard, shard_count; /* 1 of 1 unless sharded */

    ManifestSymbol *symbols; /* the parameters, then the states */
    size_t parameter_count, dim;
    ManifestQuantity *quantities; /* the energy first */
    size_t quantity_count;
    ManifestEvent *events; /* the user's */
    size_t event_count;
    ManifestSweep *sweeps;
    size_t sweep_count;
    ManifestMethod *methods;
    size_t method_count;
    Expectation *expectations; /* no part of the fingerprint */
    size_t expectation_count;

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
    double path_order;     /* path_error's slope at dt_min; NaN if it is not known */
    char *verdict;         /* a phrase from docs/verdicts.md, such as "ok" */
} OrderFit;

enum { NO_CYCLE = 0 };

/* Where the cycle of an event changes, along the one axis of an ensemble. */
typedef struct {
    size_t record, event, symbol; /* indices in `records`, and in the manifest's lists */
    bool accurate;                /* it is not that run's own, but the true one on its grid */
    int cycle_below, cycle_above; /* either may be NO_CYCLE */
    double low, high;             /* the nearest members that have them */
} Threshold;

/* The shorter of its cycles. */
int threshold_cycle(const Threshold *threshold);
bool threshold_doubles(const Threshold *threshold);

typedef struct {
    char *name;
    double value;
} FindingNumber;

/* A conclusion drawn from the records, as plain text and as data. The first release wrote only the
 * code, the sentence and the flag. Owns what it points to; arrays grow by APPEND. */
typedef struct {
    char *code;     /* such as "energy-bounded" */
    char *kind;     /* the same for every quantity, such as "bounded" */
    char *quantity; /* "" if it is about none */
    char *sentence;
    bool warning;
    char **runs; /* names, the sentence's subject first */
    size_t run_count;
    FindingNumber *numbers; /* all that the sentence gives, before rounding */
    size_t number_count;
    char *figure; /* the stem of the file in plots/ that shows it; "" if none does */
} Finding;

/* With no runs or numbers, and every other string "". */
Finding finding_new(const char *kind, bool warning);
void finding_free(Finding *finding);

typedef struct {
    char *folder; /* holds series/, closeups/, truth/, ensembles/ and events/ */
    Manifest manifest;
    Record *records; /* in the plan's order */
    size_t record_count;
    OrderFit *orders;
    size_t order_count;
    Threshold *thresholds;
    size_t threshold_count;
    Finding *findings; /* the most important first */
    size_t finding_count;
} Results;

/* Reads a finished folder. An error names the file and the cause. The caller frees *out. */
Status results_read(Results **out, const char *folder, Error *err);
/* The same without checking any file against its checksum: quick, for a list of folders. */
Status results_peek(Results **out, const char *folder, Error *err);
void results_free(Results *results); /* Accepts NULL. */
void manifest_free(Manifest *manifest);

/* An object with "runs" and all that findings.json has, as the files have them. */
json_t *results_to_json(const Results *results);

/* Whether the records of one fit the other. They may be of different shards. */
bool manifest_same_experiment(const Manifest *a, const Manifest *b);

/* NULL if the manifest does not list it. */
const ManifestSweep *manifest_sweep(const Manifest *manifest, const Record *run);
/* The run's sweep if that is an ensemble; else NULL. */
const ManifestSweep *manifest_ensemble(const Manifest *manifest, const Record *run);

/* "to t = 10", or whatever else says when the runs start and end. The caller frees it. */
char *results_span(const Results *results);

/* The first ensemble with the same members as this run's; NULL for a single run. */
const ManifestSweep *results_grid(const Results *results, const Record *run);

/* Whether the runs were timed on different CPUs, as merged shards may have been. */
bool results_mix_cpus(const Results *results);

#endif
