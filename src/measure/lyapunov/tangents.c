#include "measure/lyapunov/tangents.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include <gsl/gsl_cblas.h>

#include "base/memory.h"
#include "measure/lyapunov/neighbour.h"

/* A central difference is best over the cube root of the rounding. This share of that trades its
 * steady error, which a sheared regular motion would magnify, for a random one. */
static const double offset_share = 0.05;
/* A leg is smooth if the nearby runs' midpoint ends this close to the run, beside their distance.
 */
static const double most_bend = 1e-4;
/* Rounding builds up to this many times one rounding in a leg. */
static const double leg_roundings = 30;
/* Nearby runs start no closer than makes that this share of their distance. */
static const double most_noise = 0.01;
/* A tangent that shrinks by more than this at once cannot be told from one that is wiped out. */
static const double least_stretch = 1e-7;
/* How far a step may differ from two half steps in what it does to a tangent. */
static const double most_step_error = 1e-4;

struct Tangents {
    const Orbit *orbit;
    const OrbitSurvey *survey;
    Neighbour *neighbour;
    size_t count, size, width;
    double *vectors, *images;       /* `count` of `size` numbers each */
    double *spare, *along, *slip;   /* one each: see find_slip */
    double *above, *below, *middle; /* points */
    size_t intact, intact_images;   /* how many, from the first, were not just wiped out */
    bool may_slip;
    bool has_middle; /* the leg's own start has been carried to it */
    double rounding; /* of the leg's points, in their scales */
    double noise;    /* the most that this leaves in any of the leg's images */
    double slack;    /* the errors that an adaptive run allows itself */
};

/* Takes the earlier vectors out of vector j, normalises it, and gives the length that it had. */
static double orthonormalise(const Tangents *tangents, double *vectors, size_t j)
{
    int size = (int)tangents->size;
    double *own = vectors + j * tangents->size;
    for (const double *earlier = vectors; earlier < own; earlier += size)
        cblas_daxpy(size, -cblas_ddot(size, earlier, 1, own, 1), earlier, 1, own, 1);
    double length = cblas_dnrm2(size, own, 1);
    cblas_dscal(size, 1 / length, own, 1);
    return length;
}

/* A direction that no symmetry of a system shares. A held parameter may be a mode or a count, so it
 * differs only once an event has made it do so. */
static void seed(const Tangents *tangents, double *vectors, size_t j)
{
    for (size_t i = 0; i < tangents->size; i++)
        vectors[j * tangents->size + i] = i < tangents->orbit->system->dim
                                              ? sin((double)((i + 1) * (i + 2) * (j + 1) + j * j))
                                              : 0;
    orthonormalise(tangents, vectors, j);
}

Tangents *tangents_new(const Orbit *orbit, const OrbitSurvey *survey, size_t count)
{
    size_t size = survey->axis_count, width = row_width(orbit->system);
    Tangents *tangents = allocate(1, sizeof *tangents);
    *tangents = (Tangents){orbit, survey, neighbour_new(orbit), count, size, .width = width};
    tangents->vectors = allocate((2 * count + 3) * size + 3 * width, sizeof(double));
    tangents->images = tangents->vectors + count * size;
    tangents->spare = tangents->images + count * size;
    tangents->along = tangents->spare + size;
    tangents->slip = tangents->along + size;
    tangents->above = tangents->slip + size;
    tangents->below = tangents->above + width;
    tangents->middle = tangents->below + width;
    tangents->slack = orbit->scheme->adaptive ? fmin(10 * orbit->problem.tolerance, 0.03) : 0;
    tangents->intact = count;
    tangents->may_slip = orbit->scheme->adaptive && is_autonomous(orbit->system);
    for (size_t j = 0; j < count; j++)
        seed(tangents, tangents->vectors, j);
    return tangents;
}

void tangents_free(Tangents *tangents)
{
    neighbour_free(tangents->neighbour);
    free(tangents->vectors);
    free(tangents);
}

/* Of the largest state, in its scale. */
static double point_size(const Tangents *tangents, const double *point)
{
    double largest = 0;
    for (size_t i = 0; i < tangents->orbit->system->dim; i++)
        largest = fmax(largest, fabs(point[ROW_STATE + i]) / tangents->survey->axes[i].scale);
    return largest;
}

