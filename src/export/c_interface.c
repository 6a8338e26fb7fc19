/* The parts of the C files that name the user's symbols. */
#include "export/c_code.h"

#include <ctype.h>
#include <math.h>

#include "backend/source/readable.h"
#include "base/memory.h"
#include "export/export.h"
#include "export/names.h"
#include "export/tailor/tailor.h"

/* One of the header's structs, and the array that the code has in its place. */
typedef struct {
    const char **names, **units;
    size_t *slots;
    size_t count;
    char **members;
} PublicStruct;

static void add_member(PublicStruct *type, const char *name, const char *unit, size_t slot)
{
    type->names = reallocate((void *)type->names, type->count + 1, sizeof *type->names);
    type->units = reallocate((void *)type->units, type->count + 1, sizeof *type->units);
    type->names[type->count] = name;
    type->units[type->count] = unit;
    *APPEND(type->slots, type->count) = slot;
}

static void declare_members(Text *out, PublicStruct *type, const char *member_type)
{
    type->members = identifiers_for(type->names, type->count, AS_C_MEMBER);
    for (size_t i = 0; i < type->count; i++) {
        Text remark = {0};
        text_add(&remark, strcmp(type->members[i], type->names[i]) != 0 ? type->names[i] : "");
        if (*type->units[i]) {
            text_separate(&remark, ", in ");
            text_add(&remark, type->units[i]);
        }
        text_printf(out, "    %s %s;%s", member_type, type->members[i], remark.length ? "" : "\n");
        if (remark.length)
            write_comment(out, 4, remark.data);
        text_free(&remark);
    }
}

static void public_struct_free(PublicStruct *type)
{
    strings_free(type->members, type->count);
    free((void *)type->names);
    free((void *)type->units);
    free(type->slots);
}

static void write_copying(Blanks *blanks, const PublicStruct *type, const char *name, bool load)
{
    const char *prefix = blank(blanks, "x")->data, *real = blank(blanks, "real")->data;
    Text *out = blank(blanks, "copying");
    if (load)
        text_printf(out, "static void load_%s(%s *to, const %s_%s *from)\n{\n", name, real, prefix,
                    name);
    else
        text_printf(out, "static void store_%s(%s_%s *to, const %s *from)\n{\n", name, prefix, name,
                    real);
    for (size_t i = 0; i < type->count; i++)
        if (load)
            text_printf(out, "    to[%zu] = from->%s;\n", type->slots[i], type->members[i]);
        else
            text_printf(out, "    to->%s = from[%zu];\n", type->members[i], type->slots[i]);
    text_add(out, type->count ? "}\n\n" : "    (void)to, (void)from;\n}\n\n");
}

static void write_defaults(Text *out, const PublicStruct *type, const Wide *values, bool single)
{
    for (size_t i = 0; i < type->count; i++)
        text_printf(out, "        .%s = %s,\n", type->members[i],
                    c_literal(values[type->slots[i]].hi, single).text);
}

/* The caller frees the result, which says for each parameter whether the start's time uses it. */
static bool *parameters_of_start(const System *system)
{
    bool *used = allocate(system->parameter_count, sizeof *used);
    Tape tape = tape_new(system->graph, &system->start, system->shifted);
    for (size_t i = 0; i < tape.count; i++)
        if (tape.nodes[i].op == OP_PARAMETER)
            used[tape.nodes[i].index] = true;
    tape_free(&tape);
    return used;
}

/* Those that the code is built around, and the model's own modes, are not the caller's to set. */
static void fill_parameters(Blanks *blanks, const System *system, const Wide *values, bool single)
{
    PublicStruct type = {0};
    Text *settings = blank(blanks, "settings");
    bool *in_start = parameters_of_start(system), held = false;
    text_add(settings, "#define FIXED_PARAMETERS");
    for (size_t i = 0; i < system->parameter_count; i++) {
        const Symbol *symbol = &system->symbols[i];
        if (symbol->fixed || symbol->hidden || in_start[i]) {
            text_printf(settings, " work->setup.parameters[%zu] = %s;", i,
                        c_literal(values[i].hi, single).text);
            continue;
        }
        add_member(&type, symbol->name, symbol->unit, i);
        held |= symbol->held;
    }
    text_printf(settings, "\n#pragma expand FIXED_PARAMETERS\n#define SETS_PARAMETERS %d\n", held);
    declare_members(blank(blanks, "parameters"), &type, blank(blanks, "real")->data);
    write_defaults(blank(blanks, "default_parameters"), &type, values, single);
    if (type.count == 0) {
        text_add(blank(blanks, "parameters"), "    char none; /* C has no empty structs */\n");
        text_add(blank(blanks, "default_parameters"), "        .none = 0,\n");
    }
    write_copying(blanks, &type, "parameters", true);
    if (held)
        write_copying(blanks, &type, "parameters", false);
    public_struct_free(&type);
    free(in_start);
}

/* As a C string in ASCII, with its name quoted for CSV if it has a comma. */
static void write_column(Text *out, const char *name)
{
    const char *quote = strchr(name, ',') ? "\\\"" : "";
    text_printf(out, ",%s", quote);
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        if (*c >= 0x7F || *c < ' ' || strchr("\"\\?", *c))
            text_printf(out, "\\%03o", *c);
        else
            text_add_char(out, (char)*c);
    text_add(out, quote);
}

