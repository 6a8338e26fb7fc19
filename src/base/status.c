#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

void error_add(Error *err, Place place, const char *format, ...)
{
    static const char cut[] = "\n(more is left out)";
    Text line = {0};
    text_add(&line, err->count++ ? "\n" : "");
    if (place.file && place.line > 0)
        text_printf(&line, "%s:%d: ", place.file, place.line);
    else if (place.file)
        text_printf(&line, "%s: ", place.file);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&line, format, arguments);
    va_end(arguments);

    size_t used = strlen(err->message), limit = sizeof err->message - sizeof cut;
    if (used <= limit) {
        size_t kept = utf8_prefix(text_get(&line), limit - used);
        snprintf(err->message + used, sizeof err->message - used, "%.*s%s", (int)kept,
                 text_get(&line), kept < line.length ? cut : "");
    }
    text_free(&line);
}

void error_clear(Error *err)
{
    err->count = 0;
    err->message[0] = '\0';
}
