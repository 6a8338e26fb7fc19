/* The finding that a system is stiff, and what that costs the explicit methods. docs/stiff.md gives
 * the rules. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "method/method.h"
#include "verdict/cost.h"
#include "verdict/statement.h"

/* An explicit step spans about 3 decay times at most, so from this ratio of the time scales on, it
 * takes ten steps for each one that the motion calls for. */
static const double stiff_ratio = 30;
/* Steps do not follow the tolerance if one this much tighter changes their number by less than this
 * factor. Accuracy would add half as many again, even at order 12. */
static const double much_tighter = 99, hardly_more = 1.2;
/* Such steps are evidence by themselves if a stiff method needs `far_fewer` times fewer, unless the
 * ratio is known to be too small for the decay to be what binds them. */
static const double far_fewer = 10, binding_ratio = 3;
/* rk4 is stable for a decay rate r up to dt = this / r, and for a complex one about as far. */
static const double rk4_limit = 2.785;

static double stiffness_ratio(const Record *run)
{
    return run->scales.decay_rate * run->scales.motion_time;
}

/* Whether it solves its steps with the Jacobian. A user's method may have a built-in's name. */
static bool is_stiff_method(const Judge *judge, const Record *run)
{
    const Manifest *manifest = &judge->results->manifest;
    for (size_t i = 0; i < manifest->method_count; i++)
        if (strcmp(manifest->methods[i].name, run->method) == 0 &&
            strcmp(manifest->methods[i].family, "user") == 0)
            return false;
    const Method *method = method_find(run->method);
    return method && method->traits & METHOD_NEEDS_JACOBIAN;
}

/* What one case's runs show. Any but the first may be NULL. */
typedef struct {
    const Record *subject;       /* a run that has the time scales, if any has */
    const Record *loose, *tight; /* of an explicit method, with about as many steps */
    const Record *rival;         /* of a stiff method, at a like tolerance */
    bool has_explicit;
} StiffnessEvidence;

/* Then something else sets them, such as switches or max_step. No method is unstable at half a
 * decay time. */
static bool has_shorter_steps_than_stability_needs(const Record *run)
{
    return run->counts.steps > 2 * run->scales.fastest_rate * run->t_reached ||
           run->counts.steps * run->max_step < 2 * run->t_reached;
}

/* Keeps the pair with the widest span of tolerances. */
static void find_level_steps(StiffnessEvidence *found, const StepList *list)
{
    const Record *loose = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const Record *run = list->runs[i];
        if (run->status != RUN_OK || !isnan(run->dt) || has_shorter_steps_than_stability_needs(run))
            continue;
        loose = loose ? loose : run;
        double span = loose->tolerance / run->tolerance;
        if (span >= much_tighter &&
            fabs(log(run->counts.steps / loose->counts.steps)) < log(hardly_more) &&
            (!found->loose || span > found->loose->tolerance / found->tight->tolerance)) {
            found->loose = loose;
            found->tight = run;
        }
    }
}

static bool is_rival(const Record *run, const StiffnessEvidence *found)
{
    return run->status == RUN_OK && run->tolerance <= found->loose->tolerance &&
           (!run_is_troubled(run) || run_is_troubled(found->tight)) &&
           run->counts.evaluations < found->tight->counts.evaluations;
}

/* The nearer to the explicit run's tolerance, and then the cheaper. */
static bool is_better_rival(const Record *run, const StiffnessEvidence *found)
{
    if (!found->rival)
        return true;
    double own = fabs(log(run->tolerance / found->tight->tolerance)),
           other = fabs(log(found->rival->tolerance / found->tight->tolerance));
    return own != other ? own < other : run->counts.evaluations < found->rival->counts.evaluations;
}

/* The lists from `first` to `end` are one case's. */
static StiffnessEvidence gather(const Judge *judge, const StepList *first, const StepList *end)
{
    StiffnessEvidence found = {.subject = first->runs[0]};
    size_t number = first->case_number;
    for (const StepList *list = first; list < end; list++) {
        if (list->case_number != number)
            continue;
        if (isnan(stiffness_ratio(found.subject)))
            found.subject = list->runs[0];
        if (!is_stiff_method(judge, list->runs[0])) {
            found.has_explicit = true;
            find_level_steps(&found, list);
        }
    }
    for (const StepList *list = first; found.tight && list < end; list++) {
        if (list->case_number != number || !is_stiff_method(judge, list->runs[0]))
            continue;
        for (Record *const *run = list->runs; run < list->runs + list->count; run++)
            if (is_rival(*run, &found) && is_better_rival(*run, &found))
                found.rival = *run;
    }
    return found;
}

