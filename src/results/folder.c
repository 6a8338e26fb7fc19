#include "results/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/sync.h"
#include "results/format.h"
#include "results/inventory.h"

enum { LARGEST_FIGURE_LIST = 1 << 28 };

struct FolderLock {
    char *path;
    int descriptor;
};

bool exists_in(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    bool exists = path_exists(path);
    free(path);
    return exists;
}

/* Removes a file, or an empty folder. Lists of names may come from elsewhere, so a name may neither
 * climb out of `folder` nor pass through a link. */
static void remove_inside(const char *folder, const char *name)
{
    if (!name_stays_inside(name))
        return;
    char *parts = string_copy(name), *part = parts;
    int here = open(folder, O_DIRECTORY | O_CLOEXEC);
    for (char *slash; here >= 0 && (slash = strchr(part, '/')); part = slash + 1) {
        *slash = '\0';
        int inner = openat(here, part, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        close(here);
        here = inner;
    }
    if (here >= 0) {
        if (unlinkat(here, part, 0) != 0)
            unlinkat(here, part, AT_REMOVEDIR);
        close(here);
    }
    free(parts);
}

/* Whatever the list says, only the report and the files directly in plots/ and tables/ count as
 * figures. */
static bool may_be_figure(const char *name)
{
    bool inside = (starts_with(name, "plots/") || starts_with(name, TABLES_FOLDER "/")) &&
                  strchr(name, '/') == strrchr(name, '/');
    return (inside && strcmp(name, FIGURE_LIST_FILE) != 0) || strcmp(name, REPORT_FILE) == 0;
}

bool folder_prune_figures(const char *folder, bool (*keep)(void *context, const char *name),
                          void *context)
{
    char *path = path_join(folder, FIGURE_LIST_FILE);
    Text list = {0};
    Error ignored = {0};
    bool listed = file_read(&list, path, LARGEST_FIGURE_LIST, &ignored) == OK;
    for (char *rest = listed ? list.data : NULL, *name; (name = strsep(&rest, "\n"));)
        if (may_be_figure(name) && !(keep && keep(context, name)))
            remove_inside(folder, name);
    text_free(&list);
    free(path);
    return listed;
}

typedef struct {
    const char *name;
    bool found;
} ListSearch;

static bool look_for_name(void *context, const char *name)
{
    ListSearch *search = context;
    search->found |= strcmp(name, search->name) == 0;
    return true;
}

bool folder_has_figure(const char *folder, const char *name)
{
    ListSearch search = {name, false};
    if (exists_in(folder, name))
        folder_prune_figures(folder, look_for_name, &search);
    return search.found;
}

void folder_remove_figures(const char *folder)
{
    static const char *const folders[] = {"plots", TABLES_FOLDER};
    if (!folder_prune_figures(folder, NULL, NULL))
        return;
    remove_inside(folder, FIGURE_LIST_FILE);
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char *path = path_join(folder, folders[i]);
        rmdir(path);
        free(path);
    }
}

static bool same_experiment(const char *folder, const char *other_folder)
{
    Manifest a = {0}, b = {0};
    Error ignored = {0};
    bool same = manifest_read(&a, folder, &ignored) == OK &&
                manifest_read(&b, other_folder, &ignored) == OK &&
                manifest_same_experiment(&a, &b) && a.shard == b.shard &&
                a.shard_count == b.shard_count;
    manifest_free(&a);
    manifest_free(&b);
    return same;
}

/* The inventory goes last: its absence shows that this step is done. */
static void remove_earlier_results(const char *folder, const char *incoming)
{
    /* Figures of the same experiment stay until new ones have been drawn. */
    if (exists_in(folder, MANIFEST_FILE) && !same_experiment(folder, incoming))
        folder_remove_figures(folder);
    remove_inside(folder, MANIFEST_FILE);
    Inventory earlier = {0};
    Error ignored = {0};
    inventory_read(&earlier, folder, &ignored);
    for (size_t i = 0; i < earlier.count; i++)
        remove_inside(folder, earlier.entries[i].name);
    inventory_free(&earlier);
    remove_inside(folder, INVENTORY_FILE);
}

