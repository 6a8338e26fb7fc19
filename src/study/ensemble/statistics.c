#include "study/ensemble/statistics.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/memory.h"
#include "base/text.h"

MemberStatistics statistics_new(size_t quantity_count)
{
    return (MemberStatistics){.errors = allocate(quantity_count, sizeof(ErrorList)),
                              .quantity_count = quantity_count};
}

void statistics_add(MemberStatistics *statistics, RunStatus status, const double *errors,
                    const char *why)
{
    statistics->members++;
    statistics->members_ok += status == RUN_OK;
    statistics->timed_out |= status == RUN_TIMED_OUT;
    for (size_t q = 0; q < statistics->quantity_count; q++) {
        ErrorList *list = &statistics->errors[q];
        if (!isnan(errors[q]))
            *APPEND(list->values, list->count) = errors[q];
    }
    if (status != RUN_OK && statistics->first_fault == RUN_OK) {
        statistics->first_fault = status;
        statistics->why = string_copy(why);
    }
}

static double quantile(const ErrorList *sorted, double fraction)
{
    if (sorted->count == 0)
        return NAN;
    return gsl_stats_quantile_from_sorted_data(sorted->values, 1, sorted->count, fraction);
}

void statistics_finish(MemberStatistics *statistics, Record *record)
{
    record->members = statistics->members;
    record->members_ok = statistics->members_ok;
    record->status = statistics->timed_out    ? RUN_TIMED_OUT
                     : statistics->members_ok ? RUN_OK
                                              : statistics->first_fault;

    for (size_t q = 0; q < statistics->quantity_count; q++) {
        ErrorList *list = &statistics->errors[q];
        QuantityRecord *out = &record->quantities[q];
        gsl_sort(list->values, 1, list->count);
        out->error = quantile(list, 1);
        out->error_p05 = quantile(list, 0.05);
        out->error_p50 = quantile(list, 0.5);
        out->error_p95 = quantile(list, 0.95);
    }

    if (record->first_fault[0]) /* it is a copy of one shard's */
        record_set(&record->note, record->shared_note);
    if (statistics->members_ok == statistics->members)
        return;
    record_set(&record->shared_note, record->note);
    record_set(&record->first_fault, statistics->why);
    record_add_note(record, "members that did not end ok: %zu of %zu; the first of them: %s",
                    statistics->members - statistics->members_ok, statistics->members,
                    statistics->why);
}

void statistics_free(MemberStatistics *statistics)
{
    for (size_t q = 0; q < statistics->quantity_count; q++)
        free(statistics->errors[q].values);
    free(statistics->errors);
    free(statistics->why);
    *statistics = (MemberStatistics){0};
}
