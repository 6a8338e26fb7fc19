/* Findings from Lyapunov exponents. docs/lyapunov.md gives the rules. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "verdict/statement.h"

/* `joint` and then "F = 1.2", or nothing if there is one case. */
static void say_case(Statement *s, const Record *run, const char *joint)
{
    const RunLabels *labels = &s->judge->labels;
    const Manifest *manifest = &labels->results->manifest;
    for (size_t i = 0; labels->several_cases && i < manifest->parameter_count + manifest->dim; i++)
        if (label_needs_value(labels, run, i)) {
            char *key = string_printf("value.%s", manifest->symbols[i].name);
            say(s, "%s%s = %s", joint, manifest->symbols[i].name,
                cite_digits(s, run, key, run->values[i], labels->value_digits).text);
            free(key);
            joint = ", ";
        }
    statement_include(s, run);
}

/* Enough to show the interval. */
static int digits_of(Exponent exponent)
{
    double ratio = fabs(exponent.value) / (exponent.high - exponent.low);
    return ratio > 100 ? 4 : ratio > 3 ? 3 : 2;
}

/* "0.134 (95% interval 0.128 to 0.139)". `name` is the record's key for it. */
static void say_exponent(Statement *s, const Record *run, const char *name, Exponent exponent)
{
    if (isinf(exponent.value)) {
        say(s, "minus infinity, since differences are wiped out");
        return;
    }
    char *low = string_printf("%s_low", name), *high = string_printf("%s_high", name);
    int digits = digits_of(exponent);
    say(s, "%s (%s%% interval %s to %s)", cite_digits(s, run, name, exponent.value, digits).text,
        cite(s, NULL, "confidence_percent", 95).text,
        cite_digits(s, run, low, exponent.low, digits).text,
        cite_digits(s, run, high, exponent.high, digits).text);
    free(low);
    free(high);
}

/* False if there is no exponent to give. */
static bool say_truth(Statement *s)
{
    const ChaosRecord *chaos = &s->subject->chaos;
    say(s, "two accurate methods, %s, ", chaos->accurate_methods);
    if (isnan(chaos->truth.value)) {
        say(s, "%sdo not agree on its largest Lyapunov exponent. A longer duration may settle that",
            motion_is(chaos->true_motion, MOTION_UNCLEAR) ? "" : "both find so, but ");
        return false;
    }
    say(s, "agree on a largest Lyapunov exponent of ");
    say_exponent(s, s->subject, "true_lyapunov", chaos->truth);
    return true;
}

static bool makes_chaos(const Record *run)
{
    return chaos_differs(&run->chaos) && motion_is(run->chaos.motion, MOTION_CHAOTIC) &&
           motion_is(run->chaos.truth_from_run, MOTION_REGULAR);
}

/* Without friction there is no other attractor to fall onto, and truth_from_run is "". */
static bool hides_chaos(const Record *run)
{
    const ChaosRecord *chaos = &run->chaos;
    return chaos_differs(chaos) && motion_ends_regular(chaos->method_from_truth) &&
           (!chaos->truth_from_run[0] || motion_is(chaos->truth_from_run, MOTION_CHAOTIC) ||
            motion_is(chaos->truth_from_run, MOTION_UNSTABLE));
}

static bool differs_otherwise(const Record *run)
{
    return chaos_differs(&run->chaos) && !makes_chaos(run) && !hides_chaos(run);
}

static void say_both(Statement *s)
{
    say(s, ": its own largest exponent is ");
    say_exponent(s, s->subject, "lyapunov", s->subject->exponents[0]);
    if (motion_is(s->subject->chaos.motion, MOTION_TRANSIENT))
        say(s, " and nearby runs stop parting before the end");
    say(s, ", while ");
    say_truth(s);
}

static void say_false_chaos(Statement *s)
{
    say(s, "%s makes chaos that is not there", cite_run(s, s->subject).text);
    say_both(s);
    say(s, ". An accurate run from this run's own states shows none either");
}

static void say_hidden_chaos(Statement *s)
{
    say(s, "%s hides the chaos", cite_run(s, s->subject).text);
    say_both(s);
    say(s, ". The method also loses it when started again on the chaotic motion");
}

