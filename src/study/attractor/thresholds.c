/* Reads them from the members' files, so a merge finds what a plain run does. */
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "measure/attractor/cascade.h"
#include "results/csv.h"
#include "study/attractor/attractor.h"

/* The place among the sweep's axes of the only one that varies; -1 if there is none such. */
static int varied_axis(const ManifestSweep *sweep)
{
    int found = -1, count = 0;
    for (size_t i = 0; sweep->ensemble && i < sweep->axis_count; i++)
        if (sweep->axes[i].count > 1) {
            found = (int)i;
            count++;
        }
    return count == 1 ? found : -1;
}

/* `like` says which run and symbol they are of. */
static void add_threshold(Results *results, Threshold like, size_t event, Threshold found)
{
    found.record = like.record;
    found.symbol = like.symbol;
    found.accurate = like.accurate;
    found.event = event;
    *APPEND(results->thresholds, results->threshold_count) = found;
}

/* A member's row has the axes, then its status, and ends with each event's columns. */
static void add_member(Cascade *cascades, size_t events, const CsvReader *reader,
                       const ManifestSweep *sweep, size_t member)
{
    bool ok = strcmp(csv_field(reader, sweep->axis_count), run_status_name(RUN_OK)) == 0;
    double value = strtod(csv_field(reader, (size_t)varied_axis(sweep)), NULL);
    for (size_t e = 0; e < events; e++) {
        size_t column = csv_column_count(reader) - 1 - EVENT_COLUMNS * (events - 1 - e);
        cascade_add(&cascades[e], member, value,
                    cycle_or_none(ok, strtod(csv_field(reader, column), NULL)));
    }
}

static Status read_own(Results *results, Threshold like, const ManifestSweep *sweep, Store *store,
                       Error *err)
{
    size_t events = results->manifest.event_count;
    char *path = store_data_path(store, "ensembles", results->records[like.record].run);
    Cascade *cascades = allocate(events, sizeof *cascades);
    CsvReader *reader = NULL;
    Status status = csv_reader_open(&reader, path, err);
    if (status == OK && csv_column_count(reader) <= sweep->axis_count + EVENT_COLUMNS * events)
        status = fail_at(err, ((Place){path, 1}), "the columns are not this ensemble's");
    bool more = true;
    for (size_t member = 0; status == OK && more; member++) {
        status = csv_next_row(reader, &more, err);
        if (status == OK && more)
            add_member(cascades, events, reader, sweep, member);
    }
    for (size_t e = 0; e < events; e++) {
        size_t count;
        CycleChange *changes = cascade_changes(&cascades[e], &count);
        for (size_t i = 0; i < count; i++)
            add_threshold(results, like, e, changes[i].threshold);
        free(changes);
        free(cascades[e].plateaus);
    }
    csv_reader_close(reader);
    free(cascades);
    free(path);
    return status;
}

static Status read_true(Results *results, Threshold like, Store *store, Error *err)
{
    char *path = true_data_path(store, "thresholds", results->records[like.record].run);
    NumberTable table = {0};
    Status status = path_exists(path) ? number_table_read(&table, path, err) : OK;
    like.accurate = true;
    for (size_t i = 0; status == OK && i < table.rows; i++) {
        const double *row = table.cells + i * table.columns;
        if (table.columns != TRUE_THRESHOLD_COLUMNS ||
            !(row[0] >= 1 && row[0] <= (double)results->manifest.event_count))
            status = fail_at(err, ((Place){path, (int)i + 2}), "damaged: it is not a threshold");
        else
            add_threshold(results, like, (size_t)row[0] - 1,
                          (Threshold){.cycle_below = cycle_or_none(true, row[1]),
                                      .cycle_above = cycle_or_none(true, row[2]),
                                      .low = row[3],
                                      .high = row[4]});
    }
    number_table_free(&table);
    free(path);
    return status;
}

Status read_thresholds(Results *results, Store *store, Error *err)
{
    const Manifest *manifest = &results->manifest;
    if (!manifest->event_count || manifest->shard_count > 1)
        return OK;
    Status status = OK;
    for (const ManifestSweep *sweep = manifest->sweeps;
         sweep < manifest->sweeps + manifest->sweep_count; sweep++) {
        int axis = varied_axis(sweep);
        for (size_t i = 0; status == OK && axis >= 0 && i < results->record_count; i++) {
            if (strcmp(results->records[i].sweep, sweep->name) != 0)
                continue;
            Threshold like = {.record = i, .symbol = sweep->axes[axis].symbol};
            status = read_true(results, like, store, err);
            if (status == OK && results->records[i].members_ok > 0)
                status = read_own(results, like, sweep, store, err);
        }
    }
    return status;
}
