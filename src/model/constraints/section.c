/* Reads [constraints], and gives each its invariant and its symbols. */
#include "model/builder.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "expr/subgraph.h"
#include "model/constraints/constraints.h"
#include "model/constraints/force.h"
#include "model/probe.h"

static const char *const suffixes[] = {"", MULTIPLIER_SUFFIX, FORCE_SUFFIX};

static const ConfigSection *section_of(const Builder *builder)
{
    return config_section(builder->sections, "constraints");
}

static void lay_out(Constraints *set, const System *system)
{
    size_t n = system->dof, m = set->count;
    const struct {
        Expr **array;
        size_t length;
    } arrays[] = {{&set->residuals, m},      {&set->rates, m},           {&set->multipliers, m},
                  {&set->held_residuals, m}, {&set->held_rates, m},      {&set->impulses, m},
                  {&set->walls, m},          {&set->readable_forces, m}, {&set->readable_totals, n},
                  {&set->gradients, m * n},  {&set->coupling, m * m},    {&set->free, n},
                  {&set->correction, n}};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        set->expr_count += arrays[i].length;
    Expr *next = set->exprs = allocate(set->expr_count, sizeof *next);
    for (size_t i = 0; i < COUNT_OF(arrays); next += arrays[i++].length)
        *arrays[i].array = next;
}

/* The names are taken at once, so that nothing else takes them, and have values later. */
static bool reserve_names(Builder *builder, const ConfigEntry *entry)
{
    bool available = true;
    for (size_t i = 0; available && i < COUNT_OF(suffixes); i++) {
        char *name = constraint_symbol(entry->key, suffixes[i]);
        available = name_is_free(builder, name, entry->place);
        if (available)
            scope_bind(&builder->scope,
                       (Binding){scope_keep_name(&builder->scope, token_first(name)),
                                 "follows from the constraints, so only [observables], "
                                 "[invariants], [drawing] and events can use it",
                                 .expr = EXPR_NONE});
        free(name);
    }
    return available;
}

void declare_constraints(Builder *builder)
{
    const ConfigSection *section = section_of(builder);
    if (!section || section->entry_count == 0)
        return;
    if (strcmp(builder->dynamics->kind, "lagrangian") != 0) {
        error_add(builder->err, section->place,
                  "[constraints] needs the masses that [lagrangian] gives, and [%s] does not; "
                  "write the system with coordinates, kinetic and potential",
                  builder->dynamics->kind);
        return;
    }
    Constraints *set = builder->system->constraints = allocate(1, sizeof *set);
    for (size_t i = 0; i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        if (strchr(entry->key, '.'))
            continue;
        if (set->count == QUANTITY_LIMIT) {
            error_add(builder->err, entry->place, "too many constraints: the limit is %d",
                      QUANTITY_LIMIT);
            break;
        }
        if (reserve_names(builder, entry))
            *APPEND(set->items, set->count) = (Constraint){
                string_copy(entry->key), .place = keep_place(builder->system, entry->place)};
    }
    lay_out(set, builder->system);
}

static const ConfigEntry *entry_of(const Builder *builder, const Constraint *constraint)
{
    const ConfigEntry *entry = section_of(builder)->entries;
    while (strcmp(entry->key, constraint->name) != 0)
        entry++;
    return entry;
}

/* `a = b` and `a == b` mean a - b. */
static Expr parse_residual(const Builder *builder, const ConfigEntry *entry)
{
    Token token = token_first(entry->value);
    while (token.kind != TOKEN_END && token.kind != TOKEN_EQUAL && *token.start != '=')
        token = token_after(token);
    if (token.kind == TOKEN_END)
        return builder_parse(builder, entry);
    ConfigEntry left = *entry, right = *entry;
    left.value = string_printf("%.*s", (int)(token.start - entry->value), entry->value);
    right.value += token_after(token).start - entry->value;
    Expr a = builder_parse(builder, &left), b = builder_parse(builder, &right);
    free(left.value);
    return a == EXPR_NONE || b == EXPR_NONE ? EXPR_NONE : expr_sub(builder->graph, a, b);
}

static void check_variables(const Builder *builder, const Constraint *constraint, Expr residual)
{
    const System *system = builder->system;
    bool *is_velocity = allocate(system->dim, sizeof *is_velocity);
    for (size_t i = 0; i < system->dof; i++)
        is_velocity[system->velocity[i]] = true;
    if (expr_uses_states(builder->graph, &residual, 1, is_velocity))
        error_add(builder->err, constraint->place,
                  "the constraint '%s' uses a velocity, but only constraints on the coordinates "
                  "and t are taken; integrate it if it can be, as x' = r*theta' is x = r*theta",
                  constraint->name);
    else if (!(graph_node(builder->graph, residual)->uses & USES_STATE))
        error_add(builder->err, constraint->place,
                  "the constraint '%s' uses no coordinate, so no force could keep it",
                  constraint->name);
    free(is_velocity);
}

/* The residual of one comparison, such that it is negative where that holds; else EXPR_NONE. */
static Expr residual_of_comparison(ExprGraph *graph, Expr expr)
{
    ExprNode node = *graph_node(graph, expr);
    for (int side = 1; side <= 2 && (node.op == OP_IF_ABOVE || node.op == OP_IF_NOT_BELOW); side++)
        if (expr_equals(graph, node.operand[side], 1) &&
            expr_is_zero(graph, node.operand[3 - side]))
            return side == 1 ? expr_neg(graph, node.operand[0]) : node.operand[0];
    return EXPR_NONE;
}

