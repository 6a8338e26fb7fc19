/* Findings on what runs do to each conserved quantity: keep it, bound its error, or let it drift.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "verdict/cost.h"
#include "verdict/powers.h"

/* A run, and the step list that it is in. */
typedef struct {
    const StepList *list;
    const Record *run;
} Example;

/* Past a singularity of the true motion, there is nothing for a run to keep. */
static bool has_trend(const Record *run, size_t q, const char *trend)
{
    bool measured = strcmp(trend, "round-off") == 0
                        ? run->status == RUN_OK && !isnan(run->quantities[q].error)
                        : record_quantity_error_known(run, q);
    return measured && run->quantities[q].conserved && isnan(run->reference_end_time) &&
           strcmp(run->quantities[q].trend, trend) == 0;
}

/* How fit a run is to stand for a trend: 0 if it lacks it. */
typedef enum { LACKS_TREND, BLOWS_UP_OR_FADES, ONLY_STRAYS, FOLLOWS_MOTION } Fitness;

static Fitness fitness_of(const Record *run, size_t q, const char *trend)
{
    if (!has_trend(run, q, trend))
        return LACKS_TREND;
    if (!isnan(run->growth) || !isnan(run->motion_kept))
        return strcmp(trend, "drifting") == 0 ? BLOWS_UP_OR_FADES : LACKS_TREND;
    return record_strays(run) ? ONLY_STRAYS : FOLLOWS_MOTION;
}

/* From the first list with the fittest run, the coarsest that at worst strays, if there is one. */
static Example find_example(const Judge *judge, size_t q, const char *trend)
{
    const StepList *chosen = NULL;
    Fitness best = LACKS_TREND;
    for (size_t i = 0; i < judge->lists.count; i++)
        for (size_t k = 0; k < judge->lists.items[i].count; k++) {
            Fitness fitness = fitness_of(judge->lists.items[i].runs[k], q, trend);
            chosen = fitness > best ? &judge->lists.items[i] : chosen;
            best = fitness > best ? fitness : best;
        }
    for (size_t k = 0; chosen && k < chosen->count; k++)
        if (fitness_of(chosen->runs[k], q, trend) >= (best < ONLY_STRAYS ? best : ONLY_STRAYS))
            return (Example){chosen, chosen->runs[k]};
    return (Example){0};
}

/* The first run of the same case and step that drifts, yet has the smaller error so far: the one
 * that a reader would take for the better. Failing that, any that drifts. */
static Example drifting_rival(const Judge *judge, size_t q, Example bounded)
{
    for (size_t i = 0; bounded.run && i < judge->lists.count; i++) {
        const StepList *list = &judge->lists.items[i];
        for (size_t k = 0; list->case_number == bounded.list->case_number && k < list->count; k++) {
            const Record *run = list->runs[k];
            if (has_trend(run, q, "drifting") && run->dt == bounded.run->dt &&
                run->quantities[q].error < bounded.run->quantities[q].error)
                return (Example){list, run};
        }
    }
    return find_example(judge, q, "drifting");
}

static double bounded_error(const Record *run, size_t q)
{
    return has_trend(run, q, "bounded") ? run->quantities[q].error : NAN;
}

static bool drift_is_resolved(const QuantityRecord *own)
{
    return fabs(own->steady_drift) > own->steady_drift_uncertainty;
}

static double drift_rate(const Record *run, size_t q)
{
    const QuantityRecord *own = &run->quantities[q];
    if (!has_trend(run, q, "drifting"))
        return NAN;
    return drift_is_resolved(own) ? own->steady_drift : own->drift;
}

static Statement trend_statement(Judge *judge, size_t q, const char *kind, const Record *run)
{
    Statement s = statement_on(judge, q, kind, false, run);
    statement_code_by_quantity(&s);
    show_in_error_figure(&s);
    return s;
}

/* A kept quantity does not make a run right. */
static void say_if_astray(Statement *s, const Record *run)
{
    if (record_strays(run))
        say(s, ". Even so, the run at %s strays from the true motion at t = %s",
            cite_setting(s, run).text,
            cite_time(s, run, "trusted_until", run->trusted_until, 3).text);
}