static bool is_stiff(const StiffnessEvidence *found)
{
    double ratio = stiffness_ratio(found->subject);
    return ratio >= stiff_ratio ||
           (!(ratio < binding_ratio) && found->rival &&
            far_fewer * found->rival->counts.steps <= found->tight->counts.steps);
}

static void say_time_scales(Statement *s)
{
    const Record *run = s->subject;
    const TimeScales *scales = &run->scales;
    say(s,
        ": along the true motion%s, the eigenvalues of its Jacobian show a mode that decays in a "
        "time of about %s, while the motion itself needs a point only every %s on average, which "
        "is %s times longer",
        run->reference_end[0] && strcmp(run->reference_end, "whole") != 0
            ? ", as far as that is known"
            : "",
        cite(s, run, "decay_time", 1 / scales->decay_rate).text,
        cite(s, run, "motion_time", scales->motion_time).text,
        cite(s, run, "stiffness_ratio", stiffness_ratio(run)).text);
    double limit = rk4_limit / scales->fastest_rate;
    say(s,
        ". An explicit method must resolve that decay to stay stable, however little accuracy is "
        "wanted: rk4 needs dt under about %s, or %s steps",
        cite(s, run, "rk4_dt", limit).text,
        cite(s, run, "rk4_steps", run->reference_reach / limit).text);
}

static void say_costs(Statement *s, const StiffnessEvidence *found)
{
    const Record *loose = found->loose, *tight = found->tight, *rival = found->rival;
    say(s, ". Stability sets the steps of %s, and its tolerance does not: it takes %s at %s",
        cite_method(s, loose).text, cite_count(s, loose, "steps", loose->counts.steps).text,
        cite_setting(s, loose).text);
    statement_include(s, tight);
    say(s, " and %s at %s", cite_count(s, tight, "steps", tight->counts.steps).text,
        cite_setting(s, tight).text);
    if (!rival)
        return;
    say(s, ", with %s evaluations; %s takes %s steps, with %s evaluations and %s Jacobian%s",
        cite_count(s, tight, "evaluations", tight->counts.evaluations).text,
        cite_run(s, rival).text, cite_count(s, rival, "steps", rival->counts.steps).text,
        cite_count(s, rival, "evaluations", rival->counts.evaluations).text,
        cite_count(s, rival, "jacobians", rival->counts.jacobians).text,
        rival->counts.jacobians == 1 ? "" : "s");
    if (record_error_known(rival) && record_error_known(tight))
        say(s, ", for an error of %s against %s", cite(s, rival, "error", rival->error).text,
            cite(s, tight, "error", tight->error).text);
}

void judge_stiffness(Judge *judge)
{
    const StepLists *lists = &judge->schemes;
    const StepList *end = lists->items + lists->count;
    const StepList **firsts = allocate(2 * lists->case_count, sizeof *firsts),
                   **lasts = firsts + lists->case_count;
    for (const StepList *list = lists->items; list < end; list++) {
        firsts[list->case_number] = firsts[list->case_number] ? firsts[list->case_number] : list;
        lasts[list->case_number] = list;
    }
    StiffnessEvidence worst = {0};
    size_t count = 0;
    for (size_t number = 0; number < lists->case_count; number++) {
        StiffnessEvidence found = gather(judge, firsts[number], lasts[number] + 1);
        if (!is_stiff(&found))
            continue;
        if (count++ == 0 ||
            stiffness_ratio(found.subject) > fmax(stiffness_ratio(worst.subject), 0))
            worst = found;
    }
    free(firsts);
    if (count == 0)
        return;

    Statement s = statement_new(judge, "stiff", worst.has_explicit, worst.subject);
    say(&s, "The system is stiff");
    if (lists->case_count > 1)
        say(&s, " in %s of the %s cases, such as that of %s",
            cite_count(&s, NULL, "count", (double)count).text,
            cite_count(&s, NULL, "cases", (double)lists->case_count).text,
            cite_method(&s, worst.subject).text);
    if (!isnan(stiffness_ratio(worst.subject)))
        say_time_scales(&s);
    if (worst.loose)
        say_costs(&s, &worst);
    if (worst.has_explicit)
        say(&s, ". Use radau5 or rodas5p with a tolerance or, at a fixed step, radau5 or "
                "backward-euler");
    statement_finish(&s);
}
