/* [event NAME], and what follows from a system's list of events. */
#include "model/builder.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "expr/subgraph.h"
#include "model/values.h"

static const char set_prefix[] = "set.";
static const char *const keys[] = {"when", "direction", "every", "after", "stop"};

typedef struct {
    const char *word;
    int meaning;
} Keyword;

static const Keyword directions[] = {
    {"up", DIRECTION_UP}, {"down", DIRECTION_DOWN}, {"both", DIRECTION_BOTH}, {0}};
static const Keyword answers[] = {
    {"yes", true}, {"no", false}, {"true", true}, {"false", false}, {0}};

Event *system_add_event(System *system, const char *name)
{
    Event *event = APPEND(system->events, system->event_count);
    *event =
        (Event){string_copy(name), .when = EXPR_NONE, .every = EXPR_NONE,
                .after = expr_integer(system->graph, 0), .armed = expr_integer(system->graph, 1)};
    return event;
}

static int read_choice(const Builder *builder, const ConfigEntry *entry, const Keyword *choices,
                       const char *expected)
{
    for (const Keyword *choice = choices; entry && choice->word; choice++)
        if (strcasecmp(entry->value, choice->word) == 0)
            return choice->meaning;
    if (entry)
        error_add(builder->err, entry->place, "%s must be %s, not '%.*s'", entry->key, expected,
                  (int)utf8_prefix(entry->value, 80), entry->value);
    return 0;
}

static Expr parse_in(const Builder *builder, const ConfigEntry *entry, UnitKind unit_kind)
{
    Builder with_units = *builder;
    with_units.scope.unit_kind = unit_kind;
    return builder_parse(&with_units, entry);
}

static void read_set(const Builder *builder, Event *event, const ConfigEntry *entry)
{
    const System *system = builder->system;
    const char *name = entry->key + strlen(set_prefix);
    name += strspn(name, " \t");
    int symbol = system_find_symbol(system, name);
    const Binding *binding = scope_find_text(&builder->scope, name);
    if (strcmp(name, "t") == 0 ||
        (binding && (symbol < 0 || strcmp(system->symbols[symbol].name, name) != 0))) {
        error_add(builder->err, entry->place,
                  "'%s' cannot be set: an event sets only states and [parameters]", name);
        return;
    }
    if (symbol < 0) {
        builder_unknown(
            builder, entry->place, "state or parameter",
            nearest_symbol(system->symbols, system->parameter_count + system->dim, name),
            "to hold a value between events, give it a first value in [parameters]");
        return;
    }
    if (system->symbols[symbol].fixed)
        error_add(builder->err, entry->place, "'%s' cannot be set, since an index depends on it",
                  name);
    for (size_t i = 0; i < event->set_count; i++)
        if (event->sets[i].symbol == (size_t)symbol)
            error_add(builder->err, entry->place, "this event sets %s already; remove one",
                      system->symbols[symbol].name);
    *APPEND(event->sets, event->set_count) = (Assignment){
        (size_t)symbol, parse_in(builder, entry, symbol_unit_kind(&system->symbols[symbol]))};
}

static void check_key(const Builder *builder, const ConfigSection *section,
                      const ConfigEntry *entry)
{
    Suggestion suggestion = {.word = entry->key};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        suggestion_offer(&suggestion, keys[i]);
        if (strcasecmp(entry->key, keys[i]) != 0)
            continue;
        if (config_entry(section, keys[i]) != entry)
            error_add(builder->err, entry->place, "this event has '%s' already; remove one",
                      keys[i]);
        return;
    }
    const char *name = strncasecmp(entry->key, "set ", 4) == 0 ? entry->key + 4 : entry->key;
    char *as_set = string_printf("%s%s", set_prefix, name);
    if (system_find_symbol(builder->system, name) >= 0)
        suggestion.best = as_set;
    builder_unknown(builder, entry->place, "key", suggestion,
                    "an event takes when, direction, every, after, stop and set.NAME");
    free(as_set);
}

