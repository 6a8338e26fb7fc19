#include "base/progress.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#include "base/clock.h"
#include "base/memory.h"

enum { SILENT_SECONDS = 3, REPEAT_SECONDS = 30 };

static pthread_mutex_t telling = PTHREAD_MUTEX_INITIALIZER;

Tally tally_start(Progress progress, const char *phase, double total)
{
    if (total > 0)
        progress_tell(progress, phase, 0, total);
    return (Tally){.progress = progress, .phase = phase, .total = total};
}

void tally_add(Tally *tally, double work)
{
    pthread_mutex_lock(&telling);
    tally->done += work;
    progress_tell(tally->progress, tally->phase,
                  tally->done < tally->total ? tally->done : tally->total, tally->total);
    pthread_mutex_unlock(&telling);
}

struct Wait {
    const char *what;
    sem_t ended;
    pthread_t thread;
};

static void (*wait_listener)(const char *what);

void waits_listen(void (*listener)(const char *what))
{
    wait_listener = listener;
}

static void announce(const char *what)
{
    static const char *last;
    static double last_time;
    pthread_mutex_lock(&telling);
    if (what != last || clock_seconds() - last_time > REPEAT_SECONDS) {
        last = what;
        last_time = clock_seconds();
        wait_listener(what);
    }
    pthread_mutex_unlock(&telling);
}

static void *watch(void *context)
{
    Wait *wait = context;
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += SILENT_SECONDS;
    int result;
    do
        result = sem_clockwait(&wait->ended, CLOCK_MONOTONIC, &deadline);
    while (result != 0 && errno == EINTR);
    if (result != 0)
        announce(wait->what);
    return NULL;
}

Wait *wait_start(const char *what)
{
    if (!wait_listener)
        return NULL;
    Wait *wait = allocate(1, sizeof *wait);
    wait->what = what;
    sem_init(&wait->ended, 0, 0);
    if (pthread_create(&wait->thread, NULL, watch, wait) == 0)
        return wait;
    free(wait);
    return NULL;
}

void wait_end(Wait *wait)
{
    if (!wait)
        return;
    sem_post(&wait->ended);
    pthread_join(wait->thread, NULL);
    sem_destroy(&wait->ended);
    free(wait);
}
