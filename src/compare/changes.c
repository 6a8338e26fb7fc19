#include "compare/changes.h"

#include <math.h>

#include "base/memory.h"

Change *changes_add(Changes *changes, ChangeKind kind, const char *run, const char *what,
                    const char *format, ...)
{
    Text sentence = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&sentence, format, arguments);
    va_end(arguments);
    Change *change = APPEND(changes->items, changes->count);
    *change = (Change){kind, string_copy(run), string_copy(what), NAN, NAN, text_take(&sentence)};
    return change;
}

size_t changes_count(const Changes *changes, ChangeKind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < changes->count; i++)
        count += changes->items[i].kind == kind;
    return count;
}

void changes_free(Changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        free(changes->items[i].run);
        free(changes->items[i].what);
        free(changes->items[i].sentence);
    }
    free(changes->items);
    *changes = (Changes){0};
}
