#include "study/ensemble/ensemble.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "measure/firings.h"
#include "measure/run.h"
#include "results/columns.h"
#include "results/csv.h"
#include "study/ensemble/block.h"
#include "study/ensemble/conservation.h"
#include "study/ensemble/member_events.h"
#include "study/ensemble/statistics.h"

/* Blocks run in waves of this many a thread, which bounds those that wait for a slow one. */
enum { WAVE_BLOCKS = 64 };

typedef struct {
    MemberBlock block;
    Text rows;
    CsvWriter firings;
    bool done;
} PendingBlock;

typedef struct {
    ShardMembers share;
    bool *conserved; /* by quantity */
    bool any_conserved;
    double *no_errors; /* a NaN for each quantity */
    Tape others;       /* of the quantities after the energy */
    double deadline;
    const char *events_path;
    size_t wave_start, wave_size;

    pthread_mutex_t lock; /* guards the rest */
    PendingBlock *slots;  /* of this wave */
    size_t next_slot;     /* to be written */
    CsvWriter csv, firings;
    bool missed_firings;
    MemberStatistics statistics;
    Record *record;
} Stream;

static void write_header(CsvWriter *csv, const ShardMembers *share)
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
    for (size_t q = ENERGY + 1; q < share->system->quantity_count; q++)
        for (int final = 0; final <= 1; final++) {
            char *column = string_printf("%s_%s", share->system->quantities[q].name,
                                         final ? "final" : "error");
            csv_text(csv, column);
            free(column);
        }
    static const char *const of_event[EVENT_COLUMNS] = {"count", "period", "cycle"};
    for (size_t e = 0; e < share->system->event_count; e++)
        for (size_t k = 0; !share->system->events[e].internal && k < COUNT_OF(of_event); k++) {
            char *column =
                string_printf("%s%s_%s", RESULT_PREFIX, share->system->events[e].name, of_event[k]);
            const char *plain = column + strlen(RESULT_PREFIX);
            bool held = false;
            for (size_t i = 0; i < share->sweep->axis_count; i++)
                held |=
                    strcmp(share->system->symbols[share->sweep->axes[i].symbol].name, plain) == 0;
            csv_text(csv, held ? column : plain);
            free(column);
        }
    csv_end_row(csv);
}

static const double *errors_of(const Stream *stream, const MemberBlock *block, size_t i)
{
    return block->errors ? block->errors + i * stream->share.system->quantity_count
                         : stream->no_errors;
}

static void add_number(Text *rows, double value)
{
    if (!isnan(value))
        text_add(rows, number_text(value).text);
    text_add_char(rows, ',');
}

static Text format_rows(const Stream *stream, const MemberBlock *block)
{
    const ShardMembers *share = &stream->share;
    const Tape *others = &stream->others;
    size_t dim = share->system->dim, events = share->system->user_event_count;
    double *finals = allocate(others->root_count + others->count, sizeof *finals);
    Text rows = {0};
    for (size_t i = 0; i < block->count; i++) {
        const double *values = block->values + i * share->symbol_count;
        const double *state = block->final + i * dim, *errors = errors_of(stream, block, i);
        bool ok = block->status[i] == RUN_OK;
        for (size_t j = 0; j < share->sweep->axis_count; j++)
            add_number(&rows, values[share->sweep->axes[j].symbol]);
        text_printf(&rows, "%s,", run_status_name(block->status[i]));
        add_number(&rows, errors[ENERGY]);
        for (size_t j = 0; j < dim; j++)
            add_number(&rows, ok ? state[j] : NAN);
        tape_evaluate(others, run_problem(share->job->experiment, share->job->run).duration.hi,
                      state, values, finals + others->root_count, finals);
        for (size_t q = 0; q < others->root_count; q++) {
            add_number(&rows, errors[ENERGY + 1 + q]);
            if (block->last_values) /* events may have set parameters, or stopped it early */
                finals[q] = block->last_values[i * share->system->quantity_count + ENERGY + 1 + q];
            add_number(&rows, ok ? finals[q] : NAN);
        }
        for (size_t e = 0; e < events; e++) {
            const EventRecord *firings = &block->firings[i * events + e];
            add_number(&rows, firings->count);
            add_number(&rows, firings->period);
            add_number(&rows, firings->cycle);
        }
        rows.data[rows.length - 1] = '\n';
    }
    free(finals);
    return rows;
}

static void slot_free(PendingBlock *slot)
{
    member_block_free(&slot->block);
    text_free(&slot->rows);
    firing_part_remove(&slot->firings);
    slot->done = false;
}

static Status write_slot(Stream *stream, const PendingBlock *slot, Error *err)
{
    const MemberBlock *block = &slot->block;
    fwrite(slot->rows.data, 1, slot->rows.length, stream->csv.file.stream);
    for (size_t i = 0; i < block->count; i++)
        statistics_add(&stream->statistics, block->status[i], errors_of(stream, block, i),
                       block->total.note);
    counts_add(&stream->record->counts, &block->total.counts);
    progress_tell(stream->share.job->progress, "ensemble", stream->statistics.members,
                  stream->share.count);
    for (size_t i = 0, events = stream->record->event_count; i < block->count * events; i++)
        stream->record->firings[i % events].count += block->firings[i].count;
    stream->missed_firings |= block->total.missed_firings;
    return stream->events_path ? firing_part_append(&stream->firings, &slot->firings, err) : OK;
}

