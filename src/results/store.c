#include "results/store.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/sync.h"
#include "results/folder.h"
#include "results/format.h"
#include "results/inventory.h"
#include "results/journal.h"

struct Store {
    char *folder, *staging;
    const Manifest *manifest;
    FolderLock *lock;
    Journal *journal;
};

bool store_has_unfinished(const char *folder)
{
    char *staging = path_join(folder, STAGING_FOLDER);
    bool unfinished = !journal_is_empty(staging) && !exists_in(folder, LOCK_FILE);
    free(staging);
    return unfinished;
}

char *store_system_text(const char *folder)
{
    char *staging = path_join(folder, STAGING_FOLDER);
    Manifest manifest;
    bool staged = !journal_is_empty(staging) || !exists_in(folder, MANIFEST_FILE);
    Status status = manifest_read(&manifest, staged ? staging : folder, &(Error){0});
    char *text = status == OK ? string_copy(manifest.system_text) : NULL;
    manifest_free(&manifest);
    free(staging);
    return text;
}

char *store_data_path(Store *store, const char *kind, const char *name)
{
    char *folder = path_join(store->staging, kind);
    Error ignored = {0}; /* writing the file will fail, and say why */
    make_folders(folder, &ignored);
    char *path = string_printf("%s/%s.csv", folder, name);
    free(folder);
    return path;
}

Status store_put(Store *store, const Record *record, Error *err)
{
    return journal_put(store->journal, record, err);
}

bool store_get(Store *store, const char *run, Record *record)
{
    return journal_get(store->journal, run, record);
}

static Status copy_file(const char *from, const char *to, Error *err)
{
    FILE *source = fopen(from, "rbe");
    if (!source)
        return fail(err, FAILED, "%s: cannot read: %s", from, strerror(errno));
    AtomicFile copy;
    Status status = atomic_open(&copy, to, err);
    char block[65536];
    for (size_t count; status == OK && (count = fread(block, 1, sizeof block, source)) > 0;)
        fwrite(block, 1, count, copy.stream);
    if (status == OK && ferror(source)) {
        status = fail(err, FAILED, "%s: cannot read: %s", from, strerror(errno));
        atomic_abandon(&copy);
    } else if (status == OK) {
        status = atomic_commit(&copy, err);
    }
    fclose(source);
    return status;
}

/* A link costs no space, and is safe within one results folder, whose files are only ever replaced.
 */
static Status stage_file(Store *store, const char *folder, const char *name, Error *err)
{
    char *from = path_join(folder, name), *to = path_join(store->staging, name);
    char *parent = path_folder(to);
    Status status = make_folders(parent, err);
    if (status == OK && (folder != store->folder || link(from, to) != 0))
        status = copy_file(from, to, err);
    free(parent);
    free(to);
    free(from);
    return status;
}

Status store_take_files(Store *store, const char *folder, Error *err)
{
    Inventory inventory = {0};
    Status status = inventory_read(&inventory, folder, err);
    for (size_t i = 0; status == OK && i < inventory.count; i++) {
        const char *name = inventory.entries[i].name;
        if (is_data_file(name) && !exists_in(store->staging, name))
            status = stage_file(store, folder, name, err);
    }
    inventory_free(&inventory);
    return status;
}

static Status keep_file_if_whole(Store *store, const InventoryEntry *entry, Error *err)
{
    Error damage = {0};
    bool wanted = is_data_file(entry->name) && inventory_check(entry, store->folder, &damage) == OK;
    return wanted ? stage_file(store, store->folder, entry->name, err) : OK;
}

static bool lost(const Store *store, const Inventory *inventory, const char *kind,
                 const char *prefix, const char *stem)
{
    char *name = string_printf("%s/%s%s.csv", kind, prefix, stem);
    bool gone = inventory_find(inventory, name) && !exists_in(store->staging, name);
    free(name);
    return gone;
}

/* A case's true solution is written with its runs, so they are done again if that is lost. */
static bool lost_a_file(const Store *store, const Inventory *inventory, const Record *record)
{
    for (size_t i = 0; i < DATA_KIND_COUNT; i++)
        if (lost(store, inventory, data_kinds[i], "", record->run))
            return true;
    return lost(store, inventory, "truth", "", record->case_name) ||
           lost(store, inventory, "closeups", "truth-", record->case_name) ||
           lost(store, inventory, "stability", "eigenvalues-", record->case_name);
}

