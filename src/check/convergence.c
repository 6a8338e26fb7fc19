/* Errors say little once a run has lost the motion, so two files are compared only up to there. */
#include "check/convergence.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "check/row_times.h"

/* A run has lost the motion at this share of a state's range. */
static const double lost = 0.1;
/* An error is measured if it is this many times what rounding explains. */
static const double clear = 10;
/* An error is too large to be the step's at this many times the step's estimated share. */
static const double excess = 4;
/* Errors that fall more slowly than this power of the step have stalled. */
static const double least_order = 0.5;
/* An order is a whole one within this. */
static const double whole_order = 0.2;
/* Steps must differ by this ratio. Where it is not known, errors must fall by the second. */
static const double least_ratio = 1.1, least_fall = 2;
/* In chaos, an order is measured before nearby motions have parted by e to this power. */
static const double most_parting = 1;

enum { COARSE, FINE, APART, GAP_COUNT };

typedef struct {
    double until, gaps[GAP_COUNT];
} Gaps;

typedef struct {
    const SteppedFile *coarse, *fine;
    double ratio; /* of their steps */
    /* If there is a third, coarser file, each error stands for its extrapolation to a step of 0
     * from the one before, by this order. */
    const SteppedFile *third;
    double order;
    Gaps early;                    /* while the coarse file follows the motion */
    Gaps whole;                    /* until the fine one has lost it */
    double coarse_lost, fine_lost; /* infinite if it never does */
    double parted_at;              /* the fine file's error last grew fourfold */
} FilePair;

static void row_errors(const Trajectory *file, const Truth *truth, size_t index, double *errors)
{
    double t = fmin(row_time(file, index), truth->motion.reach);
    truth_at(truth, t, errors, NULL);
    const double *row = trajectory_row(file, index) + ROW_STATE;
    for (size_t i = 0; i < file->dim; i++)
        errors[i] = truth_state_error(truth, t, i, row[i] - errors[i]);
}

/* An error is far smoother than its state, so it can be joined up from row to row. */
static void errors_at(const Trajectory *file, const Truth *truth, double t, double *errors,
                      double *work)
{
    size_t index = row_before(file, t);
    double before = row_time(file, index);
    row_errors(file, truth, index, errors);
    if (index + 1 == file->count || t <= before)
        return;
    double share = (t - before) / (row_time(file, index + 1) - before);
    row_errors(file, truth, index + 1, work);
    for (size_t i = 0; i < file->dim; i++)
        errors[i] += share * (work[i] - errors[i]);
}

/* NaN if they share no state that moves. */
static void gaps_at(double *gaps, const FilePair *pair, const Truth *truth, double t, double *work)
{
    size_t dim = truth->system->dim;
    double *coarse = work + dim, *fine = coarse + dim;
    errors_at(pair->coarse->trajectory, truth, t, coarse, work);
    errors_at(pair->fine->trajectory, truth, t, fine, work);
    if (pair->third) {
        double *third = fine + dim, before = pair->third->step / pair->coarse->step;
        errors_at(pair->third->trajectory, truth, t, third, work);
        for (size_t i = 0; i < dim; i++) {
            fine[i] += (fine[i] - coarse[i]) / (pow(pair->ratio, pair->order) - 1);
            coarse[i] += (coarse[i] - third[i]) / (pow(before, pair->order) - 1);
        }
    }
    gaps[COARSE] = gaps[FINE] = gaps[APART] = NAN;
    for (size_t i = 0; i < dim; i++) {
        double scale = truth->motion.states[i].scale;
        if (scale == 0 || isnan(coarse[i] - fine[i]))
            continue;
        gaps[COARSE] = fmax(gaps[COARSE], fabs(coarse[i]) / scale);
        gaps[FINE] = fmax(gaps[FINE], fabs(fine[i]) / scale);
        gaps[APART] = fmax(gaps[APART], fabs(coarse[i] - fine[i]) / scale);
    }
}

static void add_sample(FilePair *pair, double t, const double *gaps, double early_limit)
{
    if (gaps[FINE] > excess * pair->whole.gaps[FINE])
        pair->parted_at = t;
    pair->whole.until = t;
    for (size_t k = 0; k < GAP_COUNT; k++)
        pair->whole.gaps[k] = fmax(pair->whole.gaps[k], gaps[k]);
    if (gaps[COARSE] > lost)
        pair->coarse_lost = fmin(pair->coarse_lost, t);
    if (gaps[FINE] > lost)
        pair->fine_lost = t;
    if (pair->early.until == 0 || (t < pair->coarse_lost && t <= early_limit))
        pair->early = pair->whole;
}

