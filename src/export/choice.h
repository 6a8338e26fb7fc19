/* Which run to export. */
#ifndef EXPORT_CHOICE_H
#define EXPORT_CHOICE_H

#include "export/export.h"

/* The run has the default parameters and start, and no name. BAD_INPUT says why there is none. */
Status choose_run(Run *out, const Experiment *experiment, const ExportRequest *request, Error *err);

#endif
