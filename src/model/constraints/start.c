/* A start must lie on the constraints, and move along them. Even a miss in the 16th digit would
 * give the true motion another rod than the one that `project` and `rattle` hold, so a start that
 * is near enough is moved onto them, in as many digits as are asked for. */
#include "model/constraints/constraints.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "model/constraints/dependence.h"

/* A number that is rounded or cut to 8 digits is off by less than this share of itself. */
static const double typed_share = 1e-7;
/* A 0 that was computed in doubles, as sin(pi) is, is off by this share of the numbers beside it.
 */
static const double pasted_share = 4 * DBL_EPSILON;
/* What the many digits of pi leave of sin(pi), where there is no number beside it. */
static const double exact_zero = 1e-45;

enum { NEWTON_LIMIT = 60 };

/* The coordinates have the residuals to meet, and the velocities their rates. */
typedef enum { COORDINATES, VELOCITIES, LEVEL_COUNT } StartLevel;

typedef struct {
    const System *system;
    const Constraints *set;
    size_t symbols, size;
    mpfr_ptr values; /* the symbols, and then the inputs: the latest misses */
    mpfr_ptr states, misses, move, gradients, t;
    Tape miss_tapes[LEVEL_COUNT], correction, gradient_tape;
} StartPoint;

static StartPoint start_point_new(const System *system, mpfr_srcptr values)
{
    const Constraints *set = system->constraints;
    size_t symbols = system->parameter_count + system->dim, n = system->dof, m = set->count;
    StartPoint point = {
        system,
        set,
        symbols,
        symbols + m + n + m * n + 1,
        .miss_tapes = {tape_new(system->graph, set->held_residuals, m),
                       tape_new(system->graph, set->held_rates, m)},
        .correction = tape_new(system->graph, set->correction, n),
        .gradient_tape = tape_new(system->graph, set->gradients, m * n),
    };
    point.values = mp_array_new(point.size, mpfr_get_prec(values));
    point.states = point.values + system->parameter_count;
    point.misses = point.values + symbols;
    point.move = point.misses + m;
    point.gradients = point.move + n;
    point.t = point.gradients + m * n;
    for (size_t i = 0; i < symbols; i++)
        mpfr_set(point.values + i, values + i, MPFR_RNDN);
    return point;
}

static void start_point_free(StartPoint *point)
{
    for (StartLevel level = 0; level < LEVEL_COUNT; level++)
        tape_free(&point->miss_tapes[level]);
    tape_free(&point->correction);
    tape_free(&point->gradient_tape);
    mp_array_free(point->values, point->size);
}

static void evaluate(const StartPoint *point, const Tape *tape, mpfr_ptr out)
{
    tape_evaluate_mpfr(tape, point->t, point->states, point->values, out);
}

static double nearest(mpfr_srcptr value)
{
    return mpfr_get_d(value, MPFR_RNDN);
}

static mpfr_ptr unknowns(const StartPoint *point, StartLevel level)
{
    return point->states + level * point->system->dof;
}

/* What constraint k's miss would be if each unknown were off by as much as the largest is. */
static double coarse_size(const StartPoint *point, StartLevel level, size_t k)
{
    size_t n = point->system->dof;
    double slope = 0, largest = 0;
    for (size_t j = 0; j < n; j++) {
        slope += fmax(fabs(nearest(point->gradients + k * n + j)), 0);
        largest = fmax(largest, fabs(nearest(unknowns(point, level) + j)));
    }
    return slope * largest;
}

/* Finds the misses, and whether all are lost in the rounding of the working precision. */
static bool is_exact(const StartPoint *point, StartLevel level)
{
    enum { GUARD_BITS = 6 };
    evaluate(point, &point->miss_tapes[level], point->misses);
    evaluate(point, &point->gradient_tape, point->gradients);
    MPFR_DECL_INIT(bound, DBL_MANT_DIG);
    for (size_t k = 0; k < point->set->count; k++) {
        mpfr_set_d(bound, coarse_size(point, level, k), MPFR_RNDN);
        mpfr_mul_2si(bound, bound, GUARD_BITS - mpfr_get_prec(point->t), MPFR_RNDN);
        if (!mpfr_number_p(point->misses + k) || mpfr_cmpabs(point->misses + k, bound) > 0)
            return false;
    }
    return true;
}

/* How far each constraint could be missed only because numbers were typed short. The caller frees
 * it. Needs is_exact's misses and gradients. */
