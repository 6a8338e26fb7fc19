#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

/* Monotonic wall-clock seconds from an arbitrary origin. */
double clock_seconds(void);
/* The CPU time that this thread has used. */
double clock_thread_seconds(void);
/* How often this thread has had to give up its core to another. */
long clock_thread_preemptions(void);

#endif