static void fill_states(Blanks *blanks, const System *system, const Wide *values, bool single)
{
    enum { COLUMNS_A_LINE = 8 };
    PublicStruct type = {0};
    for (size_t i = 0; i < system->dim; i++)
        add_member(&type, system->states[i].name, system->states[i].unit, i);
    declare_members(blank(blanks, "states"), &type, blank(blanks, "real")->data);
    write_defaults(blank(blanks, "default_state"), &type, values + system->parameter_count, single);
    write_copying(blanks, &type, "state", true);
    write_copying(blanks, &type, "state", false);
    Text *columns = blank(blanks, "columns");
    text_add(columns, "fputs(\"t");
    for (size_t i = 0; i < system->dim; i++) {
        text_printf(blank(blanks, "print_states"), "    printf(\",%%.17g\", %ssim->state.%s);\n",
                    single ? "(double)" : "", type.members[i]);
        if (i && i % COLUMNS_A_LINE == 0) /* C promises only 4095 characters in a string */
            text_add(columns, "\", stdout);\n    fputs(\"");
        write_column(columns, type.names[i]);
    }
    text_add(columns, "\\n\", stdout);");
    public_struct_free(&type);
}

static void fill_quantities(Blanks *blanks, const System *system)
{
    PublicStruct type = {0};
    for (size_t i = 0; i < system->quantity_count; i++)
        if (system->quantities[i].defined)
            add_member(&type, system->quantities[i].name, system->quantities[i].unit, i);
    declare_members(blank(blanks, "quantities"), &type, blank(blanks, "real")->data);
    if (type.count)
        write_copying(blanks, &type, "quantities", false);
    text_printf(blank(blanks, "settings"), "#define HAS_QUANTITIES %zu\n", type.count);
    public_struct_free(&type);
}

static void fill_firings(Blanks *blanks, const System *system)
{
    PublicStruct type = {0};
    for (size_t e = 0; e < system->event_count; e++)
        if (event_acts(&system->events[e]) && !system->events[e].internal)
            add_member(&type, system->events[e].name, "", e);
    declare_members(blank(blanks, "firings"), &type, "uint64_t");
    Text *out = blank(blanks, "copying");
    if (type.count)
        text_printf(out, "static void count_firing(%s_firings *firings, int event)\n{\n",
                    blank(blanks, "x")->data);
    for (size_t i = 0; i < type.count; i++)
        text_printf(out, "    firings->%s += event == %zu;\n", type.members[i], type.slots[i]);
    text_add(out, type.count ? "}\n\n" : "");
    text_printf(blank(blanks, "settings"), "#define COUNTS_FIRINGS %zu\n", type.count);
    public_struct_free(&type);
}

static void add_setting(Blanks *blanks, const char *name, double value)
{
    text_printf(blank(blanks, "default_settings"), "        .%s = %s,\n", name,
                c_literal(value, false).text);
}

static void fill_settings(Blanks *blanks, const ExportedRun *exported)
{
    const Scheme *scheme = &exported->run->scheme;
    const Job *job = &exported->job;
    Timeline timeline = exported->experiment->cases[0].timeline;
    Text *macros = blank(blanks, "settings");
    if (scheme->adaptive) {
        add_setting(blanks, "tolerance", job->tolerance);
        add_setting(blanks, "abs_tolerance", job->abs_tolerance);
        add_setting(blanks, "max_step", job->max_step);
    } else {
        add_setting(blanks, "dt", job->dt[0]);
    }
    add_setting(blanks, "duration", job->end[0]);
    if (scheme->stabilise == STABILISE_BAUMGARTE)
        add_setting(blanks, "gain", job->gain);
    blank_flag(blanks, "gain", scheme->stabilise == STABILISE_BAUMGARTE);
    blank_flag(blanks, "adaptive", scheme->adaptive);
    blank_flag(blanks, "backward", timeline.backward);
    text_add(blank(blanks, "start"), number_text(timeline.start).text);
    text_printf(macros, "#define BAUMGARTE %d\n#define START (%s)\n",
                scheme->stabilise == STABILISE_BAUMGARTE, c_literal(timeline.start, false).text);
    if (!scheme->adaptive && job->last_dt[0] != job->dt[0])
        text_printf(macros,
                    "#define MEASURED_DURATION %s\n#define MEASURED_DT %s\n"
                    "#define MEASURED_STEPS %.0f\n#define MEASURED_LAST_DT %s\n",
                    c_literal(job->end[0], false).text, c_literal(job->dt[0], false).text,
                    (double)job->step_count, c_literal(job->last_dt[0], false).text);
}

void fill_interface(Blanks *blanks, const ExportedRun *exported)
{
    const System *system = exported->experiment->system;
    const Scheme *scheme = &exported->run->scheme;
    const Wide *values = exported->experiment->cases[0].values;
    bool single = scheme->precision == PRECISION_FLOAT, gsl = engine_of(scheme->method)->library;
    char *prefix = prefix_for(exported->experiment->name);
    char *stem = file_stem_for(exported->experiment->name);
    text_add(blank(blanks, "stem"), stem);
    text_add(blank(blanks, "x"), prefix);
    for (const char *c = prefix; *c; c++)
        text_add_char(blank(blanks, "X"), (char)toupper((unsigned char)*c));
    text_add(blank(blanks, "real"), single ? "float" : "double");
    text_add(blank(blanks, "suffix"), single ? "f" : "");
    text_add(blank(blanks, "libraries"), gsl ? "-lgsl -lgslcblas -lm" : "-lm");
    blank_flag(blanks, "gsl", gsl);
    blank_flag(blanks, "fma", exported->fma);
    blank_flag(blanks, "events", system->events_act || exported->slid);
    blank_flag(blanks, "locates",
               scheme->locate_events && (system->switch_count || system->events_act));
    fill_settings(blanks, exported);
    fill_parameters(blanks, system, values, single);
    fill_states(blanks, system, values, single);
    fill_quantities(blanks, system);
    fill_firings(blanks, system);
    free(prefix);
    free(stem);
}
