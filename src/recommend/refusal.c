#include "recommend/refusal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "verdict/wording.h"

/* Round-off is random, and a safe setting must beat it many times over. */
static const double round_off_margin = 10;

static NumberText own_time(const Start *start, double elapsed)
{
    Timeline timeline = start->given->timeline;
    return to_digits(timeline_time(timeline, elapsed), timeline_digits(timeline, elapsed, 3));
}

static char *explain_early_end(const Goal *goal, const Start *start)
{
    const Reference *reference = start->solved.reference;
    Text text = {0};
    text_printf(&text, "There is no true solution to measure errors against: %s.",
                reference_note(reference));
    if (reference_reach(reference) > 0)
        text_printf(&text, " It is known up to t = %s, so a shorter duration can be checked.",
                    own_time(start, reference_reach(reference)).text);
    if (goal->request->question != QUESTION_STABLE &&
        start->unsolved->quantities[ENERGY].conserved && isnan(reference_end_time(reference)))
        text_add(&text, " A target for --energy-error needs none.");
    return text_take(&text);
}

/* The least path_error that the true motion can vouch for. */
static double path_uncertainty(const Truth *truth)
{
    double floor = 0;
    for (size_t i = 0; i < truth->system->dim; i++) {
        const StateMotion *state = &truth->motion.states[i];
        floor = fmax(floor, state->scale > 0 ? state->uncertainty / state->scale : 0);
    }
    return floor;
}

static char *explain_unmeasurable_start(const Goal *goal, const Start *start)
{
    const Reference *reference = start->solved.reference;
    if (!goal_needs_reference(goal, start))
        return NULL;
    if (!reference)
        return string_copy("The experiment says 'reference = none', so there is no true solution "
                           "to measure errors against. Remove that line.");
    /* Part of a motion is enough to show its modes. */
    bool stability = goal->request->question == QUESTION_STABLE;
    bool goes_on = reference_reach(reference) > 0 && isnan(reference_end_time(reference));
    if (!reference_known(reference) && !(stability && goes_on))
        return explain_early_end(goal, start);
    if (goal->request->target == 0)
        return NULL;
    if (goal->request->metric == METRIC_PATH) {
        double floor = path_uncertainty(start->solved.truth);
        return goal->request->target >= 2 * floor
                   ? NULL
                   : string_printf("The true path is itself known only to %s of a state's range. A "
                                   "target of %s or more can be checked.",
                                   roughly(floor).text, roughly(round_off_margin * floor).text);
    }
    double uncertainty = goal->request->metric == METRIC_ENERGY
                             ? start->solved.truth->quantities[ENERGY].uncertainty
                             : reference_error(reference);
    /* The other kinds are finer than the runs, so round-off is the limit that a search will find.
     */
    if (strcmp(reference_kind(reference), "gsl") != 0 || goal->request->target >= 2 * uncertainty)
        return NULL;
    return string_printf("The reference is itself only good to %s: it is %s. A target of %s or "
                         "more can be checked.",
                         roughly(uncertainty).text, reference_note(reference),
                         roughly(round_off_margin * uncertainty).text);
}

/* Takes the text. */
static char *name_start(const Goal *goal, const Start *start, char *text)
{
    if (goal->start_count == 1)
        return text;
    char *name = describe_start(goal->conditions->experiment.system, start->given);
    char *named = string_printf("The trouble is with %s. %s", name, text);
    free(name);
    free(text);
    return named;
}

char *explain_unmeasurable(const Goal *goal)
{
    for (const Start *start = goal->starts; start < goal->starts + goal->start_count; start++) {
        char *text = explain_unmeasurable_start(goal, start);
        if (text)
            return name_start(goal, start, text);
    }
    return NULL;
}

/* The coarsest of the finer precisions in which an error that scales with round-off would meet the
 * target; NULL if none. */
static const PrecisionInfo *sufficient_precision(const Goal *goal, double error)
{
    double present = precisions[goal->conditions->scheme.precision].epsilon;
    const PrecisionInfo *found = NULL;
    for (const PrecisionInfo *p = precisions; p < precisions + PRECISION_COUNT; p++)
        if (p->epsilon < present &&
            round_off_margin * error * p->epsilon / present <= goal->request->target &&
            (!found || p->epsilon > found->epsilon))
            found = p;
    return found;
}

static void suggest_precision(Text *text, const Goal *goal, double error)
{
    const PrecisionInfo *precision = sufficient_precision(goal, error);
    if (precision)
        text_printf(text,
                    " With --precision %s, or 'precision = %s' in every sweep, this target should "
                    "be in reach.",
                    precision->name, precision->name);
    else if (goal->conditions->scheme.precision != PRECISION_QUAD)
        text_add(text, " Even quad precision is unlikely to meet this target over this duration.");
}

