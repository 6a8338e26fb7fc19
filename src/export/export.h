/* A system and a method as code to take away. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "base/progress.h"
#include "experiment/experiment.h"

enum { EXPORT_FILE_LIMIT = 3, EXPORT_ROW_LIMIT = 200000 /* of all the tables together */ };

/* Owns what it points to. Start from {0}. */
typedef struct {
    char *names[EXPORT_FILE_LIMIT];
    Text texts[EXPORT_FILE_LIMIT];
    size_t count;
    const char *comment_start, *comment_end; /* of a comment in their language */
    Text summary, warnings;                  /* sentences for the user, a line each */
} Exported;

void exported_free(Exported *exported);

/* Options as they were typed; NULL or 0 leaves each to the experiment's sweeps. */
typedef struct {
    const char *method, *dt, *precision, *events;
    double tolerance;
    Progress progress;
} ExportRequest;

/* Measures the run, writes it as C, and tries that. */
Status export_c(Exported *out, Experiment *experiment, const ExportRequest *request, Error *err);
/* `tolerance` is the default for solve_ivp; 0 for the usual one. */
Status export_python(Exported *out, const Experiment *experiment, double tolerance, Error *err);

/* Each file ends with a checksum. BAD_INPUT, before anything is written, if a file that is there
 * lacks its own, unless `force` is set. */
Status exported_write(const Exported *exported, const char *folder, bool force, Error *err);

/* For either language: BAD_INPUT if the tables have too many rows to stand in source code. */
Status check_table_rows(const Experiment *experiment, Error *err);
/* Numbers with commas between them, in lines that are indented. */
void write_numbers(Text *out, const double *values, size_t count, int indent);

#endif
