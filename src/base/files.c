#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

Status file_read(Text *out, const char *path, size_t limit, Error *err)
{
    Place place = {path, 0};
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return fail_at(err, place, "cannot read: %s", strerror(errno));
    char block[16384];
    size_t total = 0;
    text_add(out, "");
    for (size_t count; total <= limit && (count = fread(block, 1, sizeof block, stream)) > 0;) {
        text_add_bytes(out, block, count);
        total += count;
    }
    Status status = OK;
    if (ferror(stream))
        status = fail_at(err, place, "cannot read: %s", strerror(errno));
    else if (total > limit)
        status = fail_at(err, place, "the file is larger than the limit of %zu bytes", limit);
    fclose(stream);
    return status;
}

static void release(AtomicFile *file)
{
    free(file->path);
    free(file->temporary);
    *file = (AtomicFile){0};
}

Status atomic_open(AtomicFile *file, const char *path, Error *err)
{
    static atomic_uint serial;
    *file = (AtomicFile){.path = string_copy(path)};
    do {
        free(file->temporary);
        file->temporary = string_printf("%s.%x-%x" PARTIAL_SUFFIX, path, getpid(), serial++);
        file->stream = fopen(file->temporary, "wbxe");
    } while (!file->stream && errno == EEXIST);
    if (file->stream)
        return OK;
    Status status = fail(err, FAILED, "%s: cannot write: %s", path, strerror(errno));
    release(file);
    return status;
}

Status atomic_commit(AtomicFile *file, Error *err)
{
    bool whole = !ferror(file->stream);
    whole &= fclose(file->stream) == 0;
    Status status = OK;
    if (!whole || rename(file->temporary, file->path) != 0) {
        status = fail(err, FAILED, "%s: cannot write: %s", file->path, strerror(errno));
        unlink(file->temporary);
    }
    release(file);
    return status;
}

void atomic_abandon(AtomicFile *file)
{
    if (file->stream) {
        fclose(file->stream);
        unlink(file->temporary);
    }
    release(file);
}

Status file_write(const char *path, const void *bytes, size_t count, Error *err)
{
    AtomicFile file;
    Status status = atomic_open(&file, path, err);
    if (status != OK)
        return status;
    if (count)
        fwrite(bytes, 1, count, file.stream);
    return atomic_commit(&file, err);
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

Status make_folders(const char *path, Error *err)
{
    if (is_folder(path))
        return OK;
    char *parent = path_folder(path);
    Status status = strcmp(parent, path) == 0 ? OK : make_folders(parent, err);
    free(parent);
    if (status == OK && mkdir(path, 0777) != 0) {
        int cause = errno;
        if (!is_folder(path))
            status = fail(err, FAILED, "%s: cannot make the folder: %s", path, strerror(cause));
    }
    return status;
}

Status make_temporary_folder(char **path, Error *err)
{
    const char *root = getenv("TMPDIR");
    *path = path_join(root && *root ? root : "/tmp", "pendulab-XXXXXX");
    if (mkdtemp(*path))
        return OK;
    Status status = fail(err, FAILED, "%s: cannot make the folder: %s", *path, strerror(errno));
    free(*path);
    *path = NULL;
    return status;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

char *path_join(const char *folder, const char *name)
{
    if (name[0] == '/' || !folder[0])
        return string_copy(name);
    return string_printf("%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return string_copy(".");
    return string_printf("%.*s", slash == path ? 1 : (int)(slash - path), path);
}

char *path_stem(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? string_printf("%.*s", (int)(dot - name), name) : string_copy(name);
}

static char *cache;
static pid_t cache_owner;

static void remove_temporary_cache(void)
{
    if (getpid() == cache_owner)
        remove_tree(cache);
}

/* Code is loaded from the cache, so nobody else may be able to write there. */
static bool make_private(const char *path)
{
    Error ignored = {0};
    struct stat info;
    return make_folders(path, &ignored) == OK && stat(path, &info) == 0 &&
           info.st_uid == geteuid() && access(path, W_OK | X_OK) == 0 &&
           ((info.st_mode & 077) == 0 || chmod(path, 0700) == 0);
}

static void choose_cache(void)
{
    const char *xdg = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (xdg && *xdg)
        cache = path_join(xdg, "pendulab");
    else if (home && *home)
        cache = path_join(home, ".cache/pendulab");
    if (cache && make_private(cache))
        return;
    free(cache);
    Error ignored = {0};
    if (make_temporary_folder(&cache, &ignored) == OK) {
        cache_owner = getpid();
        atexit(remove_temporary_cache);
    }
}

const char *cache_folder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_cache);
    return cache;
}