/* Stages the runs of finished results that are still whole; the others will be done again. */
static Status keep_finished_runs(Store *store, Error *err)
{
    Inventory inventory = {0};
    Results *earlier = NULL;
    Error damage = {0};
    bool readable =
        inventory_read(&inventory, store->folder, &damage) == OK &&
        inventory_check(inventory_find(&inventory, RECORDS_FILE), store->folder, &damage) == OK &&
        results_peek(&earlier, store->folder, &damage) == OK;
    Status status = OK;
    for (size_t i = 0; readable && status == OK && i < inventory.count; i++)
        status = keep_file_if_whole(store, &inventory.entries[i], err);
    for (size_t i = 0; readable && status == OK && i < earlier->record_count; i++)
        if (!lost_a_file(store, &inventory, &earlier->records[i]))
            status = store_put(store, &earlier->records[i], err);
    results_free(earlier);
    inventory_free(&inventory);
    return status;
}

/* How the work that a folder's manifest describes relates to the store's own. */
typedef struct {
    enum { NO_WORK, SAME_WORK, OTHER_SHARD, OTHER_EXPERIMENT } kind;
    int shard, shard_count;
} Work;

static Work work_in(const Store *store, const char *folder)
{
    const Manifest *now = store->manifest;
    Manifest then;
    Error damage = {0};
    bool found = manifest_read(&then, folder, &damage) == OK;
    Work work = {SAME_WORK, then.shard, then.shard_count};
    if (!found)
        work.kind = NO_WORK;
    else if (!manifest_same_experiment(&then, now))
        work.kind = OTHER_EXPERIMENT;
    else if (then.shard != now->shard || then.shard_count != now->shard_count)
        work.kind = OTHER_SHARD;
    manifest_free(&then);
    return work;
}

/* One shard must not replace another of the same set, which a merge will need. */
static Status check_no_sibling(const Store *store, Work work, Error *err)
{
    const Manifest *now = store->manifest;
    if (work.kind != OTHER_SHARD || work.shard_count != now->shard_count)
        return OK;
    return fail_at(err, ((Place){store->folder, 0}),
                   "holds shard %d/%d, which shard %d/%d would replace\n"
                   "  Give each shard a root of its own, such as -o shards/%d.",
                   work.shard, work.shard_count, now->shard, now->shard_count, now->shard);
}

static Status check_resumable(const Store *store, Work work, Error *err)
{
    Place place = {store->folder, 0};
    if (work.kind == OTHER_EXPERIMENT)
        return fail_at(err, place,
                       "cannot resume: the experiment has changed since it was run here\n"
                       "  Undo the change, which may be in a table's data file, or run without "
                       "--resume to start again.");
    if (work.kind == OTHER_SHARD)
        return fail_at(err, place,
                       "cannot resume: this is shard %d/%d, but the folder holds shard %d/%d\n"
                       "  Give the same --shard as before, or another root with -o.",
                       store->manifest->shard, store->manifest->shard_count, work.shard,
                       work.shard_count);
    return OK;
}

/* The staged manifest vouches for what is beside it, so it goes first and comes back last. */
static Status stage_afresh(Store *store, bool keep_finished, Error *err)
{
    char *staged_manifest = path_join(store->staging, MANIFEST_FILE);
    unlink(staged_manifest);
    free(staged_manifest);
    remove_tree(store->staging);
    Status status = make_folders(store->staging, err);
    if (status == OK)
        status = journal_open(&store->journal, store->staging, store->manifest, err);
    if (status == OK && keep_finished)
        status = keep_finished_runs(store, err);
    return status == OK ? manifest_write(store->manifest, store->staging, err) : status;
}

static Status start_staging(Store *store, bool resume, Error *err)
{
    Work staged = work_in(store, store->staging), finished = work_in(store, store->folder);
    Status status = check_no_sibling(store, finished, err);
    if (status == OK)
        status = check_no_sibling(store, staged, err);
    if (status != OK || !resume)
        return status == OK ? stage_afresh(store, false, err) : status;

    /* A start that stored no run counts only as a sign that the experiment was changed on purpose.
     */
    bool from_staged = journal_is_empty(store->staging)
                           ? staged.kind == SAME_WORK && finished.kind != SAME_WORK
                           : staged.kind != NO_WORK;
    status = check_resumable(store, from_staged ? staged : finished, err);
    if (status != OK)
        return status;
    return from_staged ? journal_open(&store->journal, store->staging, store->manifest, err)
                       : stage_afresh(store, finished.kind == SAME_WORK, err);
}