static FilePair pair_of(const SteppedFile *coarse, const SteppedFile *fine)
{
    return (FilePair){coarse, fine, coarse->step / fine->step, .coarse_lost = INFINITY,
                      .fine_lost = INFINITY};
}

/* At the rows of the sparsest file: at first at each, and later at ever fewer. */
static FilePair compare(FilePair pair, const Truth *truth, double early_limit)
{
    const SteppedFile *files[] = {pair.coarse, pair.fine, pair.third};
    const Trajectory *sparsest = pair.coarse->trajectory;
    double from = 0, to = truth->motion.reach;
    for (size_t k = 0; k < COUNT_OF(files) && files[k]; k++) {
        const Trajectory *file = files[k]->trajectory;
        sparsest = row_spacing(file) > row_spacing(sparsest) ? file : sparsest;
        from = fmax(from, row_time(file, 0));
        to = fmin(to, last_row_time(file));
    }
    double *work = allocate(4 * sparsest->dim, sizeof *work);
    size_t first = row_before(sparsest, from);
    for (size_t k = first; k < sparsest->count && isinf(pair.fine_lost);
         k += 1 + (k - first) / 256) {
        double t = row_time(sparsest, k), gaps[GAP_COUNT];
        if (t == 0 || t < from * (1 - 1e-9) || t > to * (1 + 1e-9))
            continue;
        gaps_at(gaps, &pair, truth, t, work);
        if (isnan(gaps[APART]))
            break;
        add_sample(&pair, t, gaps, early_limit);
    }
    free(work);
    return pair;
}

/* The share of a state's range that the true motion covers in some time, on average up to `until`.
 */
static double moved_in(const Truth *truth, double time, double until)
{
    const int samples = 16;
    size_t dim = truth->system->dim;
    double *before = allocate(2 * dim, sizeof *before), *after = before + dim, sum = 0;
    for (int k = 1; k <= samples; k++) {
        double t = until * k / samples, largest = 0;
        truth_at(truth, fmax(t - time, 0), before, NULL);
        truth_at(truth, t, after, NULL);
        for (size_t i = 0; i < dim; i++)
            largest = fmax(largest, fabs(truth_state_error(truth, t, i, before[i] - after[i])) /
                                        truth->motion.states[i].scale);
        sum += largest;
    }
    free(before);
    return sum / samples;
}

/* What the digits, the reference and a program's arithmetic explain. A clock that has drifted takes
 * the forces with it. */
static double noise(const SteppedFile *file, const Truth *truth, double until, bool in_float)
{
    double steps = fmax(until / file->record->dt, 10);
    double sums =
        in_float ? FLT_EPSILON * (sqrt(steps) + steps / 100) / 4 : DBL_EPSILON * steps / 4;
    double drift = clock_drift(file->trajectory, row_before(file->trajectory, until));
    if (truth->system->time_dependent && drift > 0)
        sums += moved_in(truth, drift, until);
    return fmax(record_path_floor(file->record), sums);
}

static bool is_measured(const SteppedFile *fine, const Truth *truth, Gaps gaps)
{
    return gaps.gaps[FINE] > clear * noise(fine, truth, gaps.until, fine->trajectory->is_float);
}

/* Whether the true motion does something brief, which both files may have stepped over, where they
 * part from it. */
static bool may_miss_a_pulse(const FilePair *pair, const Truth *truth)
{
    const double crowded = 8;
    const Motion *motion = &truth->motion;
    double spacing =
        fmax(row_spacing(pair->coarse->trajectory), row_spacing(pair->fine->trajectory));
    double closest = INFINITY, usual = motion->reach / (double)motion->time_count;
    for (size_t k = motion_time_after(motion, fmax(pair->parted_at - 2 * spacing, 0));
         k < motion->time_count && motion->times[k] <= pair->parted_at; k++)
        closest = fmin(closest, motion->times[k] - motion->times[k - 1]);
    return !truth->system->events_act && pair->parted_at > 2 * spacing &&
           crowded * closest < fmin(spacing, usual);
}

/* For a method of order 1 or more, the step's share of the finer error is at most the files'
 * difference over (ratio - 1). But both may pass a switch or an event equally late, by up to a
 * step. */
