/* What the ways of finding a reference are given, and what they give back. */
#ifndef REFERENCE_SOLUTION_H
#define REFERENCE_SOLUTION_H

#include "reference/curve.h"
#include "reference/recurrence.h"
#include "reference/reference.h"

typedef struct {
    const System *system;
    const ReferenceRequest *request;
    double *values; /* the parameters, then the initial state */
    double duration;
    int goal_bits;   /* the error should be under 2^-goal_bits of the state's size */
    double deadline; /* by clock_seconds */
    Tape rhs, energy;
    Recurrences recurrences;
} Inputs;

/* Fills values[parameter_count + dim] and `duration`, each at its own precision. */
void inputs_exact(const Inputs *inputs, mpfr_ptr values, mpfr_ptr duration);
/* NaN if the system has none. Thread-safe. */
double inputs_energy(const Inputs *inputs, double t, const double *state);
/* Whether to stop now, for the time limit or an interrupt. */
bool inputs_expired(const Inputs *inputs);

typedef enum { SOLVED_NOT, SOLVED_ELLIPTIC, SOLVED_TAYLOR, SOLVED_GSL, SOLVED_COUNT } Solver;

typedef struct {
    Solver solver;
    char note[320];
    bool out_of_time;
    Wide *final;
    double error;
    double energy_error; /* beyond the rounding of doubles */
    Curve curve;
} Solution;

void solution_note(Solution *solution, const char *format, ...) PRINTF_LIKE(2, 3);
void solution_time_out(Solution *solution, const Inputs *inputs);
/* Sets `error` from a second opinion on the final state, and no lower than `least`. */
void solution_compare(Solution *solution, const Wide *other, size_t dim, double least);

/* Each fills a solution that has room for `final` and no curve. */

/* False, leaving it alone, unless the system is the built-in simple pendulum. */
bool solve_elliptic(Solution *solution, const Inputs *inputs);
/* False if an implicit method may yet succeed; the note then says what stopped this one. */
bool solve_taylor(Solution *solution, const Inputs *inputs);
/* Adds to that note. */
void solve_implicit(Solution *solution, const Inputs *inputs);

#endif
