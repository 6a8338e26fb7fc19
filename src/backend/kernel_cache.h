/* Compiled kernels, kept under a digest of all that went into them. Private to this folder. */
#ifndef BACKEND_KERNEL_CACHE_H
#define BACKEND_KERNEL_CACHE_H

#include "backend/toolchain.h"
#include "base/embedded.h"
#include "base/hash.h"
#include "kernel/abi.h"

#define KERNEL_SYMBOL "pendulab_kernel"

/* The file's folder within kernel/, as "" or "/steppers"; NULL if it is not a kernel's header. */
const char *kernel_header_folder(const EmbeddedFile *file);

Digest kernel_key(const Toolchain *toolchain, const char *flags, const char *source);
/* What a library of several kernels exports this one as. The caller frees it. */
char *kernel_symbol(Digest key);

/* Whether there is an entry, which may yet prove damaged. */
bool kernel_is_cached(Digest key);
/* Enters one library under each key. A cache that cannot be written only costs time. */
void kernels_keep(const char *library, const Digest *keys, size_t count);

/* On success, release *library with dlclose. */
bool kernel_open(const Kernel **kernel, void **library, const char *path, Digest key);
bool kernel_open_cached(const Kernel **kernel, void **library, Digest key);

/* A thread's claim to a key. Methods may share a kernel, as GSL's do, and it should be compiled
 * once however many threads want it. */
typedef struct KernelClaim {
    Digest key;
    struct KernelClaim *next;
} KernelClaim;

/* Waits until no other thread has the key. `claim` must stay where it is until it is released. */
void kernel_claim(KernelClaim *claim);
void kernel_release(const KernelClaim *claim);

#endif
