/* What the files that read an experiment share. Faults add up in `err`, and reading goes on. */
#ifndef STUDY_EXPERIMENT_READER_H
#define STUDY_EXPERIMENT_READER_H

#include "base/embedded.h"
#include "study/experiment.h"
#include "study/experiment_lists.h"

/* Indices into the choices of a key such as `precision`. */
typedef struct {
    size_t items[PRECISION_COUNT], count;
} Choices;

/* A sweep's lists, apart from its axes. */
typedef struct {
    const ConfigSection *section;
    const Method **methods;
    size_t method_count;
    NumberList dt, tolerance, abs_tolerance;
    Choices precision, summation, events;
} Settings;

typedef struct {
    Experiment *experiment; /* its system is NULL if none could be built */
    const ExperimentEdits *edits;
    Error *err;
    Text warnings;

    Config *definition; /* the file that `system` names, if any */
    bool definition_edited;
    Settings *settings; /* one for each of the experiment's sweeps */
} Reader;

/* experiment.c */
void reader_warn(Reader *reader, Place place, const char *format, ...) PRINTF_LIKE(3, 4);
/* "unknown WHAT 'word'; did you mean 'best'?", or with the remedy if nothing is near. */
void report_unknown(Error *err, Place place, const char *what, Suggestion suggestion,
                    const char *remedy);
void report_duplicate(Error *err, const ConfigEntry *entry, const ConfigEntry *first);
bool takes_name(const char *kind);
bool is_section_kind(const char *kind);
void suggest_section_kinds(Suggestion *suggestion);
void check_sections(const Config *config, Error *err);

/* experiment_system.c */
/* The file NAME.ini, ignoring case and reading `_` and a space as `-`, or NULL. */
const EmbeddedFile *find_shipped(const char *folder, const char *name);
const EmbeddedFile *find_built_in_system(const char *name);
/* The name in `folder` that `word` may have meant, which the caller frees, or NULL. */
char *nearest_shipped(const char *folder, const char *word);
void read_definition(Reader *reader);
void build_system(Reader *reader);
/* True if it warned that an angle looks like degrees. */
bool warn_of_degrees(Reader *reader, const Symbol *symbol, const char *text, double value,
                     Place place);

/* experiment_edits.c. Each --set waits for what decides which key it replaces. */
typedef enum { EDIT_EXPERIMENT, EDIT_SYSTEM, EDIT_SWEEPS } EditStage;
void apply_edits(Reader *reader, EditStage stage);

/* experiment_sweeps.c */
bool is_sweep_kind(const char *kind);
/* A number that keys share if they set the same thing in a sweep; -1 for an unknown key. */
int sweep_key_meaning(const System *system, const char *key);
void read_sweeps(Reader *reader);
void settings_free(Settings *settings);

/* experiment_plan.c. How many runs a sweep has for each of its cases. */
double settings_run_count(const Settings *settings);
/* Checks every case, and lists the runs if nothing has had a fault. */
void plan_runs(Reader *reader, bool sound);

#endif
