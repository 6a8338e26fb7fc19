#include "backend/statics.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>

#include "base/memory.h"

enum { LARGE_WORDS = 64 };

typedef struct {
    uintptr_t *words, *loaded;
    size_t count;
} Segment;

struct Statics {
    void *library;
    const struct link_map *map;
    Segment *segments;
    size_t segment_count, words;
    /* Thread-local ones start as this image, and then zeros. */
    const unsigned char *local_image;
    size_t local_image_bytes, local_bytes;
};

/* A sanitizer keeps gaps between variables, which memcpy would be blamed for touching. Only words
 * that differ are written, so the untouched pages of a large array stay shared. */
__attribute__((no_sanitize("address"))) static bool
copy_words(volatile uintptr_t *to, const volatile uintptr_t *from, size_t count)
{
    bool changed = false;
    for (size_t i = 0; i < count; i++)
        if (to[i] != from[i]) {
            to[i] = from[i];
            changed = true;
        }
    return changed;
}

static void *at_address(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): the loader gives numbers */
}

/* Whole words lie in the same pages as the bytes that they hold. */
static void add_segment(Statics *statics, uintptr_t start, uintptr_t end)
{
    const size_t word = sizeof(uintptr_t);
    if (end <= start)
        return;
    start -= start % word;
    Segment *segment = APPEND(statics->segments, statics->segment_count);
    segment->words = at_address(start);
    segment->count = (end - start + word - 1) / word;
    segment->loaded = allocate(segment->count, word);
    copy_words(segment->loaded, segment->words, segment->count);
    statics->words += segment->count;
}

static int find_segments(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    Statics *statics = context;
    if (info->dlpi_addr != statics->map->l_addr)
        return 0;
    uintptr_t sealed_end = 0; /* what comes before it is read-only once it is relocated */
    for (size_t i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_GNU_RELRO)
            sealed_end = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr + info->dlpi_phdr[i].p_memsz;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + header->p_vaddr;
        if (header->p_type == PT_LOAD && header->p_flags & PF_W)
            add_segment(statics, start > sealed_end ? start : sealed_end, start + header->p_memsz);
        if (header->p_type == PT_TLS) {
            statics->local_image = at_address(start);
            statics->local_image_bytes = header->p_filesz;
            statics->local_bytes = header->p_memsz;
        }
    }
    return 1;
}

Statics *statics_new(void *library)
{
    Statics *statics = allocate(1, sizeof *statics);
    statics->library = library;
    if (dlinfo(library, RTLD_DI_LINKMAP, (void *)&statics->map) == 0)
        dl_iterate_phdr(find_segments, statics);
    return statics;
}

void statics_free(Statics *statics)
{
    if (!statics)
        return;
    for (size_t i = 0; i < statics->segment_count; i++)
        free(statics->segments[i].loaded);
    free(statics->segments);
    free(statics);
}

static bool reset_thread_locals(const Statics *statics)
{
    unsigned char *block = NULL; /* it stays so until the thread has used one */
    if (statics->local_bytes)
        dlinfo(statics->library, RTLD_DI_TLS_DATA, (void *)&block);
    bool changed = false;
    for (size_t i = 0; block && i < statics->local_bytes; i++) {
        unsigned char loaded = i < statics->local_image_bytes ? statics->local_image[i] : 0;
        changed |= block[i] != loaded;
        block[i] = loaded;
    }
    return changed;
}

bool statics_reset(const Statics *statics)
{
    bool changed = reset_thread_locals(statics);
    for (size_t i = 0; i < statics->segment_count; i++) {
        const Segment *segment = &statics->segments[i];
        changed |= copy_words(segment->words, segment->loaded, segment->count);
    }
    return changed;
}

bool statics_are_large(const Statics *statics)
{
    return statics->words > LARGE_WORDS || statics->local_bytes > 0;
}
