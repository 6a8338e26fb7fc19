/* Writes the functions that the kernel's driver watches and fires events with. */
#include "backend/source/triggers.h"

#include "backend/source/writer.h"
#include "base/memory.h"
#include "expr/subgraph.h"
#include "model/sliding/sliding.h"

Expr rate_along(const System *system, const Expr *rhs, Expr expr)
{
    ExprGraph *graph = system->graph;
    Expr rate = expr_derivative(graph, expr, expr_leaf(graph, OP_TIME, 0));
    for (uint32_t i = 0; i < system->dim; i++) {
        Expr slope = expr_derivative(graph, expr, expr_leaf(graph, OP_STATE, i));
        rate = expr_binary(graph, OP_ADD, rate, expr_binary(graph, OP_MUL, slope, rhs[i]));
    }
    return rate;
}

Expr rounding_scale(const System *system, Expr expr)
{
    ExprGraph *graph = system->graph;
    Expr scale = size_of_terms(graph, expr);
    for (uint32_t i = 0; i < system->dim; i++) {
        Expr state = expr_leaf(graph, OP_STATE, i);
        Expr part = expr_mul(graph, expr_derivative(graph, expr, state), state);
        scale = expr_add(graph, scale, expr_branch(graph, part, part, expr_neg(graph, part)));
    }
    return scale;
}

/* A kernel knows only of the events that act, and numbers them from 0. */
typedef struct {
    const Event **items;
    size_t count;
} ActingEvents;

static ActingEvents acting_events(const System *system)
{
    ActingEvents events = {0};
    for (size_t e = 0; e < system->event_count; e++)
        if (event_acts(&system->events[e]))
            *APPEND(events.items, events.count) = &system->events[e];
    return events;
}

/* Its trigger and that one's rounding scale, in the stepper's states. Both are 0 while the event is
 * not armed, or if it ticks. */
static void find_trigger(const System *system, const Event *event, const Expr *to_state,
                         Expr *trigger, Expr *scale)
{
    ExprGraph *graph = system->graph;
    Expr zero = expr_integer(graph, 0), when = event->when == EXPR_NONE ? zero : event->when;
    if (to_state)
        expr_substitute(graph, &when, 1, to_state, &when);
    *trigger = expr_apply(graph, OP_IF_ABOVE, (Expr[]){event->armed, when, zero});
    *scale =
        expr_apply(graph, OP_IF_ABOVE, (Expr[]){event->armed, rounding_scale(system, when), zero});
}

/* The triggers and the switches, then their rates, the staircases' levels and the triggers' scales.
 */
void write_watched(SourceWriter *writer, Emitter emitter, const Expr *rhs, const Expr *to_state)
{
    const System *system = writer->system;
    const Switches *switches = emitter.held ? emitter.held : &(Switches){0};
    ActingEvents events = acting_events(system);
    size_t watched = events.count + switches->count,
           first_scale = 2 * watched + switches->staircase_count;
    Expr *roots = allocate(first_scale + events.count, sizeof *roots);
    for (size_t e = 0; e < events.count; e++)
        find_trigger(system, events.items[e], to_state, &roots[e], &roots[first_scale + e]);
    if (switches->count)
        switches_while_live(emitter.graph, switches, rhs, system->dim, roots + events.count);
    for (size_t i = 0; i < watched; i++)
        roots[watched + i] = rate_along(system, rhs, roots[i]);
    for (size_t i = 0; i < switches->staircase_count; i++)
        roots[2 * watched + i] = switches->staircases[i];
    source_define(writer, "STAIRCASES", switches->staircase_count);
    emitter.compared = switches->has_comparisons;
    emit_function(&writer->body, &emitter, "model_watched", roots, first_scale + events.count);
    free(roots);
    free(events.items);
}

void write_recorded(SourceWriter *writer, const Emitter *emitter, const Expr *rhs,
                    const Expr *to_state)
{
    const System *system = writer->system;
    Expr *roots = allocate(2 * system->event_count, sizeof *roots);
    size_t count = 0;
    for (size_t e = 0; e < system->event_count; e++) {
        Expr when = system->events[e].when;
        if (when == EXPR_NONE)
            continue;
        if (to_state)
            expr_substitute(system->graph, &when, 1, to_state, &when);
        roots[count++] = when;
        roots[count++] = rate_along(system, rhs, when);
    }
    source_define(writer, "RECORDINGS", system->event_count);
    source_define(writer, "RECORDED_CROSSINGS", count / 2);
    if (count)
        emit_function(&writer->body, emitter, "model_recorded", roots, count);
    free(roots);
}

