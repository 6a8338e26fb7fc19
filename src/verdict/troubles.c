/* Runs that are unstable, are damped or stray, and what ends that for each method. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "verdict/cost.h"
#include "verdict/statement.h"

enum { MOST_CURES = 6 };

/* The gravest first. */
typedef enum { RUN_UNSTABLE, RUN_DAMPED, RUN_STRAYS, RUN_TROUBLES } RunTrouble;

static const struct {
    const char *code;
    const char *has, *lacks; /* after a method's name */
    const char *limit;       /* the record's field */
    size_t offset;
} troubles[RUN_TROUBLES] = {
    {CODE_UNSTABLE, "is unstable", "is stable", "stable_dt", offsetof(Record, stable_dt)},
    {CODE_DAMPING, "loses the motion", "keeps most of the motion", "undamped_dt",
     offsetof(Record, undamped_dt)},
    {CODE_STRAYS, "strays", "follows the motion", "trusted_dt", offsetof(Record, trusted_dt)},
};

/* How bad it is: larger is worse, and NaN if the run does not show it. */
static double severity(const Record *run, RunTrouble trouble)
{
    if (trouble == RUN_UNSTABLE)
        return run->growth;
    if (trouble == RUN_DAMPED)
        return -run->motion_kept;
    return record_strays(run) ? fmax(run->path_error, TRUSTED_SHARE) : NAN;
}

static bool shows(const Record *run, RunTrouble trouble)
{
    return !isnan(severity(run, trouble));
}

static bool shows_graver(const Record *run, RunTrouble trouble)
{
    for (RunTrouble graver = 0; graver < trouble; graver++)
        if (shows(run, graver))
            return true;
    return false;
}

/* Whether the run can stand as proof that the trouble has ended. */
static bool is_clear(const Record *run, RunTrouble trouble)
{
    return (run->status == RUN_OK || run->t_reached >= run->reference_reach) &&
           !shows(run, trouble) && !shows_graver(run, trouble);
}

void warn_of_troubles(Judge *judge)
{
    for (size_t i = 0; i < judge->results->record_count; i++)
        for (RunTrouble trouble = 0; trouble < RUN_TROUBLES; trouble++)
            if (shows(&judge->results->records[i], trouble))
                record_warn(&judge->results->records[i], troubles[trouble].code);
}

/* Where the trouble ends in one method's runs. One that ran out of time proves nothing. */
typedef struct {
    const Record *last_shown; /* the finest run that shows it; NULL if none does */
    double least_unclear_dt;  /* of the runs that show it or a graver one, or break down */
    const Record *clear;      /* the run after those, if there is one */
    bool throughout;          /* every run shows it */
} TroubleEnd;

static TroubleEnd trouble_end(const StepList *list, RunTrouble trouble)
{
    TroubleEnd end = {.throughout = true};
    for (size_t i = 0; i < list->count; i++) {
        const Record *run = list->runs[i];
        end.throughout = end.throughout && shows(run, trouble);
        end.last_shown = shows(run, trouble) ? run : end.last_shown;
        if (is_clear(run, trouble)) {
            end.clear = end.clear ? end.clear : run;
        } else if (run->status != RUN_TIMED_OUT || shows(run, trouble)) {
            end.least_unclear_dt = run->dt;
            end.clear = NULL;
        }
    }
    return end;
}

/* The largest limit that further runs found, and that the list's own runs allow; NaN if none. */
static double searched_limit(const StepList *list, RunTrouble trouble, TroubleEnd end)
{
    double largest = NAN;
    for (size_t i = 0; i < list->count; i++) {
        double limit;
        memcpy(&limit, (const char *)list->runs[i] + troubles[trouble].offset, sizeof limit);
        if (limit < end.least_unclear_dt && !(end.clear && limit < end.clear->dt))
            largest = fmax(largest, limit);
    }
    return largest;
}

