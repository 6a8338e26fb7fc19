/* Findings on quantities that the true motion changes, and on those of ensembles. */
#include <math.h>
#include <string.h>

#include "verdict/cost.h"
#include "verdict/order_fit.h"
#include "verdict/powers.h"

/* Without a reference, a quantity that is not known to be conserved may still be. */
static bool truly_changes(const Record *run, size_t q)
{
    return !run->quantities[q].conserved && run->quantities[q].true_change > 0 &&
           run->reference_reach > 0;
}

static void judge_invariant(Judge *judge, size_t q)
{
    Record *records = judge->results->records, *end = records + judge->results->record_count;
    const Record *worst = NULL;
    bool kept_elsewhere = false;
    for (const Record *run = records; run < end; run++) {
        kept_elsewhere = kept_elsewhere || run->quantities[q].conserved;
        if (truly_changes(run, q) &&
            (!worst || run->quantities[q].true_change > worst->quantities[q].true_change))
            worst = run;
    }
    if (!worst)
        return;
    Statement s = statement_on(judge, q, CODE_NOT_CONSERVED, true, worst);
    for (Record *run = records; run < end; run++)
        if (truly_changes(run, q)) {
            record_warn(run, CODE_NOT_CONSERVED);
            statement_include(&s, run);
        }
    say(&s, "%s is listed as an invariant, but the true motion changes it by up to %s",
        quantity_name(&s),
        cite_amount(&s, worst, "true_change", worst->quantities[q].true_change).text);
    if (judge->labels.several_cases)
        say(&s, " in the case of %s%s", cite_method(&s, worst).text,
            kept_elsewhere ? ", though other cases keep it" : "");
    say(&s,
        ". That is no fault of a method: look for a slip in the equations or in its formula, or "
        "move it to [observables]. Its errors are measured from its true curve");
    statement_finish(&s);
}

void judge_invariants(Judge *judge)
{
    for (size_t q = 0; q < judge->results->manifest.quantity_count; q++)
        if (judge->results->manifest.quantities[q].invariant)
            judge_invariant(judge, q);
}

static double known_error(const Record *run, size_t q)
{
    return record_quantity_error_known(run, q) ? run->quantities[q].error : NAN;
}

/* The coarsest run whose error is known, and is not that of a run that blew up. */
static const Record *coarsest_measured(const StepList *list, size_t q)
{
    for (size_t i = 0; i < list->count; i++) {
        const Record *run = list->runs[i];
        if (!run->quantities[q].conserved && record_quantity_error_known(run, q) &&
            isnan(run->growth))
            return run;
    }
    return NULL;
}

static void say_error(Statement *s, const Record *run)
{
    statement_include(s, run);
    say(s, "%s at %s%s", cite_amount(s, run, "error", run->quantities[s->quantity].error).text,
        cite_setting(s, run).text, run_is_troubled(run) ? " (a run that strays)" : "");
}

static void say_errors(Statement *s, const StepList *list, const Record *run)
{
    const Record *finest = list->runs[list->count - 1];
    say(s, "%s is off by up to ", cite_method(s, run).text);
    say_error(s, run);
    if (finest != run && record_quantity_error_known(finest, s->quantity)) {
        say(s, " and ");
        say_error(s, finest);
        PowerLaw law = follow_power(list, run, s->quantity, known_error);
        if (law.finest == finest && law.steps >= ORDER_FEWEST_STEPS) {
            say(s, ", shrinking ");
            say_power(s, law);
        }
    }
    if (run->reference_reach < run->t_reached)
        say(s, ", as far as t = %s",
            cite_time(s, run, "reference_reach", run->reference_reach, 3).text);
}

static void say_why_held_to_the_curve(Statement *s)
{
    bool kept_elsewhere = false;
    for (size_t i = 0; i < s->judge->lists.run_count; i++)
        kept_elsewhere |= s->judge->lists.sorted[i]->quantities[s->quantity].conserved;
    if (s->quantity != ENERGY)
        say(s, "Against its true curve, the quantity %s of ", quantity_name(s));
    else
        say(s, "%s each run is held against the true curve. The energy of ",
            kept_elsewhere ? "Where its parameters keep this system from conserving energy,"
                           : "This system does not conserve energy, so");
}

/* Where a quantity truly changes, a plot of it cannot show the error, so this gives its size. */
static void judge_errors(Judge *judge, size_t q)
{
    const size_t most_shown = 3;
    const StepList *list = judge->schemes.items, *end = list + judge->schemes.count;
    while (list < end && !coarsest_measured(list, q))
        list++;
    if (list == end)
        return;
    Statement s = statement_on(judge, q, "error", false, coarsest_measured(list, q));
    statement_code_by_quantity(&s);
    say_why_held_to_the_curve(&s);
    for (size_t shown = 0; list < end && shown < most_shown; list++) {
        const Record *run = coarsest_measured(list, q);
        if (!run || !isnan(run->dt) != !isnan(s.subject->dt))
            continue;
        say(&s, "%s", shown++ ? "; that of " : "");
        say_errors(&s, list, run);
    }
    show_in_error_figure(&s);
    statement_finish(&s);
}

void judge_quantity_errors(Judge *judge)
{
    for (size_t q = 0; q < judge->results->manifest.quantity_count; q++)
        judge_errors(judge, q);
}

static void tell_ensemble(Judge *judge, const Record *run, size_t q)
{
    const QuantityRecord *own = &run->quantities[q];
    bool short_of_some = run->members_ok < run->members;
    Statement s = statement_on(judge, q, "ensemble", short_of_some, run);
    say(&s, "Over %s starts, %s has a median %s error of %s, and nine in ten lie between %s and %s",
        cite_count(&s, run, "members", run->members).text, cite_run(&s, run).text,
        quantity_name(&s), cite_amount(&s, run, "error_p50", own->error_p50).text,
        cite_amount(&s, run, "error_p05", own->error_p05).text,
        cite_amount(&s, run, "error_p95", own->error_p95).text);
    if (short_of_some)
        say(&s, "; that leaves out %s that did not reach the end",
            cite_count(&s, run, "members_lost", run->members - run->members_ok).text);
    if (own->error_p95 > 0)
        show_in_figure(&s, "quantiles%s%s%s%s", run->sweep[0] ? "-" : "", run->sweep,
                       q == ENERGY ? "" : "-", q == ENERGY ? "" : quantity_name(&s));
    statement_finish(&s);
}

void judge_ensembles(Judge *judge)
{
    const size_t most_shown = 3;
    const Results *results = judge->results;
    for (size_t q = 0; q < results->manifest.quantity_count; q++)
        for (size_t i = 0, shown = 0; i < results->record_count && shown < most_shown; i++)
            if (!isnan(results->records[i].quantities[q].error_p50)) {
                tell_ensemble(judge, &results->records[i], q);
                shown++;
            }
}
