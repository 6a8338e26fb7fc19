/* C source turned into a loaded kernel, through the cache. */
#ifndef BACKEND_COMPILE_H
#define BACKEND_COMPILE_H

#include "backend/source/source.h"
#include "kernel/abi.h"

/* Release *library with dlclose, after which *kernel is gone. A draft is compiled with little
 * optimisation. Thread-safe. */
Status kernel_load(const Kernel **kernel, void **library, const KernelSource *source, bool draft,
                   Error *err);

/* Whether a draft would load sooner than the tuned kernel, which may be in the cache. */
bool kernel_draft_is_quicker(const KernelSource *source);

#endif
