/* Solves a step's equations where Newton's method alone cannot. At the jump of a relaxation
 * oscillator, say, the nearby solution has ceased to exist and the only one is far away.
 *
 * With their slopes scaled by a share, the equations have a path of solutions that sets off from
 * z = 0 at share 0. It is followed by its length, and so round its folds, until the share is 1
 * (Allgower and Georg, Numerical Continuation Methods). Lengths are measured in the logarithm of
 * the share and in each state's own size. */
#ifndef KERNEL_STEPPERS_STIFF_CONTINUATION_H
#define KERNEL_STEPPERS_STIFF_CONTINUATION_H

#include "steppers/stiff/newton.h"

/* A point of the path, or a direction. */
typedef struct {
    real z[STAGES][DIM];
    double log_share;
} PathVector;

typedef struct {
    RunState *run;
    StepEquations *eq;
    Matrices *matrices;
    real sizes[DIM]; /* the largest so far */
} SolutionPath;

OUTLINE double path_product(const SolutionPath *path, const PathVector *a, const PathVector *b)
{
    double sum = a->log_share * b->log_share;
    for (int s = 0; s < STAGES; s++)
        for (int i = 0; i < DIM; i++)
            if (path->sizes[i] > 0)
                sum += (double)((a->z[s][i] / path->sizes[i]) * (b->z[s][i] / path->sizes[i]));
    return sum;
}

OUTLINE void path_move(PathVector *point, double length, PathVector *direction)
{
    correct(point->z, point->z, (scalar)length, direction->z);
    point->log_share += length * direction->log_share;
}

INLINE double path_length(const SolutionPath *path, const PathVector *vector)
{
    return sqrt(path_product(path, vector, vector));
}

/* Newton's correction at this share, and how the solution moves with the share's logarithm. */
OUTLINE void path_linearise(SolutionPath *path, const PathVector *point, PathVector *correction,
                            PathVector *tangent)
{
    StepEquations *eq = path->eq;
    scalar share = (scalar)exp(point->log_share);
    real terms[DIM];
    memcpy(eq->z, point->z, sizeof eq->z);
    residuals_at(path->run, eq, eq->z, correction->z);
    for (int s = 0; s < STAGES; s++)
        for (int i = 0; i < DIM; i++) {
            tangent->z[s][i] = share * (correction->z[s][i] + eq->z[s][i]);
            correction->z[s][i] = tangent->z[s][i] - eq->z[s][i];
        }
    linearise_fully(path->run, eq, share * eq->h, path->matrices, terms);
    solve_fully(path->matrices, correction->z, correction->z);
    solve_fully(path->matrices, tangent->z, tangent->z);
    correction->log_share = 0;
    tangent->log_share = 1;
    /* A state that is all rounding must not set the pace. */
    for (int i = 0; i < DIM; i++) {
        real own_rate = REAL(abs)(path->matrices->linear.jacobian.m[i][i]);
        real noise =
            (scalar)pow(EPSILON, 0.6) * terms[i] / (1 / (share * scalar_abs(eq->h)) + own_rate);
        path->sizes[i] =
            REAL(max)(REAL(abs)(eq->y[i]) + largest_of_stages(eq->z, i) + noise, path->sizes[i]);
    }
}

/* Brings a point back onto the path, at right angles to `heading`, and gives the tangent there. It
 * fails if the point is more than `reach` away, or the corrections do not shrink quickly. */
OUTLINE bool path_return(SolutionPath *path, PathVector *point, const PathVector *heading,
                         double reach, PathVector *tangent)
{
    const double close = 1e-3 * reach + 100 * EPSILON;
    real sizes[DIM];
    copy_state(sizes, path->sizes);
    for (;;) {
        PathVector correction;
        path_linearise(path, point, &correction, tangent);
        path_move(&correction,
                  -path_product(path, heading, &correction) / path_product(path, heading, tangent),
                  tangent);
        double distance = path_length(path, &correction);
        if (!(distance <= reach + close) || !isfinite(path_length(path, tangent))) {
            copy_state(path->sizes, sizes);
            return false;
        }
        path_move(point, 1, &correction);
        if (distance <= 2 * close)
            return true;
        reach = distance / 2 - close / 2;
    }
}

/* The determinant changes its sign at each fold, where the share turns back. */
OUTLINE PathVector path_heading(const SolutionPath *path, PathVector *tangent, bool reversed)
{
    const full_Factors *lu = &path->matrices->full;
    for (int k = 0; k < UNKNOWNS; k++)
        reversed ^= (lu->m[k][k] < 0) != (lu->pivots[k] != k);
    PathVector heading = {0};
    path_move(&heading, (reversed ? -1 : 1) / path_length(path, tangent), tangent);
    return heading;
}

/* Finds a share so small that the solution is near 0. */
OUTLINE bool path_start(SolutionPath *path, PathVector *point, PathVector *tangent)
{
    const PathVector along_share = {.log_share = 1};
    for (int depth = 2; depth < -log((double)SMALLEST) && !is_stopped(path->run);
         depth += 1 + depth / 4) {
        PathVector correction;
        *point = (PathVector){.log_share = -depth};
        for (int pass = 0; pass < 3; pass++) { /* which give sizes to the states that start at 0 */
            memset(path->sizes, 0, sizeof path->sizes);
            path_linearise(path, point, &correction, tangent);
            path_move(point, 1, &correction);
        }
        bool near = path_length(path, &correction) < 1;
        for (int i = 0; i < DIM; i++)
            near = near && path->matrices->linear.jacobian.m[i][i] * path->eq->h <
                               (scalar)(0.5 * exp(-point->log_share));
        if (near && path_return(path, point, &along_share, 0.1, tangent))
            return true;
    }
    return false;
}

OUTLINE bool solve_by_continuation(RunState *run, StepEquations *eq, Matrices *matrices)
{
    /* A turn that stays sharp over the shortest stride is a kink, or two folds at once. */
    const double longest = 1, shortest = 1e-5, least_cosine = 0.8;
    const int stride_limit = 2000, setbacks = 1;
    SolutionPath path = {run, eq, matrices, {0}};
    PathVector point, tangent;
    if (!path_start(&path, &point, &tangent))
        return false;
    PathVector heading = path_heading(&path, &tangent, false);
    double stride = longest / 4;
    bool reversed = false;
    for (int n = 0; n < stride_limit && stride > shortest / 4 && !is_stopped(run); n++) {
        PathVector next = point;
        if (point.log_share + stride * heading.log_share >= 0) {
            stride = fabs(point.log_share / heading.log_share);
            path_move(&next, -point.log_share / heading.log_share, &heading);
            memcpy(eq->z, next.z, sizeof eq->z);
            if (iterate_fully(run, eq, matrices, setbacks))
                return true;
            stride /= 2;
            continue;
        }
        path_move(&next, stride, &heading);
        bool is_short = stride < shortest;
        if (!path_return(&path, &next, &heading, is_short ? 100 * stride : stride / 2, &tangent)) {
            stride /= 2;
            continue;
        }
        PathVector turned = path_heading(&path, &tangent, reversed);
        double cosine = path_product(&path, &heading, &turned) / path_length(&path, &heading);
        if (cosine < least_cosine && !is_short) {
            stride /= 2;
            continue;
        }
        reversed ^= cosine < -least_cosine;
        heading = path_heading(&path, &tangent, reversed);
        point = next;
        stride = fmin(2 * stride, longest);
    }
    return false;
}

#endif
