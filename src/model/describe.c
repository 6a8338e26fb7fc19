/* A system for people to read: as plain text, or as LaTeX that needs only amsmath. */
#include "model/system.h"

#include <string.h>

#include "base/memory.h"
#include "expr/print.h"
#include "expr/subgraph.h"
#include "model/constraints/constraints.h"
#include "model/facts.h"
#include "model/latex.h"
#include "model/values.h"

/* What a line is about. */
enum {
    MOTION,
    MASS,
    FORCES,
    CONSTRAINTS,
    CONTACTS,
    REACTIONS,
    ENERGIES,
    INVARIANTS,
    OBSERVABLES,
    SWITCHES,
    FIRST_EVENT /* and one more for each event after the first */
};

typedef struct {
    size_t topic;
    char *left; /* of the equals sign */
} ShownLine;

/* All the formulas are printed together, so that they can share named parts. */
typedef struct {
    const System *system;
    bool latex;
    char **names; /* of the symbols, as they appear */
    ShownLine *lines;
    Expr *exprs; /* by line */
    size_t count;
} Page;

/* Takes `left`. */
static void add_line(Page *page, size_t topic, char *left, Expr expr)
{
    page->exprs = grow_array(page->exprs, page->count, sizeof *page->exprs);
    page->exprs[page->count] = expr;
    *APPEND(page->lines, page->count) = (ShownLine){topic, left};
}

/* Where a branch or a staircase switches. */
static void add_switch(Page *page, Expr expr)
{
    const ExprNode *node = graph_node(page->system->graph, expr);
    if (!op_is_staircase(node->op)) {
        add_line(page, SWITCHES, string_copy("0"), expr);
        return;
    }
    const char *words = node->table                   ? "a row of "
                        : op_table[node->op].lead % 2 ? "an integer + 1/2"
                                                      : "an integer";
    char *name = node->table ? (page->latex ? latex_symbol : string_copy)(node->table->name) : NULL;
    add_line(page, SWITCHES,
             string_printf(page->latex ? "\\text{%s}%s" : "%s%s", words, name ? name : ""),
             node->operand[0]);
    free(name);
}

static const char *state_name(const Page *page, size_t state)
{
    return page->names[page->system->parameter_count + state];
}

static char *derivative_name(const Page *page, size_t state, int order)
{
    const char *name = state_name(page, state);
    if (!page->latex)
        return string_printf("%s%s", name, order == 1 ? "'" : "''");
    const char *subscript = strstr(name, "_{");
    subscript = subscript ? subscript : name + strlen(name);
    return string_printf("\\%s{%.*s}%s", order == 1 ? "dot" : "ddot", (int)(subscript - name), name,
                         subscript);
}

/* A velocity called x_dot needs no line to say that it is x'. */
static bool velocity_name_is_implied(const System *system, size_t pair)
{
    const char *position = system->states[system->position[pair]].name;
    const char *velocity = system->states[system->velocity[pair]].name;
    char *implied = default_velocity_name(position);
    bool same = strcmp(velocity, implied) == 0;
    free(implied);
    return same;
}

static void add_typed_equations(Page *page)
{
    const System *system = page->system;
    for (size_t state = 0; state < system->dim; state++) {
        size_t pair = 0;
        while (pair < system->dof && system->position[pair] != state &&
               system->velocity[pair] != state)
            pair++;
        if (pair == system->dof || !velocity_name_is_implied(system, pair))
            add_line(page, MOTION, derivative_name(page, state, 1), system->typed_rhs[state]);
        else if (system->velocity[pair] == state)
            add_line(page, MOTION, derivative_name(page, system->position[pair], 2),
                     system->typed_rhs[state]);
    }
}

static void add_hamiltons_equations(Page *page)
{
    for (size_t state = 0; state < page->system->dim; state++)
        add_line(page, MOTION, derivative_name(page, state, 1),
                 page->system->hamiltons_equations[state]);
}

