/* A process keeps its temporary folders in one of its own, which holds a locked file. */
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

#define OWNER_FILE ".pendulab-owner"

static struct {
    char *path;
    pid_t process;
    int failure; /* an errno */
} own;

static const char *temporary_root(void)
{
    const char *root = getenv("TMPDIR");
    return root && *root ? root : "/tmp";
}

static void remove_own_folder(void)
{
    if (getpid() == own.process)
        remove_tree(own.path);
}

/* The file gets its name only once it is locked, and stays open until the process ends. */
static void mark_as_owned(const char *folder)
{
    char *unlocked = path_join(folder, "new"), *locked = path_join(folder, OWNER_FILE);
    int descriptor = open(unlocked, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor >= 0 && !(file_claim(descriptor) && rename(unlocked, locked) == 0))
        close(descriptor);
    free(locked);
    free(unlocked);
}

static void make_own_folder(void)
{
    own.path = path_join(temporary_root(), "pendulab-XXXXXX");
    if (!mkdtemp(own.path)) {
        own.failure = errno;
        return;
    }
    own.process = getpid();
    mark_as_owned(own.path);
    atexit(remove_own_folder);
}

Status make_temporary_folder(char **path, Error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_own_folder);
    *path = path_join(own.path, "XXXXXX");
    if (!own.failure && mkdtemp(*path))
        return OK;
    const char *cause = strerror(own.failure ? own.failure : errno);
    free(*path);
    *path = NULL;
    return fail(err, FAILED,
                "%s: cannot make a temporary folder there: %s\n"
                "  Set TMPDIR to a folder that exists and that you can write to.",
                temporary_root(), cause);
}

static void remove_if_abandoned(const char *folder, void *context)
{
    (void)context;
    struct stat info;
    if (lstat(folder, &info) != 0 || !S_ISDIR(info.st_mode) || info.st_uid != geteuid())
        return;
    char *owner = path_join(folder, OWNER_FILE);
    if (file_is_unclaimed(owner))
        remove_tree(folder);
    free(owner);
}

void remove_abandoned_folders(void)
{
    folder_visit(temporary_root(), "pendulab-??????", remove_if_abandoned, NULL);
}
