/* The part of the C files that is the run's own kernel, cut down to what it uses. */
#include "export/c_code.h"

#include <ctype.h>

#include "backend/formulation.h"
#include "backend/gsl.h"
#include "backend/source/readable.h"
#include "backend/source/source.h"
#include "base/memory.h"
#include "export/export.h"
#include "export/names.h"
#include "export/tailor/tailor.h"
#include "model/sliding/sliding.h"

/* The caller frees it. */
static char *symbol_name(const System *system, size_t index)
{
    size_t gain = system_own(system)->parameter_count;
    return system->symbols[index].name ? string_copy(system->symbols[index].name)
           : index == gain             ? string_copy("baumgarte_gain")
                                       : string_printf("sliding_mode_%zu", index - gain);
}

static CNames names_new(const System *system, const Scheme *scheme)
{
    System seen = scheme_system(scheme, system);
    Formulation form = formulation_of(scheme, &seen, 1);
    size_t symbols = system->parameter_count + system->dim;
    size_t count = symbols + (form.canonical || form.mirrored ? system->dof : 0);
    char **typed = allocate(count, sizeof *typed);
    for (size_t i = 0; i < count; i++)
        typed[i] =
            i < symbols ? symbol_name(system, i)
            : form.canonical
                ? string_printf("p_%s", system->states[system->position[i - symbols]].name)
                : string_printf("minus_%s", system->states[system->velocity[i - symbols]].name);
    CNames names = {system, identifiers_for((const char *const *)typed, count, AS_C_VARIABLE), NULL,
                    scheme->precision == PRECISION_FLOAT};
    names.stepped = allocate(system->dim, sizeof *names.stepped);
    for (size_t i = symbols; i < count; i++)
        names.stepped[system->velocity[i - symbols]] = names.symbols[i];
    for (size_t i = 0; i < system->dim; i++)
        if (!names.stepped[i])
            names.stepped[i] = string_copy(names.symbols[system->parameter_count + i]);
    strings_free(typed, count);
    return names;
}

static char *whole_source(Blanks *blanks, const ExportedRun *exported)
{
    System *system = exported->slid ? exported->sliding : exported->experiment->system;
    const Scheme *scheme = &exported->run->scheme;
    bool gsl = engine_of(scheme->method)->library;
    CNames names = names_new(system, scheme);
    char *kernel = readable_source(system, scheme, exported->sliding && !exported->slid, &names,
                                   "numbers.h.in", gsl ? "gsl.h.in" : NULL);
    Text source = {0};
    text_add(&source, blank(blanks, "settings")->data);
    if (gsl)
        text_printf(
            &source, "#define GSL_STEPPER gsl_odeiv2_step_%s\n#pragma expand GSL_STEPPER\n%s",
            scheme->method->data,
            !scheme->adaptive && gsl_iterates(scheme->method->data) ? "#define GSL_ITERATES\n"
                                                                    : "");
    text_printf(&source, "%s#include \"interface.c.in\"\n", kernel);
    free(kernel);
    strings_free(names.symbols, system->parameter_count + system->dim);
    strings_free(names.stepped, system->dim);
    return text_take(&source);
}

/* scalar_of(x) is x itself, where that is a variable and so has the type already. */
static void drop_conversion(Code *code, CToken *call, bool single)
{
    CToken *open = call->next, *value = open->next, *end = value->next;
    while (is_any(end, "[ . ->"))
        end = is(end, "[") ? skip(end) : end->next->next;
    if (end != open->match) {
        insert_text(code, open, "(real)");
        cut_front(call, call->next);
        return;
    }
    if (isdigit((unsigned char)*value->text))
        value->text =
            code_keep(code, string_copy(c_literal(strtod(value->text, NULL), single).text));
    cut(end, end->next);
    cut_front(call, value);
}

/* scalar_NAME is libm's own function where that has one. */
static char *function_for(const char *name, bool single)
{
    bool libm = word_is_in(name, "abs sin cos");
    for (const Operation *row = op_table; row < op_table + operation_count; row++)
        libm |=
            row->c_name && !(row->traits & OPERATION_OWN_KERNEL) && strcmp(row->c_name, name) == 0;
    if (libm)
        return string_printf("%s%s%s", strcmp(name, "abs") == 0 ? "f" : "", name,
                             single ? "f" : "");
    return string_printf("%s%s", strcmp(name, "muladd") == 0 ? "" : "real_", name);
}

static void write_plainly(Code *code, bool single)
{
    for (CToken *token = code->list->next; token != code->list; token = token->next) {
        CToken *before = token->prev;
        if (is(token, "(") && is(token->next, "void") && is_any(before, "; { }")) {
            remove_statement(code, token); /* what is still unused is marked again */
            token = before;
        } else if (is_any(token, "scalar_of stage_of") && !is_any(before, "stage real")) {
            drop_conversion(code, token, single);
            token = before;
        } else if (starts_with(token->text, "scalar_")) {
            token->text = code_keep(code, function_for(token->text + strlen("scalar_"), single));
        } else if (starts_with(token->text, "__builtin_")) {
            token->text += strlen("__builtin_");
        } else if (starts_with(token->text, "0x") && strchr(token->text, 'p')) {
            token->text =
                code_keep(code, string_copy(c_literal(strtod(token->text, NULL), false).text));
        }
    }
}

