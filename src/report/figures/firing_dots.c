#include "report/figures/firing_dots.h"

#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "expr/subgraph.h"
#include "measure/attractor/section.h"
#include "results/csv.h"

enum { MOST_EVENTS = 4 };

static bool trigger_uses(const System *system, const Event *event, size_t state)
{
    if (event->when == EXPR_NONE)
        return false;
    bool *marked = allocate(system->dim, sizeof *marked);
    marked[state] = true;
    bool uses = expr_uses_states(system->graph, &event->when, 1, marked);
    free(marked);
    return uses;
}

/* A position with its velocity or momentum, if the trigger leaves such a pair free. */
static void choose_states(ShownEvent *shown, const System *system)
{
    const Partition *groups = &system->partition;
    for (size_t i = 0; i < groups->drifted_count && groups->drifted_count == groups->kicked_count;
         i++)
        if (!trigger_uses(system, shown->event, groups->drifted[i]) &&
            !trigger_uses(system, shown->event, groups->kicked[i])) {
            shown->states[shown->state_count++] = groups->drifted[i];
            shown->states[shown->state_count++] = groups->kicked[i];
            return;
        }
    /* A trigger takes away one dimension, however many states it uses. */
    size_t wanted = system->dim - (shown->event->when != EXPR_NONE) >= 2 ? 2 : 1;
    for (int used = 0; used <= 1; used++)
        for (size_t i = 0; i < system->dim && shown->state_count < wanted; i++)
            if (trigger_uses(system, shown->event, i) == used)
                shown->states[shown->state_count++] = i;
}

ShownEvent shown_event(const Gallery *gallery, const Record *run, size_t number)
{
    const System *system = gallery->system;
    ShownEvent shown = {.number = number};
    for (size_t e = 0, seen = 0; e < system->event_count; e++)
        if (!system->events[e].internal && seen++ == number && number < MOST_EVENTS &&
            number < run->event_count)
            shown.event = &system->events[e];
    if (!shown.event)
        return shown;
    choose_states(&shown, system);
    size_t count = system->parameter_count + system->dim;
    double *values = duplicate(run->values, count, sizeof *values);
    for (size_t i = 0; i < count; i++) /* an ensemble's axes have no one value */
        values[i] = isnan(values[i]) ? 1 : values[i];
    for (size_t k = 0; k < shown.state_count; k++)
        shown.wraps[k] = state_wraps(system, values, shown.states[k]);
    free(values);
    return shown;
}

Scale shown_scale(const Gallery *gallery, const ShownEvent *shown, size_t which)
{
    const Symbol *state = &gallery->system->states[shown->states[which]];
    return (Scale){.name =
                       string_printf("%s%s", state->name, shown->wraps[which] ? ", wrapped" : ""),
                   .unit = string_copy(state->unit)};
}

char *firings_path(const Gallery *gallery, const Record *run, bool accurate)
{
    return string_printf("%s/%s%s.csv", gallery->results->folder,
                         accurate ? "accurate/events-" : "events/",
                         accurate ? run->case_name : run->run);
}

/* A row has an ensemble's axes, and then the event, t and the states. */
void read_firings(Gallery *gallery, const Record *run, bool accurate, const ShownEvent *shown,
                  size_t axis, DotTaker *take, void *context)
{
    const ManifestSweep *sweep = manifest_sweep(&gallery->results->manifest, run);
    size_t keys = sweep && sweep->ensemble ? sweep->axis_count : 0;
    char *path = firings_path(gallery, run, accurate);
    CsvReader *reader = NULL;
    Error err = {0};
    Status status = csv_reader_open(&reader, path, &err);
    if (status == OK && csv_column_count(reader) < keys + 2 + gallery->system->dim)
        status = fail_at(&err, ((Place){path, 1}), "it lacks some of the states");
    for (bool more = true; status == OK && more && !interrupted();) {
        status = csv_next_row(reader, &more, &err);
        if (status != OK || !more || strcmp(csv_field(reader, keys), shown->event->name) != 0)
            continue;
        FiringDot dot = {.key = keys ? strtod(csv_field(reader, axis), NULL) : NAN,
                         .elapsed = fabs(strtod(csv_field(reader, keys + 1), NULL) - run->start)};
        for (size_t k = 0; k < shown->state_count; k++) {
            double value = strtod(csv_field(reader, keys + 2 + shown->states[k]), NULL);
            dot.states[k] = shown->wraps[k] ? remainder(value, 2 * M_PI) : value;
        }
        take(context, dot);
    }
    if (status != OK)
        gallery_spoil(gallery, err.message);
    csv_reader_close(reader);
    free(path);
}