static void add_derived_equations(Page *page)
{
    const System *system = page->system;
    size_t n = system->dof;
    for (size_t i = 0; i < n; i++)
        if (!velocity_name_is_implied(system, i))
            add_line(page, MOTION, derivative_name(page, i, 1), system->rhs[i]);
    for (size_t i = 0; system->accelerations && i < n; i++)
        add_line(page, MOTION, derivative_name(page, i, 2), system->accelerations[i]);
    for (size_t i = 0; !system->accelerations && i < n; i++) {
        for (size_t j = i; j < n; j++)
            if (!expr_is_zero(system->graph, system->mass[i * n + j]))
                add_line(page, MASS,
                         string_printf(page->latex ? "M_{%zu,%zu}" : "M[%zu,%zu]", i + 1, j + 1),
                         system->mass[i * n + j]);
        add_line(page, FORCES, string_printf(page->latex ? "f_{%zu}" : "f[%zu]", i + 1),
                 (system->constraints ? system->constraints->readable_totals : system->forces)[i]);
    }
}

/* Takes `name`. */
static char *shown_name(const Page *page, char *name)
{
    char *shown = (page->latex ? latex_symbol : string_copy)(name);
    free(name);
    return shown;
}

/* The multipliers are printed as the states that follow the system's. */
static void add_constraints(Page *page)
{
    const System *system = page->system;
    const Constraints *set = system->constraints;
    for (size_t k = 0; set && k < set->count; k++) {
        const char *name = set->items[k].name;
        bool one_sided = set->items[k].one_sided;
        add_line(page, one_sided ? CONTACTS : CONSTRAINTS, shown_name(page, string_copy(name)),
                 set->residuals[k]);
        if (one_sided)
            add_line(page, CONTACTS,
                     page->latex ? shown_name(page, constraint_symbol(name, "_restitution"))
                                 : string_printf("%s.restitution", name),
                     set->items[k].restitution);
        add_line(page, REACTIONS, shown_name(page, constraint_symbol(name, FORCE_SUFFIX)),
                 set->readable_forces[k]);
        page->names[system->parameter_count + system->dim + k] =
            shown_name(page, constraint_symbol(name, MULTIPLIER_SUFFIX));
    }
}

static Expr name_multiplier(ExprGraph *graph, Expr expr, const Expr *operands, const void *context)
{
    const System *system = context;
    const ExprNode *node = graph_node(graph, expr);
    for (size_t k = 0; k < constraint_count(system); k++)
        if (node->op == OP_IF_ABOVE && node->operand[0] == system->constraints->items[k].mode)
            return operands[1]; /* the multiplier is 0 where the mode masks anything */
    for (size_t k = 0; k < constraint_count(system); k++)
        if (expr == system->constraints->multipliers[k] && op_arity(node->op))
            return constraint_input(system, k);
    return expr_rebuild(graph, expr, operands);
}

static Expr with_named_multipliers(const System *system, Expr expr)
{
    if (system->constraints)
        expr_rewrite(system->graph, &expr, 1, name_multiplier, system, &expr);
    return expr;
}

static void add_quantities_and_switches(Page *page)
{
    const System *system = page->system;
    Expr kinetic = system->mass ? system->readable_energies[0] : system->kinetic;
    Expr potential = system->mass ? system->readable_energies[1] : system->potential;
    if (kinetic != EXPR_NONE) {
        add_line(page, ENERGIES, string_copy(page->latex ? "T" : "kinetic"), kinetic);
        add_line(page, ENERGIES, string_copy(page->latex ? "U" : "potential"), potential);
    }
    const char *energy = system->hamiltons_equations ? "H" : page->latex ? "E" : "energy";
    if (system_has_energy(system) && !system->energy_is_sum)
        add_line(page, ENERGIES, string_copy(energy), system->quantities[ENERGY].value);
    for (size_t i = ENERGY + 1 + constraint_count(system); i < system->quantity_count; i++) {
        const Quantity *quantity = &system->quantities[i];
        add_line(page, quantity->invariant ? INVARIANTS : OBSERVABLES,
                 (page->latex ? latex_symbol : string_copy)(quantity->name),
                 with_named_multipliers(system, quantity->value));
    }
    for (size_t i = 0; i < system->switch_count; i++)
        add_switch(page, system->switches[i]);
}

static void add_event(Page *page, size_t index)
{
    const Event *event = &page->system->events[index];
    size_t topic = FIRST_EVENT + index;
    if (event->when != EXPR_NONE)
        add_line(page, topic, string_copy(page->latex ? "\\text{trigger}" : "trigger"),
                 with_named_multipliers(page->system, event->when));
    else
        add_line(page, topic, string_copy(page->latex ? "\\text{every}" : "every"), event->every);
    if (!expr_is_zero(page->system->graph, event->after))
        add_line(page, topic, string_copy(page->latex ? "\\text{after}" : "after"), event->after);
    for (const Assignment *set = event->sets; set && set < event->sets + event->set_count; set++)
        if (!page->system->symbols[set->symbol].hidden)
            add_line(
                page, topic,
                string_printf(page->latex ? "\\text{new } %s" : "new %s", page->names[set->symbol]),
                set->value);
}