/* Only the header's functions are seen from outside, so that two systems link into one program. */
static void make_private(Code *code)
{
    for (CToken *first = code->list->next, *end; first != code->list; first = end) {
        end = declaration_end(first);
        const CToken *name = declared_name(first);
        if (is_any(first, "static typedef #define") || !name || !is(name->next, "(") ||
            starts_with(name->text, "X_"))
            continue;
        if (!function_body(first)) {
            cut(first, end);
            continue;
        }
        insert_copy(code, first, first)->text = "static";
        first->above = NULL;
        first->spaced = true;
    }
}

static void prune(Code *code)
{
    static const LooseStruct loose[] = {{"Job", "job"}, {"RunState", NULL}, {"Setup", "setup"}};
    for (bool changed = true; changed;) {
        changed = prune_declarations(code);
        changed |= fold_conditions(code);
        changed |= prune_functions(code);
        for (size_t i = 0; i < COUNT_OF(loose); i++)
            while (prune_members(code, loose[i]))
                changed = true;
    }
}

/* Gives interface.c.in's names their prefix. One of the kernel's that is the same gives way. */
static void name_publicly(Code *code, const char *prefix, const char *capitals)
{
    static const char words[] = "parameters state quantities firings settings status simulation "
                                "default_parameters default_state default_settings init step "
                                "advance_to update measure free OK FINISHED STOPPED FAILED";
    for (CToken *token = code->list->next; token != code->list; token = token->next) {
        const char *start = isupper((unsigned char)*token->text) ? capitals : prefix;
        const char *rest = starts_with(token->text, start) ? token->text + strlen(start) : "";
        if (starts_with(token->text, "X_"))
            token->text = code_keep(
                code,
                string_printf("%s%s", isupper((unsigned char)token->text[2]) ? capitals : prefix,
                              token->text + 1));
        else if (*rest == '_' && word_is_in(rest + 1, words) && !is_member(token))
            token->text = code_keep(code, string_printf("%s_", token->text));
    }
}

static bool mentions(const Code *code, const char *word)
{
    for (const CToken *token = code->list->next; token != code->list; token = token->next)
        if (is(token, word))
            return true;
    return false;
}

/* `endings` are the names of all, in their order. */
static void write_causes(Text *out, const Code *code, const char *const *endings)
{
    for (Ending ending = END_DONE + 1; ending < END_COUNT; ending++) {
        const char *cause = ending_cause(ending);
        int length = (int)strlen(cause);
        while (length && strchr(": ", cause[length - 1]))
            length--;
        if (ending != END_AT_EVENT && mentions(code, endings[ending]))
            text_printf(out, "    case %s:\n        return \"%.*s%s\";\n", endings[ending], length,
                        cause, ends_with(cause, " of ") ? " an event" : "");
    }
}

static void write_table_rows(Text *out, const ExprGraph *graph)
{
    Text list = {0};
    size_t i = 0;
    for (const LookupTable *table; (table = graph_table(graph, i)); i++) {
        write_comment(out, 0, table->name);
        for (int column = 0; column < 2; column++) {
            text_printf(out, "static const double table_%zu_%c[] = {", i, "xy"[column]);
            write_numbers(out, column ? table->y : table->x, table->count, 4);
            text_add(out, "};\n");
        }
        double span = table->x[table->count - 1] - table->x[0];
        text_printf(&list, "    {table_%zu_x, table_%zu_y, %zu, %s},\n", i, i, table->count,
                    c_literal(span > 0 ? (double)(table->count - 1) / span : 0, false).text);
    }
    text_printf(out, "\nstatic const TableRows tables[] = {\n%s};\n", text_get(&list));
    text_free(&list);
}

Status fill_kernel(Blanks *blanks, const ExportedRun *exported, Error *err)
{
    Code code = {0};
    char *source = whole_source(blanks, exported);
    Status status = preprocess(&code, source, err);
    free(source);
    if (status != OK) {
        code_free(&code);
        return status;
    }
    const char *endings[END_COUNT];
    CToken *name = find_any(find_declaration(&code, "Ending"), "{");
    for (size_t i = 0; i < END_COUNT; i++, name = find_any(name->next, ","))
        endings[i] = name->next->text;

    write_plainly(&code, exported->run->scheme.precision == PRECISION_FLOAT);
    make_private(&code);
    prune(&code);
    write_causes(blank(blanks, "causes"), &code, endings);
    if (mentions(&code, "TableRows"))
        write_table_rows(blank(blanks, "tables"), exported->experiment->system->graph);
    const char *prefix = blank(blanks, "x")->data;
    name_publicly(&code, prefix, blank(blanks, "X")->data);
    lay_out(blank(blanks, "private"),
            publish_types(&code, "Work", code_keep(&code, string_printf("%s_", prefix))));
    while (prune_declarations(&code)) /* what only those types used */
        continue;
    lay_out(blank(blanks, "code"), code.list);
    code_free(&code);
    return OK;
}
