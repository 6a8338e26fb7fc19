#ifndef STUDY_PROGRESS_H
#define STUDY_PROGRESS_H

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

#endif