static void say_other_motion(Statement *s)
{
    const ChaosRecord *chaos = &s->subject->chaos;
    bool chaotic = motion_is(chaos->motion, MOTION_CHAOTIC);
    say(s, "%s %s", cite_run(s, s->subject).text,
        chaotic ? "is chaotic, and accurate runs from the same start are not"
                : "ends in a regular motion, and accurate runs from the same start do not");
    say_both(s);
    if (chaotic ? motion_is(chaos->truth_from_run, MOTION_CHAOTIC)
                : motion_ends_regular(chaos->truth_from_run))
        say(s,
            ". But an accurate run from where this one got to is %s too, so the equations have "
            "both kinds of motion, and an error can carry a run from one to the other",
            chaotic ? "chaotic" : "regular");
    else
        say(s, ". Whether the method is at fault is not known: chaos can come and go, and another "
               "kind of motion may lie close by");
}

static bool lacks_exponents(const Record *run)
{
    return run->exponent_count && strstr(run->note, NO_EXPONENTS_NOTE);
}

static void say_no_exponents(Statement *s)
{
    say(s, "%s has no Lyapunov exponents: %s", cite_run(s, s->subject).text,
        strstr(s->subject->note, NO_EXPONENTS_NOTE) + strlen(NO_EXPONENTS_NOTE));
}

/* A finding about every run that `shows` something. */
typedef struct {
    const char *kind;
    bool warning;
    bool (*shows)(const Record *run);
    void (*say)(Statement *s);
    const char *of_all; /* what is said of them if they are several */
} RunFinding;

static void tell_runs(Judge *judge, RunFinding finding)
{
    Record *run = judge->results->records, *end = run + judge->results->record_count;
    while (run < end && !(run->exponent_count && finding.shows(run)))
        run++;
    if (run == end)
        return;
    Statement s = statement_new(judge, finding.kind, finding.warning, run);
    finding.say(&s);
    size_t total = 0;
    for (; run < end; run++)
        if (run->exponent_count && finding.shows(run)) {
            statement_include(&s, run);
            if (finding.warning)
                record_warn(run, finding.kind);
            total++;
        }
    if (total > 1)
        say(&s, ". In all, %s runs %s", cite_count(&s, NULL, "count", (double)total).text,
            finding.of_all);
    if (finding.shows != lacks_exponents)
        show_in_figure(&s, "lyapunov");
    statement_finish(&s);
}

void judge_false_chaos(Judge *judge)
{
    tell_runs(judge, (RunFinding){CODE_FALSE_CHAOS, true, makes_chaos, say_false_chaos,
                                  "make false chaos"});
    tell_runs(judge,
              (RunFinding){CODE_HIDDEN_CHAOS, true, hides_chaos, say_hidden_chaos, "hide chaos"});
}

static bool is_in_case(const Record *run, const Record *subject)
{
    return run->exponent_count && strcmp(run->case_name, subject->case_name) == 0;
}

/* For each precision that the case is run in. */
static void say_horizons(Statement *s)
{
    const Results *results = s->judge->results;
    double rate = s->subject->chaos.truth.value;
    NameList told = {0};
    say(s,
        ". Nearby motions part tenfold each time t advances by about %s, so once the chaos has set "
        "in, no method or step can be trusted for much longer than rounding takes to grow to %s:",
        cite(s, s->subject, "tenfold_time", M_LN10 / rate).text, cite_trusted_share(s).text);
    for (const Record *run = results->records; run < results->records + results->record_count;
         run++) {
        size_t before = told.count;
        if (is_in_case(run, s->subject) && run_epsilon(run) > 0)
            names_add(&told, run->precision);
        if (told.count == before)
            continue;
        statement_include(s, run);
        say(s, "%s %s in %s", before ? "," : " a time of",
            cite(s, run, "horizon", log(TRUSTED_SHARE / run_epsilon(run)) / rate).text,
            run->precision);
    }
}

/* Of the chaotic runs whose exponent is clearly not the true one, the furthest off. */
static void say_other_exponent(Statement *s)
{
    const Results *results = s->judge->results;
    Exponent truth = s->subject->chaos.truth;
    const Record *worst = NULL;
    double widest = 0;
    for (const Record *run = results->records; run < results->records + results->record_count;
         run++) {
        if (!is_in_case(run, s->subject) || !motion_is(run->chaos.motion, MOTION_CHAOTIC))
            continue;
        double gap = fabs(run->exponents->value - truth.value);
        if (gap > widest && exponents_differ(run->exponents[0], truth)) {
            worst = run;
            widest = gap;
        }
    }
    if (!worst)
        return;
    say(s, ". The exponent of %s differs: ", cite_run(s, worst).text);
    say_exponent(s, worst, "lyapunov", worst->exponents[0]);
}

