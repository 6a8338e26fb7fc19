/* What the ways of finding a reference are given, and what they give back. */
#ifndef REFERENCE_SOLUTION_H
#define REFERENCE_SOLUTION_H

#include "base/timeline.h"
#include "expr/recurrence.h"
#include "reference/dense_output.h"
#include "reference/reference.h"

typedef struct {
    const System *system;
    const ReferenceRequest *request;
    double *values; /* the parameters, then the initial state */
    double duration;
    Timeline timeline;
    int goal_bits;      /* the error should be under 2^-goal_bits of the state's size */
    double deadline;    /* by clock_seconds */
    size_t event_count; /* of the system's that are followed: all, or none */
    Tape rhs;
    Recurrences recurrences;
} Inputs;

/* The elapsed time that is asked for. */
Status request_duration(mpfr_ptr out, const System *system, const ReferenceRequest *request,
                        Error *err);
/* The user's own t, for a note. */
NumberText inputs_time(const Inputs *inputs, double elapsed);
/* The initial state. */
const double *inputs_start(const Inputs *inputs);
/* Fills values[parameter_count + dim] and `duration`, each at its own precision. */
void inputs_exact(const Inputs *inputs, mpfr_ptr values, mpfr_ptr duration);
/* Lowers the system with all of its events, or with none. The caller frees the recurrences. */
void inputs_lower(Inputs *inputs, bool with_events);

typedef enum { SOLVED_NOT, SOLVED_ELLIPTIC, SOLVED_TAYLOR, SOLVED_GSL, SOLVED_COUNT } Solver;

typedef struct {
    Solver solver;
    char note[320];
    ReferenceEnd end;
    double reach, end_time, parting_rate, sticks_at;
    bool stopped; /* by an event, at the reach */
    /* The time limit that cut the work short, so that a longer one may do better; else infinite. */
    double limited_by;
    Wide *final;
    double error;
    double *uncertainties;
    DenseOutput dense;
    TrueFirings firings;
} Solution;

/* One that reaches nowhere. */
Solution solution_new(size_t dim);
void solution_free(Solution *solution);
/* Whether it goes as far as the motion does: to the end of the run, a singularity, chatter or
 * events that pile up. */
bool solution_is_settled(const Solution *solution);
/* Keeps whichever is settled or reaches further, or else `kept`, and frees the other. */
void solution_keep_longer(Solution *kept, Solution *other);

/* Fills parameters[parameter_count] as they are once the first `fired` firings have acted. */
void solution_parameters(const Solution *solution, const Inputs *inputs, size_t fired,
                         double *parameters);

void solution_note(Solution *solution, const char *format, ...) PRINTF_LIKE(2, 3);
/* Sets `error` from a second opinion on the final state, and no lower than `least`. */
void solution_compare(Solution *solution, const Wide *other, size_t dim, double least);

/* Each fills a new solution. */

/* False, leaving it alone, unless the system is the built-in simple pendulum. */
bool solve_elliptic(Solution *solution, const Inputs *inputs);
/* By Taylor series, or by solve_implicit where they take too many steps. */
void solve_numerically(Solution *solution, const Inputs *inputs);
/* Stops by `deadline`. */
void solve_implicit(Solution *solution, const Inputs *inputs, double deadline);

#endif
