#include "measure/failure.h"

#include <string.h>

typedef struct {
    const Record *record;
    const Outcome *outcome;
    const RunEnd *end;
    const RowSource *source;
    double step; /* about the one that failed */

    int wrong_sign; /* the state that has one, or -1 */
    bool ran_away, stiff;
    Undefined undefined;
} Breakdown;

/* A run's own singularity is shifted from the true one by its error, and a fixed step fails a
 * little before it. */
static const double near_share = 0.01, near_steps = 4;

static bool broke_down(const Outcome *outcome)
{
    return (outcome->status == RUN_FAILED || outcome->status == RUN_DIVERGED) &&
           outcome->ending != END_DONE && outcome->ending != END_STEP_LIMIT &&
           !ending_is_event(outcome->ending);
}

/* The time at which the true motion ends in this way; NaN if it does not. */
static double true_end(const Truth *truth, ReferenceEnd how)
{
    return truth->reference && reference_end(truth->reference) == how
               ? reference_end_time(truth->reference)
               : NAN;
}

/* The latest time at which something on the true motion could be what the run met. */
static double soon(const Breakdown *run)
{
    double t = run->outcome->t_reached;
    return t + fmax(near_share * t, run->source->adaptive ? 0 : near_steps * run->step);
}

static bool ignores_events(const Record *record)
{
    return strcmp(record->events, "ignore") == 0;
}

static bool steps_across_sticking(const Breakdown *run)
{
    const Reference *reference = run->end->truth->reference;
    return reference && ignores_events(run->record) && reference_sticks_at(reference) <= soon(run);
}

static void note_symptoms(Text *note, Breakdown *run, bool truth_goes_on)
{
    /* An adaptive method's last try may be far longer than its last success. */
    const double adaptive_reach = 64;
    Ending ending = run->outcome->ending;
    bool stalled = ending == END_CRAWLING || ending == END_CHATTERING;
    if (truth_goes_on) {
        run->wrong_sign = stalled ? -1 : note_wrong_sign(note, run->end);
        run->ran_away = note_runaway(note, run->end);
    }
    if (ending == END_SINGULAR)
        note_pole(note, run->end->truth->system, run->outcome->pole);
    else if (!run->ran_away && ending != END_CHATTERING)
        run->ran_away = note_explosion(note, run->end, run->step);
    if (!run->ran_away)
        note_dependence(note, run->end, run->step);
    double reach = run->source->adaptive ? adaptive_reach : ending == END_NOT_FINITE;
    if (ending != END_SINGULAR && !stalled && !run->ran_away)
        run->undefined = note_undefined(note, run->end, reach * run->step, soon(run));
    run->stiff = ending == END_CRAWLING && !run->ran_away && !steps_across_sticking(run) &&
                 ended_stiff(run->end);
    if (run->stiff)
        note_clause(note, "the system is stiff: its fastest decay holds the steps near %.2g",
                    run->step);
}

/* For a run that failed where the true motion goes on. */
static const char *remedy(const Breakdown *run)
{
    /* Under this many roundings, an error estimate is mostly noise. */
    const double finest_tolerance = 10;
    const Record *record = run->record;
    bool strayed = run->wrong_sign >= 0 || run->ran_away || record_strays(record);
    if (steps_across_sticking(run))
        return "it has stuck to a switch, which a method can follow only with events = locate";
    if (run->undefined == AT_TRUE_EDGE)
        return "it comes to 0 too, or all but, so put max(..., 0) under the root";
    if (run->undefined == DIVIDES_BY_ZERO && !strayed)
        return "keep the divisor from being exactly 0, or change the step";
    if (run->stiff)
        return "try a stiff method, such as radau5";
    bool at_switch =
        run->outcome->ending == END_CHATTERING ||
        (run->outcome->ending == END_CRAWLING && run->end->truth->system->switch_count);
    if (at_switch && !strayed)
        return ignores_events(record) ? "try events = locate"
                                      : "try a fixed step with events = ignore";
    if (!run->source->adaptive)
        return "try a smaller dt";
    if (run->wrong_sign >= 0)
        return "tighten tolerance and abs_tolerance";
    if (strayed || run->undefined == OUTSIDE_DOMAIN || run->outcome->ending == END_SINGULAR)
        return "tighten the tolerance";
    if (record->tolerance < finest_tolerance * run->source->epsilon)
        return "it had not strayed, and its tolerance is close to rounding, so try a looser one";
    return "try another method";
}