static Status move_in(const char *folder, const char *incoming, const char *name, Error *err)
{
    char *from = path_join(incoming, name), *to = path_join(folder, name);
    char *parent = path_folder(to);
    Status status = make_folders(parent, err);
    if (status == OK && rename(from, to) != 0 && errno != ENOENT) /* ENOENT: moved already */
        status = fail(err, FAILED, "%s: cannot write: %s", to, strerror(errno));
    free(parent);
    free(to);
    free(from);
    return status;
}

/* Between the steps of a swap, so that after a power cut none is found done before an earlier one.
 */
static Status sync_folders(const char *folder, Error *err)
{
    Status status = OK;
    for (size_t i = 0; status == OK && i < DATA_KIND_COUNT; i++) {
        char *path = path_join(folder, data_kinds[i]);
        status = sync_path(path, err);
        free(path);
    }
    return status == OK ? sync_path(folder, err) : status;
}

static Status replace_listed_files(const char *folder, const char *incoming, Error *err)
{
    Inventory inventory = {0};
    Status status = inventory_read(&inventory, incoming, err);
    if (status == OK)
        status = sync_path(folder, err); /* that the new results count */
    if (status == OK) {
        remove_earlier_results(folder, incoming);
        status = sync_folders(folder, err);
    }
    for (size_t i = 0; status == OK && i < inventory.count; i++)
        status = move_in(folder, incoming, inventory.entries[i].name, err);
    inventory_free(&inventory);
    for (size_t i = 0; i < DATA_KIND_COUNT; i++) {
        char *path = path_join(folder, data_kinds[i]);
        rmdir(path);
        free(path);
    }
    if (status == OK)
        status = sync_folders(folder, err);
    return status == OK ? move_in(folder, incoming, INVENTORY_FILE, err) : status;
}

static Status finish_swap(const char *folder, Error *err)
{
    char *incoming = path_join(folder, INCOMING_FOLDER);
    Status status = OK;
    if (exists_in(incoming, INVENTORY_FILE))
        status = replace_listed_files(folder, incoming, err);
    if (status == OK && exists_in(incoming, MANIFEST_FILE)) {
        status = move_in(folder, incoming, MANIFEST_FILE, err);
        if (status == OK)
            status = sync_path(folder, err);
    }
    if (status == OK)
        remove_tree(incoming);
    free(incoming);
    return status;
}

Status folder_swap_in(const char *folder, Error *err)
{
    char *staging = path_join(folder, STAGING_FOLDER);
    char *incoming = path_join(folder, INCOMING_FOLDER);
    Status status = rename(staging, incoming) == 0
                        ? finish_swap(folder, err)
                        : fail(err, FAILED, "%s: cannot write: %s", incoming, strerror(errno));
    free(incoming);
    free(staging);
    return status;
}

static bool still_names(const char *path, int descriptor)
{
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

/* A POSIX lock, since it works over NFS and child processes do not inherit it. */
static Status lock_file(int *descriptor, const char *path, const char *folder, Error *err)
{
    for (;;) {
        *descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (*descriptor < 0)
            return fail(err, FAILED, "%s: cannot write: %s", folder, strerror(errno));
        struct flock whole = {.l_type = F_WRLCK};
        /* Other errors come from file systems without locks, where work goes on without one. */
        bool taken =
            fcntl(*descriptor, F_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES);
        if (!taken && still_names(path, *descriptor))
            return OK;
        close(*descriptor);
        if (taken)
            return fail(err, FAILED,
                        "%s: in use by another pendulab process\n"
                        "  Wait for it to end, or choose another folder with -o.",
                        folder);
    }
}

Status folder_lock(FolderLock **out, const char *folder, Error *err)
{
    *out = NULL;
    char *path = path_join(folder, LOCK_FILE);
    int descriptor;
    Status status = lock_file(&descriptor, path, folder, err);
    if (status != OK) {
        free(path);
        return status;
    }
    FolderLock *lock = allocate(1, sizeof *lock);
    *lock = (FolderLock){path, descriptor};
    status = finish_swap(folder, err);
    if (status == OK)
        *out = lock;
    else
        folder_unlock(lock);
    return status;
}

void folder_unlock(FolderLock *lock)
{
    if (!lock)
        return;
    unlink(lock->path);
    close(lock->descriptor);
    free(lock->path);
    free(lock);
}
