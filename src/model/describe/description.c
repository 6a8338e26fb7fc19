#include "model/describe/description.h"

#include <string.h>

#include "base/memory.h"
#include "expr/mathml.h"
#include "expr/subgraph.h"
#include "model/constraints/constraints.h"
#include "model/describe/mathml_names.h"
#include "model/facts.h"
#include "model/latex.h"

static char *text_derivative(const char *name, const char *shown, int order)
{
    (void)shown;
    return string_printf("%s%s", name, order == 1 ? "'" : "''");
}

static char *latex_derivative(const char *name, const char *shown, int order)
{
    (void)name;
    const char *subscript = strstr(shown, "_{");
    subscript = subscript ? subscript : shown + strlen(shown);
    return string_printf("\\%s{%.*s}%s", order == 1 ? "dot" : "ddot", (int)(subscript - shown),
                         shown, subscript);
}

/* How a markup writes the left sides. The strings are forms for form_fill. */
typedef struct {
    char *(*symbol)(const char *name);
    char *(*derivative)(const char *name, const char *shown, int order);
    const char *words; /* and perhaps a symbol after them */
    const char *new_value, *zero;
    const char *kinetic, *potential, *energy, *hamiltonian;
    const char *mass, *force, *mass_times, *forces, *comma;
    const char *ellipsis; /* if a long vector is cut short */
} Labels;

/* Bold, to tell them from a user's M and f. */
#define MATRIX(letter) "<mi mathvariant=\"normal\" class=\"matrix\">" letter "</mi>"

/* clang-format off */
static const Labels labels[MARKUP_COUNT] = {
    [MARKUP_TEXT] = {string_copy, text_derivative, "@0@1", "new @0", "0",
        "kinetic", "potential", "energy", "H",
        "M[@0,@1]", "f[@0]", "M (@0)", "f", ", ", NULL},
    [MARKUP_LATEX] = {latex_symbol, latex_derivative, "\\text{@0}@1", "\\text{new } @0",
        "0",
        "T", "U", "E", "H",
        "M_{@0,@1}", "f_{@0}", "M \\, (@0)^T", "f", ", ", NULL},
    [MARKUP_MATHML] = {mathml_symbol, mathml_derivative, MTEXT("@0") "@1", MTEXT("new\u00a0") "@0",
        MN("0"),
        MTEXT("kinetic"), MTEXT("potential"), MTEXT("energy"), MI("H"),
        "<msub>" MATRIX("M") MROW(MN("@0") MATHML_COMMA MN("@1")) "</msub>",
        "<msub>" MATRIX("f") MN("@0") "</msub>",
        MATRIX("M") MATHML_TIMES "<msup>" MATHML_BRACKETED("@0") MTEXT("T") "</msup>", MATRIX("f"),
        MATHML_COMMA, MI("…")},
};
/* clang-format on */

/* The caller frees it. */
static char *filled(const char *form, const char *first, const char *second)
{
    Text text = {0};
    form_fill(&text, form, first, second);
    return text_take(&text);
}

/* Takes `left`. */
static void add_line(Description *description, size_t topic, char *left, Expr expr)
{
    *APPEND(description->lines, description->count) = (ShownLine){topic, left, expr};
}

/* Where a branch or a staircase switches. */
static void add_switch(Description *description, Expr expr)
{
    const ExprNode *node = graph_node(description->system->graph, expr);
    if (!op_is_staircase(node->op)) {
        add_line(description, TOPIC_SWITCHES, string_copy(labels[description->markup].zero), expr);
        return;
    }
    const char *words = node->table
                            ? description->markup == MARKUP_MATHML ? "a row of\u00a0" : "a row of "
                        : op_table[node->op].lead % 2 ? "an integer + 1/2"
                                                      : "an integer";
    char *name = node->table ? labels[description->markup].symbol(node->table->name) : NULL;
    add_line(description, TOPIC_SWITCHES,
             filled(labels[description->markup].words, words, name ? name : ""), node->operand[0]);
    free(name);
}

static char *derivative_name(const Description *description, size_t state, int order)
{
    size_t symbol = description->system->parameter_count + state;
    return labels[description->markup].derivative(description->system->symbols[symbol].name,
                                                  description->names[symbol], order);
}

