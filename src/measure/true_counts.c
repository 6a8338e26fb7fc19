#include "measure/true_counts.h"

#include <math.h>

typedef struct {
    double count, last;
    double period;            /* over as many firings as the run has, if there are that many */
    double shortest, longest; /* of the times between firings */
} TrueTally;

static TrueTally tally_of(const TrueFirings *firings, size_t event, double run_count)
{
    TrueTally tally = {0, NAN, NAN, NAN, NAN};
    Wide first = {0};
    for (const TrueFiring *f = firings->items; f && f < firings->items + firings->count; f++) {
        if (f->event != event)
            continue;
        if (tally.count == 0)
            first = f->t;
        else if (tally.count < run_count)
            tally.period = wide_difference(f->t, first) / tally.count;
        tally.count++;
        tally.shortest = fmin(tally.shortest, f->t.hi - tally.last);
        tally.longest = fmax(tally.longest, f->t.hi - tally.last);
        tally.last = f->t.hi;
    }
    return tally;
}

/* Whether the one firing that only the run or only the truth has is so near the end that the
 * other's may lie just beyond it. */
static bool differs_only_at_the_end(const EventRecord *own, TrueTally tally, double run_end,
                                    double true_end)
{
    double near = TRUSTED_SHARE * true_end / fmax(own->count, tally.count);
    return (own->count == tally.count + 1 && run_end - own->last <= near) ||
           (own->count == tally.count - 1 && true_end - tally.last <= near);
}

/* A contact then truly has infinitely many, and a count shows only where they were cut off. */
static bool bounces_die_away(const Event *event, TrueTally tally)
{
    return event->of_constraint && tally.shortest < 1e-3 * tally.longest;
}

void compare_firings(Record *record, const Truth *truth)
{
    if (!(truth->motion.reach > 0) || record->event_count == 0)
        return;
    const TrueFirings *firings = reference_firings(truth->reference);
    bool complete = reference_known(truth->reference) && firings->reach == truth->motion.reach;
    EventRecord *own = record->firings;
    for (size_t e = 0; e < truth->system->event_count; e++) {
        if (truth->system->events[e].internal)
            continue;
        TrueTally tally = tally_of(firings, e, own->count);
        if (complete || tally.count >= own->count)
            own->period_error = fabs(own->period - tally.period);
        if (complete && record->status == RUN_OK && !isnan(own->count)) {
            own->true_count = tally.count;
            own->miscounted =
                own->count != tally.count && !bounces_die_away(&truth->system->events[e], tally) &&
                !differs_only_at_the_end(own, tally, record->t_reached, firings->reach);
        }
        own++;
    }
}
