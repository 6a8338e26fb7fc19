/* Tables whose data files are gone, filled in from the results that are being resumed. */
#ifndef EXPERIMENT_STORED_TABLES_H
#define EXPERIMENT_STORED_TABLES_H

#include "experiment/reader.h"

void restore_tables(ExperimentReader *reader);

#endif
