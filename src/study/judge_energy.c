/* Findings on what the energy does: bounded or drifting, and how its error shrinks. */
#include <math.h>
#include <string.h>

#include "study/judge_labels.h"

/* A run, and the ladder that it is a rung of. */
typedef struct {
    const Ladder *ladder;
    const Record *run;
} Example;

static bool has_trend(const Record *record, const char *trend)
{
    return record->conservative && record_energy_error_known(record) &&
           strcmp(record->energy_trend, trend) == 0;
}

static const Record *coarsest_with_trend(const Ladder *ladder, const char *trend)
{
    for (size_t i = 0; i < ladder->count; i++)
        if (has_trend(ladder->runs[i], trend))
            return ladder->runs[i];
    return NULL;
}

static Example first_with_trend(const Judge *judge, const char *trend)
{
    for (size_t i = 0; i < judge->ladder_count; i++) {
        const Record *run = coarsest_with_trend(&judge->ladders[i], trend);
        if (run)
            return (Example){&judge->ladders[i], run};
    }
    return (Example){0};
}

/* The first run of the same sweep and step that drifts, yet has the smaller error so far: the one
 * that a reader would take for the better. Failing that, the first run that drifts. */
static Example drifting_rival(const Judge *judge, Example bounded)
{
    for (size_t i = 0; bounded.run && i < judge->ladder_count; i++) {
        const Ladder *ladder = &judge->ladders[i];
        for (size_t k = 0; ladder->case_number == bounded.ladder->case_number && k < ladder->count;
             k++) {
            const Record *run = ladder->runs[k];
            if (has_trend(run, "drifting") && run->dt == bounded.run->dt &&
                run->energy_error < bounded.run->energy_error)
                return (Example){ladder, run};
        }
    }
    return first_with_trend(judge, "drifting");
}

static double error_size(const Record *record)
{
    return record->energy_error;
}

static double drift_size(const Record *record)
{
    return fabs(record->energy_drift);
}

/* The finest run down to which the size keeps to one whole power of dt, which goes in `power`. */
static const Record *follow_power(Example from, double (*size)(const Record *), Label *power)
{
    const Record *finest = NULL;
    for (size_t i = 0; i < from.ladder->count; i++) {
        const Record *run = from.ladder->runs[i], *last = finest ? finest : from.run;
        if (!(run->dt < last->dt / 1.3))
            continue;
        Label next = power_label(last->dt, size(last), run->dt, size(run));
        if (!record_energy_error_known(run) || !next.text[0] ||
            (finest && strcmp(next.text, power->text) != 0))
            break;
        *power = next;
        finest = run;
    }
    return finest;
}

static void add_other_methods(Text *sentence, const Judge *judge, Example shown, const char *trend)
{
    NameList others = {0};
    for (size_t i = 0; i < judge->ladder_count; i++) {
        const Record *run = coarsest_with_trend(&judge->ladders[i], trend);
        if (run && strcmp(run->method, shown.run->method) != 0)
            names_add(&others, run->method);
    }
    if (others.count > 0) {
        text_printf(sentence, ". It is also %s in runs of ", trend);
        names_write(sentence, &others);
    }
}

static void tell_bounded(Judge *judge, Example bounded)
{
    Text sentence = {0};
    text_printf(&sentence,
                "The energy error of %s is bounded: it swings within %s of the true energy and "
                "does not grow",
                run_label(judge, bounded.run).text,
                energy_label(judge, bounded.run->energy_error).text);
    Label power;
    const Record *finest = follow_power(bounded, error_size, &power);
    if (finest)
        text_printf(&sentence, ". The band narrows %s, to %s at %s", power.text,
                    energy_label(judge, finest->energy_error).text, setting_label(finest).text);
    add_other_methods(&sentence, judge, bounded, "bounded");
    judge_add(judge, "energy-bounded", false, &sentence);
}

