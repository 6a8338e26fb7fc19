#include "backend/source.h"

#include <math.h>

#include "backend/draft.h"
#include "backend/toolchain.h"
#include "base/memory.h"

/* The optimiser's time grows faster than a function's length; so does the stack that packs need. */
enum { LARGE_FUNCTION = 6000, HUGE_FUNCTION = 30000, INLINED_SINES_DIM = 12 };

void draft_define(Draft *draft, const char *name, size_t value)
{
    text_printf(&draft->settings, "#define %s %zu\n", name, value);
}

void draft_lookup(Draft *draft, const char *name, const size_t *values, size_t count)
{
    text_printf(&draft->body, "static const int table_of_%s[] __attribute__((unused)) = {", name);
    for (size_t i = 0; i < count; i++)
        text_printf(&draft->body, "%zu, ", values[i]);
    text_printf(&draft->body, "0};\n#define %s(i) table_of_%s[i]\n", name, name);
}

static void define_settings(Draft *draft, bool sanitized)
{
    const Scheme *scheme = draft->scheme;
    const System *system = draft->system;
    draft_define(draft, "PRECISION_BITS",
                 (size_t)(1 - ilogb(precisions[scheme->precision].epsilon)));
    draft_define(draft, "ADAPTIVE", scheme->adaptive);
    draft_define(draft, "COMPENSATED", scheme->compensated);
    draft_define(draft, "USE_LIBM", scheme->libm);
    draft_define(draft, "SANITIZED", sanitized);
    draft_define(draft, "CANONICAL", draft->form.canonical);
    draft_define(draft, "PACK_LANES", (size_t)draft->form.lanes);
    draft_define(draft, "MEMBER_LANES", draft->form.member_lanes);
    draft_define(draft, "DIM", system->dim);
    draft_define(draft, "DOF", system->dof);
    draft_define(draft, "PARAMETERS", system->parameter_count);
    draft_define(draft, "SECOND_ORDER", system->second_order);
    text_printf(&draft->settings, "#define SINE_LINKAGE %s\n",
                system->dim <= INLINED_SINES_DIM ? "INLINE" : "OUTLINE");
}

static Draft write_draft(System *system, const Scheme *scheme, bool sanitized, int vector_lanes)
{
    Draft draft = {
        .system = system, .scheme = scheme, .form = form_of(scheme, system, vector_lanes)};
    define_settings(&draft, sanitized);
    draft_tables(&draft);
    draft_system(&draft);
    return draft;
}

static void draft_free(Draft *draft)
{
    text_free(&draft->settings);
    text_free(&draft->body);
}

/* #line makes the compiler's messages name the user's file and lines. */
static char *user_unit(const char *common, const Method *method)
{
    Text unit = {0};
    text_printf(&unit, "%s#include \"user_prelude.h\"\n#line 1 \"", common);
    for (const char *c = method->source; *c; c++)
        text_printf(&unit, "\\%03o", (unsigned char)*c);
    text_printf(&unit, "\"\n%s\n",
                method->data + (starts_with(method->data, "\xEF\xBB\xBF") ? 3 : 0));
    return text_take(&unit);
}

KernelSource kernel_source(System *system, const Scheme *scheme)
{
    /* Without a compiler any width will do: loading reports the lack. */
    Error ignored = {0};
    const Toolchain *toolchain = NULL;
    bool known = toolchain_get(&toolchain, &ignored) == OK,
         sanitized = known && toolchain->sanitized;
    Draft draft = write_draft(system, scheme, sanitized, known ? toolchain->vector_bytes / 8 : 2);
    if (draft.largest_function > HUGE_FUNCTION && draft.form.lanes > 2) {
        draft_free(&draft);
        draft = write_draft(system, scheme, sanitized, 2);
    }

    const Method *method = scheme->method;
    char *common =
        string_printf("%s#include \"real.h\"\n%s\n%s", text_get(&draft.settings),
                      method->engine == ENGINE_COLLOCATION ? "#include \"stage.h\"\n" : "",
                      text_get(&draft.body));
    KernelSource source = {
        .kernel =
            string_printf("%s#include \"run.h\"\n#include \"%s\"\n#include \"%s\"\n", common,
                          draft.form.header, draft.form.member_lanes ? "ensemble.h" : "driver.h"),
        .optimisation = draft.largest_function > HUGE_FUNCTION                 ? "-O0"
                        : draft.largest_function > LARGE_FUNCTION || sanitized ? "-O1"
                                                                               : "-O2",
    };
    if (method->engine == ENGINE_USER_C) {
        source.user = user_unit(common, method);
        source.user_path = method->source;
    }
    free(common);
    draft_free(&draft);
    return source;
}

void kernel_source_free(KernelSource *source)
{
    free(source->kernel);
    free(source->user);
    *source = (KernelSource){0};
}
