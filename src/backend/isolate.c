#include "backend/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/host.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"

/* Rows come through a pipe; the rest through shared memory. */
typedef struct {
    bool finished, repeatable;
    Outcome outcome;
    Wide final[];
} Report;

enum { ROW_PIPE = 3, WAIT_MILLISECONDS = 20 };
/* The kernel stops itself at the time limit. This much later, it is stuck inside one step. */
static const double grace_seconds = 1;
/* A new process takes microseconds to touch its pages, which is nothing in a run this long. */
static const double self_warming_seconds = 0.002;

static void send_rows(void *context, const double *rows, size_t count)
{
    const char *bytes = (const char *)rows;
    for (size_t left = count * *(const size_t *)context; left > 0;) {
        ssize_t sent = write(ROW_PIPE, bytes, left);
        if (sent < 0 && errno != EINTR)
            _exit(1);
        bytes += sent > 0 ? sent : 0;
        left -= sent > 0 ? (size_t)sent : 0;
    }
}

/* A user's exit() must not run the parent's clean-up, nor flush its half-written files. */
static void leave_at_once(void)
{
    _exit(1);
}

/* Makes a run first, so that the timed ones find the process as warm as a built-in method does.
 * Gives whether they all ended in the same state. */
static bool run_warm(const Stepper *stepper, const Problem *problem, Wide *final, Outcome *outcome)
{
    size_t dim = stepper->system->dim;
    Problem once = *problem;
    once.repeats = 1;
    run_here(stepper, &once, NULL, final, outcome);
    if (problem->repeats == 1 && outcome->seconds > self_warming_seconds)
        return true;
    Wide *first = duplicate(final, dim, sizeof *first);
    statics_reset(stepper->statics);
    bool same = run_here(stepper, problem, NULL, final, outcome);
    for (size_t i = 0; i < dim; i++)
        same = same && wide_difference(final[i], first[i]) == 0;
    free(first);
    return same;
}

static bool is_timed(const Problem *problem, bool observed)
{
    return problem->repeats > 0 && !observed;
}

static _Noreturn void be_child(const Stepper *stepper, const Problem *problem, bool observed,
                               int pipe_end, Report *report)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    atexit(leave_at_once);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup2(pipe_end, ROW_PIPE);
    closefrom(ROW_PIPE + 1);
    size_t row_bytes = row_width(stepper->system) * sizeof(double);
    const Observer sender = {.see = send_rows, .context = &row_bytes};
    report->repeatable = is_timed(problem, observed)
                             ? run_warm(stepper, problem, report->final, &report->outcome)
                             : run_here(stepper, problem, observed ? &sender : NULL, report->final,
                                        &report->outcome);
    report->finished = true;
    _exit(0);
}

/* Passes rows on until the child closes the pipe. Gives false if that took too long. */
static bool relay_rows(int pipe_end, const System *system, const Observer *observer,
                       double deadline, Wide *final, Outcome *outcome)
{
    size_t width = row_width(system), row_bytes = width * sizeof(double);
    size_t capacity = (1 + 65536 / row_bytes) * row_bytes, held = 0;
    double *rows = allocate(capacity, 1);
    bool closed = false;
    while (!closed && !interrupted() && clock_seconds() < deadline) {
        if (poll(&(struct pollfd){.fd = pipe_end, .events = POLLIN}, 1, WAIT_MILLISECONDS) <= 0)
            continue;
        ssize_t got = read(pipe_end, (char *)rows + held, capacity - held);
        closed = got == 0 || (got < 0 && errno != EINTR);
        held += got > 0 ? (size_t)got : 0;
        size_t count = held / row_bytes;
        if (count == 0 || !observer)
            continue;
        observer->see(observer->context, rows, count);
        const double *last = rows + (count - 1) * width;
        outcome->t_reached = last[ROW_TIME];
        for (size_t i = 0; i < system->dim; i++)
            final[i] = wide_of(last[ROW_STATE + i]);
        held -= count * row_bytes;
        memmove(rows, rows + count * width, held);
    }
    free(rows);
    return closed;
}

static void explain_loss(Outcome *outcome, bool in_time, int how)
{
    outcome->status = in_time ? RUN_FAILED : RUN_TIMED_OUT;
    if (!in_time)
        snprintf(outcome->note, sizeof outcome->note,
                 "the stepper did not return within the time limit");
    else if (WIFSIGNALED(how))
        snprintf(outcome->note, sizeof outcome->note, "the stepper crashed (%s)",
                 strsignal(WTERMSIG(how)));
    else
        snprintf(outcome->note, sizeof outcome->note, "the stepper crashed or called exit()");
}

/* Gives whether the child finished, with every repeat the same. */
static bool run_in_child(const Stepper *stepper, const Problem *problem, const Observer *observer,
                         Wide *final, Outcome *outcome)
{
    size_t dim = stepper->system->dim, size = sizeof(Report) + dim * sizeof(Wide);
    Report *report = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int ends[2] = {-1, -1};
    pid_t child = report != MAP_FAILED && pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0)
        be_child(stepper, problem, observer != NULL, ends[1], report);
    int cause = errno;
    close(ends[1]);

    bool repeatable = false;
    if (child < 0) {
        outcome->status = RUN_FAILED;
        snprintf(outcome->note, sizeof outcome->note, "cannot start a process: %s",
                 strerror(cause));
    } else {
        double allowed = problem->time_limit * fmax(1, (double)problem->repeats) + grace_seconds;
        double deadline = problem->time_limit > 0 ? clock_seconds() + allowed : INFINITY;
        bool in_time = relay_rows(ends[0], stepper->system, observer, deadline, final, outcome);
        if (!in_time)
            kill(child, SIGKILL);
        int how = 0;
        while (waitpid(child, &how, 0) < 0 && errno == EINTR)
            continue;
        if (report->finished && in_time) {
            repeatable = report->repeatable;
            *outcome = report->outcome;
            memcpy(final, report->final, dim * sizeof *final);
        } else {
            explain_loss(outcome, in_time, how);
        }
    }
    close(ends[0]);
    if (report != MAP_FAILED)
        munmap(report, size);
    return repeatable;
}

void run_isolated(const Stepper *stepper, const Problem *problem, const Observer *observer,
                  Wide *final, Outcome *outcome)
{
    if (run_in_child(stepper, problem, observer, final, outcome) || !is_timed(problem, observer) ||
        outcome->status == RUN_TIMED_OUT)
        return;
    /* The stepper keeps something outside its own variables, as rand() does, so each repeat needs a
     * fresh process. */
    Problem once = *problem;
    once.repeats = 0;
    double seconds = 0;
    uint64_t done = 0;
    for (bool going = true; going && done < problem->repeats; done++) {
        going = run_in_child(stepper, &once, NULL, final, outcome);
        seconds += outcome->seconds;
    }
    outcome->seconds = seconds / (double)done;
}