static bool agree_on_another_motion(const FilePair *pair, const Truth *truth, double margin)
{
    const double *gaps = pair->whole.gaps;
    const SteppedFile *fine = pair->fine;
    if (isnan(pair->ratio) && !(gaps[APART] > 0))
        return false;
    double until = pair->whole.until,
           ratio = isnan(pair->ratio) ? least_ratio : fmin(pair->ratio, 2);
    bool switches = truth->system->switch_count || truth->system->events_act;
    double lateness = switches ? moved_in(truth, fine->record->dt, until) : 0;
    return gaps[FINE] > margin * (gaps[APART] / (ratio - 1) + lateness) +
                            clear * noise(fine, truth, until, fine->trajectory->may_be_float);
}

static double order_of(const FilePair *pair)
{
    return log(pair->early.gaps[COARSE] / pair->early.gaps[FINE]) / log(pair->ratio);
}

static bool falls(const FilePair *pair)
{
    const double *gaps = pair->early.gaps;
    bool lasts_longer = isinf(pair->fine_lost) || pair->fine_lost > pair->coarse_lost;
    return lasts_longer && (isnan(pair->ratio) ? gaps[COARSE] > least_fall * gaps[FINE]
                                               : order_of(pair) >= least_order);
}

/* Three files whose differences shrink by a whole order give two extrapolations, with far less of
 * the step's error in them. `limits` has no samples if they do not. */
static FilePair compare_limits(const FilePair *pair, const FilePair *before, const Truth *truth)
{
    const double alike = 0.3;
    FilePair limits = pair_of(pair->coarse, pair->fine);
    FilePair last = compare(limits, truth, before->early.until);
    /* The difference of the coarser two is (r^p - 1) times the middle error, and so on. */
    double shrinking = before->early.gaps[APART] / last.early.gaps[APART];
    double order = log(shrinking) / log(sqrt(before->ratio * pair->ratio));
    limits.third = before->coarse;
    limits.order = round(order);
    bool regular = fabs(before->ratio / pair->ratio - 1) < alike && limits.order >= 1 &&
                   fabs(order - limits.order) < whole_order;
    if (regular) {
        limits = compare(limits, truth, before->early.until);
        limits.whole = limits.early;
    }
    return limits;
}

static Convergence conclude(LimitKind kind, const FilePair *pair, Gaps gaps)
{
    return (Convergence){kind,
                         pair->coarse->record,
                         pair->fine->record,
                         gaps.until,
                         gaps.gaps[COARSE],
                         gaps.gaps[FINE],
                         gaps.gaps[APART],
                         kind == LIMIT_TRUE ? order_of(pair) : NAN,
                         NAN};
}

static bool is_rounding(const FilePair *pair, const Truth *truth)
{
    const SteppedFile *fine = pair->fine;
    Gaps gaps = isnan(fine->record->parting_rate) ? pair->whole : pair->early;
    /* At worst, a float errs the same way at every step, as its clock does. */
    return !is_measured(fine, truth, gaps) ||
           (fine->trajectory->is_float && !falls(pair) &&
            gaps.gaps[FINE] < FLT_EPSILON * gaps.until / fine->record->dt);
}

static LimitKind kind_of(const FilePair *pair, const Truth *truth)
{
    if (pair->whole.until == 0)
        return LIMIT_NO_OVERLAP;
    if (pair->ratio < least_ratio)
        return LIMIT_SAME_STEP;
    if (agree_on_another_motion(pair, truth, excess))
        return pair->fine->explained || may_miss_a_pulse(pair, truth) ? LIMIT_TOO_COARSE
                                                                      : LIMIT_OTHER;
    if (is_rounding(pair, truth))
        return LIMIT_WITHIN_ROUNDING;
    if (isnan(pair->ratio) && pair->whole.gaps[APART] == 0)
        return LIMIT_SAME_STEP;
    if (pair->early.gaps[falls(pair) ? FINE : COARSE] > lost)
        return LIMIT_TOO_COARSE;
    return falls(pair) ? LIMIT_TRUE : pair->fine->explained ? LIMIT_BY_METHOD : LIMIT_STALLS;
}

/* Not if the finer file's own rows show a larger error, in a transient that the coarser passes
 * over. */
