/* One reading of an experiment file. Faults add up in `err`, and reading goes on. */
#ifndef EXPERIMENT_READER_H
#define EXPERIMENT_READER_H

#include "experiment/experiment.h"

typedef struct {
    Experiment *experiment; /* its system is NULL if none could be built */
    const ExperimentEdits *edits;
    Error *err;
    Text warnings;
    double duration; /* at the defaults, with its sign; 0 if it or the start is faulty */

    Config *definition; /* the file that `system` names, if any */
    bool definition_edited;
} ExperimentReader;

void reader_warn(ExperimentReader *reader, Place place, const char *format, ...) PRINTF_LIKE(3, 4);
/* True if it warned that an angle looks like degrees. */
bool warn_of_degrees(ExperimentReader *reader, const Symbol *symbol, const char *text, double value,
                     Place place);

/* "unknown WHAT 'word'; did you mean 'best'?", or with the remedy if nothing is near. */
void report_unknown(Error *err, Place place, const char *what, Suggestion suggestion,
                    const char *remedy);
/* One bad value spoils every case that has it. This reports and counts those of `faults` that are
 * new, and clears it. */
size_t report_once(const ExperimentReader *reader, Error *faults);
void report_duplicate(Error *err, const ConfigEntry *entry, const ConfigEntry *first);

#endif
