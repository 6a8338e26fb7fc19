#include "backend/compile.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/statvfs.h>

#include "backend/bundle.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/progress.h"

enum { SOURCE_LIMIT = 1 << 30 };

/* A kernel is one loop over local arrays, with long stretches that have no branch. These passes of
 * gcc's gain nothing there, and those on memory take a time that grows as the square of a stretch.
 */
#define LEAN_PASSES                                                                \
    "-fno-tree-vrp -fno-tree-pta -fno-dse --param=max-cselib-memory-locations=20 " \
    "--param=dse-max-alias-queries-per-store=8 "
#define TUNED_PASSES LEAN_PASSES "--param=sccvn-max-alias-queries-per-access=100 "
/* Nor do these, where the loops over the states are unrolled. Others that look as idle are not:
 * without gcse, modref, cprop-registers or loop invariants, or with one region for registers, some
 * kernels run 10 to 20% slower. */
#define UNROLLED_PASSES                                                                           \
    "-fno-code-hoisting -fno-crossjumping -fno-tree-tail-merge -fno-cse-follow-jumps "            \
    "-fno-store-merging -fno-optimize-strlen -fno-tree-bit-ccp -fno-tree-slsr -fno-tree-reassoc " \
    "-fno-tree-copy-prop -fno-lra-remat -fno-shrink-wrap -fno-peephole2 "                         \
    "--param=max-combine-insns=2 "
/* For a draft. The further passes grow as the square of the values that are live at once, and would
 * gain a small kernel a few percent. The last flag brings back vzeroupper, without which calls to
 * libm from vector code are many times slower. */
#define DRAFT_PASSES                                                                 \
    LEAN_PASSES "--param=sccvn-max-alias-queries-per-access=20 -fira-region=one "    \
                "--param=ira-max-conflict-table-size=1 --param=max-combine-insns=2 " \
                "-fexpensive-optimizations "

/* By whether it is a draft, and then whether it is unrolled. */
static const char *const gcc_passes[2][2] = {
    {TUNED_PASSES, TUNED_PASSES UNROLLED_PASSES},
    {DRAFT_PASSES, DRAFT_PASSES UNROLLED_PASSES
     "-fno-tree-dominator-opts -fno-thread-jumps -fno-tree-dse -fno-tree-loop-im -fno-ivopts"},
};

KernelBuild kernel_build(const Toolchain *toolchain, const KernelSource *source, bool draft)
{
    /* A draft inlines nothing by force, and so has each stage and each sine only once. */
    KernelBuild build = {
        source, draft ? "-O1 -Dalways_inline=unused" : source->optimisation, "", {""}};
    if (!toolchain->clang && !source->user)
        build.passes = gcc_passes[strcmp(build.level, "-O2") != 0][source->unrolled];
    char *flags = string_printf("%s %s", build.level, build.passes);
    build.key = kernel_key(toolchain, flags, source->kernel);
    free(flags);
    return build;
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
    char *folder = string_printf("%s%s", root, kernel_header_folder(header));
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
        if (kernel_header_folder(&embedded_files[i]))
            status = write_header(folder, &embedded_files[i], err);
    return status;
}

static int run_compiler(const Toolchain *toolchain, const KernelBuild *build,
                        const char *const *arguments, const char *folder, Text *output)
{
    char *flags = string_printf("%s %s", build->level, build->passes);
    int code = toolchain_run_with(toolchain, flags, arguments, folder, output);
    free(flags);
    if (code != 0 && *build->passes && !interrupted()) {
        text_free(output);
        code = toolchain_run_with(toolchain, build->level, arguments, folder, output);
    }
    return code;
}

/* The compiler runs where the user is, so that its messages can quote the user's file. */
static Status compile_alone(const Toolchain *toolchain, const KernelBuild *build,
                            const char *folder, const char *built, Error *err)
{
    const KernelSource *source = build->source;
    Status status = write_sources(folder, source, err);
    if (status != OK)
        return status;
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
        if (!toolchain->clang && source->unrolled) {
            arguments[count++] = "-fpeel-loops";
            arguments[count++] = "-fno-tree-loop-vectorize";
        }
        if (!toolchain->sanitized)
            arguments[count++] = "-Wl,--no-undefined";
    }
    arguments[count] = "-lm";

    Text output = {0};
    Wait *wait = wait_start("compiling the system for this CPU");
    int code = run_compiler(toolchain, build, arguments, folder, &output);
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

