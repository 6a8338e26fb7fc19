#include "measure/stability.h"

#include <math.h>
#include <string.h>

/* Amplitudes, over the true one. At `outside`, a state is a whole range beyond its true values. No
 * distortion of a bounded motion comes to `explosive`. */
static const double outside = 3, explosive = 1000;
/* From one quarter of the run to the next, an amplitude has changed if it does so by this factor.
 * Growth in proportion to time gives 4/3 at the least. */
static const double changed = 1.1;
/* A motion has lost much when half of its energy is gone. */
static const double much_lost = M_SQRT1_2;
/* A swing under this share of the state's range is one that has all but died away. */
static const double faint = 0.1;

enum { LAST = QUARTERS - 1, TURNS_IN_SWING = 2 };

/* How far a stretch of the run reaches from the middle of the true values, over how far they do. */
static double amplitude(Extent run, const StateMotion *truth)
{
    double middle = (truth->extent.low + truth->extent.high) / 2;
    return run.low > run.high ? 0 : fmax(run.high - middle, middle - run.low) / (truth->scale / 2);
}

/* What a true motion that is itself growing would gain over another run, at its last pace. */
static double true_growth(const StateMotion *truth)
{
    const double most = 1e12; /* for one that sets off only in the last quarter */
    Extent earlier = no_extent;
    for (size_t q = 0; q < LAST; q++) {
        extent_add(&earlier, truth->quarters[q].low);
        extent_add(&earlier, truth->quarters[q].high);
    }
    double ratio = extent_span(truth->extent) / extent_span(earlier);
    return truth->scale == extent_span(truth->extent) ? fmin(pow(ratio, QUARTERS), most) : 1;
}

/* The state's last amplitude if it grows without bound, else 0. An angle may turn for ever. */
static double runaway(const Extent run[QUARTERS], const StateMotion *truth, bool angle,
                      bool finished)
{
    double reach[QUARTERS], largest = 0;
    for (size_t q = 0; q < QUARTERS; q++)
        largest = fmax(largest, reach[q] = amplitude(run[q], truth));
    double excess = largest / true_growth(truth);
    if (!finished)
        return excess > explosive ? largest : 0;
    bool growing = reach[LAST] == largest && reach[LAST] > changed * reach[LAST - 1];
    bool steadily = reach[LAST - 1] > changed * reach[LAST - 2] && !angle;
    return growing && excess > (steadily ? outside : explosive) ? largest : 0;
}

static void find_growth(Record *record, const Truth *truth, const PathMeter *path)
{
    bool finished = record->status == RUN_OK || record->t_reached >= truth->motion.reach;
    for (size_t i = 0; i < truth->system->dim; i++) {
        const StateMotion *own = &truth->motion.states[i];
        const Symbol *state = &truth->system->states[i];
        double growth =
            own->scale > 0 ? runaway(path->quarters[i], own, state->angle, finished) : 0;
        if (growth > fmax(record->growth, 0)) {
            record->growth = growth;
            record_set(&record->growing_state, state->name);
        }
    }
}

static double swing_ratio(const Extent run[QUARTERS], const StateMotion *truth, size_t quarter)
{
    return extent_span(run[quarter]) / extent_span(truth->quarters[quarter]);
}

static bool keeps_swinging(const StateMotion *truth)
{
    bool swinging = truth->scale == extent_span(truth->extent);
    for (size_t q = LAST - 1; q <= LAST; q++)
        swinging = swinging && truth->turns[q] >= TURNS_IN_SWING &&
                   extent_span(truth->quarters[q]) >= faint * truth->scale;
    return swinging;
}

/* Whether the run had the swing, and then fell ever further short of it. */
static bool fades(const Extent run[QUARTERS], const StateMotion *truth)
{
    double widest = 0, first = NAN, least = INFINITY;
    for (size_t q = 0; q < QUARTERS; q++) {
        widest = fmax(widest, extent_span(run[q]));
        if (extent_span(truth->quarters[q]) < faint * truth->scale)
            continue;
        double ratio = swing_ratio(run, truth, q);
        if (ratio > fmax(changed * least, faint))
            return false;
        first = isnan(first) ? ratio : first;
        least = fmin(least, ratio);
    }
    return widest >= faint * truth->scale && changed * swing_ratio(run, truth, LAST) < first;
}

/* Swings that pass from one state to another, as in a beat, are not lost. Nor is a chaotic motion's
 * last quarter like the true one's, so there only one that has all but died counts. */
static void find_fading(Record *record, const Truth *truth, const PathMeter *path)
{
    double limit = isnan(reference_parting_rate(truth->reference)) ? much_lost : faint;
    size_t faded = 0;
    double least = limit, most = 0;
    for (size_t i = 0; i < truth->system->dim; i++) {
        const StateMotion *own = &truth->motion.states[i];
        if (!keeps_swinging(own))
            continue;
        double ratio = swing_ratio(path->quarters[i], own, LAST);
        most = fmax(most, ratio);
        /* A side step may sample a pulse that the run itself stepped over. */
        bool moved = extent_span(path->stepped[i]) >= faint * own->scale;
        if (ratio < least && moved && fades(path->quarters[i], own)) {
            least = ratio;
            faded = i;
        }
    }
    if (least < limit && (most < changed || least < faint)) {
        record->motion_kept = least;
        record_set(&record->damped_state, truth->system->states[faded].name);
    }
}

void judge_stability(Record *record, const RowSource *source, const Truth *truth,
                     const PathMeter *path)
{
    if (path)
        find_growth(record, truth, path);
    if (record->status != RUN_OK || !isnan(record->growth))
        return;

    /* A conserved energy that the run has kept shows that nothing was lost. */
    const QuantityRecord *energy = &record->quantities[ENERGY];
    double lost = energy->initial - energy->final;
    bool kept = strcmp(energy->trend, "bounded") == 0 || strcmp(energy->trend, "round-off") == 0;
    if (energy->conserved && kept)
        return;
    /* A method with no damping of its own can miss a resonance, which also leaves less swing. */
    if (path && !source->undamped)
        find_fading(record, truth, path);

    /* Only in mechanics is it sure that less energy means less motion. */
    double share = 1 - lost / energy->scale;
    if (isnan(record->motion_kept) && energy->conserved && truth->system->partition.linear_speeds &&
        changed * lost > energy->error && share < much_lost * much_lost)
        record->motion_kept = sqrt(fmax(share, 0));
}
