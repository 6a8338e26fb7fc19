#include "backend/lane_firings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "backend/firing_row.h"
#include "backend/host.h"
#include "base/memory.h"

enum { BACKLOG_FIRINGS = 512 }; /* in memory, for one member */

/* One member's firings, which wait for its turn. Each is the event's index, and then its row. */
typedef struct {
    size_t width;
    double *latest;
    size_t count; /* of its numbers */
    FILE **file;  /* the batch's, which is NULL until some backlog has been full */
    long *spills; /* where the earlier firings lie in it */
    size_t spill_count;
    bool lost;
} Backlog;

typedef struct {
    Wide *values;
    Backlog backlog;
    Observer observer;
    FiringFinder *finder;
} Lane;

struct LaneFirings {
    const System *system;
    Batch *batch;
    Lane *each;
    FILE *spilled;
};

/* Moves the numbers in memory to the end of the file. */
static bool spill(Backlog *backlog)
{
    if (!*backlog->file && !(*backlog->file = tmpfile()))
        return false;
    *APPEND(backlog->spills, backlog->spill_count) = ftell(*backlog->file);
    return fwrite(backlog->latest, sizeof(double), backlog->count, *backlog->file) ==
           backlog->count;
}

static void hold_firing(void *context, size_t event, const double *row)
{
    Backlog *backlog = context;
    if (backlog->count == BACKLOG_FIRINGS * backlog->width) {
        backlog->lost |= !spill(backlog);
        free(backlog->latest);
        backlog->latest = NULL;
        backlog->count = 0;
    }
    if (backlog->lost)
        return;
    *APPEND(backlog->latest, backlog->count) = (double)event;
    for (size_t i = 0; i + 1 < backlog->width; i++)
        *APPEND(backlog->latest, backlog->count) = row[i];
}

/* Frees the backlog, and gives whether it was whole. */
static bool hand_over(Backlog *backlog, const Observer *observer)
{
    double *entry = allocate(backlog->width, sizeof *entry);
    for (size_t s = 0; s < backlog->spill_count && !backlog->lost; s++) {
        backlog->lost = fseek(*backlog->file, backlog->spills[s], SEEK_SET) != 0;
        for (size_t i = 0; i < BACKLOG_FIRINGS && !backlog->lost; i++) {
            backlog->lost = fread(entry, backlog->width * sizeof *entry, 1, *backlog->file) != 1;
            if (!backlog->lost)
                observer->fired(observer->context, (size_t)entry[0], entry + 1);
        }
    }
    for (size_t i = 0; !backlog->lost && i < backlog->count; i += backlog->width)
        observer->fired(observer->context, (size_t)backlog->latest[i], backlog->latest + i + 1);
    free(entry);
    free(backlog->spills);
    free(backlog->latest);
    return !backlog->lost;
}

static double look(void *host, size_t member, const double *from, const double *to)
{
    const LaneFirings *lanes = host;
    return firing_finder_look(lanes->each[member].finder, from, to);
}

LaneFirings *lane_firings_new(const Stepper *stepper, const Problem *problem, Batch *batch)
{
    const System *system = stepper->system;
    size_t symbols = system->parameter_count + system->dim, width = 1 + firing_width(system);
    LaneFirings *lanes = allocate(1, sizeof *lanes);
    *lanes = (LaneFirings){system, batch, allocate(batch->count, sizeof(Lane)), NULL};
    batch->look = look;
    batch->host = lanes;
    batch->wakes = allocate(batch->count, sizeof *batch->wakes);
    batch->extents = allocate(batch->count * 2 * system->dim, sizeof *batch->extents);

    double *start = allocate(ROW_STATE + system->dim, sizeof *start);
    for (size_t member = 0; member < batch->count; member++) {
        const double *values = batch->values + member * symbols;
        Lane *lane = &lanes->each[member];
        Problem own = *problem;
        own.values = lane->values = allocate(symbols, sizeof *lane->values);
        for (size_t i = 0; i < symbols; i++)
            lane->values[i] = wide_of(values[i]);
        lane->backlog = (Backlog){.width = width, .file = &lanes->spilled};
        lane->observer = (Observer){.context = &lane->backlog, .fired = hold_firing};
        lane->finder = firing_finder_new(stepper, &own, &lane->observer);
        start[ROW_TIME] = problem->start.hi;
        memcpy(start + ROW_STATE, values + system->parameter_count, system->dim * sizeof *start);
        batch->wakes[member] = firing_finder_look(lane->finder, start, start);
    }
    free(start);
    return lanes;
}

bool lane_firings_finish(LaneFirings *lanes, const Observer *observers)
{
    Batch *batch = lanes->batch;
    size_t dim = lanes->system->dim, width = row_width(lanes->system);
    double *rows = allocate(2 * width, sizeof *rows);
    bool whole = true;
    for (size_t member = 0; member < batch->count; member++) /* each may still spill */
        whole &= firing_finder_finish(lanes->each[member].finder);
    for (size_t member = 0; member < batch->count; member++) {
        Lane *lane = &lanes->each[member];
        for (size_t end = 0; end < 2; end++)
            memcpy(rows + end * width + ROW_STATE, batch->extents + (2 * member + end) * dim,
                   dim * sizeof *rows);
        observers[member].see(observers[member].context, rows, 2);
        whole &= hand_over(&lane->backlog, &observers[member]);
        free(lane->values);
    }
    if (lanes->spilled)
        fclose(lanes->spilled);
    free(rows);
    free(batch->wakes);
    free(batch->extents);
    free(lanes->each);
    free(lanes);
    return whole;
}