/* The shortest run of w that no symbol's name starts with. The caller frees it. */
static char *part_prefix(const System *system)
{
    size_t longest = 0;
    for (size_t i = 0; i < system->parameter_count + system->dim; i++) {
        size_t run = strspn(system->symbols[i].name, "w");
        longest = run > longest ? run : longest;
    }
    return memset(allocate(longest + 2, 1), 'w', longest + 1);
}

/* Breaks a long formula before a + or - that is in as few brackets as possible. */
static void add_wrapped(Text *out, const char *left, const char *formula)
{
    enum { WIDTH = 100, INDENT = 6, SHORTEST_LINE = 30 };
    text_printf(out, "  %s = ", left);
    size_t room = strlen(left) < WIDTH / 2 ? WIDTH - strlen(left) - strlen("   = ") : WIDTH / 2;
    for (; strnlen(formula, room + 1) > room; room = WIDTH - INDENT) {
        size_t cut = 0;
        int depth = 0, cut_depth = 0;
        for (size_t i = 0; formula[i] && (i < room || cut == 0); i++) {
            depth += (formula[i] == '(') - (formula[i] == ')');
            bool at_sign = starts_with(formula + i, " + ") || starts_with(formula + i, " - ");
            if (at_sign && i >= SHORTEST_LINE && (cut == 0 || depth <= cut_depth)) {
                cut = i;
                cut_depth = depth;
            }
        }
        if (cut == 0)
            break;
        text_printf(out, "%.*s\n%*s", (int)cut, formula, INDENT, "");
        formula += cut + 1;
    }
    text_printf(out, "%s\n", formula);
}

static void add_heading(Text *out, const Page *page, const char *heading)
{
    text_add_char(out, '\n');
    (page->latex ? latex_add_words : text_add)(out, heading);
    text_add(out, page->latex ? ":\n" : "\n");
}

/* Takes `rows`, which add_formula made. */
static void add_block(Text *out, const Page *page, const char *heading, Text *rows)
{
    if (rows->length) {
        add_heading(out, page, heading);
        text_printf(out, page->latex ? "\\begin{align*}\n%s\n\\end{align*}\n" : "%s", rows->data);
    }
    text_free(rows);
}

static void add_formula(Text *rows, const Page *page, const char *left, const char *formula)
{
    (page->latex ? latex_add_equation : add_wrapped)(rows, left, formula);
}

static void add_matrix_equation(Text *rows, const Page *page)
{
    Text unknowns = {0};
    for (size_t i = 0; i < page->system->dof; i++) {
        char *name = derivative_name(page, i, 2);
        text_separate(&unknowns, ", ");
        text_add(&unknowns, name);
        free(name);
    }
    char *left = string_printf(page->latex ? "M \\, (%s)^T" : "M (%s)", text_get(&unknowns));
    add_formula(rows, page, left, "f");
    free(left);
    text_free(&unknowns);
}

static void write_formulas(Text *out, const Page *page)
{
    static const char *const headings[FIRST_EVENT] = {
        [MOTION] = "Equations of motion",
        [MASS] = "Mass matrix (symmetric)",
        [FORCES] = "Forces",
        [CONSTRAINTS] = "Constraints, each held at 0 by its multiplier",
        [CONTACTS] = "One-sided constraints, each kept at or below 0 by its multiplier",
        [REACTIONS] = "Forces of the constraints",
        [ENERGIES] = "Energy",
        [INVARIANTS] = "Invariants",
        [OBSERVABLES] = "Observables",
        [SWITCHES] = "Switches",
    };
    const System *system = page->system;
    const char *const *names = (const char *const *)page->names;
    char *prefix = part_prefix(system);
    PrintStyle style = {page->latex, names, names + system->parameter_count, prefix,
                        page->latex ? latex_symbol : NULL};
    Printed printed = expr_print(system->graph, page->exprs, page->count, &style);
    Text rows = {0};
    for (size_t topic = 0; topic < FIRST_EVENT + system->event_count; topic++) {
        for (size_t i = 0; i < page->count; i++)
            if (page->lines[i].topic == topic)
                add_formula(&rows, page, page->lines[i].left, printed.texts[i]);
        if (topic == MOTION && system->mass && !system->accelerations)
            add_matrix_equation(&rows, page);
        char *heading = topic < FIRST_EVENT ? string_copy(headings[topic])
                                            : event_heading(&system->events[topic - FIRST_EVENT]);
        add_block(out, page, heading, &rows);
        free(heading);
    }
    for (size_t i = 0; i < printed.part_count; i++)
        add_formula(&rows, page, printed.part_names[i], printed.part_texts[i]);
    add_block(out, page, "Shared parts", &rows);
    printed_free(&printed);
    free(prefix);
}