static bool note_breakdown(Text *note, Breakdown *run)
{
    const Truth *truth = run->end->truth;
    double singular = true_end(truth, REFERENCE_SINGULAR);
    double chatters = true_end(truth, REFERENCE_CHATTERS);
    double piles_up = true_end(truth, REFERENCE_PILES_UP);
    bool truth_ends = singular <= soon(run) || chatters <= soon(run) || piles_up <= soon(run);
    double failed_by = fmin(run->outcome->t_reached + run->step, truth->duration);
    bool goes_on = !truth_ends && truth_reaches(truth, failed_by);
    if (singular <= soon(run))
        note_clause(note, "the true motion is singular at t = %s, and no method gets past that",
                    truth_time(truth, singular).text);
    else if (piles_up <= soon(run))
        note_clause(note, "on the true motion, %s", reference_note(truth->reference));
    else if (truth_ends)
        note_clause(note, "the reference ends there too: %s", reference_note(truth->reference));
    note_symptoms(note, run, goes_on);
    note_clause(note, "%s", run->outcome->note);
    if (goes_on)
        note_clause(note, "the true motion goes on there%s: %s",
                    run->undefined == AT_TRUE_EDGE ? "" : ", so the fault is the method's",
                    remedy(run));
    return truth_ends;
}

/* For a run whose events piled up. Gives whether the true motion's do. */
static bool note_true_pile_up(Text *note, const Record *record, const Truth *truth)
{
    double piles_up = true_end(truth, REFERENCE_PILES_UP);
    if (!isnan(piles_up))
        note_clause(note,
                    "on the true motion they do so at t = %s, and the equations do not say what "
                    "comes after",
                    truth_time(truth, piles_up).text);
    else if (record_strays(record) && truth_reaches(truth, record->t_reached))
        note_clause(note, "on the true motion, which it had left by then, they do not");
    else if (truth_reaches(truth, fmin((1 + near_share) * record->t_reached, truth->duration)))
        note_clause(note, "on the true motion they do not, so the fault is the method's: try %s",
                    ignores_events(record) ? "events = locate"
                    : isfinite(record->dt) ? "a smaller dt"
                                           : "a tighter tolerance");
    return !isnan(piles_up);
}

bool explain_ending(Record *record, const Outcome *outcome, const RunEnd *end,
                    const RowSource *source)
{
    Text note = {0};
    double singular = true_end(end->truth, REFERENCE_SINGULAR);
    bool truth_ends = outcome->t_reached > singular;
    if (broke_down(outcome) && end->count > 0) {
        double last = end->last[row_width(end->truth->system)];
        double step = isfinite(record->dt) ? record->dt
                      : isfinite(last)     ? last
                                           : source->epsilon * end->truth->duration;
        truth_ends = note_breakdown(
            &note, &(Breakdown){record, outcome, end, source, step, .wrong_sign = -1});
    } else {
        if (truth_ends)
            note_clause(&note,
                        "the true motion is singular at t = %s, so what this run shows after that "
                        "is not a solution",
                        truth_time(end->truth, singular).text);
        if (outcome->ending == END_SET_NOT_FINITE && end->count > 0)
            note_dependence(&note, end, 0);
        if (outcome->note[0])
            note_clause(&note, "%s", outcome->note);
        if (outcome->ending == END_PILED_UP)
            truth_ends |= note_true_pile_up(&note, record, end->truth);
    }
    record_lead_note(record, text_get(&note));
    text_free(&note);
    return truth_ends;
}
