#include "base/parallel.h"

#include <mpfr.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/interrupt.h"
#include "base/memory.h"

typedef struct {
    Task task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_int status;
    Error *err;
} Queue;

static void drain(Queue *queue)
{
    Error err = {0};
    for (size_t i; queue->status == OK && (i = queue->next++) < queue->count;) {
        Status status = interrupted() ? fail(&err, INTERRUPTED, "interrupted")
                                      : queue->task(queue->context, i, &err);
        int unset = OK;
        if (status != OK && atomic_compare_exchange_strong(&queue->status, &unset, (int)status))
            error_add(queue->err, (Place){0}, "%s", err.message);
        error_clear(&err);
    }
}

static void *worker(void *queue)
{
    drain(queue);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); /* MPFR keeps its constants per thread */
    return NULL;
}

Status parallel_for(size_t count, int jobs, Task task, void *context, Error *err)
{
    Queue queue = {.task = task, .context = context, .count = count, .err = err};
    size_t wanted = jobs < 1 ? 1 : (size_t)jobs, started = 0;
    pthread_t *threads = allocate(wanted, sizeof *threads);
    while (started + 1 < wanted && started + 1 < count &&
           pthread_create(&threads[started], NULL, worker, &queue) == 0)
        started++;
    drain(&queue);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    return (Status)queue.status;
}

int available_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