/* Whichever thread completes the earliest unwritten block writes it, and those that waited. */
static Status run_slot(void *context, size_t index, Error *err)
{
    Stream *stream = context;
    PendingBlock slot = {.done = true};
    const char *path = stream->events_path;
    Status status = path ? firing_part_open(&slot.firings, path, index, err) : OK;
    if (status == OK) {
        BlockRecording recording = {stream->any_conserved ? stream->conserved : NULL,
                                    path ? &slot.firings : NULL};
        slot.block = member_block_run(&stream->share, stream->wave_start + index, &recording,
                                      stream->deadline);
        slot.rows = format_rows(stream, &slot.block);
        status = path ? firing_part_close(&slot.firings, err) : OK;
    }
    if (status != OK) {
        slot_free(&slot);
        return status;
    }
    pthread_mutex_lock(&stream->lock);
    stream->slots[index] = slot;
    for (; status == OK && stream->next_slot < stream->wave_size &&
           stream->slots[stream->next_slot].done;
         stream->next_slot++) {
        status = write_slot(stream, &stream->slots[stream->next_slot], err);
        slot_free(&stream->slots[stream->next_slot]);
    }
    pthread_mutex_unlock(&stream->lock);
    return status;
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
static void set_shared_values(double *shared, const ShardMembers *share)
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

static void stream_open(Stream *stream, const EnsembleJob *job)
{
    const System *system = job->experiment->system;
    size_t count = system->quantity_count;
    stream->share = shard_members_new(job);
    stream->statistics = statistics_new(count);
    stream->conserved = ensemble_conservation(job->experiment, job->run);
    stream->no_errors = allocate(count, sizeof *stream->no_errors);
    Expr *roots = allocate(count, sizeof *roots);
    for (size_t q = 0; q < count; q++) {
        stream->any_conserved |= stream->conserved[q];
        stream->no_errors[q] = NAN;
        roots[q] = system->quantities[q].value;
    }
    stream->others = tape_new(system->graph, roots + 1, count - 1);
    free(roots);
    stream->deadline = clock_seconds() + job->experiment->time_limit;
}

static void stream_close(Stream *stream)
{
    statistics_free(&stream->statistics);
    shard_members_free(&stream->share);
    tape_free(&stream->others);
    free(stream->conserved);
    free(stream->no_errors);
}

static void record_conservation(Record *record, const Stream *stream)
{
    const System *system = stream->share.system;
    for (size_t q = 0; q < system->quantity_count; q++) {
        const Quantity *quantity = &system->quantities[q];
        record->quantities[q].conserved = stream->conserved[q];
        if (quantity->defined && !stream->conserved[q] && (q == ENERGY || quantity->invariant))
            record_add_note(record,
                            "no %s error: %s is not conserved on this grid, and members have no "
                            "reference solution; a [sweep] gives each start one",
                            quantity->name, quantity->name);
    }
}

Status ensemble_run(Record *record, const EnsembleJob *job, EnsembleFiles files, Error *err)
{
    Stream stream = {
        .lock = PTHREAD_MUTEX_INITIALIZER, .record = record, .events_path = files.events};
    Status status = csv_open(&stream.csv, files.members, err);
    if (status != OK)
        return status;
    if (files.events && (status = csv_open(&stream.firings, files.events, err)) != OK)
        return csv_finish(&stream.csv, status, err);

    stream_open(&stream, job);
    record->counts = (Counts){0};
    for (size_t e = 0; e < record->event_count; e++)
        record->firings[e].count = 0;
    write_header(&stream.csv, &stream.share);
    if (files.events)
        firings_write_header(&stream.firings, stream.share.system, stream.share.sweep);
    status = run_waves(&stream, job->jobs, err);
    status = csv_finish(&stream.csv, csv_finish(&stream.firings, status, err), err);
    if (status == OK && stream.missed_firings)
        record_add_note(record, "%s", missed_firings_note);
    if (status == OK) {
        record_conservation(record, &stream);
        set_shared_values(record->values, &stream.share);
        statistics_finish(&stream.statistics, record);
        record->t_reached = record->status == RUN_OK ? fabs(record->duration) : NAN;
    }
    stream_close(&stream);
    return status;
}

Status ensemble_time(double *seconds, const Record *record, const EnsembleJob *job,
                     uint64_t repeats, Error *err)
{
    ShardMembers share = shard_members_new(job);
    double passes = repeats ? (double)repeats : 1, steps = 0, members_ok = 0, total = 0;
    for (size_t i = 0; i < passes * share.block_count && !interrupted(); i++) {
        MemberBlock block = member_block_run(&share, i % share.block_count, NULL, INFINITY);
        steps += block.total.counts.steps;
        total += block.total.seconds;
        for (size_t j = 0; j < block.count; j++)
            members_ok += block.status[j] == RUN_OK;
        member_block_free(&block);
    }
    shard_members_free(&share);
    *seconds = total / passes;
    if (interrupted())
        return fail(err, INTERRUPTED, "interrupted");
    if (steps != passes * record->counts.steps || members_ok != passes * record->members_ok)
        return fail(err, FAILED, "%s: the timed pass did not repeat the recorded one", record->run);
    return OK;
}
