/* Allocation that cannot fail: input limits bound every size, so running out of memory aborts. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed, and never NULL, even for count 0. Release with free(). */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *duplicate(const void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for a zeroed element at index `count`. For arrays that only ever grow this way. */
void *grow_array(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

/* Adds a zeroed element to `array`, counts it, and gives its address. */
#define APPEND(array, count) \
    ((array) = grow_array(array, count, sizeof *(array)), &(array)[(count)++])

#endif