/* The caller frees it. */
static char *method_with_cure(const Record *run)
{
    return record_is_stabilised(run) ? string_printf("%s (%s)", run->method, run->stabilise)
                                     : string_copy(run->method);
}

/* Marks the methods that have a good trend only in runs that stray, and those that drift only in
 * runs that are unstable, or only the other way. */
static void say_other_methods(Statement *s, const char *trend, const char *opening)
{
    const StepLists *lists = &s->judge->lists;
    NameList others = {0};
    char *own = method_with_cure(s->subject), *kept[NAMES_SHOWN] = {0};
    bool drift = strcmp(trend, "drifting") == 0, unmarked[NAMES_SHOWN] = {0};
    bool alike[NAMES_SHOWN] = {0}, falls = drift_rate(s->subject, s->quantity) < 0;
    for (const StepList *list = lists->items; list < lists->items + lists->count; list++)
        for (size_t k = 0; k < list->count; k++) {
            const Record *run = list->runs[k];
            Fitness fitness = fitness_of(run, s->quantity, trend);
            if (fitness == LACKS_TREND)
                continue;
            statement_include(s, run);
            char *name = method_with_cure(run);
            size_t known = others.count;
            if (strcmp(name, own) != 0)
                names_add(&others, name);
            bool sound = drift ? isnan(run->growth) : fitness == FOLLOWS_MOTION;
            for (size_t i = 0; i < others.count; i++) {
                bool named = strcmp(others.names[i], name) == 0;
                unmarked[i] |= named && sound;
                alike[i] |= named && (!drift || (drift_rate(run, s->quantity) < 0) == falls);
            }
            if (others.count > known)
                kept[known] = name;
            else
                free(name);
        }
    const char *mark = drift ? " (which are unstable)" : " (which stray)";
    const char *opposite = falls ? " (upwards)" : " (downwards)";
    for (size_t i = 0; i < others.count; i++)
        say(s, "%s%s%s", i ? list_joint(i, others.count + others.more) : opening, others.names[i],
            !unmarked[i] ? mark
            : alike[i]   ? ""
                         : opposite);
    if (others.more)
        say(s, " and others");
    for (size_t i = 0; i < others.count; i++)
        free(kept[i]);
    free(own);
}

static void tell_kept(Judge *judge, size_t q)
{
    const Record *run = find_example(judge, q, "round-off").run;
    if (!run)
        return;
    const QuantityRecord *own = &run->quantities[q];
    Statement s = trend_statement(judge, q, "kept", run);
    say(&s, "%s keeps %s%s to %s: it changes by at most %s", cite_run(&s, run).text,
        q == ENERGY ? "the " : "", quantity_name(&s),
        run->file[0] ? "the rounding of its numbers" : "round-off",
        cite_amount(&s, run, "error_bound", fmax(own->error, own->floor)).text);
    say_other_methods(&s, "round-off", ". So do runs of ");
    say_if_astray(&s, run);
    statement_finish(&s);
}

static void tell_bounded(Judge *judge, size_t q, Example bounded)
{
    const Record *run = bounded.run;
    if (!run)
        return;
    const QuantityRecord *own = &run->quantities[q];
    Statement s = trend_statement(judge, q, "bounded", run);
    say(&s, "The %s%s of %s is bounded: it stays within %s up to t = %s",
        q == ENERGY ? "energy error" : "error in ", q == ENERGY ? "" : quantity_name(&s),
        cite_run(&s, run).text, cite_amount(&s, run, "error", own->error).text,
        cite_time(&s, run, "t_reached", run->t_reached, 6).text);
    double most_drift = fabs(own->steady_drift) + own->steady_drift_uncertainty;
    if (own->band > own->band_uncertainty)
        say(&s, ", swinging by %s ± %s either way", cite(&s, run, "band", own->band).text,
            cite_amount(&s, run, "band_uncertainty", own->band_uncertainty).text);
    if (isfinite(most_drift))
        say(&s, ", and any steady drift is at most %s per unit of time",
            cite_amount(&s, run, "most_drift", most_drift).text);
    PowerLaw law = follow_power(bounded.list, run, q, bounded_error);
    if (law.finest) {
        say(&s, ". The error narrows ");
        say_power(&s, law);
        say(&s, ", to %s at %s",
            cite_amount(&s, law.finest, "error", law.finest->quantities[q].error).text,
            cite_setting(&s, law.finest).text);
    }
    say_other_methods(&s, "bounded", ". It is also bounded in runs of ");
    say_if_astray(&s, run);
    if (law.finest && record_strays(law.finest))
        say(&s, ", and the finer one strays too");
    statement_finish(&s);
}

