/* The C files of one run. */
#ifndef EXPORT_C_CODE_H
#define EXPORT_C_CODE_H

#include "backend/stepper.h"
#include "experiment/experiment.h"
#include "export/template.h"

typedef struct {
    Experiment *experiment;
    const Run *run;
    Job job;         /* as its kernel was given it */
    bool fma;        /* its kernel fused multiply-adds */
    System *sliding; /* the system's sliding form; NULL if no motion can stick to a switch */
    bool slid;       /* this one did, so the code is made from that form */
} ExportedRun;

/* Fills the blanks of the templates in assets/: all that is particular to the system's symbols, and
 * in `settings` the macros that interface.c.in reads. */
void fill_interface(Blanks *blanks, const ExportedRun *exported);
/* Then the rest, from the kernel's source. Adds to the system's graph. */
Status fill_kernel(Blanks *blanks, const ExportedRun *exported, Error *err);

#endif
