#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/memory.h"

enum { POLL_MILLISECONDS = 50 };

/* The leader of the process group that a child and its descendants run in. It waits for a pipe to
 * close, as the kernel sees to however this process ends, and then kills the group. */
typedef struct {
    pid_t group;
    int pipe_end;
} Watchdog;

/* `group` 0 starts a new one. Destroys `actions`. Gives the process, or -1. */
static pid_t spawn(const char *const *argv, char *const *environment, pid_t group,
                   posix_spawn_file_actions_t *actions)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, group);
    pid_t child;
    int refused =
        posix_spawnp(&child, argv[0], actions, &attributes, (char *const *)argv, environment);
    if (!refused)
        setpgid(child, group); /* under an emulator, posix_spawn returns before the child has */
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(actions);
    return refused ? -1 : child;
}

static int wait_for(pid_t child)
{
    int how = 0;
    while (waitpid(child, &how, 0) < 0)
        if (errno != EINTR)
            return PROCESS_NOT_STARTED;
    return WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
}

static bool watchdog_start(Watchdog *watchdog)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    const char *argv[] = {"/bin/sh", "-c", "read line; kill -s KILL 0", NULL};
    *watchdog = (Watchdog){spawn(argv, (char *[]){NULL}, 0, &actions), ends[1]};
    close(ends[0]);
    if (watchdog->group < 0)
        close(ends[1]);
    return watchdog->group > 0;
}

/* Ours, with `setting` in place of any variable of that name. The caller frees the array only. */
static char **environment_with(const char *setting)
{
    char **variables = NULL;
    size_t count = 0;
    for (char **variable = environ; *variable; variable++)
        if (!setting || strncmp(*variable, setting, strcspn(setting, "=") + 1) != 0)
            *APPEND(variables, count) = *variable;
    *APPEND(variables, count) = (char *)setting;
    *APPEND(variables, count) = NULL;
    return variables;
}

static pid_t start(const char *setting, const char *const *argv, const char *folder, pid_t group,
                   int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (folder)
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    char **environment = environment_with(setting);
    pid_t child = spawn(argv, environment, group, &actions);
    free(environment);
    return child;
}

/* Until the pipe closes, or an interrupt. */
static void collect(int pipe_end, Text *output)
{
    char block[4096];
    while (!interrupted()) {
        if (poll(&(struct pollfd){.fd = pipe_end, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0)
            continue;
        ssize_t count = read(pipe_end, block, sizeof block);
        if (count > 0)
            text_add_bytes(output, block, (size_t)count);
        else if (count == 0 || errno != EINTR)
            return;
    }
}

static int run_in_group(const char *setting, const char *const *argv, const char *folder,
                        pid_t group, Text *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return PROCESS_NOT_STARTED;
    pid_t child = start(setting, argv, folder, group, ends[1]);
    close(ends[1]);
    collect(ends[0], output);
    close(ends[0]);
    if (interrupted())
        kill(-group, SIGKILL);
    return child < 0 ? PROCESS_NOT_STARTED : wait_for(child);
}

int process_run_with(const char *setting, const char *const *argv, const char *folder, Text *output)
{
    Watchdog watchdog;
    if (!watchdog_start(&watchdog))
        return PROCESS_NOT_STARTED;
    int code = run_in_group(setting, argv, folder, watchdog.group, output);
    kill(-watchdog.group, SIGKILL);
    close(watchdog.pipe_end);
    wait_for(watchdog.group);
    return code;
}

int process_run(const char *const *argv, const char *folder, Text *output)
{
    return process_run_with(NULL, argv, folder, output);
}
