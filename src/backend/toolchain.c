#include "backend/toolchain.h"

#include <pthread.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/process.h"

/* No -ffast-math, and no contraction but what the source asks for. Packing scalar code into vectors
 * (SLP) only lengthens a stepper's chain of dependent operations. */
static const char common_flags[] = "-std=gnu11 -O2 -fPIC -fvisibility=hidden -ffp-contract=off "
                                   "-fno-math-errno -fno-trapping-math -fno-tree-slp-vectorize";

/* The first that the compiler accepts is used. */
static const char *const cpu_flags[] = {" -march=native -mprefer-vector-width=512", " -mcpu=native",
                                        ""};

typedef struct {
    char **items;
    size_t count;
} Words;

static void add_words(Words *words, const char *line)
{
    for (size_t length; *(line += strspn(line, " \t")); line += length) {
        length = strcspn(line, " \t");
        *APPEND(words->items, words->count) = string_printf("%.*s", (int)length, line);
    }
}

int toolchain_run_with(const Toolchain *toolchain, const char *flags, const char *const *arguments,
                       const char *scratch, Text *output)
{
    Words argv = {0};
    add_words(&argv, toolchain->command);
    add_words(&argv, toolchain->own_flags);
    add_words(&argv, flags);
    for (; *arguments; arguments++)
        *APPEND(argv.items, argv.count) = string_copy(*arguments);
    add_words(&argv, toolchain->user_flags);
    *APPEND(argv.items, argv.count) = NULL;
    char *setting = scratch ? string_printf("TMPDIR=%s", scratch) : NULL;
    int code = process_run_with(setting, (const char *const *)argv.items, NULL, output);
    free(setting);
    strings_free(argv.items, argv.count);
    return code;
}

int toolchain_run(const Toolchain *toolchain, const char *const *arguments, const char *scratch,
                  Text *output)
{
    return toolchain_run_with(toolchain, "", arguments, scratch, output);
}

/* The rest of the line that follows `key`, without the `skipped` characters around it. */
static char *line_after(const char *text, const char *key, const char *skipped)
{
    const char *start = strstr(text, key);
    if (!start)
        return NULL;
    start += strlen(key);
    start += strspn(start, skipped);
    size_t length = strcspn(start, "\n");
    while (length > 0 && strchr(skipped, start[length - 1]))
        length--;
    return string_printf("%.*s", (int)length, start);
}

static char *cpu_name(void)
{
    Text info = {0};
    Error ignored = {0};
    file_read(&info, "/proc/cpuinfo", 1 << 14, &ignored);
    char *name = line_after(text_get(&info), "model name", " \t:");
    text_free(&info);
    struct utsname system;
    return name ? name : string_copy(uname(&system) == 0 ? system.machine : "unknown");
}

/* `macros` is all that the compiler predefines: its version and the CPU's instruction sets. */
static void describe(Toolchain *toolchain, const char *macros)
{
    toolchain->clang = strstr(macros, "#define __clang__ ");
    toolchain->sanitized = strstr(toolchain->user_flags, "-fsanitize");
    toolchain->fma = strstr(macros, "#define __FMA__ ") ||
                     strstr(macros, "#define __FP_FAST_FMA ") ||
                     strstr(macros, "#define __ARM_FEATURE_FMA ");
    toolchain->vector_bytes = strstr(macros, "#define __AVX512F__ ") ? 64
                              : strstr(macros, "#define __AVX2__ ")  ? 32
                                                                     : 16;
    char *version = line_after(macros, "#define __VERSION__", " \"");
    toolchain->version =
        string_printf("%s%s", toolchain->clang ? "" : "gcc ", version ? version : "?");
    free(version);
    toolchain->flags = string_printf("%s%s%s", toolchain->own_flags,
                                     *toolchain->user_flags ? " " : "", toolchain->user_flags);
    toolchain->cpu = cpu_name();
    char *all = string_printf("%s\n%s\n%s\n%s", toolchain->command, toolchain->flags,
                              toolchain->cpu, macros);
    toolchain->identity = string_copy(digest_of(all, strlen(all)).hex);
    free(all);
}

static Toolchain found;
static Error why_not;

static void find_toolchain(void)
{
    const char *command = getenv("CC"), *flags = getenv("PENDULAB_CFLAGS");
    found.command = string_copy(command && command[strspn(command, " \t")] ? command : "cc");
    found.user_flags = string_copy(flags ? flags : "");
    Text output = {0};
    int code = 1;
    for (size_t i = 0; i < COUNT_OF(cpu_flags) && code > 0; i++) {
        free(found.own_flags);
        found.own_flags = string_printf("%s%s", common_flags, cpu_flags[i]);
        text_free(&output);
        code = toolchain_run(&found, (const char *[]){"-dM", "-E", "-xc", "/dev/null", NULL}, NULL,
                             &output);
    }
    if (code == 0)
        describe(&found, text_get(&output));
    else
        error_add(
            &why_not, (Place){0},
            "the C compiler '%s' %s%s\npendulab compiles each system for your CPU. Install a "
            "compiler (on Debian or Ubuntu: sudo apt install gcc libc6-dev), or name one in CC.",
            found.command, code == PROCESS_NOT_STARTED ? "was not found" : "does not work:\n",
            text_get(&output));
    text_free(&output);
}

Status toolchain_get(const Toolchain **out, Error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_toolchain);
    *out = why_not.count ? NULL : &found;
    if (!*out && interrupted())
        return fail(err, INTERRUPTED, "interrupted");
    return *out ? OK : fail(err, FAILED, "%s", why_not.message);
}
