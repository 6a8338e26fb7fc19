#include "study/ensemble.h"

#include <math.h>
#include <pthread.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "results/csv.h"
#include "study/ensemble_block.h"
#include "study/ensemble_census.h"
#include "study/measure.h"

/* Blocks run in waves of this many a thread, which bounds those that wait for a slow one. */
enum { WAVE_BLOCKS = 64 };

typedef struct {
    Block block;
    Text rows;
    bool done;
} Slot;

typedef struct {
    Share share;
    bool with_energy;
    double deadline;
    size_t wave_start, wave_size;

    pthread_mutex_t lock; /* guards the rest */
    Slot *slots;          /* of this wave */
    size_t next_slot;     /* to be written */
    CsvWriter csv;
    Census census;
    Record *record;
} Stream;

static void write_header(CsvWriter *csv, const Share *share)
{
    for (size_t i = 0; i < share->sweep->axis_count; i++) {
        char *column = symbol_column(&share->system->symbols[share->sweep->axes[i].symbol]);
        csv_text(csv, column);
        free(column);
    }
    csv_text(csv, "status");
    csv_text(csv, "energy_error");
    for (size_t i = 0; i < share->system->dim; i++) {
        char *column = string_printf("final_%s", share->system->states[i].name);
        csv_text(csv, column);
        free(column);
    }
    csv_end_row(csv);
}

static double energy_error_of(const Block *block, size_t i)
{
    return block->energy_error && block->status[i] == RUN_OK ? block->energy_error[i] : NAN;
}

static void add_number(Text *rows, double value, char end)
{
    if (!isnan(value))
        text_add(rows, number_text(value).text);
    text_add_char(rows, end);
}

static Text format_rows(const Block *block, const Share *share)
{
    Text rows = {0};
    size_t dim = share->system->dim;
    for (size_t i = 0; i < block->count; i++) {
        const double *values = block->values + i * share->symbol_count;
        for (size_t j = 0; j < share->sweep->axis_count; j++)
            add_number(&rows, values[share->sweep->axes[j].symbol], ',');
        text_add(&rows, run_status_name(block->status[i]));
        text_add_char(&rows, ',');
        add_number(&rows, energy_error_of(block, i), ',');
        for (size_t j = 0; j < dim; j++)
            add_number(&rows, block->status[i] == RUN_OK ? block->final[i * dim + j] : NAN,
                       j + 1 < dim ? ',' : '\n');
    }
    return rows;
}

static void slot_free(Slot *slot)
{
    block_free(&slot->block);
    text_free(&slot->rows);
    slot->done = false;
}

static void write_slot(Stream *stream, const Slot *slot)
{
    const Block *block = &slot->block;
    fwrite(slot->rows.data, 1, slot->rows.length, stream->csv.file.stream);
    for (size_t i = 0; i < block->count; i++)
        census_add(&stream->census, block->status[i], energy_error_of(block, i), block->total.note);
    Record *record = stream->record;
    record->steps += block->total.steps;
    record->rejected += block->total.rejected;
    record->evaluations += block->total.evaluations;
    record->jacobians += block->total.jacobians;
    record->crossings += block->total.events;
    progress_tell(stream->share.job->progress, "ensemble", stream->census.members,
                  stream->share.count);
}

/* Whichever thread completes the earliest unwritten block writes it, and those that waited. */
static Status run_slot(void *context, size_t index, Error *err)
{
    (void)err;
    Stream *stream = context;
    Slot slot = {.done = true};
    slot.block = block_run(&stream->share, stream->wave_start + index, stream->with_energy,
                           stream->deadline);
    slot.rows = format_rows(&slot.block, &stream->share);
    pthread_mutex_lock(&stream->lock);
    stream->slots[index] = slot;
    for (; stream->next_slot < stream->wave_size && stream->slots[stream->next_slot].done;
         stream->next_slot++) {
        write_slot(stream, &stream->slots[stream->next_slot]);
        slot_free(&stream->slots[stream->next_slot]);
    }
    pthread_mutex_unlock(&stream->lock);
    return OK;
}

