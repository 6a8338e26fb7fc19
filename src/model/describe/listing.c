/* A system for people to read: as plain text, or as LaTeX that needs only amsmath. */
#include "model/system.h"

#include <string.h>

#include "base/memory.h"
#include "model/describe/description.h"
#include "model/facts.h"
#include "model/latex.h"
#include "model/values.h"

static bool in_latex(const Description *description)
{
    return description->markup == MARKUP_LATEX;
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

static void add_heading(Text *out, const Description *description, const char *heading)
{
    text_add_char(out, '\n');
    (in_latex(description) ? latex_add_words : text_add)(out, heading);
    text_add(out, in_latex(description) ? ":\n" : "\n");
}

/* Takes `rows`, which add_formula made. */
static void add_block(Text *out, const Description *description, const char *heading, Text *rows)
{
    if (rows->length) {
        add_heading(out, description, heading);
        text_printf(out, in_latex(description) ? "\\begin{align*}\n%s\n\\end{align*}\n" : "%s",
                    rows->data);
    }
    text_free(rows);
}

static void add_formula(Text *rows, const Description *description, const char *left,
                        const char *formula)
{
    (in_latex(description) ? latex_add_equation : add_wrapped)(rows, left, formula);
}

static void write_formulas(Text *out, const Description *description)
{
    Printed printed = description_print(description, NULL);
    Text rows = {0};
    for (size_t topic = 0; topic < description->topic_count; topic++) {
        for (size_t i = 0; i < description->count; i++)
            if (description->lines[i].topic == topic)
                add_formula(&rows, description, description->lines[i].left, printed.texts[i]);
        char *heading = description_heading(description, topic);
        add_block(out, description, heading, &rows);
        free(heading);
    }
    for (size_t i = 0; i < printed.part_count; i++)
        add_formula(&rows, description, printed.part_names[i], printed.part_texts[i]);
    add_block(out, description, "Shared parts", &rows);
    printed_free(&printed);
}

static void write_tables(Text *out, const Description *description)
{
    for (size_t i = 0; i < description->system->table_count; i++) {
        const Table *table = &description->system->tables[i];
        Text words = {0};
        text_printf(&words, "Table %s", table->name);
        table_describe(&words, table, in_latex(description) ? "; " : "\n  ");
        text_add_char(out, '\n');
        (in_latex(description) ? latex_add_words : text_add)(out, text_get(&words));
        text_add_char(out, '\n');
        text_free(&words);
    }
}

static void add_value(Text *rows, const Description *description, size_t index, double value)
{
    const Symbol *symbol = &description->system->symbols[index];
    char *end;
    bool is_plain = strtod(symbol->value, &end) == value && !*end;
    Text text = {0};
    if (in_latex(description)) {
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
    add_formula(rows, description, description->names[index], text_get(&text));
    text_free(&text);
}

static void write_defaults(Text *out, const Description *description, const double *values)
{
    const System *system = description->system;
    Text rows = {0};
    for (size_t i = 0; i < system->parameter_count; i++)
        if (!system->symbols[i].hidden)
            add_value(&rows, description, i, values[i]);
    add_block(out, description, "Parameters", &rows);
    for (size_t i = system->parameter_count; i < system->parameter_count + system->dim; i++)
        add_value(&rows, description, i, values[i]);
    add_block(out, description, "Initial state", &rows);
}

static void write_structure(Text *out, const Description *description, const double *values)
{
    size_t count;
    char **facts = structure_facts(description->system, values, &count);
    add_heading(out, description, "Structure");
    text_add(out, in_latex(description) ? "\\begin{itemize}\n" : "");
    for (size_t i = 0; i < count; i++) {
        text_add(out, in_latex(description) ? "  \\item " : "  ");
        (in_latex(description) ? latex_add_words : text_add)(out, facts[i]);
        text_add_char(out, '\n');
    }
    text_add(out, in_latex(description) ? "\\end{itemize}\n" : "");
    strings_free(facts, count);
}

void system_describe(Text *out, const System *system, bool latex)
{
    Description description = description_of(system, latex ? MARKUP_LATEX : MARKUP_TEXT);
    double *values = allocate(system->parameter_count + system->dim, sizeof *values);
    values_default(values, system, &(Error){0}); /* they were checked when it was built */
    Text body = {0};
    write_formulas(&body, &description);
    write_tables(&body, &description);
    write_defaults(&body, &description, values);
    write_structure(&body, &description, values);
    if (latex)
        latex_add_preamble(out, text_get(&body));
    text_add(out, text_get(&body) + strspn(text_get(&body), "\n"));

    text_free(&body);
    free(values);
    description_free(&description);
}
