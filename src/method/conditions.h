/* The order of a method, proved from its coefficients. */
#ifndef METHOD_CONDITIONS_H
#define METHOD_CONDITIONS_H

#include <mpfr.h>

#include "method/method.h"

/* The conditions multiply about threefold with each order. */
enum { CONDITION_ORDER_LIMIT = 14 };

/* Set the first two fields, and pass it to one of the checks. */
typedef struct {
    int limit;        /* the highest order to try */
    double tolerance; /* by how much rounded coefficients may miss a condition */

    int order;         /* every condition up to this order holds */
    size_t count;      /* of the conditions that were found to hold */
    double residual;   /* the largest miss among those */
    char failure[256]; /* the first condition that fails, with both its sides; "" if none does */
} OrderCheck;

/* Butcher's rooted trees, for a tableau with c as the row sums of a, and the weights `b`. */
void check_runge_kutta(OrderCheck *check, const Coefficients *tableau, const Wide *b);
/* The trees of q'' = f(t, q), with the weights `b` for positions and `bv` for velocities. */
void check_nystrom(OrderCheck *check, const Coefficients *tableau, const Wide *b, const Wide *bv);
/* For q'' = f(t, q), where a splitting is a Nystrom method. */
void check_splitting(OrderCheck *check, const Coefficients *splitting);
/* Whether it has this order on every separable system, and not only on q'' = f(t, q). */
bool splitting_is_general(const Coefficients *splitting, int order, double tolerance);
/* For substeps by any symmetric method of order 2. */
void check_composition(OrderCheck *check, const Coefficients *composition);

/* For the checks: whether `value` is 1/denominator (0 if the denominator is 0). `scale` is the
 * size of the error that a method of lower order would show; a miss near it is never rounding. */
bool condition_holds(OrderCheck *check, mpfr_srcptr value, double denominator, double scale);
/* Records the condition that condition_holds has just refused. */
void condition_failed(OrderCheck *check, const char *left_side, mpfr_srcptr value,
                      double denominator);

#endif
