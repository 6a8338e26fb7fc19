/* C source turned into a loaded kernel, through the cache. */
#ifndef BACKEND_COMPILE_H
#define BACKEND_COMPILE_H

#include "backend/source/source.h"
#include "kernel/abi.h"

/* Release *library with dlclose, after which *kernel is gone. Thread-safe. */
Status kernel_load(const Kernel **kernel, void **library, const KernelSource *source, Error *err);

#endif
