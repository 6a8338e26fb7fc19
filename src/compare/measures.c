#include "compare/measures.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "verdict/lists.h"
#include "verdict/order_fit.h"
#include "verdict/reading.h"
#include "verdict/wording.h"

/* Round-off can tip a controller into taking or rejecting this many more steps. */
static const double tipped_steps = 2;

/* What rounding can add up to, as a share of a number's size. An ensemble counts all its members'
 * steps. */
static double rounding_share(const RunPair *pair)
{
    const Record *run = pair->old;
    return rounding_bound(run_epsilon(run), 1, run->counts.steps / fmax(run->members, 1));
}

/* The same where a chaotic motion magnifies it. Then the first steps count most. */
static double magnified_share(const RunPair *pair)
{
    const Record *run = pair->old;
    double foldings = fmax(run->parting_rate, pair->new->parting_rate) * run->t_reached;
    if (!(foldings > 1))
        return 0;
    return rounding_bound(run_epsilon(run), exp(foldings), sqrt(run->counts.steps / foldings));
}

/* Then round-off alone can put a run on another course, and where that ends is chance. */
static bool lost_in_chaos(const RunPair *pair)
{
    return magnified_share(pair) > TRUSTED_SHARE &&
           (record_strays(pair->old) || record_strays(pair->new));
}

/* The time for which a chaotic run can be trusted grows only as the logarithm of its error. */
static bool horizons_differ(const Comparer *comparer, const RunPair *pair)
{
    double old = pair->old->trusted_until, new = pair->new->trusted_until;
    return fmax(old, new) > sqrt(comparer->out->thresholds.error_factor) * fmin(old, new);
}

static double state_rounding(const Comparer *comparer, const RunPair *pair)
{
    return rounding_share(pair) * state_size(pair->old, comparer->pairs.old->manifest.dim);
}

/* The factor by which chaos can have magnified round-off, while it stays too small to stray. */
static double magnified(const RunPair *pair)
{
    return fmax(1, fmin(magnified_share(pair), TRUSTED_SHARE) / rounding_share(pair));
}

static double path_rounding(const RunPair *pair)
{
    const Record *run = pair->old;
    return path_rounding_bound(run_epsilon(run), run->path_floor, run->counts.steps);
}

bool moves_alike(const Comparer *comparer, const RunPair *pair)
{
    if (lost_in_chaos(pair))
        return !horizons_differ(comparer, pair);
    return final_distance(&comparer->pairs, pair) <=
               magnified(pair) * state_rounding(comparer, pair) &&
           !(fabs(pair->old->path_error - pair->new->path_error) >
             magnified(pair) * path_rounding(pair));
}

static void add_numbers(const Comparer *comparer, const RunPair *pair, bool worse, const char *what,
                        Reading old, Reading new, const char *verb)
{
    bool whole = old.value == rint(old.value) && new.value == rint(new.value);
    char *before = reading_text(old, whole ? 15 : 3), *after = reading_text(new, whole ? 15 : 3);
    Change *change =
        changes_add(&comparer->out->changes, worse ? CHANGE_REGRESSION : CHANGE_IMPROVEMENT,
                    pair->old->run, what, "%s %s from %s to %s", what, verb, before, after);
    change->old = old.value;
    change->new = new.value;
    free(before);
    free(after);
}

/* Adds a change if one is over `factor` times the other, with `noise` to spare. */
static void compare_readings(const Comparer *comparer, const RunPair *pair, const char *what,
                             Reading old, Reading new, double factor, double noise)
{
    if (new.low > factor * old.high + noise)
        add_numbers(comparer, pair, true, what, old, new, "rose");
    else if (old.low > factor * new.high + noise)
        add_numbers(comparer, pair, false, what, old, new, "fell");
}

static Reading exactly(double value)
{
    return (Reading){value, value, value, NULL};
}

/* Two errors over the same part of a run compare as if that were all of it. */
static Reading over_shared_part(Reading reading, const RunPair *pair, double floor)
{
    double old = pair->old->reference_reach, new = pair->new->reference_reach;
    if (!isinf(reading.high) || fabs(old - new) > TRUSTED_SHARE * old)
        return reading;
    return (Reading){reading.value, reading.low, reading.value + fmax(floor, 0), NULL};
}

static void compare_error(const Comparer *comparer, const RunPair *pair,
                          const NumericColumn *column, double factor, double noise)
{
    const NumericColumn *twin = numeric_column_find(&comparer->new_columns, column->name);
    Reading old = over_shared_part(reading_of(column, pair->old, NULL), pair, noise);
    Reading new = twin ? over_shared_part(reading_of(twin, pair->new, NULL), pair, noise)
                       : (Reading){NAN, NAN, NAN, "the system has no such quantity"};
    if (!isnan(old.value) && isnan(new.value))
        changes_add(&comparer->out->changes, CHANGE_REGRESSION, pair->old->run, column->name,
                    "%s was %s, and is no longer known (%s)", column->name, closely(old.value).text,
                    new.doubt)
            ->old = old.value;
    compare_readings(comparer, pair, column->name, old, new, factor, noise);
}

