#include "base/sync.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/progress.h"

/* Syncing the whole file system is far quicker for many files, but waits for other programs' too.
 */
enum { MOST_SYNCED_SINGLY = 1000 };

typedef struct {
    char **paths;
    size_t count;
} PathList;

static void list_tree(const char *path, void *context)
{
    PathList *tree = context;
    *APPEND(tree->paths, tree->count) = string_copy(path);
    if (tree->count <= MOST_SYNCED_SINGLY)
        folder_visit(path, "[!.]*", list_tree, tree);
}

/* EINVAL comes from file systems that cannot sync, and EACCES from a folder that is write-only. */
static Status sync_by(int (*flush)(int descriptor), const char *path, Error *err)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool done = descriptor < 0 ? errno == ENOENT || errno == EACCES
                               : flush(descriptor) == 0 || errno == EINVAL;
    Status status = done ? OK : fail(err, FAILED, "%s: cannot write: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

Status sync_path(const char *path, Error *err)
{
    return sync_by(fsync, path, err);
}

/* Only a hint: with every file under way at once, the waits for them overlap. */
static int start_writing(int descriptor)
{
    sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    return 0;
}

static Status sync_singly(const PathList *tree, Error *err)
{
    Status status = OK;
    for (size_t i = 0; status == OK && i < tree->count; i++)
        status = sync_by(start_writing, tree->paths[i], err);
    for (size_t i = 0; status == OK && i < tree->count; i++)
        status = sync_path(tree->paths[i], err);
    return status;
}

Status sync_tree(const char *folder, Error *err)
{
    PathList tree = {0};
    list_tree(folder, &tree);
    Wait *wait = wait_start("writing to the disk");
    Status status =
        tree.count > MOST_SYNCED_SINGLY ? sync_by(syncfs, folder, err) : sync_singly(&tree, err);
    wait_end(wait);
    strings_free(tree.paths, tree.count);
    return status;
}
