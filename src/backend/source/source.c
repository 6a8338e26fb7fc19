#include "backend/source/source.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "backend/baumgarte.h"
#include "backend/source/writer.h"
#include "backend/toolchain.h"
#include "base/memory.h"
#include "model/sliding/sliding.h"

enum { INLINED_SINES_DIM = 12 };
enum { WIDE_VALUES = 30000 }; /* in one function: more would overfill the stack with wide packs */
enum { UNROLLED_DIM = 12 };   /* as EACH has it, in kernel/steppers/run.h */

static void define_settings(SourceWriter *writer, bool sanitized)
{
    const Scheme *scheme = writer->scheme;
    const System *system = writer->system;
    source_define(writer, "PRECISION_BITS",
                  (size_t)(1 - ilogb(precisions[scheme->precision].epsilon)));
    source_define(writer, "ADAPTIVE", scheme->adaptive);
    source_define(writer, "COMPENSATED", scheme->compensated);
    source_define(writer, "USE_LIBM", scheme->libm);
    source_define(writer, "SANITIZED", sanitized);
    source_define(writer, "CANONICAL", writer->form.canonical);
    source_define(writer, "MIRRORED", writer->form.mirrored);
    source_define(writer, "SHIFTED", system->shifted);
    source_define(writer, "BACKWARD", system->backward);
    source_define(writer, "IMPLICIT", writer->form.implicit);
    source_define(writer, "PACK_LANES", (size_t)writer->form.lanes);
    source_define(writer, "MEMBER_LANES", writer->form.member_lanes);
    source_define(writer, "IN_TURNS", writer->form.in_turns);
    source_define(writer, "DIM", system->dim);
    source_define(writer, "DOF", system->dof);
    source_define(writer, "PARAMETERS", system_own(system)->parameter_count);
    source_define(writer, "SECOND_ORDER", system->second_order);
    if (engine_of(scheme->method)->users_code) {
        source_define(writer, "PENDULAB_ESTIMATES", scheme->method->estimate_order > 0);
        source_define(writer, "PENDULAB_OWN_RESTART",
                      (scheme->method->traits & METHOD_OWN_RESTART) != 0);
    }
    text_printf(&writer->settings, "#define SINE_LINKAGE %s\n",
                system->dim <= INLINED_SINES_DIM ? "INLINE" : "OUTLINE");
}

static SourceWriter write_parts(System *system, const Scheme *scheme, bool can_slide,
                                bool sanitized, int vector_lanes, const CNames *names)
{
    System stabilised = scheme_system(scheme, system);
    bool to_stabilise = scheme->stabilise == STABILISE_BAUMGARTE && !system->sliding;
    Expr *own_rhs = to_stabilise ? baumgarte_rhs(system) : NULL;
    if (own_rhs)
        stabilised.rhs = own_rhs;
    SourceWriter writer = {
        .system = own_rhs ? &stabilised : system, .scheme = scheme, .names = names};
    writer.form = formulation_of(scheme, writer.system, vector_lanes);
    define_settings(&writer, sanitized);
    write_tables(&writer);
    write_system(&writer);
    if (can_slide)
        source_define(&writer, "CAN_SLIDE", true);
    free(own_rhs);
    writer.system = system;
    return writer;
}

/* All that comes before the steppers. The caller frees it. */
static char *common_part(const SourceWriter *writer, const char *numbers_header)
{
    const char *types_header = engine_of(writer->scheme->method)->types_header;
    Text out = {0};
    text_printf(&out, "%s#include \"%s\"\n", text_get(&writer->settings), numbers_header);
    if (types_header)
        text_printf(&out, "#include \"%s\"\n", types_header);
    text_add(&out, text_get(&writer->body));
    return text_take(&out);
}

/* The caller frees it. */
static char *whole_kernel(const SourceWriter *writer, const char *common, const char *stepper,
                          const char *driver)
{
    bool project = writer->scheme->stabilise == STABILISE_PROJECT;
    return string_printf("%s#include \"steppers/run.h\"\n#include \"%s\"\n%s#include \"%s\"\n",
                         common, stepper, project ? "#include \"steppers/projected.h\"\n" : "",
                         driver);
}

