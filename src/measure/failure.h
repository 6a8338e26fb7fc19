/* The note of a run that broke down: what the run itself shows, and what the true motion says about
 * whose fault that is. It claims no cause that was not shown. */
#ifndef MEASURE_FAILURE_H
#define MEASURE_FAILURE_H

#include "measure/source.h"
#include "measure/symptoms.h"
#include "results/record.h"

/* Leads the note with why the run ended, or with the singularity that it should have ended at. The
 * record has its settings and its path's figures already. Gives whether the note says why the true
 * motion ends. */
bool explain_ending(Record *record, const Outcome *outcome, const RunEnd *end,
                    const RowSource *source);

#endif
