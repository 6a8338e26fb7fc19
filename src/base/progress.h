#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

/* Is told how far a phase has come, by one thread at a time. `tell` may be NULL. */
typedef struct {
    void (*tell)(void *context, const char *phase, double done, double total);
    void *context;
} Progress;

static inline void progress_tell(Progress progress, const char *phase, double done, double total)
{
    if (progress.tell)
        progress.tell(progress.context, phase, done, total);
}

/* The work done in one phase, which any thread may add to. */
typedef struct {
    Progress progress;
    const char *phase;
    double done, total;
} Tally;

/* Tells of the start, unless there is nothing to do. */
Tally tally_start(Progress progress, const char *phase, double total);
void tally_add(Tally *tally, double work);

/* Work that can show no progress, such as a compile. If it lasts a few seconds, the listener is
 * told `what`, from another thread; and not again within half a minute, however many wait for the
 * same. */
typedef struct Wait Wait;

/* Call before any wait starts. NULL, the default, keeps waits silent. */
void waits_listen(void (*listener)(const char *what));
/* `what` is a constant, such as "compiling". Both are thread-safe. */
Wait *wait_start(const char *what);
void wait_end(Wait *wait); /* Accepts NULL. */

#endif