static bool shows_order(const FilePair *pair, const Truth *truth)
{
    const Record *coarse = pair->coarse->record, *fine = pair->fine->record;
    bool transient = fine->path_error < lost && fine->path_error > coarse->path_error &&
                     fine->t_reached < 1.1 * coarse->t_reached;
    /* Where the digits cannot rule out floats, an odd order may be their rounding, grown by the
     * motion. */
    const double growth = 5;
    bool odd = fabs(order_of(pair) - round(order_of(pair))) > whole_order;
    bool floats =
        pair->fine->trajectory->may_be_float && odd &&
        pair->early.gaps[FINE] < growth * clear * noise(pair->fine, truth, pair->early.until, true);
    return !transient && !floats && is_measured(pair->fine, truth, pair->early) &&
           pair->early.gaps[COARSE] <= lost;
}

/* `third` is the next coarser file, or NULL. */
static Convergence judge_pair(const FilePair *pair, const SteppedFile *third, const Truth *truth)
{
    LimitKind kind = kind_of(pair, truth);
    Convergence found = conclude(kind, pair, kind == LIMIT_TRUE ? pair->early : pair->whole);
    found.order = shows_order(pair, truth) ? found.order : NAN;
    /* On a smooth system, errors that fall more slowly than the step are nearing a floor. */
    bool smooth = !truth->system->switch_count && !truth->system->events_act;
    if (smooth && found.order < 1 - whole_order && !pair->fine->explained)
        found = conclude(LIMIT_STALLS, pair, pair->whole);
    if (!third || (kind != LIMIT_TRUE && kind != LIMIT_STALLS))
        return found;
    FilePair before = compare(pair_of(third, pair->coarse), truth, pair->early.until);
    if (!isnan(found.order) && before.ratio >= least_ratio && shows_order(&before, truth))
        found.coarser_order = order_of(&before);
    FilePair limits = compare_limits(pair, &before, truth);
    if (limits.whole.until == 0 || pair->fine->explained)
        return found;
    /* Coarse steps leave more than one term in an extrapolation, and two may cancel by chance. */
    if (agree_on_another_motion(&limits, truth, 2 * excess))
        return conclude(LIMIT_OTHER_IN_THE_END, pair, limits.early);
    return agree_on_another_motion(&limits, truth, excess / 2)
               ? conclude(LIMIT_STALLS, pair, pair->whole)
               : found;
}

/* By their steps, or else by how long and how closely they follow the motion. */
static int coarsest_first(const void *left, const void *right, void *by_step)
{
    const SteppedFile *a = left, *b = right;
    if (*(bool *)by_step)
        return (a->step < b->step) - (a->step > b->step);
    double first = a->record->trusted_until / a->record->t_reached;
    double second = b->record->trusted_until / b->record->t_reached;
    if (first != second)
        return (first > second) - (first < second);
    first = a->record->path_error;
    second = b->record->path_error;
    return (first < second) - (first > second);
}

Convergence judge_convergence(SteppedFile *files, size_t count, const Truth *truth)
{
    Convergence found = {count < 2 ? LIMIT_ONE_FILE : LIMIT_NO_REFERENCE, .order = NAN};
    if (count < 2 || !(truth->motion.reach > 0))
        return found;
    bool by_step = true;
    for (size_t i = 0; i < count; i++)
        by_step = by_step && !isnan(files[i].step);
    qsort_r(files, count, sizeof *files, coarsest_first, &by_step);
    double early_limit = fmin(most_parting / reference_parting_rate(truth->reference), INFINITY);

    /* The finest two decide. If the finer is lost in rounding, coarser ones may show the order. */
    for (size_t fine = count - 1; fine > 0; fine--) {
        size_t coarse = fine - 1;
        while (coarse > 0 && files[coarse].step < least_ratio * files[fine].step)
            coarse--;
        FilePair pair = compare(pair_of(&files[coarse], &files[fine]), truth, early_limit);
        Convergence next = judge_pair(&pair, coarse > 0 ? &files[coarse - 1] : NULL, truth);
        if (fine == count - 1 ||
            (next.kind == LIMIT_TRUE && (found.kind != LIMIT_TRUE || !isnan(next.order))))
            found = next;
        if (next.kind > LIMIT_WITHIN_ROUNDING || !isnan(next.order))
            break;
    }
    return found;
}

const char *convergence_verdict(const Convergence *convergence)
{
    return convergence->kind < LIMIT_OTHER      ? "converges"
           : convergence->kind < LIMIT_ONE_FILE ? "other-system"
                                                : "unclear";
}
