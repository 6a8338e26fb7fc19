#include "study/progress.h"

#include <pthread.h>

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
