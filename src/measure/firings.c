#include "measure/firings.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "measure/rows.h"
#include "results/columns.h"

enum { LONGEST_CYCLE = 64, REMEMBERED = 3 * LONGEST_CYCLE, LEAST_COMPARED = 8 };

const char missed_firings_note[] =
    "an event fired too often to follow, so its later firings are not recorded";

typedef struct {
    uint64_t count;
    double first, last; /* times */
    double *states;     /* of the latest firings, in a ring */
} EventTally;

struct FiringLog {
    const System *system;
    FiringFile file;
    EventTally *tallies; /* by the system's events */
    Extent *extents;     /* of each state, over the run */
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
                       allocate(system->dim, sizeof(Extent))};
    for (size_t i = 0; i < system->dim; i++)
        log->extents[i] = no_extent;
    return log;
}

void firing_log_free(FiringLog *log)
{
    if (!log)
        return;
    for (size_t e = 0; e < log->system->event_count; e++)
        free(log->tallies[e].states);
    free(log->tallies);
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

static void write_firing(const FiringLog *log, size_t event, const double *row)
{
    const System *system = log->system;
    CsvWriter *csv = log->file.csv;
    for (size_t i = 0; i < log->file.key_count; i++)
        csv_number(csv, log->file.keys[i]);
    csv_text(csv, system->events[event].name);
    csv_number(csv, timeline_time(log->file.timeline, row[ROW_TIME]));
    for (size_t i = 0; i < system->dim; i++)
        csv_number(csv, row[ROW_STATE + i]);
    for (size_t q = 0; q < system->quantity_count; q++) {
        double value = row[ROW_VALUE(system->dim, q)];
        csv_number(csv, system->quantities[q].defined && isfinite(value) ? value : NAN);
    }
    csv_end_row(csv);
}

static double *state_of_firing(const FiringLog *log, const EventTally *tally, uint64_t number)
{
    return tally->states + number % REMEMBERED * log->system->dim;
}

void firing_log_add(void *context, size_t event, const double *row)
{
    FiringLog *log = context;
    EventTally *tally = &log->tallies[event];
    size_t dim = log->system->dim;
    if (tally->count == 0) {
        tally->first = row[ROW_TIME];
        tally->states = allocate(REMEMBERED * dim, sizeof *tally->states);
    }
    tally->last = row[ROW_TIME];
    memcpy(state_of_firing(log, tally, tally->count++), row + ROW_STATE, dim * sizeof *row);
    if (log->file.csv)
        write_firing(log, event, row);
}

/* The most that a state differs between the latest firings and those `cycle` before them, as a
 * share of its range. */
static double cycle_mismatch(const FiringLog *log, const EventTally *tally, uint64_t cycle)
{
    const System *system = log->system;
    uint64_t compared = 2 * cycle > LEAST_COMPARED ? 2 * cycle : LEAST_COMPARED;
    double worst = 0;
    for (uint64_t back = 1; back <= compared && back + cycle <= tally->count; back++) {
        const double *later = state_of_firing(log, tally, tally->count - back);
        const double *earlier = state_of_firing(log, tally, tally->count - back - cycle);
        for (size_t i = 0; i < system->dim; i++) {
            double turn = system->states[i].angle ? 2 * M_PI : INFINITY;
            double gap = fabs(remainder(later[i] - earlier[i], turn));
            if (gap != 0)
                worst = fmax(worst, gap / fmin(extent_span(log->extents[i]), turn));
        }
    }
    return worst;
}

static double find_cycle(const FiringLog *log, const EventTally *tally)
{
    const double repeat_share = 1e-4;
    /* A state that drifts steadily moves by cycle/count of its range, however small that is. */
    const double share_of_drift = 0.1;
    /* A transient that alternates as it dies away nearly repeats after two firings. */
    const double least_contrast = 100;
    double shorter = INFINITY;
    for (uint64_t cycle = 1; cycle <= LONGEST_CYCLE && 2 * cycle < tally->count; cycle++) {
        double mismatch = cycle_mismatch(log, tally, cycle);
        if (mismatch <= fmin(repeat_share, share_of_drift * (double)cycle / (double)tally->count))
            return mismatch * least_contrast <= shorter ? (double)cycle : NAN;
        shorter = fmin(shorter, mismatch);
    }
    return NAN;
}

void firing_log_finish(const FiringLog *log, bool run_is_ok, EventRecord *out)
{
    for (size_t e = 0; e < log->system->event_count; e++) {
        const EventTally *tally = &log->tallies[e];
        if (log->system->events[e].internal)
            continue;
        out->count = (double)tally->count;
        out->period = tally->count > 1 ? (tally->last - tally->first) / (out->count - 1) : NAN;
        out->last = tally->count ? tally->last : NAN;
        out->cycle = run_is_ok ? find_cycle(log, tally) : NAN;
        out++;
    }
}
