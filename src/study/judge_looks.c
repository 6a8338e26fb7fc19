/* Findings on runs that look better than they are. */
#include <math.h>

#include "study/judge_labels.h"

static double smoothness(const Record *record)
{
    return record->ripple / record->true_ripple;
}

static bool is_smoother_than_truth(const Record *record)
{
    return record_energy_error_known(record) && record->true_ripple > 100 * record->energy_floor &&
           smoothness(record) < 0.7;
}

/* The next finer run that has more of the ripple and a smaller error. */
static const Record *finer_and_rougher(const Ladder *ladder, size_t rung)
{
    const Record *smooth = ladder->runs[rung];
    for (size_t i = rung + 1; i < ladder->count; i++) {
        const Record *run = ladder->runs[i];
        if (record_energy_error_known(run) && !is_smoother_than_truth(run) &&
            run->ripple > smooth->ripple && run->energy_error < smooth->energy_error)
            return run;
    }
    return NULL;
}

static const Record *coarser_and_rougher(const Ladder *ladder, size_t rung)
{
    for (size_t i = rung; i-- > 0;)
        if (ladder->runs[i]->status == RUN_OK &&
            ladder->runs[i]->ripple > 2 * ladder->runs[rung]->ripple)
            return ladder->runs[i];
    return NULL;
}

/* An error can only take ripple away if it swings against it. If the part taken away grows as the
 * error does, the two cancel at one step, past which the error's own ripple shows. */
static void explain_cancellation(Judge *judge, const Ladder *ladder, size_t rung,
                                 const Record *finer)
{
    const Record *smooth = ladder->runs[rung], *coarser = coarser_and_rougher(ladder, rung);
    double taken = 1 - smoothness(finer);
    double growth = log(smooth->energy_error / finer->energy_error) / log(smooth->dt / finer->dt);
    double cancelling_dt = finer->dt * pow(taken, -1 / growth);
    double expected = fabs(1 - pow(smooth->dt / cancelling_dt, growth));
    if (!(taken > 0.005 && fabs(expected - smoothness(smooth)) < 0.25))
        return;

    Text sentence = {0};
    text_printf(&sentence,
                "The ripple is real, and it fades because %s's own energy error swings in time "
                "with it, with the opposite sign. That error grows with the step: it hides %.0f%% "
                "of the ripple at %s and %.0f%% at %s",
                smooth->method, 100 * taken, setting_label(finer).text,
                100 * (1 - smoothness(smooth)), setting_label(smooth).text);
    if (coarser && cancelling_dt < coarser->dt)
        text_printf(&sentence,
                    ", and the two cancel near dt = %s. At %s it overshoots, and the ripple of %s "
                    "seen there is upside down",
                    roughly(cancelling_dt).text, setting_label(coarser).text,
                    energy_label(judge, coarser->ripple).text);
    judge_add(judge, "ripple-cancels", false, &sentence);
}

static void tell_smoothest(Judge *judge, const Ladder *ladder, size_t rung, size_t total)
{
    const Record *run = ladder->runs[rung], *finer = finer_and_rougher(ladder, rung);
    Text sentence = {0};
    text_printf(&sentence, "%s is smoother than the truth", run_label(judge, run).text);
    if (finer)
        text_printf(&sentence, ", and less accurate than at %s", setting_label(finer).text);
    text_printf(&sentence,
                ". Its energy ripples by %s (rms) where the true energy ripples by %s, and it is "
                "off by up to %s",
                energy_label(judge, run->ripple).text, energy_label(judge, run->true_ripple).text,
                energy_label(judge, run->energy_error).text);
    if (finer)
        text_printf(&sentence, ", %s times the %s of the more rippled run",
                    roughly(run->energy_error / finer->energy_error).text,
                    energy_label(judge, finer->energy_error).text);
    if (total > 1)
        text_printf(&sentence, ". In all, %zu runs are smoother than the truth", total);
    judge_add(judge, CODE_SMOOTHER, true, &sentence);
    if (finer)
        explain_cancellation(judge, ladder, rung, finer);
}

void judge_smoothness(Judge *judge)
{
    const Ladder *worst = NULL;
    size_t worst_rung = 0, total = 0;
    for (size_t i = 0; i < judge->ladder_count; i++) {
        const Ladder *ladder = &judge->ladders[i];
        for (size_t rung = 0; rung < ladder->count; rung++) {
            if (!is_smoother_than_truth(ladder->runs[rung]))
                continue;
            record_warn(ladder->runs[rung], CODE_SMOOTHER);
            total++;
            if (!worst || smoothness(ladder->runs[rung]) < smoothness(worst->runs[worst_rung])) {
                worst = ladder;
                worst_rung = rung;
            }
        }
    }
    if (worst)
        tell_smoothest(judge, worst, worst_rung, total);
}

static bool loses_trust(const Record *record)
{
    return record->status == RUN_OK && record->trusted_until < record->t_reached;
}

static double relative_energy_error(const Record *record)
{
    return fmax(record->energy_error, record->energy_floor) / record->energy_scale;
}

/* How many times worse the state is than the energy suggests. It has been off by at least 1%. */
static double deception(const Record *record)
{
    return fmax(record->error / record->state_range, 0.01) / relative_energy_error(record);
}

void judge_misleading_energy(Judge *judge)
{
    const Record *worst = NULL;
    size_t total = 0;
    for (size_t i = 0; i < judge->results->record_count; i++) {
        Record *run = &judge->results->records[i];
        if (!loses_trust(run) || isnan(run->energy_error) ||
            !(relative_energy_error(run) <= 0.01 && deception(run) >= 10))
            continue;
        record_warn(run, CODE_ENERGY_MISLEADS);
        total++;
        worst = worst && deception(worst) >= deception(run) ? worst : run;
    }
    if (!worst)
        return;
    Text sentence = {0};
    text_printf(&sentence,
                "The energy of %s looks good while its state is wrong: the energy stays within %s "
                "of the truth, yet the state is more than 1%% off by t = %s, and ends off by %s",
                run_label(judge, worst).text,
                energy_label(judge, fmax(worst->energy_error, worst->energy_floor)).text,
                closely(worst->trusted_until).text, roughly(worst->error).text);
    add_others(&sentence, total);
    judge_add(judge, CODE_ENERGY_MISLEADS, true, &sentence);
}

void judge_trust(Judge *judge)
{
    const Record *first = NULL, *last = NULL;
    size_t lost = 0, judged = 0;
    for (size_t i = 0; i < judge->results->record_count; i++) {
        const Record *run = &judge->results->records[i];
        judged += run->status == RUN_OK && !isnan(run->trusted_until);
        if (!loses_trust(run))
            continue;
        lost++;
        first = first && first->trusted_until <= run->trusted_until ? first : run;
        last = last && last->trusted_until >= run->trusted_until ? last : run;
    }
    if (!first)
        return;
    Text sentence = {0};
    if (lost == 1)
        text_printf(&sentence, "%s strays more than 1%% from the true motion at t = %s",
                    run_label(judge, first).text, closely(first->trusted_until).text);
    else
        text_printf(&sentence,
                    "%zu of the %zu finished runs stray more than 1%% from the true motion before "
                    "the end, first %s (at t = %s)",
                    lost, judged, run_label(judge, first).text, closely(first->trusted_until).text);
    if (last != first)
        text_printf(&sentence, " and last %s (at t = %s)", run_label(judge, last).text,
                    closely(last->trusted_until).text);
    judge_add(judge, "trusted-until", false, &sentence);
}
