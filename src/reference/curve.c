#include "reference/curve.h"

#include <math.h>

#include "base/memory.h"

enum { PIECE_START, PIECE_START_REST, PIECE_LENGTH, PIECE_COEFFICIENTS };
enum { CURVE_BYTE_LIMIT = 64 << 20, BOUND_SAMPLES = 8 };

size_t curve_piece_size(const Curve *curve)
{
    return PIECE_COEFFICIENTS + curve->terms * curve->dim;
}

size_t curve_capacity(const Curve *curve)
{
    return CURVE_BYTE_LIMIT / (curve_piece_size(curve) * sizeof(double));
}

static double *piece_at(const Curve *curve, size_t index)
{
    return curve->pieces + index * curve_piece_size(curve);
}

double *curve_add(Curve *curve, Wide start, double length)
{
    /* A piece too short to hold a double's worth of time gives way to the next. */
    if (curve->count == 0 || piece_at(curve, curve->count - 1)[PIECE_START] < start.hi) {
        size_t bytes = curve_piece_size(curve) * sizeof(double);
        curve->pieces = grow_array(curve->pieces, curve->count++, bytes);
    }
    double *piece = piece_at(curve, curve->count - 1);
    piece[PIECE_START] = start.hi;
    piece[PIECE_START_REST] = start.mid;
    piece[PIECE_LENGTH] = length;
    return piece + PIECE_COEFFICIENTS;
}

void curve_free(Curve *curve)
{
    free(curve->pieces);
    *curve = (Curve){.dim = curve->dim, .terms = curve->terms};
}

static const double *find_piece(const Curve *curve, double t)
{
    size_t first = 0;
    for (size_t count = curve->count; count > 1; count -= count / 2)
        if (piece_at(curve, first + count / 2)[PIECE_START] <= t)
            first += count / 2;
    return piece_at(curve, first);
}

static void evaluate_piece(const Curve *curve, const double *piece, double fraction, double *state)
{
    /* Three interleaved Horner sums, since one alone waits on each of its own results. */
    size_t dim = curve->dim;
    double cube = fraction * fraction * fraction;
    for (size_t i = 0; i < dim; i++) {
        double first = 0, second = 0, third = 0;
        for (size_t k = curve->terms; k > 0; k -= 3) {
            const double *three = piece + PIECE_COEFFICIENTS + (k - 3) * dim + i;
            first = first * cube + three[0];
            second = second * cube + three[dim];
            third = third * cube + three[2 * dim];
        }
        state[i] = first + fraction * (second + fraction * third);
    }
}

void curve_at(const Curve *curve, double t, double *state)
{
    double periods = 0, rest = 0;
    if (curve->period.hi > 0) {
        periods = floor(t / curve->period.hi);
        t = fma(-periods, curve->period.hi, t);
        rest = -periods * curve->period.mid;
    }
    const double *piece = find_piece(curve, t);
    double elapsed = (t - piece[PIECE_START]) + (rest - piece[PIECE_START_REST]);
    double fraction = elapsed / piece[PIECE_LENGTH];
    if (curve->period.hi == 0)
        fraction = fraction < 0 ? 0 : fraction > 1 ? 1 : fraction;
    evaluate_piece(curve, piece, fraction, state);
    state[curve->turning] += periods * curve->advance;
}

void curve_extend_bounds(const Curve *curve, double *low, double *high)
{
    double *state = allocate(curve->dim, sizeof *state);
    for (size_t p = 0; p < curve->count; p++)
        for (int sample = 0; sample < BOUND_SAMPLES; sample++) {
            evaluate_piece(curve, piece_at(curve, p), (double)sample / BOUND_SAMPLES, state);
            for (size_t i = 0; i < curve->dim; i++) {
                low[i] = fmin(low[i], state[i]);
                high[i] = fmax(high[i], state[i]);
            }
        }
    free(state);
}