/* The nearest run whose setting is at least `ratio` times as coarse; NULL if there is none. */
static const Record *coarser_than(const StepList *list, const Record *run, double ratio)
{
    const Record *coarser = NULL;
    for (size_t i = 0; i < list->count; i++)
        if (run_setting(list->runs[i]) >= ratio * run_setting(run) &&
            record_longest_step(list->runs[i]) >= record_longest_step(run))
            coarser = list->runs[i];
    return coarser;
}

/* A path_error stops growing once the motion is lost, so the time of that counts too. Records of
 * the first release have none, and show nothing against a finer run. */
static bool improves_on(const Record *run, const Record *coarser)
{
    const double smaller = 0.8, later = 1.05;
    return coarser->status != RUN_OK || isnan(run->path_error) ||
           run->path_error < smaller * coarser->path_error ||
           run->trusted_until > later * coarser->trusted_until;
}

/* The step that would bring path_error down to the trusted share, by the method's order. An error
 * that has saturated understates this, most of all in chaos, where it would have gone on growing.
 */
static double estimate_step(const Manifest *manifest, const Record *run)
{
    const double saturated = 0.25;
    double excess = log(run->path_error / TRUSTED_SHARE);
    if (run->path_error > saturated)
        excess = fmax(excess, run->parting_rate * (run->t_reached - run->trusted_until));
    return run->dt * exp(-excess / stated_order(manifest, run));
}

static void advise_on_steps(Statement *s, const StepList *list, const Record *run)
{
    const double halving = 1.9, most_steps = 1e12;
    const Record *coarser = coarser_than(list, run, halving);
    double estimate = estimate_step(&s->judge->results->manifest, run);
    if (coarser && !improves_on(run, coarser)) {
        say(s, ", and does no better there than at %s", cite_setting(s, coarser).text);
        /* At worst every step rounds the same way, as when an increment is lost altogether. */
        double one_rounding = run->path_floor * run_epsilon(run) / DBL_EPSILON;
        if (run->path_error <= one_rounding * run->counts.steps) {
            say(s, " (rounding could explain that: try a finer precision)");
            return;
        }
    }
    if (estimate * most_steps > run->t_reached)
        say(s, " (an estimate from its order: it needs dt = %s or less)",
            cite(s, run, "estimated_dt", estimate).text);
    else if (!isnan(estimate))
        say(s, " (by its order, no practical step will do)");
}

static void advise_max_step(Statement *s, const Record *run)
{
    NumberText when = cite_time(s, run, "trusted_until", run->trusted_until, 3);
    if (isnan(run->trusted_max_step))
        say(s, " (if it steps over something brief near t = %s, set a max_step shorter than that)",
            when.text);
    else
        say(s,
            " (it may step over something brief near t = %s: with max_step = %s it follows the "
            "motion)",
            when.text, cite(s, run, "trusted_max_step", run->trusted_max_step).text);
}

/* An error control cannot see what its steps pass over, nor a state that is small beside the
 * absolute tolerance. Either leaves an error that the steps' tolerances do not add up to. */
static void advise_on_tolerances(Statement *s, const StepList *list, const Record *run)
{
    const double much_looser = 99, amplification = 1e3;
    const Record *looser = coarser_than(list, run, much_looser);
    bool stuck = looser && !improves_on(run, looser);
    bool unexplained =
        run->path_error > amplification * run->tolerance * run->counts.steps && !(looser && !stuck);
    if (stuck)
        say(s, ", and does no better there than at %s", cite_setting(s, looser).text);
    bool too_small = run->abs_tolerance > much_looser * run->tolerance * run->path_range &&
                     run->abs_tolerance * run->counts.steps > TRUSTED_SHARE * run->path_range;
    if (too_small)
        say(s, " (%s moves too little for the abs_tolerance to hold it; if that matters, lower it)",
            run->path_state);
    else if (isnan(run->parting_rate) && (stuck || unexplained))
        advise_max_step(s, run);
    else if (!stuck)
        say(s, " (%s)", isnan(run->parting_rate) ? "try a tighter one" : "a tighter one delays it");
}

