/* Fills the cache with many kernels at once, which is cheaper than one by one. */
#ifndef BACKEND_PRECOMPILE_H
#define BACKEND_PRECOMPILE_H

#include "backend/source/source.h"
#include "base/progress.h"

typedef struct {
    const KernelSource *source; /* borrowed */
    bool may_draft;
} WantedKernel;

/* Start from {0}, and free `items`. */
typedef struct {
    WantedKernel *items;
    size_t count;
} WantedKernels;

/* Compiles those that the cache lacks, on up to `jobs` threads. Fails only on an interrupt: what
 * does not compile is left for kernel_load, which says why. */
Status kernels_precompile(const WantedKernels *wanted, int jobs, Progress progress, Error *err);

#endif
