/* Findings on runs that look better than they are. */
#include <math.h>
#include <string.h>

#include "verdict/cost.h"
#include "verdict/statement.h"

static double smoothness(const Record *record, size_t q)
{
    return record->quantities[q].ripple / record->quantities[q].true_ripple;
}

/* The next finer run that has more of the ripple and a smaller error. */
static const Record *finer_and_rougher(const StepList *list, size_t index, size_t q)
{
    const QuantityRecord *smooth = &list->runs[index]->quantities[q];
    for (size_t i = index + 1; i < list->count; i++) {
        const Record *run = list->runs[i];
        if (record_quantity_error_known(run, q) && !record_smoother_than_truth(run, q) &&
            run->quantities[q].ripple > smooth->ripple && run->quantities[q].error < smooth->error)
            return run;
    }
    return NULL;
}

static const Record *coarser_and_rougher(const StepList *list, size_t index, size_t q)
{
    for (size_t i = index; i-- > 0;)
        if (list->runs[i]->status == RUN_OK && isnan(list->runs[i]->growth) &&
            list->runs[i]->quantities[q].ripple > 2 * list->runs[index]->quantities[q].ripple)
            return list->runs[i];
    return NULL;
}

/* The report draws the ripple of one method, and only of one case. */
static void show_ripple(Statement *s)
{
    bool drawn = s->judge->lists.case_count == 1, singled_out = false, own = false;
    const Manifest *manifest = &s->judge->results->manifest;
    for (size_t i = 0; i < manifest->sweep_count; i++) {
        singled_out |= manifest->sweeps[i].figure_each;
        own |= manifest->sweeps[i].figure_each &&
               strcmp(manifest->sweeps[i].name, s->subject->sweep) == 0;
    }
    for (size_t i = 0; i < s->judge->lists.run_count; i++) {
        const Record *run = s->judge->lists.sorted[i];
        drawn = drawn &&
                !(fabs(1 - smoothness(run, s->quantity)) > 1 - smoothness(s->subject, s->quantity));
    }
    const QuantityRecord *measured = &s->subject->quantities[s->quantity];
    if (drawn && (singled_out ? own : measured->error <= measured->scale / 2) &&
        isfinite(s->subject->reference_error))
        show_in_figure(s, "%s-ripple", quantity_name(s));
    else
        show_in_error_figure(s);
}

/* An error can only take ripple away if it swings against it. If the part taken away grows as the
 * error does, the two cancel at one step, past which the error's own ripple shows. A run that damps
 * the whole motion loses its ripple for that reason instead. */
static void explain_cancellation(Judge *judge, const StepList *list, size_t index, size_t q,
                                 const Record *finer)
{
    const double least_taken = 0.005, most_misfit = 0.25;
    const Record *smooth = list->runs[index], *coarser = coarser_and_rougher(list, index, q);
    double taken = 1 - smoothness(finer, q);
    double growth =
        log(smooth->quantities[q].error / finer->quantities[q].error) / log(smooth->dt / finer->dt);
    double cancelling_dt = finer->dt * pow(taken, -1 / growth);
    double expected = fabs(1 - pow(smooth->dt / cancelling_dt, growth));
    if (!(taken > least_taken && fabs(expected - smoothness(smooth, q)) < most_misfit) ||
        !isnan(smooth->motion_kept))
        return;

    Statement s = statement_on(judge, q, "ripple-cancels", false, smooth);
    statement_include(&s, finer);
    say(&s,
        "The ripple is real, and it fades because %s's own %s error swings in time with it, with "
        "the opposite sign. That error grows with the step: it hides %s%% of the ripple at %s and "
        "%s%% at %s",
        smooth->method, quantity_name(&s), cite(&s, finer, "hidden_percent", 100 * taken).text,
        cite_setting(&s, finer).text,
        cite(&s, smooth, "hidden_percent", 100 * (1 - smoothness(smooth, q))).text,
        cite_setting(&s, smooth).text);
    if (coarser && cancelling_dt < coarser->dt) {
        statement_include(&s, coarser);
        say(&s,
            ", and the two cancel near dt = %s. At %s it overshoots, and the ripple of %s seen "
            "there is upside down",
            cite(&s, finer, "cancelling_dt", cancelling_dt).text, cite_setting(&s, coarser).text,
            cite_amount(&s, coarser, "ripple", coarser->quantities[q].ripple).text);
    }
    show_ripple(&s);
    statement_finish(&s);
}

static void tell_smoothest(Judge *judge, const StepList *list, size_t index, size_t q)
{
    const Record *run = list->runs[index], *finer = finer_and_rougher(list, index, q);
    const QuantityRecord *own = &run->quantities[q];
    Statement s = statement_on(judge, q, CODE_SMOOTHER, true, run);
    say(&s, "%s is smoother than the truth", cite_run(&s, run).text);
    if (finer)
        say(&s, ", and less accurate than at %s", cite_setting(&s, finer).text);
    say(&s,
        ". Its %s ripples by %s (rms) where the true %s ripples by %s, and it is off by up to %s",
        quantity_name(&s), cite_amount(&s, run, "ripple", own->ripple).text, quantity_name(&s),
        cite_amount(&s, run, "true_ripple", own->true_ripple).text,
        cite_amount(&s, run, "error", own->error).text);
    if (finer)
        say(&s, ", %s times the %s of the more rippled run",
            cite(&s, finer, "times_closer", own->error / finer->quantities[q].error).text,
            cite_amount(&s, finer, "error", finer->quantities[q].error).text);
    size_t total = 0;
    for (size_t i = 0; i < judge->lists.run_count; i++)
        if (record_smoother_than_truth(judge->lists.sorted[i], q)) {
            record_warn(judge->lists.sorted[i], CODE_SMOOTHER);
            statement_include(&s, judge->lists.sorted[i]);
            total++;
        }
    if (total > 1)
        say(&s, ". In all, %s runs are smoother than the truth",
            cite_count(&s, NULL, "count", (double)total).text);
    show_ripple(&s);
    statement_finish(&s);
    if (finer)
        explain_cancellation(judge, list, index, q, finer);
}

