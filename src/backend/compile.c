#include "backend/compile.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/statvfs.h>

#include "backend/toolchain.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/progress.h"

static const char header_folder[] = "src/kernel";
enum { LIBRARY_LIMIT = 1 << 30, CHECKSUM_BYTES = sizeof(Digest) - 1 };

static bool is_kernel_header(const EmbeddedFile *file)
{
    return starts_with(file->folder, header_folder);
}

static Digest cache_key(const Toolchain *toolchain, const KernelSource *source)
{
    Text all = {0};
    text_printf(&all, "%s %s\n%s", toolchain->identity, source->optimisation, source->kernel);
    for (size_t i = 0; i < embedded_file_count; i++)
        if (is_kernel_header(&embedded_files[i]))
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

static Status write_header(const char *root, const EmbeddedFile *header, Error *err)
{
    char *folder = string_printf("%s%s", root, header->folder + strlen(header_folder));
    Status status = make_folders(folder, err);
    if (status == OK)
        status = write_in(folder, header->name, header->text, err);
    free(folder);
    return status;
}

static Status write_sources(const char *folder, const KernelSource *source, Error *err)
{
    Status status = write_in(folder, "kernel.c", source->kernel, err);
    if (status == OK && source->user)
        status = write_in(folder, "user.c", source->user, err);
    for (size_t i = 0; i < embedded_file_count && status == OK; i++)
        if (is_kernel_header(&embedded_files[i]))
            status = write_header(folder, &embedded_files[i], err);
    return status;
}

/* The compiler runs where the user is, so that its messages can quote the user's file. */
static Status build(const Toolchain *toolchain, const KernelSource *source, const char *folder,
                    const char *built, Error *err)
{
    char *kernel = path_join(folder, "kernel.c"), *user = path_join(folder, "user.c");
    char *user_folder = source->user ? path_folder(source->user_path) : NULL;
    const char *arguments[20] = {
        source->optimisation, "-shared", "-pipe", "-I", folder, "-o", built, kernel};
    size_t count = 8;
    if (source->user) {
        const char *more[] = {user, "-iquote", user_folder,
                              "-Werror=implicit-function-declaration"};
        for (size_t i = 0; i < COUNT_OF(more); i++)
            arguments[count++] = more[i];
        if (!toolchain->clang &&
            !toolchain->sanitized) /* clang's needs a linker that may be absent */
            arguments[count++] = "-flto";
        /* As the built-in steppers' loops are, so that the state stays in registers. clang does so
         * by itself. */
        if (!toolchain->clang && source->unroll_user) {
            arguments[count++] = "-fpeel-loops";
            arguments[count++] = "-fno-tree-loop-vectorize";
        }
        if (!toolchain->sanitized)
            arguments[count++] = "-Wl,--no-undefined";
    }
    arguments[count] = "-lm";

    Text output = {0};
    Status status = OK;
    Wait *wait = wait_start("compiling the system for this CPU");
    int code = toolchain_run(toolchain, arguments, folder, &output);
    wait_end(wait);
    if (code == 0)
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

static bool open_cached(const Kernel **kernel, void **library, const char *cached)
{
    if (!cached || !is_intact(cached))
        return false;
    cache_mark_used(cached);
    return open_library(kernel, library, cached);
}

static Status explain_not_loaded(const char *folder, Error *err)
{
    struct statvfs volume;
    if (statvfs(folder, &volume) != 0 || !(volume.f_flag & ST_NOEXEC))
        return fail(err, FAILED, "cannot load a compiled kernel: %s", dlerror());
    return fail(err, FAILED,
                "cannot load a compiled kernel: %s is on a file system that is mounted noexec\n"
                "  Set TMPDIR to a folder where programs may run.",
                folder);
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
        !open_cached(kernel, library, cached))
        status = explain_not_loaded(folder, err);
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
    if (!open_cached(kernel, library, cached))
        status = build_and_open(kernel, library, toolchain, source, cached, err);
    free(cached);
    return status;
}
