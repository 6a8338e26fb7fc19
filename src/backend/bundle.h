/* Several kernels as one translation unit. Starting the compiler, reading the system's headers and
 * linking are up to half of a small kernel's cost, and a bundle pays for them once.
 *
 * Kernels use the same names, and C has no namespaces. So they are joined, preprocessed, and then
 * each is given names of its own. None shares anything with another, but libc's declarations. */
#ifndef BACKEND_BUNDLE_H
#define BACKEND_BUNDLE_H

#include <stddef.h>

/* The text to preprocess, without line markers. The caller frees it. */
char *bundle_join(const char *const *kernels, size_t count);

/* From the preprocessed text, that to compile. Kernel i exports symbols[i] in place of
 * KERNEL_SYMBOL. NULL if the text does not hold `count` kernels. The caller frees it. */
char *bundle_rename(const char *preprocessed, const char *const *symbols, size_t count);

#endif