/* The element in row i and column j, which count from 0. */
static char *element_name(const char *form, size_t i, size_t j)
{
    return filled(form, number_text((double)i + 1).text, number_text((double)j + 1).text);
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

static void add_typed_equations(Description *description)
{
    const System *system = description->system;
    for (size_t state = 0; state < system->dim; state++) {
        size_t pair = 0;
        while (pair < system->dof && system->position[pair] != state &&
               system->velocity[pair] != state)
            pair++;
        if (pair == system->dof || !velocity_name_is_implied(system, pair))
            add_line(description, TOPIC_MOTION, derivative_name(description, state, 1),
                     system->typed_rhs[state]);
        else if (system->velocity[pair] == state)
            add_line(description, TOPIC_MOTION,
                     derivative_name(description, system->position[pair], 2),
                     system->typed_rhs[state]);
    }
}

static void add_hamiltons_equations(Description *description)
{
    for (size_t state = 0; state < description->system->dim; state++)
        add_line(description, TOPIC_MOTION, derivative_name(description, state, 1),
                 description->system->hamiltons_equations[state]);
}

static void add_derived_equations(Description *description)
{
    const System *system = description->system;
    size_t n = system->dof;
    for (size_t i = 0; i < n; i++)
        if (!velocity_name_is_implied(system, i))
            add_line(description, TOPIC_MOTION, derivative_name(description, i, 1), system->rhs[i]);
    for (size_t i = 0; system->accelerations && i < n; i++)
        add_line(description, TOPIC_MOTION, derivative_name(description, i, 2),
                 system->accelerations[i]);
    for (size_t i = 0; !system->accelerations && i < n; i++) {
        for (size_t j = i; j < n; j++)
            if (!expr_is_zero(system->graph, system->mass[i * n + j]))
                add_line(description, TOPIC_MASS,
                         element_name(labels[description->markup].mass, i, j),
                         system->mass[i * n + j]);
        add_line(description, TOPIC_FORCES, element_name(labels[description->markup].force, i, 0),
                 (system->constraints ? system->constraints->readable_totals : system->forces)[i]);
    }
}

/* Takes `name`. */
static char *shown_name(const Description *description, char *name)
{
    char *shown = labels[description->markup].symbol(name);
    free(name);
    return shown;
}

/* The multipliers are printed as the states that follow the system's. */
static void add_constraints(Description *description)
{
    const System *system = description->system;
    const Constraints *set = system->constraints;
    for (size_t k = 0; set && k < set->count; k++) {
        const char *name = set->items[k].name;
        bool one_sided = set->items[k].one_sided;
        add_line(description, one_sided ? TOPIC_CONTACTS : TOPIC_CONSTRAINTS,
                 shown_name(description, string_copy(name)), set->residuals[k]);
        if (one_sided)
            add_line(description, TOPIC_CONTACTS,
                     description->markup != MARKUP_TEXT
                         ? shown_name(description, constraint_symbol(name, "_restitution"))
                         : string_printf("%s.restitution", name),
                     set->items[k].restitution);
        add_line(description, TOPIC_REACTIONS,
                 shown_name(description, constraint_symbol(name, FORCE_SUFFIX)),
                 set->readable_forces[k]);
        description->names[system->parameter_count + system->dim + k] =
            shown_name(description, constraint_symbol(name, MULTIPLIER_SUFFIX));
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

static void add_quantities_and_switches(Description *description)
{
    const System *system = description->system;
    Expr kinetic = system->mass ? system->readable_energies[0] : system->kinetic;
    Expr potential = system->mass ? system->readable_energies[1] : system->potential;
    if (kinetic != EXPR_NONE) {
        add_line(description, TOPIC_ENERGIES, string_copy(labels[description->markup].kinetic),
                 kinetic);
        add_line(description, TOPIC_ENERGIES, string_copy(labels[description->markup].potential),
                 potential);
    }
    const char *energy = system->hamiltons_equations ? labels[description->markup].hamiltonian
                                                     : labels[description->markup].energy;
    if (system_has_energy(system) && !system->energy_is_sum)
        add_line(description, TOPIC_ENERGIES, string_copy(energy),
                 system->quantities[ENERGY].value);
    for (size_t i = ENERGY + 1 + constraint_count(system); i < system->quantity_count; i++) {
        const Quantity *quantity = &system->quantities[i];
        add_line(description, quantity->invariant ? TOPIC_INVARIANTS : TOPIC_OBSERVABLES,
                 labels[description->markup].symbol(quantity->name),
                 with_named_multipliers(system, quantity->value));
    }
    for (size_t i = 0; i < system->switch_count; i++)
        add_switch(description, system->switches[i]);
}

static void add_event(Description *description, size_t index)
{
    const Event *event = &description->system->events[index];
    size_t topic = TOPIC_FIRST_EVENT + index;
    if (event->when != EXPR_NONE)
        add_line(description, topic, filled(labels[description->markup].words, "trigger", ""),
                 with_named_multipliers(description->system, event->when));
    else
        add_line(description, topic, filled(labels[description->markup].words, "every", ""),
                 event->every);
    if (!expr_is_zero(description->system->graph, event->after))
        add_line(description, topic, filled(labels[description->markup].words, "after", ""),
                 event->after);
    for (const Assignment *set = event->sets; set && set < event->sets + event->set_count; set++)
        if (!description->system->symbols[set->symbol].hidden)
            add_line(
                description, topic,
                filled(labels[description->markup].new_value, description->names[set->symbol], ""),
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

static void add_matrix_equation(Description *description)
{
    enum { LONGEST_VECTOR = 5 };
    const Labels *label = &labels[description->markup];
    size_t n = description->system->dof;
    Text unknowns = {0};
    for (size_t i = 0; i < n; i++) {
        bool cut = label->ellipsis && n > LONGEST_VECTOR && i == 2;
        char *name = cut ? string_copy(label->ellipsis) : derivative_name(description, i, 2);
        text_separate(&unknowns, label->comma);
        text_add(&unknowns, name);
        free(name);
        i = cut ? n - 2 : i;
    }
    add_line(description, TOPIC_MOTION, filled(label->mass_times, text_get(&unknowns), ""),
             EXPR_NONE);
    text_free(&unknowns);
}

static size_t name_count(const System *system)
{
    return system->parameter_count + system->dim + constraint_count(system);
}

Description description_of(const System *system, Markup markup)
{
    Description description = {system, markup,
                               .names = allocate(name_count(system), sizeof(char *)),
                               .topic_count = TOPIC_FIRST_EVENT + system->event_count};
    for (size_t i = 0; i < system->parameter_count + system->dim; i++)
        description.names[i] = labels[markup].symbol(system->symbols[i].name);
    if (markup == MARKUP_MATHML)
        mathml_tell_apart(description.names, system->symbols,
                          system->parameter_count + system->dim);
    if (system->hamiltons_equations)
        add_hamiltons_equations(&description);
    else
        (system->mass ? add_derived_equations : add_typed_equations)(&description);
    if (system->mass && !system->accelerations)
        add_matrix_equation(&description);
    add_constraints(&description);
    add_quantities_and_switches(&description);
    for (size_t e = 0; e < system->event_count; e++)
        if (!system->events[e].internal && !system->events[e].of_constraint)
            add_event(&description, e);
    return description;
}

void description_free(Description *description)
{
    for (size_t i = 0; i < description->count; i++)
        free(description->lines[i].left);
    free(description->lines);
    strings_free(description->names, name_count(description->system));
}

char *description_heading(const Description *description, size_t topic)
{
    static const char *const headings[TOPIC_FIRST_EVENT] = {
        [TOPIC_MOTION] = "Equations of motion",
        [TOPIC_MASS] = "Mass matrix (symmetric)",
        [TOPIC_FORCES] = "Forces",
        [TOPIC_CONSTRAINTS] = "Constraints, each held at 0 by its multiplier",
        [TOPIC_CONTACTS] = "One-sided constraints, each kept at or below 0 by its multiplier",
        [TOPIC_REACTIONS] = "Forces of the constraints",
        [TOPIC_ENERGIES] = "Energy",
        [TOPIC_INVARIANTS] = "Invariants",
        [TOPIC_OBSERVABLES] = "Observables",
        [TOPIC_SWITCHES] = "Switches",
    };
    return topic < TOPIC_FIRST_EVENT
               ? string_copy(headings[topic])
               : event_heading(&description->system->events[topic - TOPIC_FIRST_EVENT]);
}

Printed description_print(const Description *description, const bool *chosen)
{
    const System *system = description->system;
    const Labels *label = &labels[description->markup];
    Expr *roots = allocate(description->count, sizeof *roots);
    size_t count = 0;
    for (size_t i = 0; i < description->count; i++)
        if ((!chosen || chosen[i]) && description->lines[i].expr != EXPR_NONE)
            roots[count++] = description->lines[i].expr;

    const char *const *names = (const char *const *)description->names;
    char *prefix = part_prefix(system);
    PrintStyle style = {description->markup, names, names + system->parameter_count, prefix,
                        label->symbol};
    Printed printed = expr_print(system->graph, roots, count, &style);

    char **texts = allocate(description->count, sizeof *texts);
    for (size_t i = 0, root = 0; i < description->count; i++)
        if (!chosen || chosen[i])
            texts[i] = description->lines[i].expr == EXPR_NONE ? string_copy(label->forces)
                                                               : printed.texts[root++];
    free(printed.texts);
    printed.texts = texts;
    printed.count = description->count;
    free(prefix);
    free(roots);
    return printed;
}
