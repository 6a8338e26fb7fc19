#include "backend/precompile.h"

#include <string.h>

#include "backend/compile.h"
#include "base/memory.h"
#include "base/parallel.h"

/* Larger bundles would gain little more, and keep a thread, and the progress bar, waiting. */
enum { BUNDLE_LIMIT = 12 };
/* Bytes of source, past which a kernel takes so long that the compiler's start is nothing. */
enum { LONG_SOURCE = 64 << 10 };

typedef struct {
    KernelBuild builds[BUNDLE_LIMIT];
    size_t count;
} Bundle;

typedef struct {
    const Toolchain *toolchain;
    KernelBuild *missing;
    size_t missing_count;
    Bundle *bundles;
    size_t bundle_count;
    Tally tally;
} Precompiling;

static bool is_at_hand(const Precompiling *work, Digest key)
{
    for (size_t i = 0; i < work->missing_count; i++)
        if (strcmp(work->missing[i].key.hex, key.hex) == 0)
            return true;
    return kernel_is_cached(key);
}

/* Call it for the tuned kernels first, since no draft of one of those is needed. */
static void find_missing(Precompiling *work, const WantedKernels *wanted, bool drafts)
{
    for (const WantedKernel *kernel = wanted->items; kernel < wanted->items + wanted->count;
         kernel++) {
        if (kernel->may_draft != drafts || kernel->source->user)
            continue;
        KernelBuild tuned = kernel_build(work->toolchain, kernel->source, false);
        KernelBuild build = drafts ? kernel_build(work->toolchain, kernel->source, true) : tuned;
        if (!is_at_hand(work, tuned.key) && !is_at_hand(work, build.key))
            *APPEND(work->missing, work->missing_count) = build;
    }
}

static bool can_share_bundle(const KernelBuild *a, const KernelBuild *b)
{
    return strcmp(a->level, b->level) == 0 && strcmp(a->passes, b->passes) == 0 &&
           strlen(a->source->kernel) <= LONG_SOURCE && strlen(b->source->kernel) <= LONG_SOURCE;
}

/* Deals the first build, and those that may go with it, among as many bundles for each thread.
 * Neighbours in the list cost much the same, so the bundles do too. Gives how many it took, which
 * it has moved to the front. */
static size_t deal_bundles(Precompiling *work, KernelBuild *builds, size_t count, size_t threads)
{
    size_t alike = 1;
    for (size_t i = 1; i < count; i++)
        if (can_share_bundle(&builds[0], &builds[i])) {
            KernelBuild other = builds[alike];
            builds[alike++] = builds[i];
            builds[i] = other;
        }
    size_t bundles = threads * ((alike - 1) / (threads * BUNDLE_LIMIT) + 1);
    for (size_t first = 0; first < bundles && first < alike; first++) {
        Bundle *bundle = APPEND(work->bundles, work->bundle_count);
        for (size_t i = first; i < alike; i += bundles)
            bundle->builds[bundle->count++] = builds[i];
    }
    return alike;
}

static Status compile_one(void *context, size_t index, Error *err)
{
    Precompiling *work = context;
    const Bundle *bundle = &work->bundles[index];
    Status status = kernels_compile(work->toolchain, bundle->builds, bundle->count, err);
    tally_add(&work->tally, (double)bundle->count);
    return status;
}

Status kernels_precompile(const WantedKernels *wanted, int jobs, Progress progress, Error *err)
{
    Precompiling work = {0};
    Error ignored = {0};
    if (wanted->count < 2 || toolchain_get(&work.toolchain, &ignored) != OK)
        return OK;
    find_missing(&work, wanted, false);
    find_missing(&work, wanted, true);
    for (size_t dealt = 0; dealt < work.missing_count;)
        dealt += deal_bundles(&work, work.missing + dealt, work.missing_count - dealt,
                              jobs > 1 ? (size_t)jobs : 1);
    work.tally = tally_start(progress, "compiling", (double)work.missing_count);
    Status status = parallel_for(work.bundle_count, jobs, compile_one, &work, err);
    free(work.missing);
    free(work.bundles);
    return status;
}