void judge_smoothness(Judge *judge)
{
    const StepList *lists = judge->lists.items, *end = lists + judge->lists.count;
    for (size_t q = 0; q < judge->results->manifest.quantity_count; q++) {
        const StepList *worst = NULL;
        size_t index = 0;
        for (const StepList *list = lists; list < end; list++)
            for (size_t k = 0; k < list->count; k++)
                if (record_smoother_than_truth(list->runs[k], q) &&
                    (!worst || smoothness(list->runs[k], q) < smoothness(worst->runs[index], q))) {
                    worst = list;
                    index = k;
                }
        if (worst)
            tell_smoothest(judge, worst, index, q);
    }
}

static bool pays_for_lost_symplecticity(const Record *run)
{
    const QuantityRecord *energy = &run->quantities[ENERGY];
    return run->lost_symplecticity && energy->conserved &&
           record_quantity_error_known(run, ENERGY) && isnan(run->reference_end_time) &&
           strcmp(energy->trend, "bounded") != 0 && strcmp(energy->trend, "round-off") != 0;
}

void judge_lost_symplecticity(Judge *judge)
{
    const double worth_telling = 0.1;
    const Record *worst = NULL;
    for (size_t i = 0; i < judge->lists.run_count; i++) {
        const Record *run = judge->lists.sorted[i];
        if (pays_for_lost_symplecticity(run) &&
            (!worst || run->quantities[ENERGY].error > worst->quantities[ENERGY].error))
            worst = run;
    }
    if (!worst)
        return;
    Statement s = statement_on(judge, ENERGY, "not-symplectic", true, worst);
    for (size_t i = 0; i < judge->lists.run_count; i++)
        if (pays_for_lost_symplecticity(judge->lists.sorted[i]))
            statement_include(&s, judge->lists.sorted[i]);
    const QuantityRecord *energy = &worst->quantities[ENERGY];
    double gain = energy->max - energy->initial, loss = energy->initial - energy->min;
    bool gains = gain > worth_telling * loss, loses = loss > worth_telling * gain;
    say(&s,
        "%s is not symplectic here, since %s, so it has no reason to keep the energy: at %s it ",
        cite_method(&s, worst).text,
        record_is_stabilised(worst) ? "it is stabilised"
        : worst->stabilise[0]       ? "the constraints' forces depend on velocity"
                                    : "the forces depend on velocity or momentum",
        cite_setting(&s, worst).text);
    if (gains)
        say(&s, "pumps in up to %s%s", cite_amount(&s, worst, "gain", gain).text,
            loses ? " and " : "");
    if (loses)
        say(&s, "drains up to %s", cite_amount(&s, worst, "loss", loss).text);
    if (!gains && !loses) /* the change is lost in the energy's own digits */
        say(&s, "is off by up to %s", cite_amount(&s, worst, "error", energy->error).text);
    say(&s, " by t = %s. `pendulab audit` shows which methods are symplectic for this system",
        cite_time(&s, worst, "t_reached", worst->t_reached, 6).text);
    show_in_error_figure(&s);
    statement_finish(&s);
}

static double energy_error_or_floor(const Record *run)
{
    return fmax(run->quantities[ENERGY].error, run->quantities[ENERGY].floor);
}

/* How many times worse the state is than the energy suggests; NaN unless the energy looks good and
 * the run strays. Records of the first release have only the final error. */
static double deception(const Record *run)
{
    double energy = energy_error_or_floor(run) / run->quantities[ENERGY].scale;
    double state = isnan(run->path_error) ? run->error / run->state_range : run->path_error;
    bool looks_good = !isnan(run->quantities[ENERGY].error) && energy <= TRUSTED_SHARE;
    return run->status == RUN_OK && record_strays(run) && looks_good
               ? fmax(state, TRUSTED_SHARE) / energy
               : NAN;
}

void judge_misleading_energy(Judge *judge)
{
    const double least_deception = 10;
    Record *records = judge->results->records, *end = records + judge->results->record_count;
    const Record *worst = NULL;
    for (const Record *run = records; run < end; run++)
        if (deception(run) >= least_deception && (!worst || deception(run) > deception(worst)))
            worst = run;
    if (!worst)
        return;
    Statement s = statement_on(judge, ENERGY, CODE_ENERGY_MISLEADS, true, worst);
    size_t total = 0;
    for (Record *run = records; run < end; run++)
        if (deception(run) >= least_deception) {
            record_warn(run, CODE_ENERGY_MISLEADS);
            statement_include(&s, run);
            total++;
        }
    say(&s,
        "The energy of %s looks good while its state is wrong: the energy stays within %s of the "
        "truth, yet the state is more than %s off by t = %s",
        cite_run(&s, worst).text,
        cite_amount(&s, worst, "error_bound", energy_error_or_floor(worst)).text,
        cite_trusted_share(&s).text,
        cite_time(&s, worst, "trusted_until", worst->trusted_until, 3).text);
    if (isfinite(worst->path_error))
        say(&s, ", and at worst by %s", cite_path_error(&s, worst).text);
    say_others(&s, total);
    show_in_error_figure(&s);
    statement_finish(&s);
}
