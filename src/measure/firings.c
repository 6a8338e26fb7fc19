#include "measure/firings.h"

#include <math.h>
#include <string.h>

#include "backend/firing_row.h"
#include "base/memory.h"
#include "measure/attractor/cycle.h"
#include "results/columns.h"

const char missed_firings_note[] =
    "an event fired too often to follow, so its later firings are not recorded";

typedef struct {
    double first, last; /* times */
    LatestRows latest;
} EventTally;

struct FiringLog {
    const System *system;
    FiringFile file;
    EventTally *tallies; /* by the system's events */
    NumberText *keys;
    Extent *extents; /* of each state, over the run */
};

static void write_column(CsvWriter *csv, const char *prefix, const Symbol *symbol)
{
    char *column = symbol_column(symbol), *heading = string_printf("%s%s", prefix, column);
    csv_text(csv, heading);
    free(heading);
    free(column);
}

void firings_write_header(CsvWriter *csv, const System *system, const Sweep *ensemble)
{
    bool taken = false;
    for (size_t i = 0; ensemble && i < ensemble->axis_count; i++) {
        size_t symbol = ensemble->axes[i].symbol;
        write_column(csv, symbol < system->parameter_count ? "" : "initial.",
                     &system->symbols[symbol]);
        taken |= strcmp(system->symbols[symbol].name, "event") == 0;
    }
    for (size_t i = 0; i < system->dim; i++)
        taken |= strcmp(system->states[i].name, "event") == 0;
    for (size_t q = 0; q < system->quantity_count; q++)
        taken |= strcmp(system->quantities[q].name, "event") == 0;
    csv_text(csv, taken ? RESULT_PREFIX "event" : "event");
    csv_text(csv, "t");
    for (size_t i = 0; i < system->dim; i++)
        write_column(csv, "", &system->states[i]);
    for (size_t q = 0; q < system->quantity_count; q++) {
        const char *name = system->quantities[q].name;
        int symbol = system_find_symbol(system, name);
        bool held = symbol >= 0 && strcmp(system->symbols[symbol].name, name) == 0;
        char *heading = string_printf("%s%s", held ? RESULT_PREFIX : "", name);
        csv_text(csv, heading);
        free(heading);
    }
    csv_end_row(csv);
}

FiringLog *firing_log_new(const System *system, FiringFile file)
{
    FiringLog *log = allocate(1, sizeof *log);
    *log = (FiringLog){system, file, allocate(system->event_count, sizeof(EventTally)),
                       allocate(file.key_count, sizeof(NumberText)),
                       allocate(system->dim, sizeof(Extent))};
    for (size_t i = 0; i < system->dim; i++)
        log->extents[i] = no_extent;
    for (size_t i = 0; i < file.key_count; i++)
        log->keys[i] = number_text(file.keys[i]);
    return log;
}

void firing_log_free(FiringLog *log)
{
    if (!log)
        return;
    for (size_t e = 0; e < log->system->event_count; e++)
        free(log->tallies[e].latest.cells);
    free(log->tallies);
    free(log->keys);
    free(log->extents);
    free(log);
}

void firing_log_see(void *context, const double *rows, size_t count)
{
    FiringLog *log = context;
    for (size_t i = 0; count && i < log->system->dim; i++) {
        Extent extent = extent_of(rows + ROW_STATE + i, row_width(log->system), count);
        extent_add(&log->extents[i], extent.low);
        extent_add(&log->extents[i], extent.high);
    }
}

/* An ensemble may have millions of firings, and the search for a number's shortest form would take
 * as long as its steps do. Seventeen digits read back exactly too, so only a round one gets that.
 */
static void write_number(CsvWriter *csv, double value)
{
    const double round_scale = 1e9;
    if (!isfinite(value) || round(value * round_scale) / round_scale == value) {
        csv_number(csv, value);
    } else {
        csv_number(csv, NAN);
        fprintf(csv->file.stream, "%.17g", value);
    }
}

static void write_firing(const FiringLog *log, size_t event, const double *row)
{
    const System *system = log->system;
    CsvWriter *csv = log->file.csv;
    for (size_t i = 0; i < log->file.key_count; i++)
        csv_text(csv, log->keys[i].text);
    csv_text(csv, system->events[event].name);
    write_number(csv, timeline_time(log->file.timeline, row[ROW_TIME]));
    for (size_t i = 0; i < system->dim; i++)
        write_number(csv, row[ROW_STATE + i]);
    for (size_t q = 0; q < system->quantity_count; q++) {
        double value = row[ROW_VALUE(system->dim, q)];
        write_number(csv, system->quantities[q].defined && isfinite(value) ? value : NAN);
    }
    csv_end_row(csv);
}

void firing_log_add(void *context, size_t event, const double *row)
{
    FiringLog *log = context;
    EventTally *tally = &log->tallies[event];
    if (tally->latest.seen == 0) {
        tally->first = row[ROW_TIME];
        tally->latest = (LatestRows){.width = firing_width(log->system), .limit = CYCLE_MEMORY};
    }
    tally->last = row[ROW_TIME];
    latest_add(&tally->latest, row);
    if (log->file.csv)
        write_firing(log, event, row);
}

double firing_log_range(const FiringLog *log, size_t state)
{
    return extent_span(log->extents[state]);
}

void firing_log_finish(const FiringLog *log, bool run_is_ok, EventRecord *out)
{
    for (size_t e = 0; e < log->system->event_count; e++) {
        const EventTally *tally = &log->tallies[e];
        if (log->system->events[e].internal)
            continue;
        out->count = (double)tally->latest.seen;
        out->period = out->count > 1 ? (tally->last - tally->first) / (out->count - 1) : NAN;
        out->last = out->count > 0 ? tally->last : NAN;
        out->cycle = run_is_ok ? cycle_of(log->system, &tally->latest, log->extents) : NAN;
        out++;
    }
}
