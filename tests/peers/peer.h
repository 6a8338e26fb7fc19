/* What the benchmark asks of a library. Each peer is a shared object of its own, since they need
 * different compilers and any of them may be missing; pendulab takes part in the same way. */
#ifndef TESTS_PEERS_PEER_H
#define TESTS_PEERS_PEER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *equations; /* their name in equations.hpp */
    size_t parameter_count, dim;
    const char *const *parameter_names;
    const double *parameters;
    double duration;
    bool ensemble;
} Work;

typedef struct {
    const char *name;
    bool fixed_step;          /* its setting is a number of steps; otherwise a tolerance */
    bool rk4;                 /* one of its steps is one step of the classical Runge-Kutta method */
    bool same_steps;          /* the method before it, compiled another way, so as safe as that */
    double tolerance_ratio;   /* between tolerances that it tells apart; 0 if it tells all apart */
    double default_tolerance; /* what a user gets without choosing; 0 if there is none */
    double abs_share;         /* for stiff work: the absolute tolerance over the relative one */
} PeerMethod;

/* Stiff work is judged by relative errors, so each method enters with three absolute tolerances. */
enum { ABS_SHARES = 3 };
#define FOR_STIFF_WORK(method)                                                 \
    {.name = (method), .abs_share = 1}, {.name = (method), .abs_share = 1e-3}, \
    {                                                                          \
        .name = (method), .abs_share = 1e-6                                    \
    }

typedef struct {
    const char *version;
    const PeerMethod *methods; /* the likely fastest first, which shortens the search */
    size_t method_count;
    /* Not timed: compiles and allocates. NULL if the method does not suit the work. */
    void *(*prepare)(const Work *work, size_t method, double setting);
    /* Timed: takes `count` states, `dim` numbers each, from time 0 to the duration, in place.
     * False if the library reports a failure. */
    bool (*run)(void *prepared, double *states, size_t count);
    void (*release)(void *prepared);
} Peer;

#ifdef __cplusplus
extern "C" __attribute__((visibility("default"))) const Peer pendulab_peer;
#endif

#endif
