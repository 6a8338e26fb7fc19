#include "backend/compile.h"

#include <dlfcn.h>
#include <pthread.h>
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

/* A kernel is one loop over local arrays, with long stretches that have no branch. These passes of
 * gcc's gain nothing there, and those on memory take a time that grows as the square of a stretch.
 */
#define LEAN_PASSES                                                                \
    "-fno-tree-vrp -fno-tree-pta -fno-dse --param=max-cselib-memory-locations=20 " \
    "--param=dse-max-alias-queries-per-store=8 "
static const char lean_passes[] = LEAN_PASSES "--param=sccvn-max-alias-queries-per-access=100";
/* For a draft. The further passes grow as the square of the values that are live at once, and would
 * gain a small kernel a few percent. The last flag brings back vzeroupper, without which calls to
 * libm from vector code are many times slower. */
static const char leaner_passes[] =
    LEAN_PASSES "--param=sccvn-max-alias-queries-per-access=20 -fira-region=one "
                "--param=ira-max-conflict-table-size=1 --param=max-combine-insns=2 "
                "-fexpensive-optimizations";

typedef struct {
    const char *level;
    const char *passes; /* they only save time, so a compiler that refuses them goes without */
} Optimisation;

/* A draft inlines nothing by force, and so has each stage and each sine only once. */
static Optimisation optimisation_of(const Toolchain *toolchain, const KernelSource *source,
                                    bool draft)
{
    const char *level = draft ? "-O1 -Dalways_inline=unused" : source->optimisation;
    if (toolchain->clang || source->user)
        return (Optimisation){level, ""};
    return (Optimisation){level, strcmp(level, "-O2") == 0 ? lean_passes : leaner_passes};
}

static Digest cache_key(const Toolchain *toolchain, const KernelSource *source,
                        Optimisation optimisation)
{
    Text all = {0};
    text_printf(&all, "%s %s %s\n%s", toolchain->identity, optimisation.level, optimisation.passes,
                source->kernel);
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

static int run_compiler(const Toolchain *toolchain, Optimisation optimisation,
                        const char *const *arguments, const char *folder, Text *output)
{
    char *flags = string_printf("%s %s", optimisation.level, optimisation.passes);
    int code = toolchain_run_with(toolchain, flags, arguments, folder, output);
    free(flags);
    if (code == 0 || !*optimisation.passes || interrupted())
        return code;
    text_free(output);
    return toolchain_run_with(toolchain, optimisation.level, arguments, folder, output);
}

/* The compiler runs where the user is, so that its messages can quote the user's file. */
static Status build(const Toolchain *toolchain, const KernelSource *source,
                    Optimisation optimisation, const char *folder, const char *built, Error *err)
{
    char *kernel = path_join(folder, "kernel.c"), *user = path_join(folder, "user.c");
    char *user_folder = source->user ? path_folder(source->user_path) : NULL;
    const char *arguments[20] = {"-shared", "-pipe", "-I", folder, "-o", built, kernel};
    size_t count = 7;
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
    int code = run_compiler(toolchain, optimisation, arguments, folder, &output);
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
                             const KernelSource *source, Optimisation optimisation,
                             const char *cached, Error *err)
{
    char *folder = NULL;
    Status status = make_temporary_folder(&folder, err);
    if (status != OK)
        return status;
    char *built = path_join(folder, "kernel.so");
    status = write_sources(folder, source, err);
    if (status == OK)
        status = build(toolchain, source, optimisation, folder, built, err);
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

/* A user's file can include others, which no key would cover, so it is never cached: that gives
 * NULL. The caller frees the result. */
static char *cache_path(const Toolchain *toolchain, const KernelSource *source,
                        Optimisation optimisation)
{
    if (source->user || !cache_folder())
        return NULL;
    return string_printf("%s/kernels/%s.so", cache_folder(),
                         cache_key(toolchain, source, optimisation).hex);
}

/* A thread's claim to a cache entry. Methods may share a kernel, as GSL's do, and it should be
 * compiled once however many threads want it. */
typedef struct Claim {
    const char *path;
    struct Claim *next;
} Claim;

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t released;
    Claim *first;
} claims = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL};

/* The link that leads to the claim to this path, or the last one, which is NULL. */
static Claim **find_claim(const char *path)
{
    Claim **link = &claims.first;
    while (*link && strcmp((*link)->path, path) != 0)
        link = &(*link)->next;
    return link;
}

static void claim_take(Claim *claim)
{
    pthread_mutex_lock(&claims.mutex);
    while (*find_claim(claim->path))
        pthread_cond_wait(&claims.released, &claims.mutex);
    *find_claim(claim->path) = claim;
    pthread_mutex_unlock(&claims.mutex);
}

static void claim_release(const Claim *claim)
{
    pthread_mutex_lock(&claims.mutex);
    *find_claim(claim->path) = claim->next;
    pthread_cond_broadcast(&claims.released);
    pthread_mutex_unlock(&claims.mutex);
}

Status kernel_load(const Kernel **kernel, void **library, const KernelSource *source, bool draft,
                   Error *err)
{
    const Toolchain *toolchain = NULL;
    Status status = toolchain_get(&toolchain, err);
    if (status != OK)
        return status;
    Optimisation optimisation = optimisation_of(toolchain, source, draft);
    char *cached = cache_path(toolchain, source, optimisation);
    Claim claim = {cached, NULL};
    if (cached)
        claim_take(&claim);
    if (!open_cached(kernel, library, cached))
        status = build_and_open(kernel, library, toolchain, source, optimisation, cached, err);
    if (cached)
        claim_release(&claim);
    free(cached);
    return status;
}

bool kernel_draft_is_quicker(const KernelSource *source)
{
    const Toolchain *toolchain = NULL;
    Error ignored = {0};
    if (source->user || toolchain_get(&toolchain, &ignored) != OK)
        return false;
    Optimisation optimisation = optimisation_of(toolchain, source, false);
    char *tuned = cache_path(toolchain, source, optimisation);
    bool quicker = !tuned || !path_exists(tuned);
    free(tuned);
    return quicker;
}
