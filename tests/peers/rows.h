/* The work that is compared, and how many times faster than each peer pendulab aims to be. */
#ifndef TESTS_PEERS_ROWS_H
#define TESTS_PEERS_ROWS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    PEER_GSL,
    PEER_BOOST,
    PEER_ARKODE,
    PEER_HEYOKA,
    PEER_GSL_STIFF,
    PEER_CVODE,
    PEER_COUNT
} PeerId;

typedef struct {
    const char *name;       /* "group/variant" */
    const char *equations;  /* the peers' name for the system */
    const char *experiment; /* pendulab's text for it, with the start and the duration */
    double error;           /* that the final state must be within, for every member */
    bool surveyed;          /* it counts towards the geometric means */
    bool stiff;     /* for the stiff methods; the error is then relative to each final value */
    int rk4_steps;  /* everyone takes these steps of RK4, rather than searching */
    size_t members; /* simple pendulums let go from up to the start's angle; 0 for one run */
    double targets[PEER_COUNT];
    double two_core_target; /* compares pendulab on two cores with itself on one, not with peers */
} Row;

/* Over the surveyed rows; 0 for none. */
typedef struct {
    double mean, worst;
} SurveyTarget;

extern const SurveyTarget survey_targets[PEER_COUNT];
extern const Row rows[];
extern const size_t row_count;

#endif