static void compare_with_band(Statement *s, const Record *bounded)
{
    const Record *run = s->subject;
    double error = run->quantities[s->quantity].error, rate = fabs(drift_rate(run, s->quantity));
    double band = bounded->quantities[s->quantity].error;
    if (band >= 2 * error && rate * run->t_reached > error / 2)
        say(s,
            ". That is still %s times less than %s's band, which at this rate it would reach near "
            "t = %s",
            cite(s, bounded, "error_ratio", band / error).text, bounded->method,
            cite_time(s, bounded, "overtaken_at", band / rate, 2).text);
    else if (band < error)
        say(s, ", which is outside %s's band", bounded->method);
}

static void tell_drifting(Judge *judge, size_t q, Example bounded)
{
    Example drifting = drifting_rival(judge, q, bounded);
    const Record *run = drifting.run;
    if (!run)
        return;
    const QuantityRecord *own = &run->quantities[q];
    Statement s = trend_statement(judge, q, "drifting", run);
    say(&s, "The %s%s of %s is drifting: it %s", q == ENERGY ? "" : "quantity ", quantity_name(&s),
        cite_run(&s, run).text, drift_rate(run, q) < 0 ? "falls" : "rises");
    if (drift_is_resolved(own)) {
        cite_silently(&s, run, "steady_drift", own->steady_drift);
        say(&s, " by %s ± %s per unit of time", roughly(fabs(own->steady_drift)).text,
            cite_amount(&s, run, "steady_drift_uncertainty", own->steady_drift_uncertainty).text);
    }
    if (own->band > own->band_uncertainty && own->band > fabs(own->steady_drift) * run->t_reached)
        say(&s, ", so far hidden under swings of %s", cite_amount(&s, run, "band", own->band).text);
    say(&s, ", and is off by up to %s by t = %s", cite_amount(&s, run, "error", own->error).text,
        cite_time(&s, run, "t_reached", run->t_reached, 6).text);
    if (bounded.run && bounded.list->case_number == drifting.list->case_number &&
        run->dt == bounded.run->dt && strcmp(run->method, bounded.run->method) != 0)
        compare_with_band(&s, bounded.run);
    PowerLaw law = follow_power(drifting.list, run, q, drift_rate);
    if (law.finest) {
        say(&s, ". The drift shrinks ");
        say_power(&s, law);
        say(&s, " down to %s", cite_setting(&s, law.finest).text);
    }
    say_other_methods(&s, "drifting", ". It is also drifting in runs of ");
    statement_finish(&s);
}

/* The first constraint stands for the rest, which would crowd out all else. */
static bool is_told(const Judge *judge, size_t q)
{
    return q == ENERGY + 1 || !judge->results->manifest.quantities[q].constraint;
}

/* The energy's come first. Of the others, what is kept and what drifts say the most. */
void judge_trends(Judge *judge)
{
    size_t count = judge->results->manifest.quantity_count;
    Example bounded = find_example(judge, ENERGY, "bounded");
    tell_bounded(judge, ENERGY, bounded);
    tell_drifting(judge, ENERGY, bounded);
    for (size_t q = 0; q < count; q++)
        if (is_told(judge, q))
            tell_kept(judge, q);
    for (size_t q = ENERGY + 1; q < count; q++)
        if (is_told(judge, q))
            tell_drifting(judge, q, (Example){0});
    for (size_t q = ENERGY + 1; q < count; q++)
        if (is_told(judge, q))
            tell_bounded(judge, q, find_example(judge, q, "bounded"));
}
