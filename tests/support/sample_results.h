/* Small made-up results, for testing what stores and reads them. */
#ifndef TESTS_SUPPORT_SAMPLE_RESULTS_H
#define TESTS_SUPPORT_SAMPLE_RESULTS_H

#include "results/store.h"

/* `count` runs called "FINGERPRINT0", "FINGERPRINT1" ... of a system with the swept parameter `l`
 * and the state `x`. The caller frees them. */
Results *sample_results(const char *fingerprint, size_t count);

/* Stores run `index`, with a series that holds its name. */
Status sample_put(Store *store, const Results *results, size_t index, Error *err);

/* Stores all of the runs, and finishes the folder. */
Status sample_write(const char *folder, const Results *results, Error *err);

#endif
