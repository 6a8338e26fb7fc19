/* A run's exponents beside the largest one of two accurate methods, which stand for the truth. */
#ifndef MEASURE_LYAPUNOV_TRUE_SPECTRUM_H
#define MEASURE_LYAPUNOV_TRUE_SPECTRUM_H

#include "measure/accurate.h"
#include "measure/lyapunov/spectrum.h"
#include "results/record.h"

typedef struct {
    Orbit orbit;
    Spectrum spectrum;
} AccurateSpectrum;

/* For accurate method `which` on a case. Borrows the scheme and its stepper. Thread-safe. Release
 * it with spectrum_free. */
AccurateSpectrum accurate_spectrum_new(const Experiment *experiment, size_t which,
                                       size_t case_index, const Scheme *scheme,
                                       const Stepper *stepper);

/* Fills the record's exponents and its `chaos`, or says in its note why it has none. Writes how
 * they converge to `path`. `orbit` is NULL for a run that did not end well. Thread-safe. */
Status measure_exponents(Record *record, const Orbit *orbit,
                         const AccurateSpectrum accurate[ACCURATE_COUNT], const char *path,
                         Error *err);

#endif
