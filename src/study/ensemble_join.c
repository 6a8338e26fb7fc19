/* Deals the shards' rows back into member order. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "results/csv.h"
#include "study/ensemble.h"
#include "study/ensemble_census.h"

typedef struct {
    const Record *const *records;
    const char *const *paths;
    CsvReader **readers;
    size_t count;
    int status_column, error_column;
    CsvWriter csv;
    Census census;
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
        Status status = csv_reader_open(&join->readers[i], join->paths[i], err);
        if (status != OK)
            return status;
        join->status_column = csv_column(join->readers[i], "status");
        join->error_column = csv_column(join->readers[i], "energy_error");
        if (join->status_column < 0 || join->error_column < 0 ||
            !same_fields(join->readers[0], join->readers[i]))
            return fail_at(err, ((Place){join->paths[i], 1}),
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

static Status take_row(Join *join, size_t part, Place place, Error *err)
{
    const CsvReader *reader = join->readers[part];
    const char *name = csv_field(reader, (size_t)join->status_column);
    const char *digits = csv_field(reader, (size_t)join->error_column);
    RunStatus status = RUN_OK;
    while (status < RUN_STATUS_COUNT && strcmp(name, run_status_name(status)) != 0)
        status++;
    char *end;
    double error = strtod(digits, &end);
    if (status == RUN_STATUS_COUNT || *end)
        return fail_at(err, place, "the status or energy_error is damaged; run the shard again");
    census_add(&join->census, status, *digits ? error : NAN, census_why(join->records[part]));
    copy_row(&join->csv, reader);
    return OK;
}

/* Reads one row past each file's last, to see that it ends there. */
static Status deal_rows(Join *join, Error *err)
{
    double members = 0;
    for (size_t i = 0; i < join->count; i++)
        members += join->records[i]->members;
    copy_row(&join->csv, join->readers[0]);
    for (size_t member = 0; !(member >= members + join->count); member++) {
        size_t part = member % join->count;
        Place place = {join->paths[part], (int)(member / join->count) + 2};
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
        sum.steps += part->steps;
        sum.rejected += part->rejected;
        sum.evaluations += part->evaluations;
        sum.jacobians += part->jacobians;
        sum.crossings += part->crossings;
        sum.t_reached = fmax(sum.t_reached, part->t_reached);
        sum.seconds += part->seconds;
        sum.seconds_low += part->seconds_low;
        sum.seconds_high += part->seconds_high;
        sum.timings = fmin(sum.timings, part->timings);
        one_cpu &= strcmp(sum.cpu, part->cpu) == 0;
    }
    bool timed = one_cpu && !isnan(sum.seconds);
    joined->steps = sum.steps;
    joined->rejected = sum.rejected;
    joined->evaluations = sum.evaluations;
    joined->jacobians = sum.jacobians;
    joined->crossings = sum.crossings;
    joined->t_reached = joined->status == RUN_OK ? sum.t_reached : NAN;
    joined->seconds = timed ? sum.seconds : NAN;
    joined->seconds_low = timed ? sum.seconds_low : NAN;
    joined->seconds_high = timed ? sum.seconds_high : NAN;
    joined->timings = timed ? sum.timings : NAN;
    if (!timed)
        record_set(&joined->cpu, "");
}

Status ensemble_join(Record *joined, const char *path, const Record *const *parts,
                     const char *const *part_paths, size_t count, Error *err)
{
    if (isnan(parts[0]->members))
        return OK;
    Join join = {.records = parts, .paths = part_paths, .count = count};
    join.readers = allocate(count, sizeof *join.readers);
    Status status = open_parts(&join, err);
    if (status == OK)
        status = csv_open(&join.csv, path, err);
    if (status == OK)
        status = deal_rows(&join, err);
    if (status == OK)
        status = atomic_commit(&join.csv.file, err);
    else
        atomic_abandon(&join.csv.file);
    if (status == OK) {
        census_finish(&join.census, joined);
        add_up(joined, parts, count);
    }
    for (size_t i = 0; i < count; i++)
        csv_reader_close(join.readers[i]);
    free(join.readers);
    census_free(&join.census);
    return status;
}