static Status refuse_to_replace(const char *folder, const char *name, Error *err)
{
    if (!exists_in(folder, name))
        return OK;
    return fail(err, FAILED,
                "%s/%s: is in the way, and pendulab did not write it\n"
                "  Move it, or choose another folder with -o.",
                folder, name);
}

/* Whether the tables in the folder, if there are any, are ours to replace. */
static Status check_replaceable(const char *folder, Error *err)
{
    double format = manifest_format(folder);
    if (format > RESULTS_FORMAT)
        return fail_at(err, ((Place){folder, 0}),
                       "holds results in the newer format %g, which this pendulab cannot replace\n"
                       "  Move them, or choose another folder with -o.",
                       format);
    Inventory inventory = {0};
    Error damage = {0};
    bool ours = format > 0 || inventory_read(&inventory, folder, &damage) == OK;
    inventory_free(&inventory);
    if (ours)
        return OK;
    Status status = refuse_to_replace(folder, MANIFEST_FILE, err);
    if (status == OK)
        status = refuse_to_replace(folder, INVENTORY_FILE, err);
    for (size_t i = 0; status == OK && i < TABLE_FILE_COUNT; i++)
        status = refuse_to_replace(folder, table_files[i], err);
    return status;
}

/* New results may write nothing in either place. */
static void remove_leftovers(const char *folder)
{
    char *plots = path_join(folder, "plots");
    remove_abandoned_files(plots);
    remove_abandoned_files(folder);
    free(plots);
}

Status store_open(Store **out, const char *folder, const Manifest *manifest, bool resume,
                  Error *err)
{
    Store *store = allocate(1, sizeof *store);
    *store = (Store){.folder = string_copy(folder),
                     .staging = path_join(folder, STAGING_FOLDER),
                     .manifest = manifest};
    Status status = make_folders(folder, err);
    if (status == OK)
        status = folder_lock(&store->lock, folder, err);
    if (status != OK && manifest->shard_count > 1)
        error_add(err, (Place){0}, "  Each shard needs a root of its own, such as -o shards/%d.",
                  manifest->shard);
    if (status == OK)
        status = check_replaceable(folder, err);
    if (status == OK)
        status = start_staging(store, resume, err);
    if (status == OK)
        remove_leftovers(folder);
    else
        store_close(store);
    *out = status == OK ? store : NULL;
    return status;
}

void store_close(Store *store)
{
    if (!store)
        return;
    journal_close(store->journal);
    if (store->lock) {
        /* A start that came to nothing leaves nothing behind. */
        if (!exists_in(store->staging, MANIFEST_FILE))
            remove_tree(store->staging);
        folder_unlock(store->lock);
        rmdir(store->folder);
    }
    free(store->staging);
    free(store->folder);
    free(store);
}

/* A new data file may replace only one that the earlier results list. */
static Status check_nothing_in_the_way(const char *folder, const Inventory *staged, Error *err)
{
    Inventory earlier = {0};
    Error damage = {0};
    bool unknowable =
        inventory_read(&earlier, folder, &damage) != OK && exists_in(folder, MANIFEST_FILE);
    Status status = OK;
    for (size_t i = 0; !unknowable && status == OK && i < staged->count; i++)
        if (!inventory_find(&earlier, staged->entries[i].name))
            status = refuse_to_replace(folder, staged->entries[i].name, err);
    inventory_free(&earlier);
    return status;
}

Status store_finish(Store *store, const Results *results, Error *err)
{
    Inventory staged = {0};
    Status status = results_write(results, store->staging, err);
    if (status == OK)
        status = manifest_write(&results->manifest, store->staging, err);
    if (status == OK)
        status = inventory_take(&staged, store->staging, err);
    if (status == OK)
        status = check_nothing_in_the_way(store->folder, &staged, err);
    inventory_free(&staged);
    if (status == OK)
        status = sync_tree(store->staging, err);
    if (status != OK)
        return status;
    journal_close(store->journal); /* NFS cannot remove an open file */
    store->journal = NULL;
    return folder_swap_in(store->folder, err);
}
