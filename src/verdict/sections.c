/* Findings on whether a run has the true section, where its trajectory cannot be compared. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "verdict/statement.h"

enum { MOST_TOLD = 3 };  /* cases, for each verdict */
enum { MOST_NAMED = 2 }; /* of the other runs of a case */

/* Where chance alone could make a larger distance, a smaller one shows little. */
static const double widest_scatter = 0.1;
/* A cycle of the true length that is shifted by less is the true one, with the method's error. */
static const double widest_shift = 0.05;
/* A run that has too few points for a distance is wrong if the truth has this many times more. */
static const double far_fewer = 4;

typedef enum {
    SECTION_WRONG,
    SECTION_ANOTHER, /* true too, but not from this start */
    SECTION_SAME,
    SECTION_UNCLEAR,
    SECTION_UNKNOWN,
} SectionVerdict;

/* Infinite if it has none. */
static double own_cycle(const EventRecord *own)
{
    return isnan(own->cycle) ? INFINITY : own->cycle;
}

static bool is_far(const EventRecord *own)
{
    bool same_cycle = own->cycle == own->true_cycle;
    return own->section_distance >
           fmax(own->section_scatter, same_cycle ? widest_shift : TRUSTED_SHARE);
}

static bool has_other_cycle(const EventRecord *own)
{
    return !isnan(own->true_cycle) && own_cycle(own) != own->true_cycle;
}

/* Without a cycle, a run may only be unsettled or noisy, so that alone decides nothing. */
static SectionVerdict verdict_of(const Record *run, size_t event)
{
    const EventRecord *own = &run->firings[event];
    if (isnan(own->section_distance))
        return own->section_points * far_fewer < own->true_section_points ? SECTION_WRONG
                                                                          : SECTION_UNKNOWN;
    if (own->other_attractor)
        return SECTION_ANOTHER;
    if (is_far(own) || (has_other_cycle(own) && isfinite(own->cycle + own->true_cycle)))
        return SECTION_WRONG;
    bool sharp = own->section_distance <= TRUSTED_SHARE || own->section_scatter <= widest_scatter;
    return sharp && !has_other_cycle(own) ? SECTION_SAME : SECTION_UNCLEAR;
}

/* One that follows the reference to the end needs no word on its section. */
static bool is_worth_telling(const Record *run, size_t event)
{
    return verdict_of(run, event) == SECTION_WRONG || !record_follows_truth(run);
}

typedef struct {
    Statement statement;
    const EventRecord *own;
    const char *event, *thing;
} Telling;

static NumberText percent(Telling *telling, const char *name, double share)
{
    cite_silently(&telling->statement, NULL, name, share);
    return roughly(100 * share);
}

static void say_cycle(Statement *s, const char *name, double cycle, bool plural)
{
    if (isinf(cycle))
        say(s, plural ? "do not repeat" : "does not repeat");
    else
        say(s, "repeat%s after %s firing%s", plural ? "" : "s",
            cite_count(s, NULL, name, cycle).text, cycle == 1 ? "" : "s");
}

static void say_evidence(Telling *telling)
{
    Statement *s = &telling->statement;
    const EventRecord *own = telling->own;
    if (isnan(own->section_distance)) {
        say(s, ": at %s, it has %s firing%s, and they have at least %s", telling->event,
            cite_count(s, NULL, "section_points", own->section_points).text,
            own->section_points == 1 ? "" : "s",
            cite_count(s, NULL, "true_section_points", own->true_section_points).text);
        return;
    }
    say(s, ": at %s, its %s points lie %s%% of a state's range from theirs on average",
        telling->event, cite_count(s, NULL, "section_points", own->section_points).text,
        percent(telling, "section_distance", own->section_distance).text);
    if (own->section_scatter > TRUSTED_SHARE)
        say(s, ", where chance alone could give %s%%",
            percent(telling, "section_scatter", own->section_scatter).text);
    if (has_other_cycle(own)) {
        say(s, ". It ");
        say_cycle(s, "cycle", own_cycle(own), false);
        say(s, ", where they ");
        say_cycle(s, "true_cycle", own->true_cycle, true);
    } else if (isfinite(own->true_cycle)) {
        say(s, ", and all ");
        say_cycle(s, "cycle", own->cycle, true);
    }
}

static void tell_wrong(Telling *telling, const char *run)
{
    say(&telling->statement, "%s does not have the same %s as two accurate methods", run,
        telling->thing);
    say_evidence(telling);
}

