/* The Taylor series of a system's solution through one point, in MPFR. */
#ifndef REFERENCE_JET_H
#define REFERENCE_JET_H

#include "reference/curve.h"
#include "reference/recurrence.h"

/* JET_CURVE_TERMS coefficients of a step carry it to a double's accuracy. */
enum { JET_BITS_LIMIT = 2400, JET_CURVE_TERMS = 24 };

typedef struct {
    const Recurrences *list;
    int bits; /* a step is meant to be good to 2^-bits of the state's size */
    size_t dim, order;
    mpfr_ptr states, items; /* series, each followed by a slot for jet_probe */
    signed char *sides;     /* by item: the sign that a switch is taken to have */
    mpfr_t scratch;
} Jet;

/* The precision and order that such a jet works with. */
mpfr_prec_t jet_precision(int bits);
size_t jet_order(int bits);

/* Borrows `list`. */
void jet_init(Jet *jet, const Recurrences *list, mpfr_srcptr parameters, int bits);
void jet_free(Jet *jet);

/* Coefficients 0 to order. */
mpfr_ptr jet_state(const Jet *jet, size_t index);
mpfr_ptr jet_item(const Jet *jet, Expr item);

/* Log2 of the largest size, against the state's, that a step may give term k. Later terms matter
 * less, so they are computed with fewer digits, and a longer step would expose that. */
double jet_allowance(const Jet *jet, size_t k);

/* Fills every series from the states' first coefficients, with each branch held on its side. */
void jet_expand(Jet *jet, mpfr_srcptr t);

/* Evaluates the states' polynomials `elapsed` after t, and every item from those states. */
void jet_probe(Jet *jet, mpfr_srcptr t, mpfr_srcptr elapsed);
mpfr_ptr jet_probed(const Jet *jet, mpfr_ptr series);
/* A series' polynomial, and its derivative. */
void jet_value(const Jet *jet, mpfr_ptr out, mpfr_srcptr series, mpfr_srcptr elapsed);
void jet_slope(const Jet *jet, mpfr_ptr out, size_t state, mpfr_srcptr elapsed);

/* Adds the states' polynomials to a curve of JET_CURVE_TERMS terms. */
void jet_record(const Jet *jet, Curve *curve, Wide start, double length);

#endif
