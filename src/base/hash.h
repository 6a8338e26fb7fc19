#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>

typedef struct {
    char hex[33];
} Digest;

/* 128 bits of XXH3: for cache keys and checksums, not for secrets. */
Digest digest_of(const void *bytes, size_t count);

#endif
