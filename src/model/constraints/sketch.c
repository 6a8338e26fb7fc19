/* What the constraints add to a drawing: which links are rods and strings, where the walls are, and
 * the bobs themselves if there is no [drawing]. Shapes are recognised by their values near the
 * start, so it does not matter how a residual was typed. */
#include "model/builder.h"

#include <math.h>

#include "base/memory.h"
#include "expr/subgraph.h"
#include "expr/tape.h"
#include "model/constraints/constraints.h"
#include "model/constraints/points.h"
#include "model/values.h"

enum { SAMPLES = 4 };
static const double agreement = 1e-9;

typedef struct {
    Builder *builder;
    System *system;
    ExprGraph *graph;
    double *values; /* the defaults */
    double size;    /* of the coordinates at the start */
} Sketch;

/* The roots at each of SAMPLES states near the start. The caller frees them. */
static double *sample(const Sketch *sketch, const Expr *roots, size_t count)
{
    const System *system = sketch->system;
    Tape tape = tape_new(sketch->graph, roots, count);
    double *out = allocate(SAMPLES * count + system->dim + tape.count, sizeof *out);
    double *state = out + SAMPLES * count, *work = state + system->dim;
    unsigned short seed[3] = {1, 2, 3};
    for (size_t s = 0; s < SAMPLES; s++) {
        for (size_t i = 0; i < system->dim; i++)
            state[i] = sketch->values[system->parameter_count + i] +
                       sketch->size * (erand48(seed) - 0.5) / 8;
        tape_evaluate(&tape, 0, state, sketch->values, work, out + s * count);
    }
    tape_free(&tape);
    return out;
}

static Expr by_coordinate(const Sketch *sketch, Expr expr, size_t j)
{
    return expr_derivative(sketch->graph, expr, expr_leaf(sketch->graph, OP_STATE, (uint32_t)j));
}

static Expr sum_of_squares(ExprGraph *graph, Expr a, Expr b)
{
    return expr_add(graph, expr_mul(graph, a, a), expr_mul(graph, b, b));
}

/* Whether constraint k fixes the length of a bob's link, or bounds it from above: then the two have
 * parallel gradients. */
static bool holds_link(const Sketch *sketch, size_t k, const Bob *bob)
{
    if (bob->anchor_x == EXPR_NONE)
        return false;
    const Constraints *set = sketch->system->constraints;
    ExprGraph *graph = sketch->graph;
    size_t n = sketch->system->dof;
    Expr length = sum_of_squares(graph, expr_sub(graph, bob->x, bob->anchor_x),
                                 expr_sub(graph, bob->y, bob->anchor_y));
    Expr *roots = allocate(2 * n, sizeof *roots);
    for (size_t j = 0; j < n; j++) {
        roots[j] = set->gradients[k * n + j];
        roots[n + j] = by_coordinate(sketch, length, j);
    }
    double *at = sample(sketch, roots, 2 * n);
    bool parallel = true;
    for (const double *a = at, *b = at + n; a < at + SAMPLES * 2 * n; a += 2 * n, b += 2 * n) {
        double dot = 0, a_size = 0, b_size = 0;
        for (size_t j = 0; j < n; j++) {
            dot += a[j] * b[j];
            a_size = hypot(a_size, a[j]);
            b_size = hypot(b_size, b[j]);
        }
        parallel &= (set->items[k].one_sided ? dot : fabs(dot)) > (1 - agreement) * a_size * b_size;
    }
    free(at);
    free(roots);
    return parallel;
}

static bool uses_coordinate(const Sketch *sketch, size_t k, size_t j)
{
    const System *system = sketch->system;
    return !expr_is_zero(sketch->graph, system->constraints->gradients[k * system->dof + j]);
}

/* The one coordinate that a part of a bob's position follows, but for an offset; else `dof`. */
static size_t followed_coordinate(const Sketch *sketch, Expr part)
{
    size_t n = sketch->system->dof, found = n;
    for (size_t j = 0; j < n; j++) {
        Expr slope = by_coordinate(sketch, part, j);
        if (expr_is_zero(sketch->graph, slope))
            continue;
        if (found < n || !expr_equals(sketch->graph, slope, 1))
            return n;
        found = j;
    }
    return found;
}

/* The residual of constraint k at a point of the drawing, if it is about this bob's position alone;
 * else 0. */
static Expr wall_of(const Sketch *sketch, size_t k, const Bob *bob)
{
    const System *system = sketch->system;
    ExprGraph *graph = sketch->graph;
    Expr *states = allocate(system->dim, sizeof *states), wall = expr_integer(graph, 0);
    Expr parts[] = {bob->x, bob->y};
    size_t followed[] = {followed_coordinate(sketch, bob->x), followed_coordinate(sketch, bob->y)};
    bool alone = true;
    for (uint32_t j = 0; j < system->dim; j++) {
        states[j] = expr_leaf(graph, OP_STATE, j);
        if (j >= system->dof || !uses_coordinate(sketch, k, j))
            continue;
        size_t axis = j == followed[1];
        alone &= j == followed[axis];
        states[j] = expr_add(graph, constraint_input(system, axis),
                             expr_sub(graph, states[j], parts[axis]));
    }
    if (alone)
        expr_substitute(graph, &system->constraints->residuals[k], 1, states, &wall);
    free(states);
    return wall;
}