static void start_leg(Tangents *tangents, const double *row)
{
    const Orbit *orbit = tangents->orbit;
    bool locates = orbit->scheme->locate_events; /* then the time of a crossing is rounded too */
    double clock = locates ? row[ROW_TIME] / tangents->survey->time_scale : 0;
    tangents->rounding = DBL_EPSILON * fmax(fmax(1, clock), point_size(tangents, row));
    tangents->noise = 0;
    tangents->has_middle = false;
}

static bool carry(const Tangents *tangents, double *point, const double *row, const double *vector,
                  double offset)
{
    memcpy(point, row, tangents->width * sizeof *row);
    for (size_t i = 0; i < tangents->size; i++)
        point[tangents->survey->axes[i].place] +=
            offset * vector[i] * tangents->survey->axes[i].scale;
    return neighbour_carry(tangents->neighbour, point);
}

/* How far the nearby runs' midpoint is from `centre`, beside their distance at either end. */
static double bend_from(const Tangents *tangents, const double *centre, double offset)
{
    double miss = 0, distance = 0;
    for (size_t i = 0; i < tangents->size; i++) {
        const OrbitAxis *axis = &tangents->survey->axes[i];
        double above = (tangents->above[axis->place] - centre[axis->place]) / axis->scale / offset;
        double below = (tangents->below[axis->place] - centre[axis->place]) / axis->scale / offset;
        miss += (above + below) * (above + below);
        distance += (above - below) * (above - below);
    }
    return sqrt(miss / fmax(distance, 4));
}

/* The run's own row at the end of the leg usually saves carrying its start there. */
static bool is_straight(Tangents *tangents, const double *row, const double *end, double offset,
                        double noise)
{
    double allowed = most_bend + tangents->slack + noise;
    if (end && bend_from(tangents, end, offset) <= allowed)
        return true;
    if (!tangents->has_middle)
        tangents->has_middle = carry(tangents, tangents->middle, row, tangents->vectors, 0);
    return tangents->has_middle && bend_from(tangents, tangents->middle, offset) <= allowed;
}

/* The planned leg's derivative along a vector. The nearby runs start closer and closer until the
 * leg is smooth between them; the last try is for a motion that has all but died away. `end` is the
 * run's row at the end, or NULL. `image` may be `vector`. */
static LegKind differentiate(Tangents *tangents, const double *row, const double *end,
                             const double *vector, double *image)
{
    const double size = point_size(tangents, row), shares[] = {1, 0.03, 1e-3, 3e-5, size};
    LegKind kind = LEG_FAILED;
    double offset = 0, noise = 0;
    for (size_t k = 0; k < COUNT_OF(shares) && kind != LEG_SMOOTH; k++) {
        double closer = shares[k] * offset_share * cbrt(tangents->rounding);
        double rounding = k + 1 < COUNT_OF(shares) ? tangents->rounding : DBL_EPSILON * size;
        if (k > 0 && !(closer < offset && leg_roundings * rounding < most_noise * closer))
            continue;
        offset = closer;
        noise = leg_roundings * rounding / offset;
        bool carried = carry(tangents, tangents->above, row, vector, offset) &&
                       carry(tangents, tangents->below, row, vector, -offset);
        kind = !carried                                         ? LEG_FAILED
               : is_straight(tangents, row, end, offset, noise) ? LEG_SMOOTH
                                                                : LEG_ROUGH;
    }
    for (size_t i = 0; i < tangents->size; i++) {
        const OrbitAxis *axis = &tangents->survey->axes[i];
        image[i] = (tangents->above[axis->place] - tangents->below[axis->place]) / axis->scale /
                   (2 * offset);
        kind = isfinite(image[i]) ? kind : LEG_FAILED;
    }
    tangents->noise = fmax(tangents->noise, noise);
    return kind;
}

static void scaled_rates(const Tangents *tangents, const double *row, double *out)
{
    const double *rates = neighbour_rates(tangents->neighbour, row);
    for (size_t i = 0; i < tangents->size; i++)
        out[i] = i < tangents->orbit->system->dim ? rates[i] / tangents->survey->axes[i].scale : 0;
}

/* Without time in the system, an adaptive run that starts a moment further along is the same run.
 * One that repeats its steps is not quite, and a sheared motion, such as Kepler's, would turn that
 * into an exponent. So this finds the direction `along` the motion, and the `slip` to add to its
 * image. False if that is no small correction, as where the rates are mostly error. */
