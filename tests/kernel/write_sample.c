/* `write_sample OUTPUT SYSTEM METHOD [OPTION]...` writes a kernel's source. The headers in
 * src/kernel compile only inside a kernel, so this is how the compilers' warnings and the linter
 * reach them. */
#include <stdio.h>
#include <string.h>

#include "backend/source.h"
#include "base/files.h"

static bool has_option(char **arguments, const char *option)
{
    for (; *arguments; arguments++)
        if (strcmp(*arguments, option) == 0)
            return true;
    return false;
}

int main(int argc, char **argv)
{
    static const Method users = {
        .name = "own", .source = "own.c", .engine = ENGINE_USER_C, .data = ""};
    Error err = {0};
    System *system = NULL;
    if (argc < 4)
        return BAD_INPUT;
    Status status = system_built_in(&system, argv[2], NULL, &err);
    if (status == OK) {
        Scheme scheme = {.method = strcmp(argv[3], users.name) == 0 ? &users : method_find(argv[3]),
                         .adaptive = has_option(argv, "adaptive"),
                         .locate_events = has_option(argv, "locate"),
                         .libm = has_option(argv, "libm"),
                         .lanes = has_option(argv, "lanes")};
        for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
            if (has_option(argv, precisions[precision].name))
                scheme.precision = precision;
        KernelSource source = kernel_source(system, &scheme);
        const char *text = has_option(argv, "prelude") ? source.user : source.kernel;
        status = file_write(argv[1], text, strlen(text), &err);
        kernel_source_free(&source);
    }
    if (status != OK)
        fprintf(stderr, "%s\n", err.message);
    system_free(system);
    return (int)status;
}