static void source_writer_free(SourceWriter *writer)
{
    text_free(&writer->settings);
    text_free(&writer->body);
}

/* #line makes the compiler's messages name the user's file and lines. Not every compiler takes a
 * numeric escape there, so what a string cannot hold is shown as an underscore. */
static char *user_unit(const char *common, const Method *method)
{
    Text unit = {0};
    text_printf(&unit, "%s#include \"steppers/user_prelude.h\"\n#line 1 \"", common);
    for (const char *c = method->source; *c; c++) {
        if (strchr("\"\\?", *c)) /* two question marks could start a trigraph */
            text_add_char(&unit, '\\');
        text_add_char(&unit, iscntrl((unsigned char)*c) ? '_' : *c);
    }
    text_printf(&unit, "\"\n%s\n",
                method->data + (starts_with(method->data, "\xEF\xBB\xBF") ? 3 : 0));
    return text_take(&unit);
}

static KernelSource write_source(System *system, const Scheme *scheme, bool can_slide)
{
    /* Without a compiler any width will do: loading reports the lack. */
    Error ignored = {0};
    const Toolchain *toolchain = NULL;
    bool known = toolchain_get(&toolchain, &ignored) == OK,
         sanitized = known && toolchain->sanitized;
    SourceWriter writer = write_parts(system, scheme, can_slide, sanitized,
                                      known ? toolchain->vector_bytes / 8 : 2, NULL);
    if (writer.most_values > WIDE_VALUES && writer.form.lanes > 2) {
        source_writer_free(&writer);
        writer = write_parts(system, scheme, can_slide, sanitized, 2, NULL);
    }

    const Method *method = scheme->method;
    const EngineDescriptor *engine = engine_of(method);
    char *common = common_part(&writer, "number/real.h");
    KernelSource source = {
        .kernel = whole_kernel(&writer, common, writer.form.header,
                               writer.form.member_lanes ? "driver/ensemble.h" : "driver/single.h"),
        .optimisation = sanitized ? "-O1" : "-O2",
        .unrolled = system->dim <= UNROLLED_DIM,
    };
    if (engine->users_code) {
        source.user = user_unit(common, method);
        source.user_path = method->source;
    }
    free(common);
    source_writer_free(&writer);
    return source;
}

char *readable_source(System *system, const Scheme *scheme, bool can_slide, const CNames *names,
                      const char *numbers_header, const char *stepper)
{
    SourceWriter writer = write_parts(system, scheme, can_slide, false, 1, names);
    char *common = common_part(&writer, numbers_header);
    char *source =
        whole_kernel(&writer, common, stepper ? stepper : writer.form.header, "driver/single.h");
    free(common);
    source_writer_free(&writer);
    return source;
}

System *sliding_form_for(const System *system, const Scheme *scheme)
{
    if (!scheme->locate_events || (scheme->method->traits & METHOD_NEEDS_CONSTRAINTS))
        return NULL;
    System seen = scheme_system(scheme, system);
    Expr *own_rhs = scheme->stabilise == STABILISE_BAUMGARTE ? baumgarte_rhs(system) : NULL;
    seen.rhs = own_rhs ? own_rhs : seen.rhs;
    int bits = -ilogb(256 * precisions[scheme->precision].epsilon);
    System *form = sliding_form_new(&seen, (SlidingPrecision){bits, 0});
    if (form) /* for its guards, which the host must know */
        form->sliding->own.rhs = system->rhs;
    free(own_rhs);
    return form;
}

KernelSource kernel_source(System *system, const Scheme *scheme)
{
    System *form = sliding_form_for(system, scheme);
    KernelSource source = write_source(system, scheme, form != NULL);
    if (form) {
        source.sliding = allocate(1, sizeof source);
        *source.sliding = write_source(form, scheme, false);
    }
    sliding_form_free(form);
    return source;
}

void kernel_source_free(KernelSource *source)
{
    if (source->sliding)
        kernel_source_free(source->sliding);
    free(source->sliding);
    free(source->kernel);
    free(source->user);
    *source = (KernelSource){0};
}