static double *allowances(const StartPoint *point, StartLevel level)
{
    size_t m = point->set->count;
    double *allowed = allocate(m, sizeof *allowed);
    mpfr_ptr nudged = mp_array_new(m + 1, mpfr_get_prec(point->t)), kept = nudged + m;
    for (size_t k = 0; k < m; k++)
        allowed[k] = pasted_share * coarse_size(point, level, k) + exact_zero;
    for (size_t i = 0; i < point->symbols; i++) {
        mpfr_set(kept, point->values + i, MPFR_RNDN);
        mpfr_mul_d(point->values + i, kept, 1 + typed_share, MPFR_RNDN);
        evaluate(point, &point->miss_tapes[level], nudged);
        mpfr_set(point->values + i, kept, MPFR_RNDN);
        for (size_t k = 0; k < m; k++) {
            mpfr_sub(nudged + k, nudged + k, point->misses + k, MPFR_RNDN);
            allowed[k] += fmax(fabs(nearest(nudged + k)), 0);
        }
    }
    mp_array_free(nudged, m + 1);
    return allowed;
}

/* The first constraint that is missed by more than that; their count if none is. */
static size_t first_missed(const StartPoint *point, StartLevel level)
{
    double *allowed = allowances(point, level);
    size_t k = 0;
    while (k < point->set->count && fabs(nearest(point->misses + k)) <= allowed[k])
        k++;
    free(allowed);
    return k;
}

static mpfr_ptr mode_of(const StartPoint *point, size_t k)
{
    return point->values + graph_node(point->system->graph, point->set->items[k].mode)->index;
}

/* A one-sided constraint holds unless the start is clear of it, or moves off it or into it. One
 * whose force would have the wrong sign then lets go by its own event. */
static void choose_modes(const StartPoint *point, StartLevel level)
{
    const Constraints *set = point->set;
    for (size_t k = 0; level == COORDINATES && k < set->count; k++)
        if (set->items[k].one_sided)
            mpfr_set_ui(mode_of(point, k), 1, MPFR_RNDN);
    if (!set->any_one_sided || is_exact(point, level))
        return;
    double *allowed = allowances(point, level);
    for (size_t k = 0; k < set->count; k++) {
        double miss = nearest(point->misses + k);
        if (set->items[k].one_sided && (level == COORDINATES ? -miss : fabs(miss)) > allowed[k])
            mpfr_set_zero(mode_of(point, k), 1);
    }
    free(allowed);
}

/* Newton's method, in which each step is the shortest by the measure of the kinetic energy. */
static bool project(const StartPoint *point, StartLevel level)
{
    for (int n = 0; n < NEWTON_LIMIT; n++) {
        if (is_exact(point, level))
            return true;
        evaluate(point, &point->correction, point->move);
        for (size_t j = 0; j < point->system->dof; j++) {
            if (!mpfr_number_p(point->move + j))
                return false;
            mpfr_sub(unknowns(point, level) + j, unknowns(point, level) + j, point->move + j,
                     MPFR_RNDN);
        }
    }
    /* A residual's own terms may round more coarsely than its gradient tells. */
    return is_exact(point, level) || first_missed(point, level) == point->set->count;
}

/* Newton's method ends on the constraints, but where they curve, not at the nearest point. So this
 * slides along them towards `typed`, in steps that halve whenever one overshoots. */
static void slide_to_nearest(const StartPoint *point, mpfr_srcptr typed)
{
    enum { SLIDE_LIMIT = 200 };
    size_t n = point->system->dof;
    mpfr_ptr gap = mp_array_new(2 * n, mpfr_get_prec(point->t)), kept = gap + n;
    double share = 1, last = INFINITY;
    for (int round = 0; round < SLIDE_LIMIT; round++) {
        for (size_t j = 0; j < n; j++)
            mpfr_sub(gap + j, typed + j, point->states + j, MPFR_RNDN);
        for (size_t k = 0; k < point->set->count; k++) {
            mpfr_set_zero(point->misses + k, 1);
            for (size_t j = 0; j < n; j++)
                mpfr_fma(point->misses + k, point->gradients + k * n + j, gap + j,
                         point->misses + k, MPFR_RNDN);
        }
        evaluate(point, &point->correction, point->move);
        double along = 0, whole = 0;
        for (size_t j = 0; j < n; j++) {
            whole = hypot(whole, nearest(gap + j));
            mpfr_sub(gap + j, gap + j, point->move + j, MPFR_RNDN);
            along = hypot(along, nearest(gap + j));
        }
        if (!(along > DBL_EPSILON * whole))
            break;
        share /= along < last ? 1 : 2;
        last = along;
        for (size_t j = 0; j < n; j++) {
            mpfr_set(kept + j, point->states + j, MPFR_RNDN);
            mpfr_mul_d(gap + j, gap + j, share, MPFR_RNDN);
            mpfr_add(point->states + j, kept + j, gap + j, MPFR_RNDN);
        }
        if (!project(point, COORDINATES)) {
            for (size_t j = 0; j < n; j++)
                mpfr_set(point->states + j, kept + j, MPFR_RNDN);
            break;
        }
    }
    mp_array_free(gap, 2 * n);
}

