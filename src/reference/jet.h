/* The Taylor series of a system's solution through one point, in MPFR. */
#ifndef REFERENCE_JET_H
#define REFERENCE_JET_H

#include "expr/recurrence.h"
#include "reference/dense_output.h"

/* JET_DENSE_TERMS coefficients of a step carry it to a double's accuracy. */
enum { JET_BITS_LIMIT = 2400, JET_DENSE_TERMS = 24 };

typedef struct {
    const Recurrences *list;
    int bits; /* a step is meant to be good to 2^-bits of the state's size */
    size_t dim, order;
    /* Log2 of a length that no step will pass, as when a tick is near; else infinite. The terms
     * that cannot matter within it, which are those past `degree`, are left at 0. */
    double log_horizon;
    size_t degree;
    double *log_largest;    /* by item: its largest term within the horizon */
    mpfr_ptr states, items; /* series, each followed by a slot for jet_probe */
    mpfr_ptr *series;       /* by item: its own, or that of the state which it is */
    mpfr_ptr *rates;        /* by item, where a rule needs it, else NULL: k times term k */
    signed char *sides;     /* by item: the sign that a switch is taken to have */
    bool *resting;          /* by item: whether it is taken to stay at 0 under a root or a power */
    bool *live;             /* by item: whether the rates need it, on those sides */
    bool *watched;          /* by trigger: whether it is needed too */
    Expr *worked; /* in order, the items that have a term or a rate to be found in each order */
    size_t worked_count;
    mpfr_t scratch;
} Jet;

/* The precision and order that such a jet works with. */
mpfr_prec_t jet_precision(int bits);
size_t jet_order(int bits);

/* Borrows `list`. */
void jet_init(Jet *jet, const Recurrences *list, mpfr_srcptr parameters, int bits);
void jet_free(Jet *jet);
void jet_set_parameters(Jet *jet, mpfr_srcptr parameters);

/* Coefficients 0 to order. */
mpfr_ptr jet_state(const Jet *jet, size_t index);
static inline mpfr_ptr jet_item(const Jet *jet, Expr item)
{
    return jet->series[item];
}

/* Log2 of the largest size, against the state's, that a step may give term k. Later terms matter
 * less, so they are computed with fewer digits, and a longer step would expose that. */
double jet_allowance(const Jet *jet, size_t k);

/* Whether an item is a square root or a positive power, and so is 0 while its base is resting. */
bool jet_vanishes_with_its_base(const Jet *jet, Expr item);

/* Fills every series from the states' first coefficients, with each branch held on its side.
 * A staircase is held at the level in its own first coefficient, or takes one if that is NaN. */
void jet_expand(Jet *jet, mpfr_srcptr t);

/* The level that a staircase has where its argument is `argument`. */
void jet_level_at(const Jet *jet, mpfr_ptr out, Expr staircase, mpfr_srcptr argument);

/* Evaluates the states' polynomials `elapsed` after t, and every item from those states. */
void jet_probe(Jet *jet, mpfr_srcptr t, mpfr_srcptr elapsed);
mpfr_ptr jet_probed(const Jet *jet, mpfr_ptr series);
/* A series' polynomial, and its derivative. */
void jet_value(const Jet *jet, mpfr_ptr out, mpfr_srcptr series, mpfr_srcptr elapsed);
void jet_slope(const Jet *jet, mpfr_ptr out, size_t state, mpfr_srcptr elapsed);

/* Adds the states' polynomials to a dense output of JET_DENSE_TERMS terms. */
void jet_record(const Jet *jet, DenseOutput *dense, Wide start, double length);

#endif
