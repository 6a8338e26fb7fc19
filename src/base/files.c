#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

#define PARTIAL_NAME(middle) ".pendulab-" middle ".partial"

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

/* One distant byte, since on SMB a lock also keeps other programs from writing what it covers. */
bool file_claim(int descriptor)
{
    struct flock byte = {.l_type = F_WRLCK, .l_start = INT32_MAX - 1, .l_len = 1};
    return fcntl(descriptor, F_OFD_SETLK, &byte) == 0;
}

/* Gives the file, claimed, or -1. */
static int open_unclaimed(const char *path)
{
    int descriptor = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 || file_claim(descriptor))
        return descriptor;
    close(descriptor);
    return -1;
}

bool file_is_unclaimed(const char *path)
{
    int descriptor = open_unclaimed(path);
    return descriptor >= 0 && close(descriptor) == 0;
}

/* It goes while it is claimed, so that a writer who has only just made it can tell. */
static void remove_if_unclaimed(const char *path, void *context)
{
    (void)context;
    int descriptor = open_unclaimed(path);
    if (descriptor >= 0) {
        unlink(path);
        close(descriptor);
    }
}

void remove_abandoned_files(const char *folder)
{
    folder_visit(folder, PARTIAL_NAME("*-*"), remove_if_unclaimed, NULL);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

static bool is_first_write_in(const char *folder)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static void *folders;
    pthread_mutex_lock(&mutex);
    bool first = !tfind(folder, &folders, by_text);
    if (first)
        tsearch(string_copy(folder), &folders, by_text);
    pthread_mutex_unlock(&mutex);
    return first;
}

/* NULL with errno EEXIST asks for another name. Without locks, it stays unclaimed and in place. */
static FILE *create_claimed(const char *path)
{
    FILE *stream = fopen(path, "wbxe");
    if (!stream)
        return NULL;
    bool taken = file_claim(fileno(stream)) ? !path_exists(path) : errno == EAGAIN;
    if (!taken)
        return stream;
    fclose(stream);
    errno = EEXIST;
    return NULL;
}

Status atomic_open(AtomicFile *file, const char *path, Error *err)
{
    static atomic_uint serial;
    char *folder = path_folder(path);
    if (is_first_write_in(folder))
        remove_abandoned_files(folder);
    *file = (AtomicFile){.path = string_copy(path)};
    do {
        free(file->temporary);
        file->temporary = string_printf("%s/" PARTIAL_NAME("%x-%x"), folder, getpid(), serial++);
        file->stream = create_claimed(file->temporary);
    } while (!file->stream && errno == EEXIST);
    Status status = OK;
    if (!file->stream) {
        status = fail(err, FAILED, "%s: cannot write: %s", path, strerror(errno));
        release(file);
    }
    free(folder);
    return status;
}

Status atomic_commit(AtomicFile *file, Error *err)
{
    int claim = fcntl(fileno(file->stream), F_DUPFD_CLOEXEC, 0); /* outlasts the stream */
    bool whole = !ferror(file->stream);
    whole &= fclose(file->stream) == 0;
    Status status = OK;
    if (!whole || rename(file->temporary, file->path) != 0) {
        status = fail(err, FAILED, "%s: cannot write: %s", file->path, strerror(errno));
        unlink(file->temporary);
    }
    if (claim >= 0)
        close(claim);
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

FILE *file_open_unnamed(const char *neighbour)
{
    char *path = string_printf("%s.XXXXXX", neighbour);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    free(path);
    return descriptor >= 0 ? fdopen(descriptor, "w+") : NULL;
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

void folder_visit(const char *folder, const char *pattern, Visitor visit, void *context)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (fnmatch(pattern, entry->d_name, 0) == 0) {
            char *path = path_join(folder, entry->d_name);
            visit(path, context);
            free(path);
        }
    closedir(listing);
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