/* A bob for each point, seen from the side, or for a lone coordinate, as a height. */
static void add_points(const Sketch *sketch)
{
    System *system = sketch->system;
    Expr zero = expr_integer(sketch->graph, 0);
    for (size_t i = 0; i < system->dof; i++) {
        Expr parts[] = {zero, zero};
        bool first = axis_of(system->states[i].name) || system->dof == 1, has_z = false;
        for (uint32_t j = 0; j < system->dof && first; j++) {
            if (j != i && !same_point(system->states[i].name, system->states[j].name))
                continue;
            char axis = axis_of(system->states[j].name);
            first = j >= i;
            if (axis != 'y' || !has_z)
                parts[axis != 'x'] = expr_leaf(sketch->graph, OP_STATE, j);
            has_z |= axis == 'z';
        }
        if (first)
            *APPEND(system->bobs, system->bob_count) =
                (Bob){parts[0], parts[1], .anchor_x = EXPR_NONE, .anchor_y = EXPR_NONE,
                      .tension = EXPR_NONE};
    }
}

/* Anchors a bob at the centre of curvature of constraint k, if that stays put as the bob moves. */
static bool anchor_at_centre(const Sketch *sketch, size_t k, Bob *bob)
{
    const System *system = sketch->system;
    ExprGraph *graph = sketch->graph;
    size_t i = followed_coordinate(sketch, bob->x), j = followed_coordinate(sketch, bob->y);
    if (i == system->dof || j == system->dof)
        return false;
    const Expr *gradient = system->constraints->gradients + k * system->dof;
    Expr gx = gradient[i], gy = gradient[j], parts[2];
    for (size_t axis = 0; axis < 2; axis++) /* how the gradient changes along the curve */
        parts[axis] = expr_sub(graph, expr_mul(graph, gy, by_coordinate(sketch, axis ? gy : gx, i)),
                               expr_mul(graph, gx, by_coordinate(sketch, axis ? gy : gx, j)));
    Expr bend = expr_sub(graph, expr_mul(graph, gy, parts[0]), expr_mul(graph, gx, parts[1]));
    if (expr_is_zero(graph, bend))
        return false;
    Expr reach = expr_div(graph, sum_of_squares(graph, gx, gy), bend);
    parts[0] = bob->anchor_x = expr_sub(graph, bob->x, expr_mul(graph, reach, gx));
    parts[1] = bob->anchor_y = expr_sub(graph, bob->y, expr_mul(graph, reach, gy));
    double *at = sample(sketch, parts, 2);
    bool fixed = true;
    for (size_t s = 1; s < SAMPLES; s++)
        fixed &= hypot(at[2 * s] - at[0], at[2 * s + 1] - at[1]) < agreement * sketch->size;
    free(at);
    return fixed;
}

static bool moves_bob(const Sketch *sketch, size_t k, const Bob *bob)
{
    for (size_t j = 0; j < sketch->system->dof; j++) {
        Expr leaf = expr_leaf(sketch->graph, OP_STATE, (uint32_t)j);
        if ((bob->x == leaf || bob->y == leaf) && uses_coordinate(sketch, k, j))
            return true;
    }
    return false;
}

/* Gives constraint k a link, to another point or to a pivot, if it is one. A bob has one link, so a
 * point with more is drawn again. */
static void add_link(const Sketch *sketch, size_t k, size_t points)
{
    System *system = sketch->system;
    for (size_t b = points; b-- > 0;)
        for (size_t other = 0; other <= b && moves_bob(sketch, k, &system->bobs[b]); other++) {
            Bob bob = system->bobs[b];
            bob.anchor_x = system->bobs[other].x;
            bob.anchor_y = system->bobs[other].y;
            if (!(other == b ? anchor_at_centre(sketch, k, &bob)
                             : moves_bob(sketch, k, &system->bobs[other])) ||
                !holds_link(sketch, k, &bob))
                continue;
            if (system->bobs[b].anchor_x == EXPR_NONE)
                system->bobs[b] = bob;
            else
                *APPEND(system->bobs, system->bob_count) = bob;
            return;
        }
}

static void show_constraint(const Sketch *sketch, size_t k)
{
    const System *system = sketch->system;
    const Constraints *set = system->constraints;
    set->walls[k] = expr_integer(sketch->graph, 0);
    for (Bob *bob = system->bobs; bob < system->bobs + system->bob_count; bob++) {
        if (bob->material != MATERIAL_FREE || !holds_link(sketch, k, bob))
            continue;
        bob->material = set->items[k].one_sided ? MATERIAL_STRING : MATERIAL_ROD;
        char *force = constraint_symbol(set->items[k].name, FORCE_SUFFIX);
        if (set->items[k].one_sided && bob->tension == EXPR_NONE)
            bob->tension = scope_find_text(&sketch->builder->scope, force)->expr;
        free(force);
        return;
    }
    for (size_t b = 0; b < system->bob_count && expr_is_zero(sketch->graph, set->walls[k]); b++)
        set->walls[k] = wall_of(sketch, k, &system->bobs[b]);
}

void sketch_constraints(Builder *builder)
{
    System *system = builder->system;
    if (!system->constraints || builder_failed(builder))
        return;
    Sketch sketch = {builder, system, builder->graph,
                     .values = allocate(system->parameter_count + system->dim, sizeof(double))};
    values_default(sketch.values, system, builder->err);
    for (size_t j = 0; j < system->dof; j++)
        sketch.size = fmax(sketch.size, fabs(sketch.values[system->parameter_count + j]));
    sketch.size = sketch.size > 0 ? sketch.size : 1;
    if (system->bob_count == 0) {
        add_points(&sketch);
        for (size_t k = 0, points = system->bob_count; k < system->constraints->count; k++)
            add_link(&sketch, k, points);
    }
    for (size_t k = 0; k < system->constraints->count; k++)
        show_constraint(&sketch, k);
    free(sketch.values);
}