static bool find_slip(Tangents *tangents, const double *row, const double *end)
{
    const double largest_share = 0.1;
    int size = (int)tangents->size;
    scaled_rates(tangents, row, tangents->along);
    double speed = orthonormalise(tangents, tangents->along, 0);
    if (!(speed > 0) ||
        differentiate(tangents, row, end, tangents->along, tangents->spare) != LEG_SMOOTH)
        return false;
    scaled_rates(tangents, end, tangents->slip);
    cblas_dscal(size, 1 / speed, tangents->slip, 1);
    cblas_daxpy(size, -1, tangents->spare, 1, tangents->slip, 1);
    return cblas_dnrm2(size, tangents->slip, 1) <=
           largest_share * cblas_dnrm2(size, tangents->spare, 1);
}

LegKind tangents_try_leg(Tangents *tangents, const double *rows, size_t last, double *stretches)
{
    size_t size = tangents->size;
    LegKind worst = LEG_SMOOTH;
    neighbour_plan(tangents->neighbour, rows, last);
    start_leg(tangents, rows);
    const double *end = rows + last * tangents->width;
    tangents->intact_images = tangents->count;
    bool slips = tangents->may_slip && find_slip(tangents, rows, end);
    for (size_t j = 0; j < tangents->count && worst != LEG_FAILED; j++) {
        double *vector = tangents->vectors + j * size, *image = tangents->images + j * size;
        LegKind kind = differentiate(tangents, rows, end, vector, image);
        if (slips)
            cblas_daxpy((int)size, cblas_ddot((int)size, vector, 1, tangents->along, 1),
                        tangents->slip, 1, image, 1);
        /* One that was wiped out may point off a surface that the run is stuck to. */
        if (kind < worst && (j < tangents->intact || kind == LEG_FAILED))
            worst = kind;
        double length = orthonormalise(tangents, tangents->images, j);
        stretches[j] = length > fmax(least_stretch, tangents->noise) ? log(length) : -INFINITY;
        if (isinf(stretches[j])) {
            seed(tangents, tangents->images, j);
            tangents->intact_images = j < tangents->intact_images ? j : tangents->intact_images;
        }
    }
    return worst;
}

void tangents_accept_leg(Tangents *tangents)
{
    tangents->intact = tangents->intact_images;
    memcpy(tangents->vectors, tangents->images, tangents->count * tangents->size * sizeof(double));
}

static bool differentiate_steps(Tangents *tangents, const double *row, double h, int steps,
                                const double *vector, double *image)
{
    neighbour_plan_steps(tangents->neighbour, row[ROW_TIME], row[ROW_TIME] + h, steps);
    tangents->has_middle = false;
    return differentiate(tangents, row, NULL, vector, image) == LEG_SMOOTH;
}

/* A stiff method is meant to step over the quick modes. So only its first tangent is tested, once
 * two steps have taken those modes out of it. */
bool tangents_follow_step(Tangents *tangents, const double *row, double h)
{
    bool stiff = tangents->orbit->scheme->method->traits & METHOD_NEEDS_JACOBIAN;
    int size = (int)tangents->size;
    double instant = fmax(1e-8 * h, 1e3 * DBL_EPSILON * row[ROW_TIME]);
    double *halved = tangents->images, *whole = tangents->spare;
    start_leg(tangents, row);
    for (size_t j = 0; j < (stiff ? 1 : tangents->count); j++) {
        memcpy(whole, tangents->vectors + j * tangents->size, tangents->size * sizeof *whole);
        if (tangents->orbit->scheme->stabilise == STABILISE_PROJECT) /* onto the constraints here */
            differentiate_steps(tangents, row, instant, 1, whole, whole);
        for (int n = 0; stiff && n < 2; n++) {
            differentiate_steps(tangents, row, h, 1, whole, whole);
            if (!(orthonormalise(tangents, whole, 0) > tangents->noise))
                return false;
        }
        if (!differentiate_steps(tangents, row, h, 2, whole, halved) ||
            !differentiate_steps(tangents, row, h, 1, whole, whole))
            continue; /* a switch is in the way, and this says nothing of the step */
        cblas_daxpy(size, -1, halved, 1, whole, 1);
        if (cblas_dnrm2(size, whole, 1) >
            (most_step_error + tangents->slack) * cblas_dnrm2(size, halved, 1) + tangents->noise)
            return false;
    }
    return true;
}

const double *tangents_leading(const Tangents *tangents)
{
    return tangents->vectors;
}
