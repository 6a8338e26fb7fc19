/* A system for people to read: as plain text, or as LaTeX that needs only amsmath. */
#include "model/system.h"

#include <string.h>

#include "base/memory.h"
#include "expr/print.h"
#include "model/latex.h"
#include "model/values.h"

typedef enum { MOTION, MASS, FORCES, ENERGY, SWITCHES, TOPIC_COUNT } Topic;

typedef struct {
    Topic topic;
    char *left; /* of the equals sign */
} Line;

/* All the formulas are printed together, so that they can share named parts. */
typedef struct {
    const System *system;
    bool latex;
    char **names; /* of the symbols, as they appear */
    Line *lines;
    Expr *exprs; /* by line */
    size_t count;
} Page;

/* Takes `left`. */
static void add_line(Page *page, Topic topic, char *left, Expr expr)
{
    page->exprs = grow_array(page->exprs, page->count, sizeof *page->exprs);
    page->exprs[page->count] = expr;
    *APPEND(page->lines, page->count) = (Line){topic, left};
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
    return starts_with(velocity, position) && strcmp(velocity + strlen(position), "_dot") == 0;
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
            add_line(page, MOTION, derivative_name(page, state, 1), system->rhs[state]);
        else if (system->velocity[pair] == state)
            add_line(page, MOTION, derivative_name(page, system->position[pair], 2),
                     system->rhs[state]);
    }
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
                 system->forces[i]);
    }
}

static void add_energy_and_switches(Page *page)
{
    const System *system = page->system;
    Expr kinetic = system->mass ? system->readable_energies[0] : system->kinetic;
    Expr potential = system->mass ? system->readable_energies[1] : system->potential;
    if (kinetic != EXPR_NONE) {
        add_line(page, ENERGY, string_copy(page->latex ? "T" : "kinetic"), kinetic);
        add_line(page, ENERGY, string_copy(page->latex ? "U" : "potential"), potential);
    }
    bool is_their_sum =
        kinetic != EXPR_NONE &&
        (system->mass || system->energy == graph_find(system->graph, OP_ADD, kinetic, potential));
    if (system->energy != EXPR_NONE && !is_their_sum)
        add_line(page, ENERGY, string_copy(page->latex ? "E" : "energy"), system->energy);
    for (size_t i = 0; i < system->switch_count; i++)
        add_line(page, SWITCHES, string_copy("0"), system->switches[i]);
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
    text_printf(out, page->latex ? "\n%s:\n" : "\n%s\n", heading);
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
    if (page->latex) {
        text_separate(rows, " \\\\\n");
        text_printf(rows, "  %s &= %s", left, formula);
    } else {
        add_wrapped(rows, left, formula);
    }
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
    static const char *const headings[TOPIC_COUNT] = {
        [MOTION] = "Equations of motion",
        [MASS] = "Mass matrix (symmetric)",
        [FORCES] = "Forces",
        [ENERGY] = "Energy",
        [SWITCHES] = "Switches",
    };
    const System *system = page->system;
    const char *const *names = (const char *const *)page->names;
    char *prefix = part_prefix(system);
    PrintStyle style = {page->latex, names, names + system->parameter_count, prefix};
    Printed printed = expr_print(system->graph, page->exprs, page->count, &style);
    Text rows = {0};
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
        for (size_t i = 0; i < page->count; i++)
            if (page->lines[i].topic == topic)
                add_formula(&rows, page, page->lines[i].left, printed.texts[i]);
        if (topic == MOTION && system->mass && !system->accelerations)
            add_matrix_equation(&rows, page);
        add_block(out, page, headings[topic], &rows);
    }
    for (size_t i = 0; i < printed.part_count; i++)
        add_formula(&rows, page, printed.part_names[i], printed.part_texts[i]);
    add_block(out, page, "Shared parts", &rows);
    printed_free(&printed);
    free(prefix);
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
        add_value(&rows, page, i, values[i]);
    add_block(out, page, "Parameters", &rows);
    for (size_t i = system->parameter_count; i < system->parameter_count + system->dim; i++)
        add_value(&rows, page, i, values[i]);
    add_block(out, page, "Initial state", &rows);
}

static const char *conservation_of(const System *system, const double *values)
{
    if (system->energy == EXPR_NONE)
        return "no energy is given";
    if (!system_conserves_energy(system, values))
        return "energy is not conserved";
    return system->power_term_count ? "energy is conserved, at these parameters"
                                    : "energy is conserved";
}

static const char *mechanics_of(const System *system)
{
    if (!system->mass)
        return NULL;
    if (!system->lagrangian)
        return "Lagrangian, but not quadratic in the velocities, so it has no canonical form here";
    return system->hamiltonian ? "Hamiltonian, in canonical variables (q, p)"
                               : "Lagrangian, with dissipation or forces that use the state";
}

static void write_structure(Text *out, const Page *page, const double *values)
{
    const System *system = page->system;
    char *order =
        system->second_order
            ? string_printf("second order: %zu position%s, each with its velocity", system->dof,
                            system->dof == 1 ? "" : "s")
            : string_printf("first order: %zu state%s, not all in position and velocity pairs",
                            system->dim, system->dim == 1 ? "" : "s");
    const char *facts[] = {
        order,
        mechanics_of(system),
        !system->second_order        ? NULL
        : system->velocity_dependent ? "forces depend on velocity"
                                     : "forces are independent of velocity",
        system->time_dependent ? "depends on time" : "independent of time",
        system->switch_count ? "has kinks or jumps at the switches" : "smooth",
        conservation_of(system, values),
    };
    add_heading(out, page, "Structure");
    text_add(out, page->latex ? "\\begin{itemize}\n" : "");
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (facts[i])
            text_printf(out, "  %s%s\n", page->latex ? "\\item " : "", facts[i]);
    text_add(out, page->latex ? "\\end{itemize}\n" : "");
    free(order);
}

void system_describe(Text *out, const System *system, bool latex)
{
    size_t symbol_count = system->parameter_count + system->dim;
    Page page = {system, latex, .names = allocate(symbol_count, sizeof(char *))};
    for (size_t i = 0; i < symbol_count; i++)
        page.names[i] = (latex ? latex_symbol : string_copy)(system->symbols[i].name);
    (system->mass ? add_derived_equations : add_typed_equations)(&page);
    add_energy_and_switches(&page);

    double *values = allocate(symbol_count, sizeof *values);
    values_default(values, system, &(Error){0}); /* they were checked when it was built */
    Text body = {0};
    write_formulas(&body, &page);
    write_defaults(&body, &page, values);
    write_structure(&body, &page, values);
    text_add(out, text_get(&body) + strspn(text_get(&body), "\n"));

    text_free(&body);
    free(values);
    for (size_t i = 0; i < page.count; i++)
        free(page.lines[i].left);
    free(page.lines);
    free(page.exprs);
    strings_free(page.names, symbol_count);
}