static void write_traits(SourceWriter *writer, ActingEvents events)
{
    static const char *const names[] = {"EVENT_INDEX", "EVENT_TICKS", "EVENT_RISES", "EVENT_FALLS",
                                        "EVENT_LEVEL", "EVENT_SETS",  "EVENT_STOPS"};
    size_t *columns = allocate(COUNT_OF(names) * events.count, sizeof *columns);
    for (size_t e = 0; e < events.count; e++) {
        const Event *event = events.items[e];
        const size_t traits[COUNT_OF(names)] = {
            (size_t)(event - writer->system->events),
            event->when == EXPR_NONE,
            event->direction == DIRECTION_UP,
            event->direction == DIRECTION_DOWN,
            event->level,
            event->set_count > 0,
            event->stop,
        };
        for (size_t k = 0; k < COUNT_OF(names); k++)
            columns[k * events.count + e] = traits[k];
    }
    for (size_t k = 0; k < COUNT_OF(names); k++)
        source_lookup(writer, names[k], columns + k * events.count, events.count);
    free(columns);
}

static void write_held(SourceWriter *writer)
{
    const System *system = system_own(writer->system);
    size_t *held = allocate(system->held_count, sizeof *held), count = 0;
    for (size_t i = 0; i < system->parameter_count; i++)
        if (system->symbols[i].held)
            held[count++] = i;
    source_lookup(writer, "HELD_PARAMETER", held, count);
    free(held);
}

static void write_times(SourceWriter *writer, const Emitter *emitter, ActingEvents events)
{
    Expr *times = allocate(2 * events.count, sizeof *times);
    for (size_t e = 0; e < events.count; e++) {
        const Event *event = events.items[e];
        times[2 * e] = event->after;
        times[2 * e + 1] = event->when == EXPR_NONE ? event->every : event->after;
    }
    emit_function(&writer->body, emitter, "model_event_times", times, 2 * events.count);
    free(times);
}

/* Writes the function that gives an event's new values, and adds the case that stores them. */
static void write_sets(SourceWriter *writer, const Emitter *emitter, const Event *event,
                       size_t number, Text *cases)
{
    size_t parameters = writer->system->parameter_count;
    char *name = string_printf("model_sets_%zu", number);
    Expr *values = allocate(event->set_count, sizeof *values);
    text_printf(cases,
                "    if (event == %zu) {\n        real out[%zu];\n"
                "        %s(constants, NULL, t, y, NULL, out);\n",
                number, event->set_count, name);
    for (size_t i = 0; i < event->set_count; i++) {
        size_t symbol = event->sets[i].symbol;
        values[i] = event->sets[i].value;
        text_printf(cases, "        size += REAL(abs)(%s[%zu] = out[%zu]);\n",
                    symbol < parameters ? "parameters" : "y",
                    symbol < parameters ? symbol : symbol - parameters, i);
    }
    text_add(cases, "    }\n");
    emit_function(&writer->body, emitter, name, values, event->set_count);
    free(values);
    free(name);
}

void write_events(SourceWriter *writer, const Emitter *emitter)
{
    ActingEvents events = acting_events(writer->system);
    size_t crossings = 0;
    for (size_t e = 0; e < events.count; e++)
        crossings += events.items[e]->when != EXPR_NONE;
    source_define(writer, "EVENTS", events.count);
    source_define(writer, "CROSSING_EVENTS", crossings);
    if (events.count == 0)
        return;
    source_define(writer, "HELD", system_own(writer->system)->held_count);
    write_held(writer);
    write_traits(writer, events);
    write_times(writer, emitter, events);
    Text cases = {0};
    for (size_t e = 0; e < events.count; e++)
        if (events.items[e]->set_count)
            write_sets(writer, emitter, events.items[e], e, &cases);
    text_printf(&writer->body,
                "OUTLINE bool model_act(int event, const real *constants, real t, real *y, "
                "real *parameters)\n{\n"
                "    (void)event, (void)constants, (void)t, (void)y, (void)parameters;\n"
                "    real size = 0;\n%s    return size < (scalar)LARGEST;\n}\n\n",
                text_get(&cases));
    text_free(&cases);
    free(events.items);
}