static Status refuse_dependence(const StartPoint *point, Error *err)
{
    double *values = allocate(point->symbols, sizeof *values);
    for (size_t i = 0; i < point->symbols; i++)
        values[i] = nearest(point->values + i);
    DependenceTest test = dependence_new(point->system);
    Status status = OK;
    if (independence_at(&test, 0, values + point->system->parameter_count, values) <=
        INDEPENDENCE_FLOOR) {
        Text which = {0};
        dependence_describe(&which, &test);
        status = fail_at(err, point->set->items[test.weakest].place,
                         "%s at the start, so the forces have no single value; remove a constraint "
                         "that the others imply, or start away from this position",
                         text_get(&which));
        text_free(&which);
    }
    dependence_free(&test);
    free(values);
    return status;
}

/* The states that have moved from `typed`, in digits enough to be typed in their place. */
static void list_moves(Text *out, const StartPoint *point, mpfr_srcptr typed)
{
    for (size_t i = 0; i < point->system->dim; i++) {
        double now = nearest(point->states + i), was = nearest(typed + i);
        if (now == was)
            continue;
        text_separate(out, ", ");
        text_printf(out, "%s = %.16g", point->system->states[i].name,
                    fabs(now) < DBL_EPSILON * fabs(was) ? 0 : now);
    }
}

static Status refuse_miss(const StartPoint *point, StartLevel level, size_t k, mpfr_srcptr typed,
                          Place place, Error *err)
{
    const char *name = point->set->items[k].name;
    bool one_sided = point->set->items[k].one_sided;
    double miss = nearest(point->misses + k);
    bool found = project(point, COORDINATES);
    if (found && level == COORDINATES)
        slide_to_nearest(point, typed);
    Text advice = {0};
    if (found && level == COORDINATES)
        choose_modes(point, VELOCITIES);
    if (found && project(point, VELOCITIES))
        list_moves(&advice, point, typed);
    const char *offer = advice.length ? "the nearest start that keeps the constraints has "
                                      : "no start that keeps the constraints was found near it";
    Status status =
        level == COORDINATES
            ? fail_at(err, place,
                      "the start is %s the constraint '%s': its residual is %.6g, not 0%s; %s%s",
                      one_sided ? "past" : "off", name, miss, one_sided ? " or less" : "", offer,
                      text_get(&advice))
            : fail_at(err, place,
                      "the start moves across the constraint '%s': its residual changes at the "
                      "rate %.6g, not 0; %s%s",
                      name, miss, offer, text_get(&advice));
    text_free(&advice);
    return status;
}

static Status check_restitutions(const StartPoint *point, Error *err)
{
    for (const Constraint *c = point->set->items; c < point->set->items + point->set->count; c++) {
        Tape tape = tape_new(point->system->graph, &c->restitution, 1);
        evaluate(point, &tape, point->move);
        tape_free(&tape);
        double e = nearest(point->move);
        if (!(e >= 0 && e <= 1))
            return fail_at(err, c->place, "the restitution of '%s' must be from 0 to 1, but is %g",
                           c->name, e);
    }
    return OK;
}

static Status settle(const StartPoint *point, mpfr_srcptr typed, Place place, Error *err)
{
    if (check_restitutions(point, err) != OK)
        return BAD_INPUT;
    for (StartLevel level = 0; level < LEVEL_COUNT; level++) {
        choose_modes(point, level);
        if (level == VELOCITIES && refuse_dependence(point, err) != OK)
            return BAD_INPUT;
        if (is_exact(point, level))
            continue;
        size_t missed = first_missed(point, level);
        if (missed < point->set->count)
            return refuse_miss(point, level, missed, typed, place, err);
        if (refuse_dependence(point, err) != OK)
            return BAD_INPUT;
        if (!project(point, level))
            return fail_at(err, place,
                           "the start is close to the constraints, but no start that keeps them "
                           "was found near it; look for constraints that are all but dependent");
    }
    return OK;
}

Status constraints_settle(const System *system, mpfr_ptr values, Place place, Error *err)
{
    StartPoint point = start_point_new(system, values);
    Status status = settle(&point, values + system->parameter_count, place, err);
    for (size_t i = 0; status == OK && i < point.symbols; i++)
        mpfr_set(values + i, point.values + i, MPFR_RNDN);
    start_point_free(&point);
    return status;
}
