/* Deals the shards' rows back into member order. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "results/csv.h"
#include "study/ensemble/ensemble.h"
#include "study/ensemble/statistics.h"

typedef struct {
    const Record *const *records;
    const EnsembleFiles *paths;
    CsvReader **readers, **firing_readers;
    size_t count;
    const Manifest *manifest;
    int status_column, *error_columns; /* by quantity */
    double *errors;
    CsvWriter csv, firings;
    MemberStatistics statistics;
} Join;

static bool same_fields(const CsvReader *a, const CsvReader *b)
{
    bool same = csv_column_count(a) == csv_column_count(b);
    for (size_t i = 0; same && i < csv_column_count(a); i++)
        same = strcmp(csv_field(a, i), csv_field(b, i)) == 0;
    return same;
}

static Status open_parts(Join *join, Error *err)
{
    for (size_t i = 0; i < join->count; i++) {
        Status status = csv_reader_open(&join->readers[i], join->paths[i].members, err);
        if (status != OK)
            return status;
        join->status_column = csv_column(join->readers[i], "status");
        bool found = join->status_column >= 0 && same_fields(join->readers[0], join->readers[i]);
        for (size_t q = 0; q < join->manifest->quantity_count; q++) {
            char *name = string_printf("%s_error", join->manifest->quantities[q].name);
            found &= (join->error_columns[q] = csv_column(join->readers[i], name)) >= 0;
            free(name);
        }
        if (join->manifest->event_count) {
            status = csv_reader_open(&join->firing_readers[i], join->paths[i].events, err);
            if (status != OK)
                return status;
            found &=
                same_fields(join->firing_readers[0], join->firing_readers[i]) &&
                csv_column_count(join->readers[i]) > EVENT_COLUMNS * join->manifest->event_count;
        }
        if (!found)
            return fail_at(err, ((Place){join->paths[i].members, 1}),
                           "the columns are not this ensemble's; run the shard again");
    }
    return OK;
}

static void copy_row(CsvWriter *csv, const CsvReader *reader)
{
    for (size_t i = 0; i < csv_column_count(reader); i++)
        csv_text(csv, csv_field(reader, i));
    csv_end_row(csv);
}

/* A member's counts, in the last columns of its row, say how many of the shard's firings are its.
 */
static Status take_firings(Join *join, size_t part, Error *err)
{
    const CsvReader *member = join->readers[part];
    double count = 0;
    for (size_t e = 1; e <= join->manifest->event_count; e++)
        count += strtod(csv_field(member, csv_column_count(member) - EVENT_COLUMNS * e), NULL);
    for (uint64_t i = 0; (double)i < count; i++) {
        bool more;
        Status status = csv_next_row(join->firing_readers[part], &more, err);
        if (status != OK)
            return status;
        if (!more)
            return fail_at(err, ((Place){join->paths[part].events, 0}),
                           "the file does not have the shard's firings; run the shard again");
        copy_row(&join->firings, join->firing_readers[part]);
    }
    return OK;
}

static Status take_row(Join *join, size_t part, Place place, Error *err)
{
    const CsvReader *reader = join->readers[part];
    const char *name = csv_field(reader, (size_t)join->status_column);
    RunStatus status = RUN_OK;
    while (status < RUN_STATUS_COUNT && strcmp(name, run_status_name(status)) != 0)
        status++;
    bool sound = status < RUN_STATUS_COUNT;
    for (size_t q = 0; q < join->manifest->quantity_count; q++) {
        const char *digits = csv_field(reader, (size_t)join->error_columns[q]);
        char *end;
        double error = strtod(digits, &end);
        join->errors[q] = *digits ? error : NAN;
        sound &= !*end;
    }
    if (!sound)
        return fail_at(err, place, "the status or an error is damaged; run the shard again");
    statistics_add(&join->statistics, status, join->errors, join->records[part]->first_fault);
    copy_row(&join->csv, reader);
    return take_firings(join, part, err);
}

/* Reads one row past each file's last, to see that it ends there. */
static Status deal_rows(Join *join, Error *err)
{
    double members = 0;
    for (size_t i = 0; i < join->count; i++)
        members += join->records[i]->members;
    copy_row(&join->csv, join->readers[0]);
    if (join->manifest->event_count)
        copy_row(&join->firings, join->firing_readers[0]);
    for (size_t member = 0; !(member >= members + join->count); member++) {
        size_t part = member % join->count;
        Place place = {join->paths[part].members, (int)(member / join->count) + 2};
        bool more;
        Status status = csv_next_row(join->readers[part], &more, err);
        if (status == OK && (more != (member < members) || isnan(members)))
            status = fail_at(err, place,
                             "the file does not have the shard's members; run the shard again");
        if (status == OK && more)
            status = take_row(join, part, place, err);
        if (status != OK)
            return status;
    }
    return OK;
}

/* Adding the ends of the intervals errs on the wide side. Times from different CPUs do not add. */
static void add_up(Record *joined, const Record *const *parts, size_t count)
{
    Record sum = *parts[0];
    bool one_cpu = true;
    for (size_t i = 1; i < count; i++) {
        const Record *part = parts[i];
        if (part->members == 0)
            continue;
        counts_add(&sum.counts, &part->counts);
        for (size_t e = 0; e < joined->event_count; e++)
            joined->firings[e].count += part->firings[e].count;
        sum.t_reached = fmax(sum.t_reached, part->t_reached);
        sum.seconds += part->seconds;
        sum.seconds_low += part->seconds_low;
        sum.seconds_high += part->seconds_high;
        sum.timings = fmin(sum.timings, part->timings);
        one_cpu &= strcmp(sum.cpu, part->cpu) == 0;
    }
    bool timed = one_cpu && !isnan(sum.seconds);
    joined->counts = sum.counts;
    joined->t_reached = joined->status == RUN_OK ? sum.t_reached : NAN;
    joined->seconds = timed ? sum.seconds : NAN;
    joined->seconds_low = timed ? sum.seconds_low : NAN;
    joined->seconds_high = timed ? sum.seconds_high : NAN;
    joined->timings = timed ? sum.timings : NAN;
    if (!timed)
        record_set(&joined->cpu, "");
}

Status ensemble_join(Record *joined, const Manifest *manifest, EnsembleFiles files,
                     const Record *const *parts, const EnsembleFiles *part_files, size_t count,
                     Error *err)
{
    if (isnan(parts[0]->members))
        return OK;
    Join join = {.records = parts,
                 .paths = part_files,
                 .count = count,
                 .manifest = manifest,
                 .error_columns = allocate(manifest->quantity_count, sizeof(int)),
                 .errors = allocate(manifest->quantity_count, sizeof(double)),
                 .statistics = statistics_new(manifest->quantity_count)};
    join.readers = allocate(count, sizeof *join.readers);
    join.firing_readers = allocate(count, sizeof *join.firing_readers);
    Status status = open_parts(&join, err);
    if (status == OK)
        status = csv_open(&join.csv, files.members, err);
    if (status == OK && manifest->event_count)
        status = csv_open(&join.firings, files.events, err);
    if (status == OK)
        status = deal_rows(&join, err);
    status = csv_finish(&join.csv, csv_finish(&join.firings, status, err), err);
    if (status == OK) {
        statistics_finish(&join.statistics, joined);
        add_up(joined, parts, count);
    }
    for (size_t i = 0; i < count; i++) {
        csv_reader_close(join.readers[i]);
        csv_reader_close(join.firing_readers[i]);
    }
    free(join.firing_readers);
    free(join.readers);
    free(join.error_columns);
    free(join.errors);
    statistics_free(&join.statistics);
    return status;
}
