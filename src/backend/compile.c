#include "backend/compile.h"

#include <dlfcn.h>
#include <string.h>

#include "backend/toolchain.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/interrupt.h"
#include "base/memory.h"

static const char header_folder[] = "src/kernel";
enum { LIBRARY_LIMIT = 1 << 30, CHECKSUM_BYTES = sizeof(Digest) - 1 };

static Digest cache_key(const Toolchain *toolchain, const KernelSource *source)
{
    Text all = {0};
    text_printf(&all, "%s %s\n%s", toolchain->identity, source->optimisation, source->kernel);
    for (size_t i = 0; i < embedded_file_count; i++)
        if (strcmp(embedded_files[i].folder, header_folder) == 0)
            text_add(&all, embedded_files[i].text);
    Digest key = digest_of(all.data, all.length);
    text_free(&all);
    return key;
}

/* A cached library ends in a checksum of the rest: loading a damaged one could crash, or worse,
 * not. */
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

/* A cache that cannot be written only costs time. */
static void keep_in_cache(const char *built, const char *cached)
{
    Text file = {0};
    Error ignored = {0};
    char *folder = path_folder(cached);
    if (file_read(&file, built, LIBRARY_LIMIT, &ignored) == OK &&
        make_folders(folder, &ignored) == OK) {
        text_add(&file, digest_of(file.data, file.length).hex);
        file_write(cached, file.data, file.length, &ignored);
    }
    free(folder);
    text_free(&file);
}

static Status write_in(const char *folder, const char *name, const char *text, Error *err)
{
    char *path = path_join(folder, name);
    Status status = file_write(path, text, strlen(text), err);
    free(path);
    return status;
}

static Status write_sources(const char *folder, const KernelSource *source, Error *err)
{
    Status status = write_in(folder, "kernel.c", source->kernel, err);
    if (status == OK && source->user)
        status = write_in(folder, "user.c", source->user, err);
    for (size_t i = 0; i < embedded_file_count && status == OK; i++)
        if (strcmp(embedded_files[i].folder, header_folder) == 0)
            status = write_in(folder, embedded_files[i].name, embedded_files[i].text, err);
    return status;
}

/* The compiler runs where the user is, so that its messages can quote the user's file. */
static Status build(const Toolchain *toolchain, const KernelSource *source, const char *folder,
                    const char *built, Error *err)
{
    char *kernel = path_join(folder, "kernel.c"), *user = path_join(folder, "user.c");
    char *user_folder = source->user ? path_folder(source->user_path) : NULL;
    const char *arguments[16] = {source->optimisation, "-shared", "-pipe", "-o", built, kernel};
    size_t count = 6;
    if (source->user) {
        const char *more[] = {user,      "-I",        folder,
                              "-iquote", user_folder, "-Werror=implicit-function-declaration"};
        for (size_t i = 0; i < COUNT_OF(more); i++)
            arguments[count++] = more[i];
        if (!toolchain->clang &&
            !toolchain->sanitized) /* clang's needs a linker that may be absent */
            arguments[count++] = "-flto";
        if (!toolchain->sanitized)
            arguments[count++] = "-Wl,--no-undefined";
    }
    arguments[count] = "-lm";

    Text output = {0};
    Status status = OK;
    if (toolchain_run(toolchain, arguments, NULL, &output) == 0)
        status = OK;
    else if (interrupted())
        status = fail(err, INTERRUPTED, "interrupted");
    else if (source->user)
        status =
            fail(err, BAD_INPUT, "%s: does not compile:\n%s", source->user_path, text_get(&output));
    else
        status = fail(err, FAILED, "'%s' could not compile a kernel:\n%s", toolchain->command,
                      text_get(&output));
    text_free(&output);
    free(kernel);
    free(user);
    free(user_folder);
    return status;
}

static bool open_library(const Kernel **kernel, void **library, const char *path)
{
    *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *kernel = *library ? dlsym(*library, "pendulab_kernel") : NULL;
    return *kernel != NULL;
}

static Status build_and_open(const Kernel **kernel, void **library, const Toolchain *toolchain,
                             const KernelSource *source, const char *cached, Error *err)
{
    char *folder = NULL;
    Status status = make_temporary_folder(&folder, err);
    if (status != OK)
        return status;
    char *built = path_join(folder, "kernel.so");
    status = write_sources(folder, source, err);
    if (status == OK)
        status = build(toolchain, source, folder, built, err);
    if (status == OK && cached)
        keep_in_cache(built, cached);
    /* Either place may forbid running code. */
    if (status == OK && !open_library(kernel, library, built) &&
        !(cached && is_intact(cached) && open_library(kernel, library, cached)))
        status = fail(err, FAILED, "cannot load a compiled kernel: %s", dlerror());
    remove_tree(folder);
    free(built);
    free(folder);
    return status;
}

Status kernel_load(const Kernel **kernel, void **library, const KernelSource *source, Error *err)
{
    const Toolchain *toolchain = NULL;
    Status status = toolchain_get(&toolchain, err);
    if (status != OK)
        return status;
    /* A user's file can include others, which no key would cover, so it is never cached. */
    char *cached =
        source->user || !cache_folder()
            ? NULL
            : string_printf("%s/kernels/%s.so", cache_folder(), cache_key(toolchain, source).hex);
    if (!(cached && is_intact(cached) && open_library(kernel, library, cached)))
        status = build_and_open(kernel, library, toolchain, source, cached, err);
    free(cached);
    return status;
}
