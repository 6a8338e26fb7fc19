/* [equations]: first- and second-order equations, kept in the order of operations typed. */
#include "model/builder.h"

#include <strings.h>

#include "base/memory.h"
#include "expr/opposites.h"

static const char *const energy_keys[] = {"energy", "kinetic", "potential"};

static void check_plain_key(const Builder *builder, const ConfigEntry *entry)
{
    Suggestion suggestion = {.word = entry->key};
    for (size_t i = 0; i < COUNT_OF(energy_keys); i++) {
        if (strcasecmp(entry->key, energy_keys[i]) == 0)
            return;
        suggestion_offer(&suggestion, energy_keys[i]);
    }
    builder_unknown(builder, entry->place, "key", suggestion,
                    "an equation starts x' = or x'' =, and a named expression goes in "
                    "[definitions]");
}

/* The order of the equation, and its state's name; 0 if the entry is not an equation. */
static int equation_order(const ConfigEntry *entry, Token *name)
{
    int primes;
    return read_primed_name(entry->key, name, &primes) ? primes : 0;
}

/* The state that `name` is; -1 if it is none. */
static int state_named(const Builder *builder, Token name)
{
    const Binding *binding = scope_find(&builder->scope, name);
    const ExprNode *node =
        binding && binding->expr != EXPR_NONE ? graph_node(builder->graph, binding->expr) : NULL;
    return node && node->op == OP_STATE ? (int)node->index : -1;
}

static void declare_equation(Builder *builder, const ConfigEntry *entry)
{
    Token name;
    int order = equation_order(entry, &name);
    size_t first = builder->system->dim;
    if (order == 0) {
        check_plain_key(builder, entry);
        return;
    }
    if (state_named(builder, name) >= 0) {
        error_add(builder->err, entry->place, "'%.*s' has an equation already; remove one",
                  name.length, name.start);
        return;
    }
    if (order > 2)
        error_add(builder->err, entry->place,
                  "%s is of order %d; name the lower derivatives as states, and give each an "
                  "equation of first or second order",
                  entry->key, order);
    if (declare_state(builder, string_printf("%.*s", name.length, name.start), entry->place) &&
        order > 1 &&
        declare_state(builder, default_velocity_name(builder->system->states[first].name),
                      entry->place))
        declare_pair(builder, first, first + 1);
}

/* After x' = v, other expressions may say x' or d(x). */
static void note_plain_rate(Builder *builder, const ConfigEntry *entry)
{
    Token name, value = token_first(entry->value);
    if (equation_order(entry, &name) != 1 || token_after(value).kind != TOKEN_END)
        return;
    int state = state_named(builder, name), rate = state_named(builder, value);
    if (state >= 0 && rate >= 0)
        builder->rates[state] = expr_leaf(builder->graph, OP_STATE, (uint32_t)rate);
}

void equations_declare(Builder *builder)
{
    const ConfigSection *section = builder->dynamics;
    for (size_t i = 0; i < section->entry_count && builder->system->dim <= STATE_LIMIT; i++)
        declare_equation(builder, &section->entries[i]);
    if (builder->system->dim > STATE_LIMIT)
        error_add(builder->err, section->place, "too many states: the limit is %d", STATE_LIMIT);
    else if (builder->system->dim == 0 && !builder_failed(builder))
        error_add(builder->err, section->place,
                  "[equations] has no equation; add one such as x'' = -x");
    for (size_t i = 0; i < section->entry_count; i++)
        note_plain_rate(builder, &section->entries[i]);
}

/* Pairs each state whose derivative is another state with it, if both are still single. */
static void pair_states(Builder *builder)
{
    System *system = builder->system;
    bool *paired = allocate(system->dim, sizeof *paired);
    for (size_t i = 0; i < system->dof; i++)
        paired[system->position[i]] = paired[system->velocity[i]] = true;
    for (size_t i = 0; i < system->dim; i++) {
        ExprNode rate = *graph_node(builder->graph, system->rhs[i]);
        if (rate.op == OP_STATE && rate.index != i && !paired[i] && !paired[rate.index]) {
            paired[i] = paired[rate.index] = true;
            declare_pair(builder, i, rate.index);
        }
    }
    free(paired);
}

static void read_energy(Builder *builder)
{
    System *system = builder->system;
    Expr energy = builder_parse_key(builder, "energy", EXPR_NONE);
    system->kinetic = builder_parse_key(builder, "kinetic", EXPR_NONE);
    system->potential = builder_parse_key(builder, "potential", EXPR_NONE);
    const ConfigEntry *kinetic = config_entry(builder->dynamics, "kinetic");
    const ConfigEntry *potential = config_entry(builder->dynamics, "potential");
    if (!config_entry(builder->dynamics, "energy") && !kinetic != !potential)
        error_add(builder->err, (kinetic ? kinetic : potential)->place,
                  "the energy needs both kinetic and potential; add '%s = ...', or give 'energy'",
                  kinetic ? "potential" : "kinetic");
    if (builder_failed(builder) || (energy == EXPR_NONE && !kinetic))
        return;

    ExprGraph *graph = builder->graph;
    Expr sum = kinetic && potential ? expr_add(graph, system->kinetic, system->potential) : energy;
    if (kinetic && !potential)
        system->potential = expr_sub(graph, energy, system->kinetic);
    if (potential && !kinetic)
        system->kinetic = expr_sub(graph, energy, system->potential);
    energy = energy == EXPR_NONE ? sum : energy;
    system->energy_is_sum = (kinetic || potential) && energy == sum;
    define_quantity(system, ENERGY, energy, EXPR_NONE);
}

void equations_read(Builder *builder)
{
    System *system = builder->system;
    const ConfigSection *section = builder->dynamics;
    system->rhs = duplicate(builder->rates, system->dim, sizeof *system->rhs);
    for (size_t i = 0; i < section->entry_count; i++) {
        Token name;
        int order = equation_order(&section->entries[i], &name);
        if (order == 0)
            continue;
        Expr rate = builder_parse(builder, &section->entries[i]);
        if (!builder_failed(builder))
            system->rhs[state_named(builder, name) + order - 1] = rate;
    }
    if (!builder_failed(builder))
        pair_states(builder);
    builder_learn_rates(builder);
    read_energy(builder);
    if (builder_failed(builder))
        return;
    system->typed_rhs = duplicate(system->rhs, system->dim, sizeof *system->rhs);
    expr_share_opposites(system->graph, system->rhs, system->dim);
}
