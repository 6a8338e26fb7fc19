#include "verdict/wording.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

NumberText to_digits(double value, int digits)
{
    NumberText out;
    snprintf(out.text, sizeof out.text, "%.*e", digits - 1, value);
    double rounded = strtod(out.text, NULL);
    char *mark = strchr(out.text, 'e');
    long exponent = mark ? strtol(mark + 1, NULL, 10) : 0;
    if (!mark || (exponent >= -4 && exponent < (digits > 6 ? digits : 6))) {
        snprintf(out.text, sizeof out.text, "%.*g", digits > 6 ? digits : 6, rounded);
    } else {
        *mark = '\0';
        snprintf(out.text, sizeof out.text, "%.*ge%ld", digits, strtod(out.text, NULL), exponent);
    }
    return out;
}

NumberText roughly(double value)
{
    return to_digits(value, 2);
}

NumberText closely(double value)
{
    return to_digits(value, 3);
}

NumberText seconds_in_words(double seconds)
{
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    size_t unit = 0;
    for (; seconds < 0.995 && unit < 3; unit++)
        seconds *= 1000;
    NumberText out;
    snprintf(out.text, sizeof out.text, "%.20s %s", roughly(seconds).text, units[unit]);
    return out;
}

const char *list_joint(size_t index, size_t count)
{
    if (index == 0)
        return "";
    return index + 1 == count ? " and " : ", ";
}

void names_add(NameList *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->names[i], name) == 0)
            return;
    if (list->count < NAMES_SHOWN)
        list->names[list->count++] = name;
    else
        list->more = true;
}

void names_write(Text *text, const NameList *list)
{
    for (size_t i = 0; i < list->count; i++)
        text_printf(text, "%s%s", list_joint(i, list->count + list->more), list->names[i]);
    if (list->more)
        text_add(text, " and others");
}