static void say_chaotic(Statement *s)
{
    if (!say_truth(s))
        return;
    say_horizons(s);
    say_other_exponent(s);
}

static void say_regular(Statement *s)
{
    if (say_truth(s))
        say(s, "%s",
            s->subject->chaos.truth.high < 0 ? ", so nearby motions draw together"
                                             : ", which cannot be told from zero. Weaker or later "
                                               "chaos would take a longer run to show");
}

static void say_transient(Statement *s)
{
    say(s,
        "by two accurate methods, %s, nearby motions part exponentially at first, and stop doing "
        "so before the end. That is transient chaos, a slow escape from an unstable motion, or "
        "chaos that sticks near a regular one",
        s->subject->chaos.accurate_methods);
}

static void say_unstable(Statement *s)
{
    say_truth(s);
    say(s, ". Nearby motions part, but that is no evidence of chaos, since the motion is itself "
           "growing, or is balanced on an unstable equilibrium or by a symmetry");
}

static void say_unclear(Statement *s)
{
    if (say_truth(s))
        say(s, ", but what they show is too brief or too uneven to decide. A longer duration may "
               "settle it");
}

static void say_unmeasured(Statement *s)
{
    say(s, "%s, which stand for the truth, do not both give a Lyapunov exponent: %s",
        s->subject->chaos.accurate_methods, s->subject->chaos.true_note);
}

static const struct {
    const char *motion, *kind, *claim;
    void (*say)(Statement *s);
} motions[] = {
    {MOTION_CHAOTIC, "chaos", "The motion is chaotic to the end of the run", say_chaotic},
    {MOTION_REGULAR, "no-chaos", "The motion shows no chaos within the run", say_regular},
    {MOTION_TRANSIENT, "transient-chaos", "The motion is sensitive to its start only for a time",
     say_transient},
    {MOTION_UNSTABLE, "unstable-motion", "The motion is unstable", say_unstable},
    {MOTION_UNCLEAR, "chaos-unclear", "It is unclear whether there is chaos", say_unclear},
    {MOTION_UNMEASURED, "chaos-unknown", "It is not known whether there is chaos", say_unmeasured},
};

/* `cases` has a run of each, or NULL. The subject is the one with the largest exponent. */
static void tell_motion(Judge *judge, size_t which, const Record **cases)
{
    const Record **alike = NULL, *subject = NULL;
    size_t count = 0;
    for (size_t i = 0; i < judge->lists.case_count; i++)
        if (cases[i] && motion_is(cases[i]->chaos.true_motion, motions[which].motion)) {
            *APPEND(alike, count) = cases[i];
            if (!subject ||
                cases[i]->chaos.truth.value > fmax(subject->chaos.truth.value, -INFINITY))
                subject = cases[i];
        }
    if (!subject)
        return;
    Statement s = statement_new(judge, motions[which].kind, false, subject);
    say(&s, "%s", motions[which].claim);
    say_case(&s, subject, " at ");
    say(&s, ": ");
    motions[which].say(&s);
    if (count > 1)
        say(&s, ". The verdict is the same");
    for (size_t i = 0, told = 0; i < count; i++) {
        statement_include(&s, alike[i]);
        if (alike[i] != subject && told < NAMES_SHOWN)
            say_case(&s, alike[i], told++ ? "; " : " for ");
    }
    if (count > NAMES_SHOWN + 1)
        say(&s, "; and others, %s cases in all", cite_count(&s, NULL, "cases", (double)count).text);
    if (!motion_is(subject->chaos.true_motion, MOTION_UNMEASURED))
        show_in_figure(&s, "lyapunov");
    statement_finish(&s);
    free(alike);
}

void judge_chaos(Judge *judge)
{
    const StepLists *lists = &judge->lists;
    const Record **cases = allocate(lists->case_count, sizeof *cases);
    for (const StepList *list = lists->items; list < lists->items + lists->count; list++)
        for (size_t i = 0; i < list->count && !cases[list->case_number]; i++)
            if (list->runs[i]->chaos.true_motion[0])
                cases[list->case_number] = list->runs[i];
    for (size_t which = 0; which < COUNT_OF(motions); which++)
        tell_motion(judge, which, cases);
    free(cases);
    tell_runs(judge, (RunFinding){"other-motion", false, differs_otherwise, say_other_motion,
                                  "have another kind of motion than the accurate ones"});
    tell_runs(judge,
              (RunFinding){"no-exponents", false, lacks_exponents, say_no_exponents, "have none"});
}
