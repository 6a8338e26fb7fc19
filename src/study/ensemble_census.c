#include "study/ensemble_census.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "study/measure.h"

static const char FAULTS_CLAUSE[] = "members that did not end ok: ";
static const char WHY_CLAUSE[] = "; the first of them: ";

void census_add(Census *census, RunStatus status, double energy_error, const char *why)
{
    census->members++;
    census->members_ok += status == RUN_OK;
    census->timed_out |= status == RUN_TIMED_OUT;
    if (!isnan(energy_error))
        *APPEND(census->errors, census->error_count) = energy_error;
    if (status != RUN_OK && census->first_fault == RUN_OK) {
        census->first_fault = status;
        census->why = string_copy(why);
    }
}

static int ascending(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double quantile(const Census *sorted, double fraction)
{
    if (sorted->error_count == 0)
        return NAN;
    return gsl_stats_quantile_from_sorted_data(sorted->errors, 1, sorted->error_count, fraction);
}

static void drop_faults_clause(char *note)
{
    char *clause = strstr(note, FAULTS_CLAUSE);
    if (clause)
        *(clause == note ? note : clause - strlen("; ")) = '\0';
}

void census_finish(Census *census, Record *record)
{
    record->members = census->members;
    record->members_ok = census->members_ok;
    record->status = census->timed_out    ? RUN_TIMED_OUT
                     : census->members_ok ? RUN_OK
                                          : census->first_fault;
    if (census->error_count)
        qsort(census->errors, census->error_count, sizeof *census->errors, ascending);
    record->energy_error = quantile(census, 1);
    record->energy_error_p05 = quantile(census, 0.05);
    record->energy_error_p50 = quantile(census, 0.5);
    record->energy_error_p95 = quantile(census, 0.95);
    drop_faults_clause(record->note);
    if (census->members_ok < census->members)
        run_add_note(record, "%s%zu of %zu%s%s", FAULTS_CLAUSE,
                     census->members - census->members_ok, census->members, WHY_CLAUSE,
                     census->why);
}

void census_free(Census *census)
{
    free(census->errors);
    free(census->why);
    *census = (Census){0};
}

const char *census_why(const Record *record)
{
    const char *clause = strstr(record->note, WHY_CLAUSE);
    return clause ? clause + strlen(WHY_CLAUSE) : "";
}