static void write_tables(Text *out, const Page *page)
{
    for (size_t i = 0; i < page->system->table_count; i++) {
        const Table *table = &page->system->tables[i];
        Text words = {0};
        text_printf(&words, "Table %s", table->name);
        table_describe(&words, table, page->latex ? "; " : "\n  ");
        text_add_char(out, '\n');
        (page->latex ? latex_add_words : text_add)(out, text_get(&words));
        text_add_char(out, '\n');
        text_free(&words);
    }
}

static void add_value(Text *rows, const Page *page, size_t index, double value)
{
    const Symbol *symbol = &page->system->symbols[index];
    char *end;
    bool is_plain = strtod(symbol->value, &end) == value && !*end;
    Text text = {0};
    if (page->latex) {
        text_add(&text, "\\text{");
        text_printf(&text, "%.10g%s", value, *symbol->unit ? " " : "");
        latex_add_words(&text, symbol->unit);
        text_add(&text, "}");
    } else {
        text_add(&text, symbol->value);
        if (!is_plain)
            text_printf(&text, " = %.10g", value);
        text_printf(&text, "%s%s", *symbol->unit ? " " : "", symbol->unit);
    }
    add_formula(rows, page, page->names[index], text_get(&text));
    text_free(&text);
}

static void write_defaults(Text *out, const Page *page, const double *values)
{
    const System *system = page->system;
    Text rows = {0};
    for (size_t i = 0; i < system->parameter_count; i++)
        if (!system->symbols[i].hidden)
            add_value(&rows, page, i, values[i]);
    add_block(out, page, "Parameters", &rows);
    for (size_t i = system->parameter_count; i < system->parameter_count + system->dim; i++)
        add_value(&rows, page, i, values[i]);
    add_block(out, page, "Initial state", &rows);
}

static void write_structure(Text *out, const Page *page, const double *values)
{
    size_t count;
    char **facts = structure_facts(page->system, values, &count);
    add_heading(out, page, "Structure");
    text_add(out, page->latex ? "\\begin{itemize}\n" : "");
    for (size_t i = 0; i < count; i++) {
        text_add(out, page->latex ? "  \\item " : "  ");
        (page->latex ? latex_add_words : text_add)(out, facts[i]);
        text_add_char(out, '\n');
    }
    text_add(out, page->latex ? "\\end{itemize}\n" : "");
    strings_free(facts, count);
}

void system_describe(Text *out, const System *system, bool latex)
{
    size_t symbol_count = system->parameter_count + system->dim;
    size_t name_count = symbol_count + constraint_count(system);
    Page page = {system, latex, .names = allocate(name_count, sizeof(char *))};
    for (size_t i = 0; i < symbol_count; i++)
        page.names[i] = (latex ? latex_symbol : string_copy)(system->symbols[i].name);
    if (system->hamiltons_equations)
        add_hamiltons_equations(&page);
    else
        (system->mass ? add_derived_equations : add_typed_equations)(&page);
    add_constraints(&page);
    add_quantities_and_switches(&page);
    for (size_t e = 0; e < system->event_count; e++)
        if (!system->events[e].internal && !system->events[e].of_constraint)
            add_event(&page, e);

    double *values = allocate(symbol_count, sizeof *values);
    values_default(values, system, &(Error){0}); /* they were checked when it was built */
    Text body = {0};
    write_formulas(&body, &page);
    write_tables(&body, &page);
    write_defaults(&body, &page, values);
    write_structure(&body, &page, values);
    if (latex)
        latex_add_preamble(out, text_get(&body));
    text_add(out, text_get(&body) + strspn(text_get(&body), "\n"));

    text_free(&body);
    free(values);
    for (size_t i = 0; i < page.count; i++)
        free(page.lines[i].left);
    free(page.lines);
    free(page.exprs);
    strings_free(page.names, name_count);
}