static void tell_drifting(Judge *judge, Example drifting, Example bounded)
{
    const Record *run = drifting.run;
    Text sentence = {0};
    text_printf(&sentence, "The energy of %s is drifting: it %s, and is off by up to %s by t = %g",
                run_label(judge, run).text, run->energy_drift < 0 ? "falls" : "rises",
                energy_label(judge, run->energy_error).text, run->t_reached);
    if (bounded.run && bounded.ladder->case_number == drifting.ladder->case_number &&
        run->dt == bounded.run->dt) {
        double ratio = bounded.run->energy_error / run->energy_error;
        const char *rival = bounded.run->method;
        if (ratio >= 2 && drift_size(run) * run->t_reached > run->energy_error / 2)
            text_printf(&sentence,
                        ". That is still %s times less than %s's band, which at this rate it would "
                        "reach near t = %s",
                        roughly(ratio).text, rival,
                        roughly(bounded.run->energy_error / drift_size(run)).text);
        else if (ratio < 1)
            text_printf(&sentence, ", which is outside %s's band", rival);
    }
    Label power;
    if (follow_power(drifting, drift_size, &power))
        text_printf(&sentence, ". The drift shrinks %s", power.text);
    add_other_methods(&sentence, judge, drifting, "drifting");
    judge_add(judge, "energy-drifting", false, &sentence);
}

void judge_energy_trends(Judge *judge)
{
    Example bounded = first_with_trend(judge, "bounded"), drifting = drifting_rival(judge, bounded);
    if (bounded.run)
        tell_bounded(judge, bounded);
    if (drifting.run)
        tell_drifting(judge, drifting, bounded);
}

static const char *why_held_to_the_curve(const Judge *judge)
{
    for (size_t i = 0; i < judge->ladder_count; i++)
        if (judge->ladders[i].runs[0]->conservative)
            return "Where its parameters keep this system from conserving energy,";
    return "This system does not conserve energy, so";
}

/* Where energy is lost or fed in, a plot of it cannot show the error, so this gives its size. */
void judge_energy_errors(Judge *judge)
{
    const size_t most_shown = 3;
    Text sentence = {0};
    for (size_t i = 0, shown = 0; i < judge->ladder_count && shown < most_shown; i++) {
        const Ladder *ladder = &judge->ladders[i];
        const Record *run = ladder->runs[0], *finest = ladder->runs[ladder->count - 1];
        if (run->conservative || !record_energy_error_known(run) ||
            isnan(run->dt) != isnan(judge->ladders[0].runs[0]->dt))
            continue;
        if (shown++)
            text_add(&sentence, "; that of ");
        else
            text_printf(&sentence, "%s each run is held against the true curve. The energy of ",
                        why_held_to_the_curve(judge));
        text_printf(&sentence, "%s strays by up to %s at %s", method_label(judge, run).text,
                    energy_label(judge, run->energy_error).text, setting_label(run).text);
        if (finest == run || !record_energy_error_known(finest))
            continue;
        text_printf(&sentence, " and %s at %s", energy_label(judge, finest->energy_error).text,
                    setting_label(finest).text);
        Label power;
        if (follow_power((Example){ladder, run}, error_size, &power) == finest)
            text_printf(&sentence, ", shrinking %s", power.text);
    }
    if (sentence.length > 0)
        judge_add(judge, "energy-error", false, &sentence);
}

void judge_ensembles(Judge *judge)
{
    const size_t most_shown = 3;
    const Results *results = judge->results;
    for (size_t i = 0, shown = 0; i < results->record_count && shown < most_shown; i++) {
        const Record *run = &results->records[i];
        if (isnan(run->energy_error_p50))
            continue;
        Text sentence = {0};
        text_printf(&sentence,
                    "Over %.0f starts, %s has a median energy error of %s, and nine in ten lie "
                    "between %s and %s",
                    run->members, run_label(judge, run).text,
                    energy_label(judge, run->energy_error_p50).text,
                    energy_label(judge, run->energy_error_p05).text,
                    energy_label(judge, run->energy_error_p95).text);
        if (run->members_ok < run->members)
            text_printf(&sentence, "; %.0f did not reach the end", run->members - run->members_ok);
        judge_add(judge, "ensemble", run->members_ok < run->members, &sentence);
        shown++;
    }
}
