#include "reference/dense_output.h"

#include <math.h>

#include "base/memory.h"

enum { PIECE_START, PIECE_START_REST, PIECE_LENGTH, PIECE_COEFFICIENTS };
enum { CURVE_BYTE_LIMIT = 64 << 20, BOUND_SAMPLES = 8, PIECE_SAMPLES = 3 };

size_t dense_piece_size(const DenseOutput *dense)
{
    return PIECE_COEFFICIENTS + dense->terms * dense->dim;
}

size_t dense_capacity(const DenseOutput *dense)
{
    return CURVE_BYTE_LIMIT / (dense_piece_size(dense) * sizeof(double));
}

static double *piece_at(const DenseOutput *dense, size_t index)
{
    return dense->pieces + index * dense_piece_size(dense);
}

double *dense_add(DenseOutput *dense, Wide start, double length)
{
    /* A piece too short to hold a double's worth of time gives way to the next. */
    if (dense->count == 0 || piece_at(dense, dense->count - 1)[PIECE_START] < start.hi) {
        size_t bytes = dense_piece_size(dense) * sizeof(double);
        dense->pieces = grow_array(dense->pieces, dense->count++, bytes);
    }
    double *piece = piece_at(dense, dense->count - 1);
    piece[PIECE_START] = start.hi;
    piece[PIECE_START_REST] = start.mid;
    piece[PIECE_LENGTH] = length;
    return piece + PIECE_COEFFICIENTS;
}

void dense_free(DenseOutput *dense)
{
    free(dense->pieces);
    *dense = (DenseOutput){.dim = dense->dim, .terms = dense->terms};
}

static const double *find_piece(const DenseOutput *dense, double t)
{
    size_t first = 0;
    for (size_t count = dense->count; count > 1; count -= count / 2)
        if (piece_at(dense, first + count / 2)[PIECE_START] <= t)
            first += count / 2;
    return piece_at(dense, first);
}

static void evaluate_piece(const DenseOutput *dense, const double *piece, double fraction,
                           double *state)
{
    /* Three interleaved Horner sums, since one alone waits on each of its own results. */
    size_t dim = dense->dim;
    double cube = fraction * fraction * fraction;
    for (size_t i = 0; i < dim; i++) {
        double first = 0, second = 0, third = 0;
        for (size_t k = dense->terms; k > 0; k -= 3) {
            const double *three = piece + PIECE_COEFFICIENTS + (k - 3) * dim + i;
            first = first * cube + three[0];
            second = second * cube + three[dim];
            third = third * cube + three[2 * dim];
        }
        state[i] = first + fraction * (second + fraction * third);
    }
}

void dense_at(const DenseOutput *dense, double t, double *state)
{
    double periods = 0, rest = 0;
    if (dense->period.hi > 0) {
        periods = floor(t / dense->period.hi);
        t = fma(-periods, dense->period.hi, t);
        rest = -periods * dense->period.mid;
    }
    const double *piece = find_piece(dense, t);
    double elapsed = (t - piece[PIECE_START]) + (rest - piece[PIECE_START_REST]);
    double fraction = elapsed / piece[PIECE_LENGTH];
    if (dense->period.hi == 0)
        fraction = fraction < 0 ? 0 : fraction > 1 ? 1 : fraction;
    evaluate_piece(dense, piece, fraction, state);
    state[dense->turning] += periods * dense->advance;
}

double dense_next_time(const DenseOutput *dense, double t)
{
    double period = dense->period.hi, periods = period > 0 ? floor(t / period) : 0;
    const double *last = piece_at(dense, dense->count - 1);
    for (const double *piece = find_piece(dense, fma(-periods, period, t)); piece <= last;
         piece += dense_piece_size(dense)) {
        double start = fma(periods, period, piece[PIECE_START]);
        if (start > t)
            return start;
    }
    return period > 0 ? fmax((periods + 1) * period, nextafter(t, INFINITY)) : INFINITY;
}

double dense_next_sample(const DenseOutput *dense, double t)
{
    const double *piece = find_piece(dense, t);
    double start = piece[PIECE_START], spacing = piece[PIECE_LENGTH] / PIECE_SAMPLES;
    double index = round((t - start) / spacing) + 1;
    double next = index < PIECE_SAMPLES ? start + index * spacing : t;
    return next > t ? next : dense_next_time(dense, t);
}

void dense_extend_bounds(const DenseOutput *dense, double until, double *low, double *high)
{
    double *state = allocate(dense->dim, sizeof *state);
    for (size_t p = 0; p < dense->count && piece_at(dense, p)[PIECE_START] < until; p++) {
        const double *piece = piece_at(dense, p);
        double share = fmin(1, (until - piece[PIECE_START]) / piece[PIECE_LENGTH]);
        for (int sample = 0; sample <= BOUND_SAMPLES; sample++) {
            evaluate_piece(dense, piece, share * sample / BOUND_SAMPLES, state);
            for (size_t i = 0; i < dense->dim; i++) {
                low[i] = fmin(low[i], state[i]);
                high[i] = fmax(high[i], state[i]);
            }
        }
    }
    free(state);
}

double *dense_sizes(const DenseOutput *dense, double until)
{
    double *low = allocate(dense->dim, sizeof *low), *high = allocate(dense->dim, sizeof *high);
    dense_extend_bounds(dense, until, low, high);
    for (size_t i = 0; i < dense->dim; i++)
        high[i] = fmax(high[i], -low[i]);
    free(low);
    return high;
}

DenseOutput dense_copy(const DenseOutput *dense, double until)
{
    DenseOutput copy = *dense;
    while (copy.count > 0 && piece_at(dense, copy.count - 1)[PIECE_START] >= until)
        copy.count--;
    copy.pieces = copy.count > 0 ? duplicate(dense->pieces, copy.count * dense_piece_size(dense),
                                             sizeof(double))
                                 : NULL;
    return copy;
}