static void tell_another(Telling *telling, const char *run)
{
    say(&telling->statement, "%s ends on another attractor than two accurate methods do", run);
    say_evidence(telling);
    say(&telling->statement,
        ". That one is real too, since an accurate run that is set on it stays");
}

static void tell_same(Telling *telling, const char *run)
{
    say(&telling->statement, "%s has the same %s as two accurate methods", run, telling->thing);
    say_evidence(telling);
}

static void tell_unclear(Telling *telling, const char *run)
{
    say(&telling->statement, "It is unclear whether %s has the %s of two accurate methods", run,
        telling->thing);
    say_evidence(telling);
    say(&telling->statement, ". A longer run, or a later `after`, may tell");
}

static const struct {
    const char *code;
    bool warning;
    void (*tell)(Telling *telling, const char *run);
} tellings[SECTION_UNKNOWN] = {
    [SECTION_WRONG] = {CODE_WRONG_SECTION, true, tell_wrong},
    [SECTION_ANOTHER] = {"another-attractor", false, tell_another},
    [SECTION_SAME] = {"same-section", false, tell_same},
    [SECTION_UNCLEAR] = {"section-unclear", false, tell_unclear},
};

/* The runs of one case that have one verdict. */
typedef struct {
    const Record *farthest;
    size_t event;
} SectionGroup;

static void tell_group(Judge *judge, SectionVerdict verdict, SectionGroup group)
{
    const Results *results = judge->results;
    const Record *subject = group.farthest;
    Telling telling = {
        statement_new(judge, tellings[verdict].code, tellings[verdict].warning, subject),
        &subject->firings[group.event], results->manifest.events[group.event].name,
        subject->firings[group.event].attracts ? "attractor" : "section"};
    Statement *s = &telling.statement;
    tellings[verdict].tell(&telling, cite_run(s, subject).text);
    const Record **others = NULL;
    size_t count = 0;
    for (const Record *run = results->records; run < results->records + results->record_count;
         run++)
        if (run != subject && strcmp(run->case_name, subject->case_name) == 0 &&
            verdict_of(run, group.event) == verdict) {
            statement_include(s, run);
            *APPEND(others, count) = run;
        }
    if (count > MOST_NAMED)
        say(s, ". The verdict is the same for %s other runs",
            cite_count(s, NULL, "others", (double)count).text);
    for (size_t i = 0; count <= MOST_NAMED && i < count; i++)
        say(s, "%s%s", i ? list_joint(i, count) : ". The verdict is the same for ",
            cite_run(s, others[i]).text);
    free(others);
    if (!isnan(telling.own->section_distance))
        show_in_figure(s, "section-%s", telling.event);
    statement_finish(s);
}

static double distance_of(SectionGroup group)
{
    return fmin(group.farthest->firings[group.event].section_distance, INFINITY);
}

/* Keeps the farthest run of each of the cases whose runs are farthest. */
static void offer(SectionGroup *groups, size_t *count, SectionGroup offered)
{
    size_t place = *count, least = 0;
    for (size_t i = 0; i < *count; i++) {
        if (strcmp(groups[i].farthest->case_name, offered.farthest->case_name) == 0)
            place = i;
        least = distance_of(groups[i]) < distance_of(groups[least]) ? i : least;
    }
    place = place < MOST_TOLD ? place : least;
    if (place == *count)
        groups[(*count)++] = offered;
    else if (distance_of(offered) > distance_of(groups[place]))
        groups[place] = offered;
}

static int least_orderly_first(const void *left, const void *right)
{
    const SectionGroup *a = left, *b = right;
    double x = own_cycle(&a->farthest->firings[a->event]),
           y = own_cycle(&b->farthest->firings[b->event]);
    return x != y ? (x < y) - (x > y) : (a->farthest > b->farthest) - (a->farthest < b->farthest);
}

void judge_sections(Judge *judge)
{
    Record *records = judge->results->records, *end = records + judge->results->record_count;
    for (SectionVerdict verdict = 0; verdict < SECTION_UNKNOWN; verdict++) {
        SectionGroup groups[MOST_TOLD];
        size_t count = 0;
        for (Record *run = records; run < end; run++)
            for (size_t e = 0; e < run->event_count; e++) {
                if (verdict_of(run, e) != verdict || !is_worth_telling(run, e))
                    continue;
                if (tellings[verdict].warning)
                    record_warn(run, tellings[verdict].code);
                offer(groups, &count, (SectionGroup){run, e});
            }
        qsort(groups, count, sizeof *groups, least_orderly_first);
        for (size_t i = 0; i < count; i++)
            tell_group(judge, verdict, groups[i]);
    }
}