/* Whether it only chooses between numbers. */
static bool is_condition(const ExprGraph *graph, Expr expr)
{
    const ExprNode *node = graph_node(graph, expr);
    for (; op_table[node->op].tie != 0; node = graph_node(graph, expr)) {
        if (expr_varies(graph, node->operand[1]) && expr_varies(graph, node->operand[2]))
            return false;
        expr = node->operand[expr_varies(graph, node->operand[1]) ? 1 : 2];
        if (expr_as_rational(graph, expr))
            return true;
    }
    return false;
}

static void read_constraint(Builder *builder, size_t k)
{
    Constraints *set = builder->system->constraints;
    Constraint *constraint = &set->items[k];
    constraint->mode = expr_integer(builder->graph, 1);
    constraint->restitution = expr_integer(builder->graph, 0);
    Expr typed = set->residuals[k] = parse_residual(builder, entry_of(builder, constraint));
    if (typed == EXPR_NONE)
        return;
    Expr compared = residual_of_comparison(builder->graph, typed);
    if (compared != EXPR_NONE) {
        set->residuals[k] = compared;
        set->any_one_sided = constraint->one_sided = true;
        constraint->mode = declare_mode(builder);
    }
    if (compared == EXPR_NONE && is_condition(builder->graph, typed)) {
        error_add(builder->err, constraint->place,
                  "'%s' has several comparisons; give each wall a constraint of its own",
                  constraint->name);
        set->residuals[k] = EXPR_NONE;
        return;
    }
    check_variables(builder, constraint, set->residuals[k]);
}

static void read_property(const Builder *builder, const ConfigEntry *entry)
{
    const Constraints *set = builder->system->constraints;
    const char *dot = strchr(entry->key, '.');
    int length = (int)(dot - entry->key);
    size_t k = 0;
    while (k < set->count && !token_is((Token){TOKEN_NAME, entry->key, length}, set->items[k].name))
        k++;
    if (strcasecmp(dot + 1, "restitution") != 0) {
        Suggestion suggestion = {.word = dot + 1};
        suggestion_offer(&suggestion, "restitution");
        builder_unknown(builder, entry->place, "property", suggestion,
                        "a one-sided constraint has only a restitution");
    } else if (k == set->count) {
        error_add(builder->err, entry->place,
                  "there is no constraint '%.*s'; add '%.*s = ... >= 0'", length, entry->key,
                  length, entry->key);
    } else if (!set->items[k].one_sided && set->residuals[k] != EXPR_NONE) {
        error_add(builder->err, entry->place,
                  "'%.*s' is held at 0, so it never hits; write it with <= or >=, or remove this "
                  "line",
                  length, entry->key);
    } else {
        Expr value = set->items[k].restitution = builder_parse(builder, entry);
        if (value != EXPR_NONE && expr_varies(builder->graph, value))
            error_add(builder->err, entry->place,
                      "a restitution may use parameters, but not t or a state");
    }
}

void read_constraints(Builder *builder)
{
    const ConfigSection *section = section_of(builder);
    if (!builder->system->constraints)
        return;
    for (size_t k = 0; k < builder->system->constraints->count; k++)
        read_constraint(builder, k);
    for (size_t i = 0; i < section->entry_count; i++)
        if (strchr(section->entries[i].key, '.'))
            read_property(builder, &section->entries[i]);
}

/* A slack constraint is broken only by passing its limit. */
static Expr violation_of(const System *system, size_t k)
{
    const Constraints *set = system->constraints;
    ExprGraph *graph = system->graph;
    Expr residual = set->residuals[k];
    Expr excess = expr_branch(graph, residual, residual, expr_integer(graph, 0));
    return expr_apply(graph, OP_IF_ABOVE, (Expr[]){set->items[k].mode, residual, excess});
}

void define_constraints(Builder *builder)
{
    System *system = builder->system;
    const Constraints *set = system->constraints;
    bool derived = !builder_failed(builder);
    for (size_t k = 0; set && k < set->count; k++) {
        Expr values[] = {EXPR_NONE, EXPR_NONE, EXPR_NONE};
        if (derived) {
            Expr factor = force_factor(system, set->gradients + k * system->dof);
            set->readable_forces[k] = expr_mul(builder->graph, constraint_input(system, k), factor);
            values[0] = set->residuals[k];
            values[1] = set->multipliers[k];
            values[2] = expr_mul(builder->graph, values[1], constraint_masked(system, k, factor));
            define_quantity(system, set->items[k].quantity, violation_of(system, k),
                            expr_integer(builder->graph, 0));
        }
        for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
            char *name = constraint_symbol(set->items[k].name, suffixes[i]);
            Binding *binding = scope_find_text(&builder->scope, name);
            *binding = (Binding){binding->name, .expr = values[i]};
            free(name);
        }
    }
}

void check_constraint_jumps(const Builder *builder, const double *values)
{
    const Constraints *set = builder->system->constraints;
    Probe probe = probe_new(builder->system, values);
    for (size_t k = 0; set && k < set->count; k++)
        if (probe_finds_jump(&probe, set->residuals[k], USES_STATE | USES_TIME) ||
            probe_finds_jump(&probe, set->rates[k], USES_STATE | USES_TIME))
            error_add(builder->err, set->items[k].place,
                      "the constraint '%s' has a jump or a corner, which would take an infinite "
                      "force; round it off, or give each wall a constraint of its own",
                      set->items[k].name);
    probe_free(&probe);
}
