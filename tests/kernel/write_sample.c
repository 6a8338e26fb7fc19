/* `write_sample OUTPUT SYSTEM METHOD [OPTION]...` writes a kernel's source. The headers in
 * src/kernel compile only inside a kernel, so this is how the compilers' warnings and the linter
 * reach them. */
#include <stdio.h>
#include <string.h>

#include "backend/source/source.h"
#include "base/files.h"
#include "base/memory.h"
#include "model/elapsed.h"

static const struct {
    const char *name, *text;
} systems[] = {
    {"stepped", "[table f]\nrows = 0 0, 1 2\n[equations]\n"
                "x'' = if(mod(t, 2) < 1, f(x), round(x))\n[initial]\nx = 0\nx' = 1\n"},
    {"rod", "[lagrangian]\ncoordinates = x, y\nkinetic = x'^2 + y'^2\ndissipation = x'^2\n"
            "[constraints]\nrod = x^2 + y^2 - 1\n[initial]\nx = 1\ny = 0\nx' = 0\ny' = 1\n"},
    {"ball", "[equations]\nx'' = u - abs(x')\n[parameters]\nu = -1\n"
             "[event floor]\nwhen = x\nset.x' = -x'\n[event tick]\nevery = 1\n"
             "set.u = -x\n[initial]\nx = 1\nx' = 0\n"},
    {"relay", "[equations]\ny' = -sign(y - sin(t))\n[initial]\ny = 1\n"},
    {"decay", "[equations]\ny' = sin(t) - y^2\n[initial]\ny = 1\n"},
    {"orbit", "[equations]\nq' = tanh(p)\np' = -q^3\n[initial]\nq = 1\np = 0\n"},
    {"strobed", "[equations]\nx'' = sin(t) - 1/x\n[initial]\nx = 1\nx' = 0\n"
                "[event strobe]\nevery = 1\n"},
};

static bool has_option(char **arguments, const char *option)
{
    for (; *arguments; arguments++)
        if (strcmp(*arguments, option) == 0)
            return true;
    return false;
}

int main(int argc, char **argv)
{
    static const Method users[] = {
        {.name = "own", .source = "own.c", .engine = ENGINE_USER_C, .data = ""},
        {.name = "own-pair",
         .source = "own.c",
         .engine = ENGINE_USER_C,
         .data = "",
         .estimate_order = 1,
         .traits = METHOD_NEEDS_JACOBIAN | METHOD_OWN_RESTART},
    };
    Error err = {0};
    System *system = NULL;
    if (argc < 4)
        return BAD_INPUT;
    const char *typed = NULL;
    for (size_t i = 0; i < COUNT_OF(systems); i++)
        typed = strcmp(argv[2], systems[i].name) == 0 ? systems[i].text : typed;
    Status status = typed ? system_from_text(&system, argv[2], typed, &err)
                          : system_built_in(&system, argv[2], NULL, &err);
    if (status == OK && has_option(argv, "backward"))
        system_use_elapsed_time(system, expr_integer(system->graph, 1), true);
    if (status == OK) {
        Scheme scheme = {.method = method_find(argv[3]),
                         .adaptive = has_option(argv, "adaptive"),
                         .locate_events = has_option(argv, "locate"),
                         .libm = has_option(argv, "libm"),
                         .lanes = has_option(argv, "lanes")};
        for (size_t i = 0; i < COUNT_OF(users); i++)
            if (strcmp(argv[3], users[i].name) == 0)
                scheme.method = &users[i];
        for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
            if (has_option(argv, precisions[precision].name))
                scheme.precision = precision;
        for (Stabilise cure = 0; cure < STABILISE_COUNT; cure++)
            if (has_option(argv, stabilise_names[cure]))
                scheme.stabilise = cure;
        KernelSource source = kernel_source(system, &scheme);
        const char *text = has_option(argv, "prelude")   ? source.user
                           : has_option(argv, "sliding") ? source.sliding->kernel
                                                         : source.kernel;
        status = file_write(argv[1], text, strlen(text), &err);
        kernel_source_free(&source);
    }
    if (status != OK)
        fprintf(stderr, "%s\n", err.message);
    system_free(system);
    return (int)status;
}