/* Names the first power of ten that the best search meets when it is run again. */
static void suggest_target(Text *text, const Goal *goal, const Search *best, double budget)
{
    const int most_tries = 4;
    RecommendRequest request = *goal->request;
    Goal easier = *goal;
    easier.request = &request;
    double exponent = floor(log10(fmax(best->least_error, request.target)));
    for (int i = 1; i <= most_tries; i++) {
        Search search;
        Error ignored = {0};
        request.target = pow(10, exponent + i);
        search_init(&search, &easier, best->entrant, best->method);
        if (search_advance(&search, &easier, budget, &ignored) == OK &&
            search.state == SEARCH_MET) {
            text_printf(text, " A target of %s can be met.", roughly(request.target).text);
            return;
        }
    }
}

/* The estimates take round-off to grow exponentially, from one rounding to `error` at time `t`. */
static void explain_chaos(Text *text, const Goal *goal, const Start *start, double size,
                          double error, double t)
{
    double seed = precisions[goal->conditions->scheme.precision].epsilon * size,
           rate = log(error / seed) / t;
    double duration = start->given->duration.hi;
    text_printf(text,
                "The motion is so sensitive to its start (chaos) that round-off alone grows "
                "tenfold each time t advances by %s, whatever the method and step.",
                roughly(M_LN10 / reference_parting_rate(start->solved.reference)).text);
    if (t < duration)
        text_printf(text, " No run stays within 1%% of the true motion past t = %s.",
                    own_time(start, t).text);
    double reach = log(goal->request->target / (round_off_margin * round_off_margin * seed)) / rate;
    if (reach > 0)
        text_printf(text, " A duration of about %s or less should meet this target.",
                    roughly(reach).text);
    suggest_precision(text, goal, seed * exp(rate * duration));
}

static void explain_stall(Text *text, const Goal *goal, const Search *best, double longest_trust,
                          double budget)
{
    const double amplification = 100; /* of rounding, by a motion that is not chaotic */
    const Start *start = &goal->starts[best->hardest];
    double duration = start->given->duration.hi, size = best->state_size;
    bool against_truth = goal_needs_reference(goal, start);
    bool chaotic = against_truth && reference_parting_rate(start->solved.reference) > 0;
    bool all_stray = against_truth && longest_trust > 0 && longest_trust < duration;
    if (chaotic && all_stray) {
        explain_chaos(text, goal, start, size, TRUSTED_SHARE * size, longest_trust);
        return;
    }
    if (best->least_error <= amplification * best->rounding) {
        text_printf(text,
                    "Round-off sets a floor: finer settings stop helping, and the error settles no "
                    "lower than %s, with %s.",
                    roughly(best->least_error).text, best->entrant.scheme.method->name);
        suggest_precision(text, goal, best->least_error);
    } else if (chaotic) {
        explain_chaos(text, goal, start, size, best->least_error, duration);
    } else {
        text_printf(text,
                    "Finer settings stop helping: the error settles no lower than %s, with %s. "
                    "That is more than rounding alone explains.",
                    roughly(best->least_error).text, best->entrant.scheme.method->name);
        if (all_stray)
            text_printf(text,
                        " Every run strays from the true motion by t = %s. If something brief "
                        "happens there, allow a method with fixed steps, which cannot skip it once "
                        "they are short enough.",
                        own_time(start, longest_trust).text);
    }
    /* An easier target would only let through a run that misses the motion. */
    if (!all_stray)
        suggest_target(text, goal, best, budget);
}

static void explain_cost(Text *text, const Search *best, double budget)
{
    text_printf(text,
                "No method gets there within %s evaluations and the time limit. The nearest is %s, "
                "with an error of %s",
                roughly(budget).text, best->entrant.scheme.method->name,
                roughly(best->least_error).text);
    double cost = best->state == SEARCH_MET ? best->cost
                  : best->attempts > 0      ? best->least_cost
                                            : best->forecast;
    if (cost > 0 && isfinite(cost))
        text_printf(text, "; it would take about %s evaluations", roughly(cost).text);
    text_add(text, ". Allow methods of higher order, or a larger error, or shorten the duration.");
}

char *explain_refusal(const Goal *goal, const Search *searches, size_t count, double budget)
{
    const Search *best = searches;
    double longest_trust = 0;
    bool stalled = false;
    for (const Search *search = searches; search < searches + count; search++) {
        best = search->least_error < best->least_error ? search : best;
        longest_trust = fmax(longest_trust, search->longest_trust);
        stalled = stalled || search->state == SEARCH_STALLED;
    }
    const Start *start = &goal->starts[best->hardest];
    Text text = {0};
    if (isinf(best->least_error) && start->solved.reference &&
        !isnan(reference_end_time(start->solved.reference)))
        text_printf(&text, "No run reaches the end, and nor does the true motion: %s.",
                    reference_note(start->solved.reference));
    else if (isinf(best->least_error))
        text_printf(&text,
                    "No run reaches the end within %s evaluations and the time limit. `pendulab "
                    "run` gives each run's reason; a stiff system needs an implicit method.",
                    roughly(budget).text);
    else if (stalled)
        explain_stall(&text, goal, best, longest_trust, budget);
    else
        explain_cost(&text, best, budget);
    return name_start(goal, start, text_take(&text));
}
