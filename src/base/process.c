#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int process_run(const char *const *argv, const char *folder, Text *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return PROCESS_NOT_STARTED;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    if (folder)
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    pid_t child;
    int refused = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    char block[4096];
    for (ssize_t count; (count = read(ends[0], block, sizeof block)) != 0;) {
        if (count > 0)
            text_add_bytes(output, block, (size_t)count);
        else if (errno != EINTR)
            break;
    }
    close(ends[0]);
    if (refused)
        return PROCESS_NOT_STARTED;
    int how = 0;
    while (waitpid(child, &how, 0) < 0)
        if (errno != EINTR)
            return PROCESS_NOT_STARTED;
    return WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
}
