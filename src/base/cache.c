/* The cache's folder, and the cap on its size. An entry is a file KIND/DIGEST[.ENDING]. */
#include "base/files.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"

static const double most_bytes = 1e9;
static const double trim_interval = 30; /* seconds */

static struct {
    char *path;
    pid_t process;
    pthread_mutex_t mutex; /* guards the rest */
    double looked_at;      /* by clock_seconds */
    double changed_at;     /* what last_change gave then */
} cache = {.mutex = PTHREAD_MUTEX_INITIALIZER};

typedef struct {
    char *path;
    double bytes, used_at;
} CacheEntry;

typedef struct {
    CacheEntry *entries;
    size_t count;
    double bytes;
} CacheContents;

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void list_entry(const char *path, void *context)
{
    CacheContents *contents = context;
    struct stat info;
    bool is_digest = strspn(strrchr(path, '/') + 1, "0123456789abcdef") == sizeof(Digest) - 1;
    if (!is_digest || lstat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return;
    double used_at = fmax(seconds_of(info.st_atim), seconds_of(info.st_mtim));
    *APPEND(contents->entries, contents->count) =
        (CacheEntry){string_copy(path), (double)info.st_size, used_at};
    contents->bytes += (double)info.st_size;
}

static void list_kind(const char *folder, void *contents)
{
    folder_visit(folder, "*", list_entry, contents);
}

static int by_last_use(const void *left, const void *right)
{
    double a = ((const CacheEntry *)left)->used_at, b = ((const CacheEntry *)right)->used_at;
    return (a > b) - (a < b);
}

static void remove_least_recently_used(void)
{
    CacheContents contents = {0};
    folder_visit(cache.path, "[!.]*", list_kind, &contents);
    if (contents.count)
        qsort(contents.entries, contents.count, sizeof *contents.entries, by_last_use);
    for (size_t i = 0; i < contents.count; i++) {
        if (contents.bytes > most_bytes)
            unlink(contents.entries[i].path);
        contents.bytes -= contents.entries[i].bytes;
        free(contents.entries[i].path);
    }
    free(contents.entries);
}

static void note_change(const char *folder, void *latest)
{
    struct stat info;
    if (stat(folder, &info) == 0)
        *(double *)latest = fmax(*(double *)latest, seconds_of(info.st_mtim));
}

/* When an entry was last added or removed. It spares most processes a look at every entry. */
static double last_change(void)
{
    double latest = 0;
    folder_visit(cache.path, "[!.]*", note_change, &latest);
    return latest;
}

static void trim_unless_done_within(double seconds)
{
    pthread_mutex_lock(&cache.mutex);
    if (clock_seconds() - cache.looked_at >= seconds) {
        double changed_at = last_change();
        if (changed_at != cache.changed_at)
            remove_least_recently_used();
        cache.changed_at = changed_at;
        cache.looked_at = clock_seconds();
    }
    pthread_mutex_unlock(&cache.mutex);
}

static void trim_at_exit(void)
{
    if (getpid() == cache.process)
        trim_unless_done_within(0);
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
        cache.path = path_join(xdg, "pendulab");
    else if (home && *home)
        cache.path = path_join(home, ".cache/pendulab");
    if (!cache.path || !make_private(cache.path)) {
        free(cache.path);
        Error ignored = {0};
        if (make_temporary_folder(&cache.path, &ignored) != OK)
            return;
    }
    cache.process = getpid();
    cache.changed_at = last_change();
    cache.looked_at = clock_seconds();
    atexit(trim_at_exit);
}

const char *cache_folder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_cache);
    if (cache.path)
        trim_unless_done_within(trim_interval);
    return cache.path;
}

void cache_mark_used(const char *path)
{
    utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}},
              0);
}
