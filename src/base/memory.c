#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static void *checked(void *block)
{
    if (!block) {
        fputs("pendulab: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *reallocate(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, count ? count : 1, size));
}

void *duplicate(const void *block, size_t count, size_t size)
{
    void *copy = allocate(count, size);
    return count ? memcpy(copy, block, count * size) : copy;
}

void *grow_array(void *array, size_t count, size_t size)
{
    /* The capacity is implied: the next power of two. */
    if ((count & (count - 1)) == 0)
        array = reallocate(array, count ? 2 * count : 1, size);
    memset((char *)array + count * size, 0, size);
    return array;
}
