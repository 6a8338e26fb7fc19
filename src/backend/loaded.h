/* The inside of a Stepper. For stepper.c, members.c and isolate.c only. */
#ifndef BACKEND_LOADED_H
#define BACKEND_LOADED_H

#include "backend/source.h"
#include "backend/stepper.h"
#include "kernel/abi.h"

struct Stepper {
    const System *system;
    Scheme scheme;
    KernelSource source;
    void *library;
    const Kernel *kernel;
};

/* A job's link to the world outside its kernel. */
typedef struct {
    Job job;
    const Observer *observer;
    double time_limit;
    double last_poll, deadline; /* 0 until the job first polls */
    uint64_t poll_steps;
} Host;

/* Sets the job's times, steps and limits. `host` must stay where it is. */
void host_prepare(Host *host, const Problem *problem, bool adaptive);
/* Before each call of the kernel. */
void host_restart_clock(Host *host);

/* Sets the outcome's status and note. */
void outcome_explain(Outcome *outcome, Ending ending, const Host *host, bool adaptive);

/* stepper_run in this process. Gives whether every repeat ended in the same state. */
bool run_here(const Stepper *stepper, const Problem *problem, const Observer *observer, Wide *final,
              Outcome *outcome);
/* stepper_run in a child process, which may crash or hang. */
void run_isolated(const Stepper *stepper, const Problem *problem, const Observer *observer,
                  Wide *final, Outcome *outcome);

#endif