/* Whether an expression changes only in jumps, as a condition does. */
static bool only_jumps(const System *system, Expr expr)
{
    ExprGraph *graph = system->graph;
    bool flat = expr_is_zero(graph, expr_derivative(graph, expr, expr_leaf(graph, OP_TIME, 0)));
    for (uint32_t i = 0; flat && i < system->dim; i++)
        flat = expr_is_zero(graph, expr_derivative(graph, expr, expr_leaf(graph, OP_STATE, i)));
    return flat;
}

/* One comparison, such as `x < 0`, stands for the crossing that makes it true. */
static void read_crossing(const Builder *builder, Event *event, const ConfigEntry *when,
                          const ConfigEntry *direction)
{
    ExprGraph *graph = builder->graph;
    event->direction = read_choice(builder, direction, directions, "up, down or both");
    event->when = parse_in(builder, when, UNIT_ANY);
    if (event->when == EXPR_NONE)
        return;
    ExprNode node = *graph_node(graph, event->when);
    for (int side = 1; side <= 2 && (node.op == OP_IF_ABOVE || node.op == OP_IF_NOT_BELOW);
         side++) {
        if (!expr_equals(graph, node.operand[side], 1) ||
            !expr_is_zero(graph, node.operand[3 - side]))
            continue;
        event->when = node.operand[0];
        event->direction = side == 1 ? DIRECTION_UP : DIRECTION_DOWN;
        if (direction)
            error_add(builder->err, direction->place,
                      "a comparison fires as it becomes true, so it has its direction already; "
                      "remove this line, or write 'when' as an expression that crosses 0");
    }
    if (!expr_varies(graph, event->when))
        error_add(builder->err, when->place,
                  "'when' uses neither t nor a state, so it never crosses 0; for one moment, write "
                  "'when = t - 5', and for regular ones, 'every = 5'");
    else if (only_jumps(builder->system, event->when))
        error_add(builder->err, when->place,
                  "'when' only jumps between levels; give an expression that passes through 0, "
                  "such as x - 1, or one comparison; min(a, b) > 0 says that both are positive");
}

static Expr read_time(const Builder *builder, const ConfigEntry *entry)
{
    Expr time = parse_in(builder, entry, UNIT_TIME);
    if (time != EXPR_NONE && expr_varies(builder->graph, time))
        error_add(builder->err, entry->place,
                  "'%s' may use parameters, but not t or a state; use 'when' for a time that "
                  "depends on the motion",
                  entry->key);
    return time;
}

static void check_name(const Builder *builder, const ConfigSection *section)
{
    Token name = token_stem(token_first(section->name));
    if (!*section->name)
        error_add(builder->err, section->place, "an event needs a name, as in [event bounce]");
    else if (name.kind != TOKEN_NAME || !token_is(name, section->name))
        error_add(builder->err, section->place,
                  "'%.*s' cannot name an event, as it starts the names of columns: use letters, "
                  "digits and _, and start with a letter",
                  (int)utf8_prefix(section->name, 80), section->name);
}

static void read_event(Builder *builder, const ConfigSection *section)
{
    check_name(builder, section);
    Event *event = system_add_event(builder->system, section->name);
    event->place = keep_place(builder->system, section->place);
    size_t faults = builder->err->count;
    for (size_t i = 0; i < section->entry_count; i++)
        if (strncasecmp(section->entries[i].key, set_prefix, strlen(set_prefix)) != 0)
            check_key(builder, section, &section->entries[i]);
    bool keys_known = builder->err->count == faults;

    const ConfigEntry *when = config_entry(section, "when"),
                      *every = config_entry(section, "every");
    const ConfigEntry *direction = config_entry(section, "direction");
    const ConfigEntry *after = config_entry(section, "after");
    if (when && every)
        error_add(builder->err, every->place,
                  "an event has 'when' or 'every', not both; give each an [event] of its own");
    else if (when)
        read_crossing(builder, event, when, direction);
    else if (every && direction)
        error_add(builder->err, direction->place,
                  "'direction' belongs to 'when', and this event has 'every'; remove it");
    else if (every)
        event->every = read_time(builder, every);
    else if (keys_known)
        error_add(builder->err, section->place,
                  "nothing makes this event fire; add 'when = x' for where x crosses 0, or "
                  "'every = 0.1' for regular times");
    if (after)
        event->after = read_time(builder, after);
    event->stop = read_choice(builder, config_entry(section, "stop"), answers, "yes or no");
    for (size_t i = 0; i < section->entry_count; i++)
        if (strncasecmp(section->entries[i].key, set_prefix, strlen(set_prefix)) == 0)
            read_set(builder, event, &section->entries[i]);
}

