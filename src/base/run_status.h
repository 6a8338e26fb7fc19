/* How a run ended. A run that diverges is a result, not a failure of the program. */
#ifndef BASE_RUN_STATUS_H
#define BASE_RUN_STATUS_H

typedef enum {
    RUN_OK,
    RUN_DIVERGED,
    RUN_FAILED,
    RUN_UNSUPPORTED,
    RUN_TIMED_OUT,
    RUN_STATUS_COUNT
} RunStatus;

static inline const char *run_status_name(RunStatus status)
{
    static const char *const names[] = {"ok", "diverged", "failed", "unsupported", "timed-out"};
    return names[status];
}

#endif