static void compare_quantity(const Comparer *comparer, const RunPair *pair,
                             const NumericColumn *column)
{
    const QuantityRecord *own = &pair->old->quantities[column->index];
    double factor = comparer->out->thresholds.error_factor;
    double size = fmax(fmax(fabs(own->min), fabs(own->max)), fmax(own->scale, 0));
    double noise = rounding_share(pair) * size * (own->conserved ? 1 : magnified(pair));
    /* On another chaotic course, a method meets other close encounters. */
    if (own->conserved || !lost_in_chaos(pair))
        compare_error(comparer, pair, column, lost_in_chaos(pair) ? pow(factor, 3) : factor, noise);
}

static void compare_horizons(const Comparer *comparer, const RunPair *pair)
{
    double old = pair->old->trusted_until, new = pair->new->trusted_until;
    Timeline timeline = record_timeline(pair->old);
    if (horizons_differ(comparer, pair))
        add_numbers(comparer, pair, new < old, "trusted_until",
                    exactly(timeline_time(timeline, old)), exactly(timeline_time(timeline, new)),
                    "went");
}

void compare_errors(const Comparer *comparer, const RunPair *pair)
{
    double factor = comparer->out->thresholds.error_factor;
    bool lost = lost_in_chaos(pair);
    /* The first release measured an error, and no path_error. */
    bool has_path = !isnan(pair->new->path_error) || pair->new->reference_end[0];
    for (size_t i = 0; i < comparer->old_columns.count; i++) {
        const NumericColumn *column = &comparer->old_columns.items[i];
        if (!lost && numeric_column_is(column, OF_RECORD, "error"))
            compare_error(comparer, pair, column, factor,
                          magnified(pair) * state_rounding(comparer, pair));
        else if (!lost && has_path && numeric_column_is(column, OF_RECORD, "path_error"))
            compare_error(comparer, pair, column, factor, magnified(pair) * path_rounding(pair));
        else if (numeric_column_is(column, OF_QUANTITY, "error"))
            compare_quantity(comparer, pair, column);
    }
    if (lost)
        compare_horizons(comparer, pair);
}

/* An exponent is better or worse only for having come to the true one, or left it. */
void compare_exponents(const Comparer *comparer, const RunPair *pair)
{
    const Record *old = pair->old, *new = pair->new;
    if (!old->exponent_count || !new->exponent_count ||
        !exponents_differ(old->exponents[0], new->exponents[0]))
        return;
    bool was_off = exponents_differ(old->exponents[0], old->chaos.truth);
    bool is_off = exponents_differ(new->exponents[0], new->chaos.truth);
    bool judged = was_off != is_off && !isnan(old->chaos.truth.value + new->chaos.truth.value);
    ChangeKind kind = !judged ? CHANGE_NOTE : is_off ? CHANGE_REGRESSION : CHANGE_IMPROVEMENT;
    Change *change =
        changes_add(&comparer->out->changes, kind, old->run, "lyapunov",
                    "the largest Lyapunov exponent went from %s to %s%s",
                    closely(old->exponents->value).text, closely(new->exponents->value).text,
                    !judged  ? ""
                    : is_off ? ", away from that of the accurate methods"
                             : ", which agrees with the accurate methods");
    change->old = old->exponents->value;
    change->new = new->exponents->value;
}

void compare_evaluations(const Comparer *comparer, const RunPair *pair)
{
    const Counts *old = &pair->old->counts, *new = &pair->new->counts;
    double factor = comparer->out->thresholds.evaluations_factor;
    double spare = isnan(pair->old->dt) ? tipped_steps / fmax(old->steps, 1) : 0;
    if (lost_in_chaos(pair))
        factor = pow(factor, 3);
    compare_readings(comparer, pair, "evaluations", exactly(old->evaluations),
                     exactly(new->evaluations), factor, spare * old->evaluations);
}

void compare_times(const Comparer *comparer, const RunPair *pair)
{
    const Record *old = pair->old, *new = pair->new;
    StudyComparison *out = comparer->out;
    if (isnan(old->seconds) || isnan(new->seconds))
        return;
    if (strcmp(old->cpu, new->cpu) != 0) {
        out->other_cpus++;
        return;
    }
    out->timed++;
    bool slower = new->seconds_low > out->thresholds.time_factor * old->seconds_high;
    if (!slower && !(old->seconds_low > out->thresholds.time_factor * new->seconds_high))
        return;
    Change *change =
        changes_add(&out->changes, slower ? CHANGE_REGRESSION : CHANGE_IMPROVEMENT, old->run,
                    "seconds", "the time %s from %s to %s", slower ? "rose" : "fell",
                    seconds_in_words(old->seconds).text, seconds_in_words(new->seconds).text);
    change->old = old->seconds;
    change->new = new->seconds;
}
