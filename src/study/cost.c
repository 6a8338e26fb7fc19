#include "study/cost.h"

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
    return (Cost){record->evaluations, record->evaluations, record->evaluations};
}

bool costs_tie(Cost a, Cost b)
{
    return a.low <= b.high && b.low <= a.high;
}

double state_error_bound(const Record *record)
{
    return record->status == RUN_OK ? record->error + record->reference_error : NAN;
}

double energy_error_bound(const Record *record)
{
    return record->status == RUN_OK ? record->energy_error + record->energy_floor : NAN;
}
