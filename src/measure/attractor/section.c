/* The points are projected on a line, where the least mean move that turns one set into the other
 * (Wasserstein's distance) is the area between their cumulative distributions. Neighbouring points
 * are not independent, so its uncertainty comes from the spread between blocks of them. */
#include "measure/attractor/section.h"

#include <math.h>

#include "expr/tape.h"
#include "measure/rows.h"

enum { MOST_POINTS = 10000, MOST_NUMBERS = 1000000 };
enum { BLOCKS = 16, BINS = 256 };
enum { MOST_PAIRED = 12 }; /* with more coordinates, the lines are their axes alone */

/* The area between two samples of one distribution is 0.8 standard errors on average. */
static const double standard_errors = 3.5;
/* How much farther from the true points a run's may lie than one half of those does from the other.
 */
static const double spacings = 3;
enum { MOST_TRIED = 499 }; /* points, for their nearest; a prime, so that they cover any cycle */

LatestRows section_new(const System *system)
{
    size_t width = ROW_STATE + system->dim;
    return (LatestRows){.width = width,
                        .limit = MOST_NUMBERS / width < MOST_POINTS ? MOST_NUMBERS / width
                                                                    : MOST_POINTS};
}

bool state_wraps(const System *system, const double *values, size_t state)
{
    enum { PROBES = 3 };
    const double rounding = 1e-9;
    if (!system->states[state].angle)
        return false;
    size_t dim = system->dim;
    Tape tape = tape_new(system->graph, system->rhs, dim);
    double *point = allocate(3 * dim + tape.count, sizeof *point), *rates = point + dim;
    double *turned = rates + dim, *work = turned + dim;
    bool wraps = true;
    for (int probe = 1; probe <= PROBES; probe++) {
        for (size_t i = 0; i < dim; i++) /* away from a start that may be special */
            point[i] = values[system->parameter_count + i] + sin(probe * (i + 1.0)) / 8;
        tape_evaluate(&tape, probe, point, values, work, rates);
        point[state] += 2 * M_PI;
        tape_evaluate(&tape, probe, point, values, work, turned);
        for (size_t i = 0; i < dim; i++)
            wraps &= !(fabs(turned[i] - rates[i]) > rounding * fabs(rates[i]));
    }
    free(point);
    tape_free(&tape);
    return wraps;
}

/* A state in units of its range. One that wraps is a point on a circle, and so two coordinates. */
typedef struct {
    double *cells; /* by coordinate, and then by point */
    size_t count, coordinates;
} Cloud;

static Cloud cloud_of(const LatestRows *rows, size_t most, const SectionAxis *axes)
{
    size_t dim = rows->width - ROW_STATE;
    Cloud cloud = {.count = latest_count(rows) < most ? latest_count(rows) : most};
    cloud.cells = allocate(2 * dim * cloud.count, sizeof *cloud.cells);
    for (size_t i = 0; i < dim; i++) {
        if (!(axes[i].range > 0))
            continue;
        double *out = cloud.cells + cloud.coordinates * cloud.count;
        double range = axes[i].wraps ? fmin(axes[i].range, 2 * M_PI) : axes[i].range;
        for (size_t k = 0; k < cloud.count; k++) {
            double value = latest_row(rows, k)[ROW_STATE + i];
            out[k] = (axes[i].wraps ? cos(value) : value) / range;
            if (axes[i].wraps)
                out[cloud.count + k] = sin(value) / range;
        }
        cloud.coordinates += axes[i].wraps ? 2 : 1;
    }
    return cloud;
}

/* A unit vector, along one coordinate or a diagonal between two. */
typedef struct {
    size_t first, second;
    double first_weight, second_weight;
} Bearing;

static double along_line(const Cloud *cloud, Bearing line, size_t k)
{
    return line.first_weight * cloud->cells[line.first * cloud->count + k] +
           line.second_weight * cloud->cells[line.second * cloud->count + k];
}

/* The share of the points that lie before each bin's end, and the variance of that. */
typedef struct {
    double share[BINS], variance[BINS];
} Cumulative;

