/* Why a target cannot be met, and what would meet it. */
#include <math.h>
#include <string.h>

#include "study/orders.h"
#include "study/recommend_search.h"
#include "study/wording.h"

/* Round-off is random, and a safe setting must beat it many times over: that takes this margin. */
static const double luck = 10;

char *explain_unmeasurable(const Quest *quest)
{
    const Reference *reference = quest->reference;
    if (!quest_needs_reference(quest))
        return NULL;
    if (!reference_known(reference))
        return string_printf(
            "There is no true solution to measure errors against: %s.%s", reference_note(reference),
            quest->experiment->cases[0].conservative ? " A target for --energy-error needs none."
                                                     : "");
    double doubt =
        quest->request->energy ? reference_energy_error(reference) : reference_error(reference);
    /* The other kinds are finer than the runs, so round-off is the limit that a search will find.
     */
    if (strcmp(reference_kind(reference), "gsl") != 0 || quest->request->target >= 2 * doubt)
        return NULL;
    return string_printf("The reference is itself only good to %s: it is %s. A target of %s or "
                         "more can be checked.",
                         roughly(doubt).text, reference_note(reference),
                         roughly(luck * doubt).text);
}

/* The coarsest of the finer precisions in which an error that scales with round-off would meet the
 * target; NULL if none. */
static const PrecisionInfo *sufficient_precision(const Quest *quest, double error)
{
    double present = precisions[quest->precision].epsilon;
    const PrecisionInfo *found = NULL;
    for (const PrecisionInfo *p = precisions; p < precisions + PRECISION_COUNT; p++)
        if (p->epsilon < present && luck * error * p->epsilon / present <= quest->request->target &&
            (!found || p->epsilon > found->epsilon))
            found = p;
    return found;
}

static void suggest_precision(Text *text, const Quest *quest, double error)
{
    const PrecisionInfo *precision = sufficient_precision(quest, error);
    if (precision)
        text_printf(text, " With 'precision = %s' in every sweep, this target should be in reach.",
                    precision->name);
    else if (quest->precision != PRECISION_QUAD)
        text_add(text, " Even quad precision is unlikely to meet this target over this duration.");
}

/* Names the first power of ten that the best search meets when it is run again. */
static void suggest_target(Text *text, const Quest *quest, const Search *best, double budget)
{
    const int most_tries = 4;
    RecommendRequest request = *quest->request;
    Quest easier = *quest;
    easier.request = &request;
    double exponent = floor(log10(fmax(best->least_error, request.target)));
    for (int i = 1; i <= most_tries; i++) {
        Search search;
        Error ignored = {0};
        request.target = pow(10, exponent + i);
        search_init(&search, &easier, best->scheme, best->stepper);
        if (search_advance(&search, &easier, budget, &ignored) == OK &&
            search.state == SEARCH_MET) {
            text_printf(text, " A target of %s can be met.", roughly(request.target).text);
            return;
        }
    }
}

/* Takes round-off to grow exponentially, from one rounding to `error` at time `t`. */
static void explain_chaos(Text *text, const Quest *quest, double size, double error, double t)
{
    double seed = precisions[quest->precision].epsilon * size, rate = log(error / seed) / t;
    double duration = quest->experiment->duration.hi;
    text_printf(text,
                "The motion is so sensitive to its start (chaos) that round-off alone grows "
                "tenfold each time t advances by %s, whatever the method and step.",
                roughly(M_LN10 / rate).text);
    if (t < duration)
        text_printf(text, " No run stays within 1%% of the true motion past t = %s.",
                    closely(t).text);
    double reach = log(quest->request->target / (luck * luck * seed)) / rate;
    if (reach > 0)
        text_printf(text, " A duration of about %s or less should meet this target.",
                    roughly(reach).text);
    suggest_precision(text, quest, seed * exp(rate * duration));
}

static void explain_stall(Text *text, const Quest *quest, const Search *best, double longest_trust,
                          double budget)
{
    double duration = quest->experiment->duration.hi, size = best->state_size;
    double rounding =
        rounding_bound(precisions[quest->precision].epsilon, size, best->least_error_steps);
    if (quest_needs_reference(quest) && longest_trust > 0 && longest_trust < duration) {
        explain_chaos(text, quest, size, 0.01 * size, longest_trust);
        return;
    }
    if (quest_needs_reference(quest) && best->least_error > 100 * rounding) {
        explain_chaos(text, quest, size, best->least_error, duration);
    } else {
        text_printf(text,
                    "Round-off sets a floor: finer settings stop helping, and the error settles no "
                    "lower than %s, with %s.",
                    roughly(best->least_error).text, best->scheme.method->name);
        suggest_precision(text, quest, best->least_error);
    }
    suggest_target(text, quest, best, budget);
}

static void explain_cost(Text *text, const Search *best, double budget)
{
    text_printf(text,
                "No method gets there within %s evaluations and the time limit. The nearest is %s, "
                "with an error of %s",
                roughly(budget).text, best->scheme.method->name, roughly(best->least_error).text);
    if (best->forecast > 0 && isfinite(best->forecast))
        text_printf(text, "; it would take about %s evaluations", roughly(best->forecast).text);
    text_add(text, ". Allow methods of higher order, or a larger error, or shorten the duration.");
}

char *explain_refusal(const Quest *quest, const Search *searches, size_t count, double budget)
{
    if (count == 0)
        return string_copy("None of these methods applies to this system in this precision; "
                           "`pendulab list methods` gives the others.");
    const Search *best = searches;
    double longest_trust = 0;
    bool stalled = false;
    for (const Search *search = searches; search < searches + count; search++) {
        best = search->least_error < best->least_error ? search : best;
        longest_trust = fmax(longest_trust, search->longest_trust);
        stalled = stalled || search->state == SEARCH_STALLED;
    }
    Text text = {0};
    if (isinf(best->least_error))
        text_printf(&text,
                    "No run reaches the end within %s evaluations and the time limit. `pendulab "
                    "run` gives each run's reason; a stiff system needs an implicit method.",
                    roughly(budget).text);
    else if (stalled)
        explain_stall(&text, quest, best, longest_trust, budget);
    else
        explain_cost(&text, best, budget);
    return text_take(&text);
}