static bool is_cured_by_locating(const Judge *judge, const Record *run, RunTrouble trouble)
{
    for (size_t i = 0; judge->labels.several_events && i < judge->schemes.run_count; i++)
        if (is_locating_twin(run, judge->schemes.sorted[i]))
            return is_clear(judge->schemes.sorted[i], trouble);
    return false;
}

static void say_no_cure(Statement *s, const StepList *list, RunTrouble trouble, TroubleEnd end)
{
    const double nearly = 0.9;
    const Record *run = end.last_shown;
    bool adaptive = isnan(run->dt);
    if (end.throughout && list->count > 1)
        say(s, "%s at every %s tried, down to %s", troubles[trouble].has,
            adaptive ? "tolerance" : "step", cite_setting(s, run).text);
    else if (run == list->runs[list->count - 1])
        say(s, "%s at %s, the %s tried", troubles[trouble].has, cite_setting(s, run).text,
            list->count == 1 ? "only one" : "finest");
    else
        say(s, "%s at %s, and no finer run ends well", troubles[trouble].has,
            cite_setting(s, run).text);
    if (is_cured_by_locating(s->judge, run, trouble))
        say(s, ", but not with events = locate");
    else if (trouble == RUN_STRAYS && !isnan(run->reference_end_time))
        say(s, "%s",
            run->trusted_until > nearly * run->reference_end_time
                ? ", but only just before the true motion ends"
                : "");
    else if (trouble != RUN_STRAYS || shows_graver(run, trouble) || run->status != RUN_OK)
        say(s, " (try a %s, or another method)", adaptive ? "tighter one" : "much smaller step");
    else if (adaptive)
        advise_on_tolerances(s, list, run);
    else
        advise_on_steps(s, list, run);
}

static void say_cure(Statement *s, const StepList *list, RunTrouble trouble, TroubleEnd end)
{
    double limit = searched_limit(list, trouble, end);
    say(s, "%s ", cite_method(s, end.last_shown).text);
    if (!isnan(limit))
        say(s, "%s up to dt = %s", troubles[trouble].lacks,
            cite_closely(s, end.last_shown, troubles[trouble].limit, limit).text);
    else if (end.clear)
        say(s, "%s at %s, but not at %s%s", troubles[trouble].has,
            cite_setting(s, end.last_shown).text, cite_setting(s, end.clear).text,
            record_strays(end.clear) ? " (where it still strays)" : "");
    else
        say_no_cure(s, list, trouble, end);
}

/* For the first few methods that have the trouble, and always for the subject's. */
static void say_cures(Statement *s, RunTrouble trouble)
{
    const StepLists *schemes = &s->judge->schemes;
    size_t shown = 0, left = 0;
    for (const StepList *list = schemes->items; list < schemes->items + schemes->count; list++) {
        TroubleEnd end = trouble_end(list, trouble);
        bool own = compare_schemes(list->runs[0], s->subject) == 0;
        if (end.last_shown && (shown < MOST_CURES || own)) {
            say(s, "%s", shown++ ? "; " : ". By method: ");
            say_cure(s, list, trouble, end);
        } else {
            left += end.last_shown != NULL;
        }
    }
    if (left > 0)
        say(s, "; summary.csv has %s more", cite_count(s, NULL, "more", (double)left).text);
}

/* The subject is the worst run, if possible among those that finish and have no graver trouble. */
static void tell_trouble(Judge *judge, RunTrouble trouble, void (*describe)(Statement *s))
{
    const Record *worst = NULL;
    int worst_class = 0;
    size_t total = 0;
    const Record *records = judge->results->records, *end = records + judge->results->record_count;
    for (const Record *run = records; run < end; run++) {
        if (!shows(run, trouble))
            continue;
        int class = !shows_graver(run, trouble) + (run->status == RUN_OK);
        if (!worst || class > worst_class ||
            (class == worst_class && severity(run, trouble) > severity(worst, trouble))) {
            worst = run;
            worst_class = class;
        }
        total++;
    }
    if (!worst)
        return;
    Statement s = statement_new(judge, troubles[trouble].code, true, worst);
    for (const Record *run = records; run < end; run++)
        if (shows(run, trouble))
            statement_include(&s, run);
    describe(&s);
    if (total > 1)
        say(&s, ". In all, %s runs have the warning \"%s\"",
            cite_count(&s, NULL, "count", (double)total).text, troubles[trouble].code);
    say_cures(&s, trouble);
    if (trouble == RUN_STRAYS && worst->parting_rate > 0 && !worst->chaos.true_motion[0])
        say(&s,
            ". The motion is chaotic: nearby motions part tenfold each time t advances by %s, so "
            "every run strays sooner or later",
            cite(&s, worst, "tenfold_time", M_LN10 / worst->parting_rate).text);
    if (worst->status == RUN_OK && record_strays(worst) && record_path_error_known(worst))
        show_in_figure(&s, "path-error");
    statement_finish(&s);
}

