#include "backend/confined.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/host.h"
#include "base/clock.h"
#include "base/interrupt.h"

/* A user's exit() must not run the parent's clean-up. */
static void skip_clean_up(void)
{
    _exit(1);
}

static void detach_child(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    atexit(skip_clean_up);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    closefrom(STDERR_FILENO + 1);
}

static void await_child(pid_t child, double deadline)
{
    while (waitpid(child, NULL, WNOHANG) == 0) {
        if (interrupted() || clock_seconds() > deadline)
            kill(child, SIGKILL);
        poll(NULL, 0, 2);
    }
}

bool confine(void (*work)(const void *context, void *result), const void *context, void *result,
             size_t size, double seconds)
{
    /* The byte after the result says that it is whole. */
    char *shared = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return false;
    pid_t child = fork();
    if (child == 0) {
        detach_child();
        work(context, shared);
        shared[size] = 1;
        _exit(0);
    }
    if (child > 0)
        await_child(child, clock_seconds() + seconds);
    bool whole = shared[size] && !interrupted();
    if (whole)
        memcpy(result, shared, size);
    munmap(shared, size + 1);
    return whole;
}

void stepper_run_confined(const Stepper *stepper, const Problem *problem, Wide *final,
                          Outcome *outcome)
{
    if (stepper->statics)
        statics_reset(stepper->statics);
    run_here(stepper, problem, NULL, final, outcome);
}
