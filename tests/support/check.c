#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/files.h"

void check_failed(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}

static char *scratch;

static void remove_scratch(void)
{
    remove_tree(scratch);
    free(scratch);
}

char *scratch_path(const char *name)
{
    if (!scratch) {
        Error err = {0};
        CHECK_OK(make_temporary_folder(&scratch, &err), &err);
        atexit(remove_scratch);
    }
    return path_join(scratch, name);
}

char *source_path(const char *relative)
{
    const char *root = getenv("PENDULAB_SOURCE");
    return path_join(root ? root : ".", relative);
}