/* Stops early on a full disk, which committing the file then reports. */
static Status run_waves(Stream *stream, int jobs, Error *err)
{
    size_t blocks = stream->share.block_count, most = WAVE_BLOCKS * (size_t)(jobs > 1 ? jobs : 1);
    most = most < blocks ? most : blocks;
    stream->slots = allocate(most, sizeof *stream->slots);
    Status status = OK;
    for (size_t at = 0; at < blocks && status == OK && !ferror(stream->csv.file.stream);
         at += most) {
        stream->wave_start = at;
        stream->wave_size = blocks - at < most ? blocks - at : most;
        stream->next_slot = 0;
        status = parallel_for(stream->wave_size, jobs, run_slot, stream, err);
    }
    for (size_t i = 0; i < most; i++)
        slot_free(&stream->slots[i]);
    free(stream->slots);
    return status == OK && interrupted() ? fail(err, INTERRUPTED, "interrupted") : status;
}

/* A default that follows an axis has no single value either. The members that show this are the
 * same in every shard: the first, and others along each axis. */
static void set_shared_values(double *shared, const Share *share)
{
    const Sweep *sweep = share->sweep;
    Wide *values = allocate(share->symbol_count, sizeof *values);
    Error ignored = {0};
    if (member_values(values, share->system, sweep, 0, &ignored) == OK)
        for (size_t j = 0; j < share->symbol_count; j++)
            shared[j] = values[j].hi;
    size_t stride = sweep->member_count;
    for (size_t i = 0; i < sweep->axis_count; i++) {
        size_t count = sweep->axes[i].count;
        stride /= count;
        size_t others[] = {count / 3 * stride, (count - 1) * stride, sweep->member_count - 1};
        for (size_t k = 0; share->drives[i] && k < COUNT_OF(others); k++)
            if (member_values(values, share->system, sweep, others[k], &ignored) == OK)
                for (size_t j = 0; j < share->symbol_count; j++)
                    shared[j] = values[j].hi == shared[j] ? shared[j] : NAN;
        shared[sweep->axes[i].symbol] = NAN;
    }
    free(values);
}

Status ensemble_run(Record *record, const EnsembleJob *job, const char *path, Error *err)
{
    const Experiment *experiment = job->experiment;
    bool has_energy = experiment->system->energy != EXPR_NONE;
    record->conservative = experiment->cases[job->run->case_index].conservative;
    Stream stream = {
        .with_energy = has_energy && record->conservative,
        .deadline = clock_seconds() + experiment->time_limit,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .record = record,
    };
    Status status = csv_open(&stream.csv, path, err);
    if (status != OK)
        return status;
    stream.share = share_new(job);
    record->steps = record->rejected = record->evaluations = 0;
    record->jacobians = record->crossings = 0;
    write_header(&stream.csv, &stream.share);
    status = run_waves(&stream, job->jobs, err);
    if (status == OK)
        status = atomic_commit(&stream.csv.file, err);
    else
        atomic_abandon(&stream.csv.file);
    if (status == OK) {
        if (has_energy && !stream.with_energy)
            run_add_note(record,
                         "no energy error: energy is not conserved on this grid, and "
                         "members have no reference solution; a [sweep] gives each start one");
        set_shared_values(record->values, &stream.share);
        census_finish(&stream.census, record);
        record->t_reached = record->status == RUN_OK ? experiment->duration.hi : NAN;
    }
    census_free(&stream.census);
    share_free(&stream.share);
    return status;
}

Status ensemble_time(double *seconds, const Record *record, const EnsembleJob *job,
                     uint64_t repeats, Error *err)
{
    Share share = share_new(job);
    double passes = repeats ? (double)repeats : 1, steps = 0, members_ok = 0, total = 0;
    for (size_t i = 0; i < passes * share.block_count && !interrupted(); i++) {
        Block block = block_run(&share, i % share.block_count, false, INFINITY);
        steps += block.total.steps;
        total += block.total.seconds;
        for (size_t j = 0; j < block.count; j++)
            members_ok += block.status[j] == RUN_OK;
        block_free(&block);
    }
    share_free(&share);
    *seconds = total / passes;
    if (interrupted())
        return fail(err, INTERRUPTED, "interrupted");
    if (steps != passes * record->steps || members_ok != passes * record->members_ok)
        return fail(err, FAILED, "%s: the timed pass did not repeat the recorded one", record->run);
    return OK;
}
