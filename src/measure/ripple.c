#include "measure/ripple.h"

#include <math.h>

#include <gsl/gsl_multifit.h>
#include <gsl/gsl_sf_legendre.h>

enum { TERMS = 7, FEWEST_POINTS = 4 * TERMS };

double ripple_of(const double *times, const double *values, size_t count)
{
    double span = count >= FEWEST_POINTS ? times[count - 1] - times[0] : 0;
    if (!(span > 0))
        return NAN;

    gsl_matrix *basis = gsl_matrix_alloc(count, TERMS);
    gsl_vector *weights = gsl_vector_alloc(count);
    for (size_t i = 0; i < count; i++) {
        /* Legendre polynomials keep the fit well conditioned; the weights are the trapezoid's. */
        double x = fmin(1, 2 * (times[i] - times[0]) / span - 1);
        gsl_sf_legendre_Pl_array(TERMS - 1, x, gsl_matrix_ptr(basis, i, 0));
        double covered = times[i + 1 < count ? i + 1 : i] - times[i > 0 ? i - 1 : i];
        gsl_vector_set(weights, i, covered / (2 * span));
    }

    gsl_vector_const_view observed = gsl_vector_const_view_array(values, count);
    gsl_vector *fit = gsl_vector_alloc(TERMS);
    gsl_matrix *covariance = gsl_matrix_alloc(TERMS, TERMS);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(count, TERMS);
    double mean_square = NAN;
    int status =
        gsl_multifit_wlinear(basis, weights, &observed.vector, fit, covariance, &mean_square, work);

    gsl_multifit_linear_free(work);
    gsl_matrix_free(covariance);
    gsl_vector_free(fit);
    gsl_vector_free(weights);
    gsl_matrix_free(basis);
    return status == GSL_SUCCESS ? sqrt(mean_square) : NAN;
}
