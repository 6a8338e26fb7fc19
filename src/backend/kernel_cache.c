#include "backend/kernel_cache.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"

enum { LIBRARY_LIMIT = 1 << 30, CHECKSUM_BYTES = sizeof(Digest) - 1 };

const char *kernel_header_folder(const EmbeddedFile *file)
{
    static const char root[] = "src/kernel";
    return starts_with(file->folder, root) ? file->folder + strlen(root) : NULL;
}

Digest kernel_key(const Toolchain *toolchain, const char *flags, const char *source)
{
    Text all = {0};
    text_printf(&all, "%s %s\n%s", toolchain->identity, flags, source);
    for (size_t i = 0; i < embedded_file_count; i++)
        if (kernel_header_folder(&embedded_files[i]))
            text_add(&all, embedded_files[i].text);
    Digest key = digest_of(all.data, all.length);
    text_free(&all);
    return key;
}

char *kernel_symbol(Digest key)
{
    return string_printf(KERNEL_SYMBOL "_%s", key.hex);
}

/* NULL if there is no cache. The caller frees it. */
static char *entry_path(Digest key)
{
    const char *folder = cache_folder();
    return folder ? string_printf("%s/kernels/%s.so", folder, key.hex) : NULL;
}

bool kernel_is_cached(Digest key)
{
    char *path = entry_path(key);
    bool cached = path && path_exists(path);
    free(path);
    return cached;
}

/* An entry ends in a checksum of the rest: loading a damaged one could crash, or worse, not. */
static bool is_intact(const char *path)
{
    Text file = {0};
    Error ignored = {0};
    bool intact =
        file_read(&file, path, LIBRARY_LIMIT, &ignored) == OK && file.length > CHECKSUM_BYTES;
    if (intact) {
        size_t body = file.length - CHECKSUM_BYTES;
        intact = memcmp(digest_of(file.data, body).hex, file.data + body, CHECKSUM_BYTES) == 0;
    }
    text_free(&file);
    return intact;
}

void kernels_keep(const char *library, const Digest *keys, size_t count)
{
    Text file = {0};
    Error ignored = {0};
    char *first = entry_path(keys[0]), *folder = first ? path_folder(first) : NULL;
    bool kept = first && file_read(&file, library, LIBRARY_LIMIT, &ignored) == OK &&
                make_folders(folder, &ignored) == OK;
    if (kept) {
        text_add(&file, digest_of(file.data, file.length).hex);
        kept = file_write(first, file.data, file.length, &ignored) == OK;
    }
    for (size_t i = 1; kept && i < count; i++) {
        char *path = entry_path(keys[i]);
        if (link(first, path) != 0)
            file_write(path, file.data, file.length, &ignored);
        free(path);
    }
    free(first);
    free(folder);
    text_free(&file);
}

bool kernel_open(const Kernel **kernel, void **library, const char *path, Digest key)
{
    *kernel = NULL;
    *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!*library)
        return false;
    char *bundled = kernel_symbol(key);
    *kernel = dlsym(*library, bundled);
    if (!*kernel)
        *kernel = dlsym(*library, KERNEL_SYMBOL);
    free(bundled);
    return *kernel != NULL;
}

bool kernel_open_cached(const Kernel **kernel, void **library, Digest key)
{
    char *path = entry_path(key);
    bool intact = path && is_intact(path);
    if (intact)
        cache_mark_used(path);
    bool opened = intact && kernel_open(kernel, library, path, key);
    free(path);
    return opened;
}

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t released;
    KernelClaim *first;
} claims = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL};

/* The link that leads to the claim to this key, or the last one, which is NULL. */
static KernelClaim **find_claim(const Digest *key)
{
    KernelClaim **link = &claims.first;
    while (*link && strcmp((*link)->key.hex, key->hex) != 0)
        link = &(*link)->next;
    return link;
}

void kernel_claim(KernelClaim *claim)
{
    pthread_mutex_lock(&claims.mutex);
    while (*find_claim(&claim->key))
        pthread_cond_wait(&claims.released, &claims.mutex);
    *find_claim(&claim->key) = claim;
    pthread_mutex_unlock(&claims.mutex);
}

void kernel_release(const KernelClaim *claim)
{
    pthread_mutex_lock(&claims.mutex);
    *find_claim(&claim->key) = claim->next;
    pthread_cond_broadcast(&claims.released);
    pthread_mutex_unlock(&claims.mutex);
}
