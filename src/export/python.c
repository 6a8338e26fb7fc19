/* A system as a module for SciPy's solve_ivp. */
#include "export/export.h"

#include <string.h>

#include "backend/source/readable.h"
#include "base/memory.h"
#include "export/names.h"
#include "export/python_function.h"

typedef struct {
    System *system; /* in the user's own time */
    char **names;   /* of its symbols */
    Blanks blanks;
} PythonModule;

/* In ASCII but for its letters, so that no text can end the string, or the line. */
static void add_string(Text *out, const char *text)
{
    text_add_char(out, '"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c < ' ' || *c == 0x7F)
            text_add_char(out, ' ');
        else
            text_printf(out, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
    text_add_char(out, '"');
}

static char **begin_function(PythonModule *module, const char *name, const char *purpose,
                             const Expr *roots, size_t count)
{
    Text body = {0}, *out = blank(&module->blanks, "functions");
    char **results =
        write_python_body(&body, &module->blanks, module->system, module->names, roots, count);
    bool branches = false;
    Tape tape = tape_new(module->system->graph, roots, count);
    for (size_t i = 0; i < tape.count; i++)
        branches |= op_is_branch(tape.nodes[i].op);
    tape_free(&tape);
    text_printf(out, "\n\n%sdef %s(t, state, parameters=PARAMETERS):\n    \"\"\"%s\"\"\"\n%s",
                branches ? "@np.errstate(all=\"ignore\")  # both sides of a branch are computed\n"
                         : "",
                name, purpose, text_get(&body));
    text_free(&body);
    return results;
}

static void write_rhs(PythonModule *module)
{
    const System *system = module->system;
    Text *out = blank(&module->blanks, "functions");
    char **rates =
        begin_function(module, "rhs", "The rate of each state.", system->rhs, system->dim);
    text_add(out, "    return np.array([\n");
    for (size_t i = 0; i < system->dim; i++)
        text_printf(out, "        %s,  # %s'\n", rates[i],
                    module->names[system->parameter_count + i]);
    text_add(out, "    ])\n");
    strings_free(rates, system->dim);
}

static void write_python_jacobian(PythonModule *module)
{
    size_t dim = module->system->dim;
    Text *out = blank(&module->blanks, "functions");
    Expr *jacobian = allocate(dim * dim, sizeof *jacobian), *dfdt = allocate(dim, sizeof *dfdt);
    system_jacobian(module->system, jacobian, dfdt);
    char **entries = begin_function(module, "jacobian", "Entry [i, j] is d rhs[i] / d state[j].",
                                    jacobian, dim * dim);
    text_printf(out, "    matrix = np.zeros((%zu, %zu))\n", dim, dim);
    for (size_t i = 0; i < dim * dim; i++)
        if (!expr_is_zero(module->system->graph, jacobian[i]))
            text_printf(out, "    matrix[%zu, %zu] = %s\n", i / dim, i % dim, entries[i]);
    text_add(out, "    return matrix\n");
    strings_free(entries, dim * dim);
    free(jacobian);
    free(dfdt);
}

static void write_python_quantities(PythonModule *module)
{
    const System *system = module->system;
    Text *out = blank(&module->blanks, "functions");
    Expr *roots = allocate(system->quantity_count, sizeof *roots);
    for (size_t q = 0; q < system->quantity_count; q++)
        roots[q] = system->quantities[q].value;
    char **values = begin_function(module, "quantities", "The energy and the others, by name.",
                                   roots, system->quantity_count);
    text_add(out, "    return {\n");
    for (size_t q = 0; q < system->quantity_count; q++)
        if (system->quantities[q].defined) {
            text_add(out, "        ");
            add_string(out, system->quantities[q].name);
            text_printf(out, ": %s,\n", values[q]);
        }
    text_add(out, "    }\n");
    strings_free(values, system->quantity_count);
    free(roots);
}

static void write_python_sets(PythonModule *module, const Event *event, const char *name)
{
    const System *system = module->system;
    Text *out = blank(&module->blanks, "functions");
    Expr *roots = allocate(event->set_count, sizeof *roots);
    for (size_t i = 0; i < event->set_count; i++)
        roots[i] = event->sets[i].value;
    char *function = string_printf("after_%s", name);
    char **values = begin_function(module, function, "The state and parameters to go on with.",
                                   roots, event->set_count);
    text_add(out, "    state = np.array(state, dtype=float)\n");
    for (size_t i = 0; i < event->set_count; i++) {
        size_t symbol = event->sets[i].symbol;
        if (symbol < system->parameter_count)
            text_printf(out, "    parameters = parameters._replace(%s=%s)\n", module->names[symbol],
                        values[i]);
        else
            text_printf(out, "    state[%zu] = %s\n", symbol - system->parameter_count, values[i]);
    }
    text_add(out, "    return state, parameters\n");
    strings_free(values, event->set_count);
    free(function);
    free(roots);
}

static void write_python_event(PythonModule *module, const Event *event, const char *name,
                               Text *warnings)
{
    Text *out = blank(&module->blanks, "functions"), *list = blank(&module->blanks, "events");
    char *function = string_printf("event_%s", name);
    char **value =
        begin_function(module, function, "It fires where this crosses 0.", &event->when, 1);
    text_printf(out, "    return %s\n\n\n%s.direction = %d\n%s.terminal = %s\n", *value, function,
                (int)event->direction, function, event_acts(event) ? "True" : "False");
    text_separate(list, ", ");
    text_add(list, function);
    strings_free(value, 1);
    free(function);
    if (!event->set_count)
        return;
    write_python_sets(module, event, name);
    if (!event->stop)
        text_printf(warnings,
                    "solve_ivp cannot set values, so solve() ends where %s first fires. "
                    "after_%s() gives the values to start again from.\n",
                    event->name, name);
}

/* NULL if solve_ivp can watch for the event. */
static const char *why_unwatchable(const System *system, const Event *event)
{
    if (event->internal || event->level)
        return "switches between modes, as sticking friction and one-sided constraints do";
    if (event->when == EXPR_NONE)
        return "ticks";
    return expr_is_zero(system->graph, event->after) ? NULL : "waits for a time";
}

static Status write_python_events(PythonModule *module, const char *file, Text *warnings,
                                  Error *err)
{
    const System *system = module->system;
    const char **typed = allocate(system->event_count, sizeof *typed);
    for (size_t e = 0; e < system->event_count; e++)
        typed[e] = system->events[e].name;
    char **names = identifiers_for(typed, system->event_count, AS_PYTHON);
    Status status = OK;
    for (size_t e = 0; e < system->event_count && status == OK; e++) {
        const Event *event = &system->events[e];
        const char *why = why_unwatchable(system, event);
        if (!why)
            write_python_event(module, event, names[e], warnings);
        else if (!event_acts(event))
            text_printf(warnings, "The event %s only records, and is left out: it %s.\n",
                        event->name, why);
        else
            status = fail(err, BAD_INPUT,
                          "%s: %s%s %s, which solve_ivp cannot follow\n  The C that export writes "
                          "can.",
                          file, event->internal ? "the system" : "the event ",
                          event->internal ? "" : event->name, why);
    }
    strings_free(names, system->event_count);
    free((void *)typed);
    return status;
}

static void fill_symbols(PythonModule *module, const Wide *values)
{
    const System *system = module->system;
    for (size_t i = 0; i < system->parameter_count + system->dim; i++) {
        const Symbol *symbol = &system->symbols[i];
        bool parameter = i < system->parameter_count;
        Text *names = blank(&module->blanks, parameter ? "parameter_names" : "states");
        Text *out = blank(&module->blanks, parameter ? "parameters" : "initial");
        text_separate(names, i % 8 == 7 ? ",\n    " : ", ");
        add_string(names, parameter ? module->names[i] : symbol->name);
        text_printf(out, "    %s%s%s,", parameter ? module->names[i] : "", parameter ? "=" : "",
                    c_literal(values[i].hi, false).text);
        if (!parameter || symbol->fixed)
            text_printf(out, "  # %s",
                        symbol->fixed ? "built into the equations" : module->names[i]);
        text_add(out, "\n");
    }
    size_t i = 0;
    for (const LookupTable *table; (table = graph_table(system->graph, i)); i++) {
        Text *out = blank(&module->blanks, "tables");
        text_add(out, "    (np.array([");
        write_numbers(out, table->x, table->count, 8);
        text_add(out, "    ], dtype=float), np.array([");
        write_numbers(out, table->y, table->count, 8);
        text_add(out, "    ], dtype=float)),\n");
    }
}

static void fill_preface(Text *out, const char *title, const char *warnings)
{
    text_add(out, "# Exported by pendulab " PENDULAB_VERSION " for SciPy's solve_ivp, whose error "
                  "here has not been measured.\n# As a program it prints CSV, for `pendulab check` "
                  "to judge.\n");
    for (const char *line = warnings; *line; line += strcspn(line, "\n") + 1)
        text_printf(out, "# %.*s\n", (int)strcspn(line, "\n"), line);
    add_string(out, title);
    text_add(out, "\n");
}

Status export_python(Exported *out, const Experiment *experiment, double tolerance, Error *err)
{
    *out = (Exported){.comment_start = "#", .comment_end = ""};
    PythonModule module = {0};
    Status status = check_table_rows(experiment, err);
    if (status == OK)
        status = system_from_text(&module.system, experiment->system->name,
                                  experiment->system->text, err);
    if (status != OK)
        return status;
    size_t count = module.system->parameter_count + module.system->dim;
    const char **typed = allocate(count, sizeof *typed);
    for (size_t i = 0; i < count; i++)
        typed[i] = module.system->symbols[i].name;
    module.names = identifiers_for(typed, count, AS_PYTHON);

    const Case *start = &experiment->cases[0];
    fill_symbols(&module, start->values);
    text_printf(blank(&module.blanks, "span"), "%s, %s",
                c_literal(start->timeline.start, false).text,
                c_literal(timeline_time(start->timeline, start->duration.hi), false).text);
    text_add(blank(&module.blanks, "tolerance"),
             number_text(tolerance > 0 ? tolerance : 1e-9).text);
    write_rhs(&module);
    write_python_jacobian(&module);
    write_python_quantities(&module);
    if (module.system->switch_count)
        text_add(&out->warnings, "solve_ivp steps across the system's switches without locating "
                                 "them, and can miss a short pulse.\n");
    if (module.system->constraints)
        text_add(&out->warnings, "The constraints' forces are in the equations, but nothing stops "
                                 "a drift off the constraints.\n");
    status = write_python_events(&module, experiment->config->file, &out->warnings, err);
    fill_preface(blank(&module.blanks, "preface"), experiment->title, text_get(&out->warnings));
    fill_template(&out->texts[0], "system.py.in", &module.blanks);
    char *stem = file_stem_for(experiment->name);
    out->names[out->count++] = string_printf("%s.py", stem);
    text_add(&out->summary,
             "The right-hand side, Jacobian and quantities, for SciPy's solve_ivp.\n");
    free(stem);
    blanks_free(&module.blanks);
    strings_free(module.names, count);
    free((void *)typed);
    system_free(module.system);
    return status;
}
