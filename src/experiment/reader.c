#include "experiment/reader.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { QUOTE_LIMIT = 60 };

void reader_warn(ExperimentReader *reader, Place place, const char *format, ...)
{
    Text *out = &reader->warnings;
    text_separate(out, "\n");
    text_add(out, place.file ? place.file : reader->experiment->config->file);
    if (place.line > 0)
        text_printf(out, ":%d", place.line);
    text_add(out, ": warning: ");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(out, format, arguments);
    va_end(arguments);
}

bool warn_of_degrees(ExperimentReader *reader, const Symbol *symbol, const char *text, double value,
                     Place place)
{
    static const char *const deliberate[] = {"deg", "°", "º", "rad", "pi", "π"};
    const double full_turn = 6.3; /* with room for a rounded 2 pi */
    if (!symbol->angle || fabs(value) <= full_turn)
        return false;
    for (size_t i = 0; i < COUNT_OF(deliberate); i++)
        if (strcasestr(text, deliberate[i]))
            return false;
    reader_warn(reader, place,
                "%s = %g is more than a full turn, since angles are in radians; write '%g deg' "
                "for degrees",
                symbol->name, value, value);
    return true;
}

void report_unknown(Error *err, Place place, const char *what, Suggestion suggestion,
                    const char *remedy)
{
    int shown = (int)utf8_prefix(suggestion.word, QUOTE_LIMIT);
    if (suggestion.best)
        error_add(err, place, "unknown %s '%.*s'; did you mean '%s'?", what, shown, suggestion.word,
                  suggestion.best);
    else
        error_add(err, place, "unknown %s '%.*s'; %s", what, shown, suggestion.word, remedy);
}

size_t report_once(const ExperimentReader *reader, Error *faults)
{
    Error *err = reader->err;
    size_t count = 0;
    for (char *message = faults->message, *end; message; message = end) {
        end = strchr(message, '\n');
        while (end && end[1] == ' ') /* an indented line belongs to the message above it */
            end = strchr(end + 1, '\n');
        if (end)
            *end++ = '\0';
        if (!strstr(err->message, message)) {
            error_add(err, (Place){0}, "%s", message);
            count++;
        }
    }
    error_clear(faults);
    return count;
}

void report_duplicate(Error *err, const ConfigEntry *entry, const ConfigEntry *first)
{
    error_add(err, entry->place,
              "duplicate key '%s', first set as '%s' on line %d; keep one of them", entry->key,
              first->key, first->place.line);
}