/* A point is shared between the two nearest bins, so a shift shows however small it is. */
static void accumulate(Cumulative *out, const Cloud *cloud, Bearing line, Extent extent)
{
    *out = (Cumulative){0};
    double squares[BINS] = {0};
    for (size_t block = 0; block < BLOCKS; block++) {
        size_t first = cloud->count * block / BLOCKS, end = cloud->count * (block + 1) / BLOCKS;
        double bins[BINS + 2] = {0}, before = 0;
        for (size_t k = first; k < end; k++) {
            double place = (along_line(cloud, line, k) - extent.low) / extent_span(extent) * BINS;
            size_t bin = (size_t)place;
            bins[bin] += 1 - (place - (double)bin);
            bins[bin + 1] += place - (double)bin;
        }
        for (size_t bin = 0; bin < BINS; bin++) {
            before += bins[bin];
            out->share[bin] += before / (double)cloud->count;
            squares[bin] += before * before / (double)(end - first) / (double)cloud->count;
        }
    }
    for (size_t bin = 0; bin < BINS; bin++)
        out->variance[bin] =
            fmax(0, squares[bin] - out->share[bin] * out->share[bin]) / (BLOCKS - 1);
}

static void widen_gap(SectionGap *gap, const Cloud clouds[2], Bearing line)
{
    Extent extent = no_extent;
    for (const Cloud *cloud = clouds; cloud < clouds + 2; cloud++)
        for (size_t k = 0; k < cloud->count; k++)
            extent_add(&extent, along_line(cloud, line, k));
    if (!(extent_span(extent) > 0 && isfinite(extent_span(extent))))
        return;
    Cumulative a, b;
    accumulate(&a, &clouds[0], line, extent);
    accumulate(&b, &clouds[1], line, extent);
    double area = 0, error = 0, width = extent_span(extent) / BINS;
    for (size_t bin = 0; bin < BINS; bin++) {
        area += width * fabs(a.share[bin] - b.share[bin]);
        error += width * sqrt(a.variance[bin] + b.variance[bin]);
    }
    gap->distance = fmax(gap->distance, area);
    gap->scatter = fmax(gap->scatter, standard_errors * error);
}

SectionGap section_gap(const LatestRows *a, const LatestRows *b, size_t count,
                       const SectionAxis *axes)
{
    Cloud clouds[2] = {cloud_of(a, count, axes), cloud_of(b, count, axes)};
    size_t coordinates = clouds[0].coordinates;
    SectionGap gap = {0, 0};
    for (size_t i = 0; i < coordinates; i++) {
        widen_gap(&gap, clouds, (Bearing){i, i, 1, 0});
        for (size_t j = 0; j < i && coordinates <= MOST_PAIRED; j++) {
            widen_gap(&gap, clouds, (Bearing){i, j, M_SQRT1_2, M_SQRT1_2});
            widen_gap(&gap, clouds, (Bearing){i, j, M_SQRT1_2, -M_SQRT1_2});
        }
    }
    free(clouds[0].cells);
    free(clouds[1].cells);
    return gap;
}

/* The mean distance from the points of `from` before `from_end` to the nearest of `to` from `first`
 * on. */
static double mean_nearest(const Cloud *from, size_t from_end, const Cloud *to, size_t first)
{
    size_t tried = from_end < MOST_TRIED ? from_end : MOST_TRIED, count = to->count - first;
    double *squares = allocate(count, sizeof *squares), sum = 0;
    for (size_t n = 0; n < tried; n++) {
        memset(squares, 0, count * sizeof *squares);
        for (size_t c = 0; c < to->coordinates; c++) {
            const double *others = to->cells + c * to->count + first;
            double own = from->cells[c * from->count + n * from_end / tried];
            for (size_t k = 0; k < count; k++)
                squares[k] += (others[k] - own) * (others[k] - own);
        }
        sum += sqrt(extent_of(squares, 1, count).low);
    }
    free(squares);
    return sum / (double)tried;
}

SectionGap section_smear(const LatestRows *points, const LatestRows *truth, const SectionAxis *axes)
{
    Cloud own = cloud_of(points, SIZE_MAX, axes), true_cloud = cloud_of(truth, SIZE_MAX, axes);
    size_t half = true_cloud.count / 2;
    SectionGap gap = {mean_nearest(&own, own.count, &true_cloud, 0),
                      spacings * mean_nearest(&true_cloud, half, &true_cloud, half)};
    free(own.cells);
    free(true_cloud.cells);
    return gap;
}
