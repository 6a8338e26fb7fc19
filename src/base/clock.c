#include "base/clock.h"

#include <sys/resource.h>
#include <time.h>

static double seconds_by(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double clock_seconds(void)
{
    return seconds_by(CLOCK_MONOTONIC);
}

double clock_thread_seconds(void)
{
    return seconds_by(CLOCK_THREAD_CPUTIME_ID);
}

long clock_thread_preemptions(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_nivcsw : 0;
}
