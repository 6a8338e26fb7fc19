/* C source turned into a loaded kernel, through the cache. */
#ifndef BACKEND_COMPILE_H
#define BACKEND_COMPILE_H

#include "backend/kernel_cache.h"
#include "backend/source/source.h"

/* Release *library with dlclose, after which *kernel is gone. A draft is compiled with little
 * optimisation. Thread-safe. */
Status kernel_load(const Kernel **kernel, void **library, const KernelSource *source, bool draft,
                   Error *err);

/* Whether a draft would load sooner than the tuned kernel, which may be in the cache. */
bool kernel_draft_is_quicker(const KernelSource *source);

/* A source, with the flags that it gets and its place in the cache. */
typedef struct {
    const KernelSource *source; /* borrowed */
    const char *level;
    const char *passes; /* they only save time, so a compiler that refuses them goes without */
    Digest key;
} KernelBuild;

KernelBuild kernel_build(const Toolchain *toolchain, const KernelSource *source, bool draft);

/* Compiles kernels of the same flags into the cache, as one bundle. None may have a user's stepper.
 * Fails only on an interrupt; after any other trouble they are just not there. Thread-safe. */
Status kernels_compile(const Toolchain *toolchain, const KernelBuild *builds, size_t count,
                       Error *err);

#endif