/* The source of the bundle, ready to compile; NULL if that failed. The caller frees it. */
static char *bundle_source(const Toolchain *toolchain, const KernelBuild *builds, size_t count,
                           const char *folder)
{
    const char **kernels = allocate(count, sizeof *kernels);
    char **symbols = allocate(count, sizeof *symbols);
    for (size_t i = 0; i < count; i++) {
        kernels[i] = builds[i].source->kernel;
        symbols[i] = kernel_symbol(builds[i].key);
    }
    KernelSource joined = {.kernel = bundle_join(kernels, count)};
    char *in = path_join(folder, "kernel.c"), *out = path_join(folder, "joined.i"), *source = NULL;
    const char *arguments[] = {"-E", "-P", "-I", folder, "-o", out, in, NULL};
    Text messages = {0}, preprocessed = {0};
    Error ignored = {0};
    if (write_sources(folder, &joined, &ignored) == OK &&
        run_compiler(toolchain, builds, arguments, folder, &messages) == 0 &&
        file_read(&preprocessed, out, SOURCE_LIMIT, &ignored) == OK)
        source = bundle_rename(text_get(&preprocessed), (const char *const *)symbols, count);
    text_free(&messages);
    text_free(&preprocessed);
    kernel_source_free(&joined);
    strings_free(symbols, count);
    free(kernels);
    free(in);
    free(out);
    return source;
}

static bool compile_bundle(const Toolchain *toolchain, const KernelBuild *builds, size_t count,
                           const char *folder, const char *built)
{
    char *source = bundle_source(toolchain, builds, count, folder);
    char *path = path_join(folder, "bundle.i");
    const char *arguments[] = {"-shared", "-pipe", "-o", built, path, "-lm", NULL};
    Text messages = {0};
    Error ignored = {0};
    bool compiled = source && file_write(path, source, strlen(source), &ignored) == OK &&
                    run_compiler(toolchain, builds, arguments, folder, &messages) == 0;
    text_free(&messages);
    free(source);
    free(path);
    return compiled;
}

Status kernels_compile(const Toolchain *toolchain, const KernelBuild *builds, size_t count,
                       Error *err)
{
    char *folder = NULL;
    Error ignored = {0};
    if (make_temporary_folder(&folder, &ignored) != OK)
        return OK;
    char *built = path_join(folder, "kernel.so");
    Digest *keys = allocate(count, sizeof *keys);
    for (size_t i = 0; i < count; i++)
        keys[i] = builds[i].key;
    if (count > 1 ? compile_bundle(toolchain, builds, count, folder, built)
                  : compile_alone(toolchain, builds, folder, built, &ignored) == OK)
        kernels_keep(built, keys, count);
    remove_tree(folder);
    free(keys);
    free(built);
    free(folder);
    return interrupted() ? fail(err, INTERRUPTED, "interrupted") : OK;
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

/* A user's file can include others, which no key would cover, so it is never cached. */
static Status compile_and_open(const Kernel **kernel, void **library, const Toolchain *toolchain,
                               const KernelBuild *build, Error *err)
{
    char *folder = NULL;
    Status status = make_temporary_folder(&folder, err);
    if (status != OK)
        return status;
    char *built = path_join(folder, "kernel.so");
    bool cached = !build->source->user;
    status = compile_alone(toolchain, build, folder, built, err);
    if (status == OK && cached)
        kernels_keep(built, &build->key, 1);
    /* Either place may forbid running code. */
    if (status == OK && !kernel_open(kernel, library, built, build->key) &&
        !(cached && kernel_open_cached(kernel, library, build->key)))
        status = explain_not_loaded(folder, err);
    remove_tree(folder);
    free(built);
    free(folder);
    return status;
}

Status kernel_load(const Kernel **kernel, void **library, const KernelSource *source, bool draft,
                   Error *err)
{
    const Toolchain *toolchain = NULL;
    Status status = toolchain_get(&toolchain, err);
    if (status != OK)
        return status;
    KernelBuild build = kernel_build(toolchain, source, draft);
    if (source->user)
        return compile_and_open(kernel, library, toolchain, &build, err);
    KernelClaim claim = {build.key, NULL};
    kernel_claim(&claim);
    if (!kernel_open_cached(kernel, library, build.key))
        status = compile_and_open(kernel, library, toolchain, &build, err);
    kernel_release(&claim);
    return status;
}

bool kernel_draft_is_quicker(const KernelSource *source)
{
    const Toolchain *toolchain = NULL;
    Error ignored = {0};
    return !source->user && toolchain_get(&toolchain, &ignored) == OK &&
           !kernel_is_cached(kernel_build(toolchain, source, false).key);
}