static void describe_growth(Statement *s)
{
    const Record *run = s->subject;
    say(s, "%s is unstable: %s keeps growing, ", cite_run(s, run).text, run->growing_state);
    if (isfinite(run->growth))
        say(s, "to %s times its true amplitude", cite(s, run, "growth", run->growth).text);
    else
        say(s, "until it overflows");
}

static void describe_damping(Statement *s)
{
    const double gone = 0.01;
    const Record *run = s->subject;
    say(s, "%s damps a motion that the true system keeps: by the end, ", cite_run(s, run).text);
    if (run->motion_kept < gone)
        say(s, "under %s%%", cite(s, NULL, "gone_percent", 100 * gone).text);
    else
        say(s, "%s%%", cite(s, run, "kept_percent", 100 * run->motion_kept).text);
    if (run->damped_state[0])
        say(s, " of the swing of %s is left", run->damped_state);
    else
        say(s, " of its amplitude is left, to judge by its energy");
}

static void describe_straying(Statement *s)
{
    const Record *run = s->subject;
    say(s, "%s strays: it is more than %s off the true motion at t = %s", cite_run(s, run).text,
        cite_trusted_share(s).text, cite_time(s, run, "trusted_until", run->trusted_until, 3).text);
    if (!isfinite(run->path_error))
        return;
    say(s, ", and at worst %s is off by %s", run->path_state, cite_path_error(s, run).text);
    /* Or a reader would picture a large miss. */
    const double tiny = 1e-6;
    if (run->path_range < tiny)
        say(s, " (a range of only %s)", cite(s, run, "path_range", run->path_range).text);
}

void judge_instability(Judge *judge)
{
    tell_trouble(judge, RUN_UNSTABLE, describe_growth);
}

void judge_damping(Judge *judge)
{
    tell_trouble(judge, RUN_DAMPED, describe_damping);
}

void judge_straying(Judge *judge)
{
    tell_trouble(judge, RUN_STRAYS, describe_straying);
}

void judge_trust(Judge *judge)
{
    const Record *first = NULL, *last = NULL;
    size_t lost = 0, judged = 0;
    for (size_t i = 0; i < judge->results->record_count; i++) {
        const Record *run = &judge->results->records[i];
        judged += run->status == RUN_OK && !isnan(run->trusted_until);
        if (run->status != RUN_OK || !record_strays(run))
            continue;
        lost++;
        first = first && first->trusted_until <= run->trusted_until ? first : run;
        last = last && last->trusted_until >= run->trusted_until ? last : run;
    }
    if (last == first)
        return;
    Statement s = statement_new(judge, "trusted-until", false, first);
    say(&s,
        "%s of the %s finished runs stray more than %s from the true motion, first %s (at t = %s)",
        cite_count(&s, NULL, "count", (double)lost).text,
        cite_count(&s, NULL, "finished", (double)judged).text, cite_trusted_share(&s).text,
        cite_run(&s, first).text,
        cite_time(&s, first, "trusted_until", first->trusted_until, 3).text);
    say(&s, " and last %s (at t = %s)", cite_run(&s, last).text,
        cite_time(&s, last, "trusted_until", last->trusted_until, 3).text);
    statement_finish(&s);
}