void read_events(Builder *builder)
{
    const Config *sections = builder->sections;
    for (size_t s = 0, count = 0; s < sections->section_count; s++) {
        const ConfigSection *section = &sections->sections[s];
        if (strcmp(section->kind, "event") != 0)
            continue;
        if (++count > EVENT_LIMIT) {
            error_add(builder->err, section->place, "too many events: the limit is %d",
                      EVENT_LIMIT);
            return;
        }
        read_event(builder, section);
    }
}

typedef struct {
    const System *system;
    const Event *event;
} EventOfSystem;

static Expr make_sets(ExprGraph *graph, Expr expr, const Expr *operands, const void *context)
{
    const EventOfSystem *setting = context;
    const ExprNode *node = graph_node(graph, expr);
    if (node->op != OP_STATE && node->op != OP_PARAMETER)
        return expr_rebuild(graph, expr, operands);
    size_t symbol = node->index + (node->op == OP_STATE ? setting->system->parameter_count : 0);
    for (size_t i = 0; i < setting->event->set_count; i++)
        if (setting->event->sets[i].symbol == symbol)
            return setting->event->sets[i].value;
    return expr;
}

void event_substitute(const System *system, const Event *event, const Expr *roots, size_t count,
                      Expr *out)
{
    expr_rewrite(system->graph, roots, count, make_sets, &(EventOfSystem){system, event}, out);
}

static void find_quantity_changes(const System *system, Event *event)
{
    ExprGraph *graph = system->graph;
    event->quantity_changes = allocate(2 * system->quantity_count, sizeof(Expr));
    for (size_t q = 0; q < system->quantity_count; q++) {
        Expr before = system->quantities[q].value, *terms = event->quantity_changes + 2 * q;
        event_substitute(system, event, &before, 1, terms);
        if (terms[0] == before)
            terms[0] = before = expr_integer(graph, 0);
        terms[1] = expr_neg(graph, before);
    }
}

static void refuse_held_times(const Builder *builder, const Event *event)
{
    const System *system = builder->system;
    Expr times[] = {event->after, event->every};
    Subgraph used = subgraph_of(system->graph, times, event->every == EXPR_NONE ? 1 : 2);
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(system->graph, used.nodes[i]);
        if (node->op == OP_PARAMETER && system->symbols[node->index].held)
            error_add(builder->err, event->place,
                      "'every' and 'after' cannot use %s, which an event sets; for times that "
                      "change, write 'when = t - next' and 'set.next = ...'",
                      system->symbols[node->index].name);
    }
    free(used.nodes);
}

void finish_events(Builder *builder)
{
    System *system = builder->system;
    for (size_t e = 0; e < system->event_count; e++) {
        Event *event = &system->events[e];
        for (size_t i = 0; i < event->set_count; i++)
            system->symbols[event->sets[i].symbol].held =
                event->sets[i].symbol < system->parameter_count;
        system->user_event_count += !event->internal;
        system->events_act |= event_acts(event);
        if (event->set_count)
            find_quantity_changes(system, event);
    }
    for (size_t i = 0; i < system->parameter_count; i++)
        system->held_count += system->symbols[i].held;
    for (size_t e = 0; e < system->event_count; e++)
        refuse_held_times(builder, &system->events[e]);
}
