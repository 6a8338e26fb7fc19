#include "study/ensemble/member_events.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "measure/firings.h"
#include "model/elapsed.h"

struct MemberEvents {
    const System *system;
    MemberBlock *block;
    size_t member;
    FiringLog *log;
    double *keys;
};

MemberEvents *member_events_new(MemberBlock *block, const ShardMembers *share, size_t member,
                                CsvWriter *csv)
{
    const Sweep *sweep = share->sweep;
    const double *values = block->values + member * share->symbol_count;
    double *keys = allocate(sweep->axis_count, sizeof *keys);
    for (size_t i = 0; i < sweep->axis_count; i++)
        keys[i] = values[sweep->axes[i].symbol];
    Wide *parameters = allocate(share->system->parameter_count, sizeof *parameters);
    for (size_t i = 0; i < share->system->parameter_count; i++)
        parameters[i] = wide_of(values[i]);
    FiringFile file = {csv, system_timeline(share->system, parameters), keys, sweep->axis_count};
    free(parameters);
    MemberEvents events = {share->system, block, member, firing_log_new(share->system, file), keys};
    return duplicate(&events, 1, sizeof events);
}

static void see(void *context, const double *rows, size_t count)
{
    const MemberEvents *events = context;
    const System *system = events->system;
    firing_log_see(events->log, rows, count);
    for (size_t q = 0; count && system->events_act && q < system->quantity_count; q++)
        events->block->last_values[events->member * system->quantity_count + q] =
            rows[(count - 1) * row_width(system) + ROW_VALUE(system->dim, q)];
}

static void see_firing(void *context, size_t event, const double *row)
{
    firing_log_add(((MemberEvents *)context)->log, event, row);
}

Observer member_events_observer(MemberEvents *events)
{
    return (Observer){see, events, see_firing};
}

void member_events_finish(MemberEvents *events)
{
    const MemberBlock *block = events->block;
    firing_log_finish(events->log, block->status[events->member] == RUN_OK,
                      block->firings + events->member * events->system->user_event_count);
    firing_log_free(events->log);
    free(events->keys);
    free(events);
}

static Status part_failed(const CsvWriter *part, const char *verb, Error *err)
{
    return fail(err, FAILED, "%s: cannot %s: %s", part->file.path, verb, strerror(errno));
}

Status firing_part_open(CsvWriter *part, const char *path, size_t number, Error *err)
{
    *part = (CsvWriter){.file.path = string_printf("%s.%zu", path, number)};
    part->file.stream = fopen(part->file.path, "we");
    return part->file.stream ? OK : part_failed(part, "write", err);
}

Status firing_part_close(CsvWriter *part, Error *err)
{
    bool whole = !ferror(part->file.stream);
    whole &= fclose(part->file.stream) == 0;
    part->file.stream = NULL;
    return whole ? OK : part_failed(part, "write", err);
}

Status firing_part_append(CsvWriter *whole, const CsvWriter *part, Error *err)
{
    FILE *stream = fopen(part->file.path, "re");
    if (!stream)
        return part_failed(part, "read", err);
    char bytes[BUFSIZ];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, stream)) > 0;)
        fwrite(bytes, 1, count, whole->file.stream);
    Status status = ferror(stream) ? part_failed(part, "read", err) : OK;
    fclose(stream);
    return status;
}

void firing_part_remove(CsvWriter *part)
{
    if (part->file.path)
        unlink(part->file.path);
    free(part->file.path);
    *part = (CsvWriter){0};
}
