/* An experiment file, checked and resolved. */
#ifndef EXPERIMENT_EXPERIMENT_H
#define EXPERIMENT_EXPERIMENT_H

#include "backend/scheme.h"
#include "base/timeline.h"
#include "model/values.h"
#include "results/expectation.h"

/* docs/experiments.md states these. Runs and members are counted over the whole file. */
enum {
    EXPERIMENT_RUN_LIMIT = 200000,
    EXPERIMENT_MEMBER_LIMIT = 20000000,
    EXPERIMENT_SAMPLE_LIMIT = 10000000,
    EXPERIMENT_VALUE_LIMIT = 10000000, /* the sweeps' cases times the system's symbols */
};
#define EXPERIMENT_STEP_LIMIT 1e13 /* duration / dt */

/* The values that a sweep gives to one symbol. */
typedef struct {
    size_t symbol, count;
    char **texts; /* constant expressions; NULL in an ensemble, whose members are doubles */
    double *values;
    Place place;
} Axis;

typedef struct {
    char *name;
    bool ensemble;         /* its axes form a grid of members; the last varies fastest */
    bool figure_each;      /* figures = each */
    size_t exponent_count; /* the Lyapunov exponents that each of its runs is to have */
    Axis *axes;
    size_t axis_count;
    size_t member_count; /* the product of the axes' lengths */
} Sweep;

/* One choice of parameters and start. Its runs share a reference. */
typedef struct {
    char *name; /* a safe file stem: "default", or such as "l0.5" */
    Overrides overrides;
    Wide *values;  /* of every symbol */
    Wide duration; /* elapsed, and so positive */
    Timeline timeline;
    bool conservative; /* of energy, as symbols show; see also settle_conservation */
    bool settled;      /* its true motion has been asked about that */
} Case;

typedef struct {
    char *name; /* a safe, stable, readable and unique file stem */
    const Sweep *sweep;
    size_t case_index; /* for an ensemble, the defaults, conservative only if all its members are */
    Scheme scheme;
    Wide dt;                         /* unless scheme.adaptive */
    double tolerance, abs_tolerance; /* if scheme.adaptive */
    double max_step;                 /* the same; 0 for none */
    char *step_formula;              /* of dt or max_step, if that uses parameters; else NULL */
} Run;

typedef struct {
    char *name; /* the file's stem, and always safe as the name of a folder */
    char *title;
    char *text;          /* self-contained INI for the same experiment, with every --set applied */
    char *fingerprint;   /* a digest of all that decides the results, users' steppers included */
    char *warnings;      /* lines for the user, or "" */
    System *system;      /* in elapsed time: see model/elapsed.h */
    char *duration_text; /* with its sign; it may use parameters */
    size_t samples;
    double time_limit;
    bool libm;
    bool skips_references; /* reference = none */

    Method **own_methods; /* from [method] sections and --stepper */
    size_t own_method_count;
    Sweep *sweeps;
    size_t sweep_count;
    Case *cases; /* the first is the defaults, whether or not a run uses it */
    size_t case_count;
    Run *runs; /* none if the file has no sweep, which only `run` minds */
    size_t run_count;
    Expectation *expectations;
    size_t expectation_count;

    Config *config; /* the file with every --set applied; places point into it */
} Experiment;

typedef struct {
    const char *const *settings; /* each "section.key=value" */
    size_t setting_count;
    const char *const *stepper_files;
    size_t stepper_file_count;
    const char *resumed_root; /* of results whose tables stand in for lost data files, or NULL */
} ExperimentEdits;

/* `source` is a path or, failing that, the name of a shipped experiment or a built-in system.
 * `edits` may be NULL. Reports every fault, and writes nothing. The caller frees *out. */
Status experiment_load(Experiment **out, const char *source, const ExperimentEdits *edits,
                       Error *err);
/* The same for text; `file` is for messages and relative paths. */
Status experiment_parse(Experiment **out, const char *file, const char *text,
                        const ExperimentEdits *edits, Error *err);
void experiment_free(Experiment *experiment); /* Accepts NULL. */

/* A built-in system by a name as typed; BAD_INPUT, at `place`, suggests a near one. The caller
 * frees *out. */
Status built_in_system_new(System **out, const char *name, Place place, Error *err);

/* Which of an axis's values a member of the sweep's grid has. */
size_t sweep_position(const Sweep *sweep, size_t member, size_t axis);
/* The first ensemble that has the same members; NULL if `sweep` is none. */
const Sweep *first_on_grid(const Experiment *experiment, const Sweep *sweep);
/* What an ensemble's member changes. The caller frees `items`. */
Overrides member_overrides(const Sweep *sweep, size_t member);
/* Fills out[parameter_count + dim] for an ensemble's member, as values_wide does. Thread-safe. */
Status member_values(Wide *out, const System *system, const Sweep *sweep, size_t member,
                     Error *err);

/* A symbol's name in sweeps and results: "param.NAME" if NAME is also a key or a column.
 * The caller frees it. */
char *symbol_column(const Symbol *symbol);

#endif
