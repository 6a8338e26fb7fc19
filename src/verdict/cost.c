#include "verdict/cost.h"

#include <math.h>
#include <string.h>

CostMeasure cost_measure(const Record *const *runs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (isnan(runs[i]->seconds) || strcmp(runs[i]->cpu, runs[0]->cpu) != 0)
            return COST_EVALUATIONS;
    return COST_SECONDS;
}

Cost cost_of(const Record *record, CostMeasure measure)
{
    if (measure == COST_SECONDS)
        return (Cost){record->seconds, record->seconds_low, record->seconds_high};
    return (Cost){record->counts.evaluations, record->counts.evaluations,
                  record->counts.evaluations};
}

bool costs_tie(Cost a, Cost b)
{
    const double most_apart = 2;
    return a.low <= b.high && b.low <= a.high &&
           fmax(a.value, b.value) <= most_apart * fmin(a.value, b.value);
}

bool cost_is_noisy(Cost cost)
{
    const double widest = 1.5;
    return cost.high > widest * cost.low;
}

const char *gravest_trouble(const Record *record)
{
    if (!isnan(record->growth))
        return CODE_UNSTABLE;
    if (!isnan(record->motion_kept))
        return CODE_DAMPING;
    return record_strays(record) ? CODE_STRAYS : "";
}

bool run_is_troubled(const Record *record)
{
    return gravest_trouble(record)[0];
}

double state_error_bound(const Record *record)
{
    return record->status == RUN_OK ? record->error + record->reference_error : NAN;
}

double energy_error_bound(const Record *record)
{
    return record->status == RUN_OK
               ? record->quantities[ENERGY].error + record->quantities[ENERGY].floor
               : NAN;
}
