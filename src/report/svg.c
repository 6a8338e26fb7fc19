#include "report/svg.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

/* gnuplot repeats these on most elements. Each is SVG's default, or is set once on the root. */
static const char *const inherited[] = {
    "stroke-linecap=\"butt\"",    "stroke-linejoin=\"miter\"", "stroke-width=\"1.00\"",
    "font-family=\"sans-serif\"", "font-size=\"13.00\"",       "color=\"black\"",
    "class=\"gridline\"",
};
static const char root_attributes[] =
    " stroke-linejoin='round' font-family='sans-serif' font-size='13'";

static void add_tenths(Text *out, long tenths)
{
    if (tenths < 0)
        text_add_char(out, '-');
    else if (isdigit((unsigned char)out->data[out->length - 1]))
        text_add_char(out, ' ');
    long whole = labs(tenths) / 10, rest = labs(tenths) % 10;
    if (whole || !rest)
        text_printf(out, "%ld", whole);
    if (rest)
        text_printf(out, ".%ld", rest);
}

/* "M1.00,2.00 L3.00,2.50 ..." with relative steps. Positions are rounded, so no error adds up. */
static void add_polyline(Text *out, const char *path, const char *end)
{
    long last[2] = {0, 0};
    char command = 0;
    while ((path += strcspn(path, "ML'")) < end) {
        char wanted = *path == 'M' ? 'M' : 'l';
        if (wanted == 'M' || command != 'l')
            text_add_char(out, command = wanted);
        for (int axis = 0; axis < 2 && path < end; axis++) {
            char *after = NULL;
            long position = lround(10 * strtod(path + 1, &after));
            add_tenths(out, position - (wanted == 'l' ? last[axis] : 0));
            last[axis] = position;
            path = after;
        }
    }
}

static bool is_inherited(const char *attribute)
{
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        if (starts_with(attribute, inherited[i]))
            return true;
    return false;
}

/* From the start of a name to its closing quote. Single quotes need no escape in a web page. */
static void add_attribute(Text *out, const char *name, const char *quote, const char *close)
{
    const char *value = quote + 1;
    size_t length = (size_t)(close - value);
    char mark = memchr(value, '\'', length) ? '"' : '\'';
    text_printf(out, " %.*s%c", (int)(quote - name), name, mark);
    if (starts_with(name, "d='M") && strspn(value, "ML0123456789.,- \t\n") == length)
        add_polyline(out, value, close);
    else
        for (const char *c = value; c < close; c++)
            if (*c != ' ' || !starts_with(value, "rgb("))
                text_add_char(out, *c);
    text_add_char(out, mark);
}

/* Gives the end of the tag. `drawing` is false among definitions, whose shapes are scaled up. */
static const char *add_tag(Text *out, const char *tag, bool drawing)
{
    const char *c = tag + strcspn(tag, drawing ? " \t\n>" : ">");
    text_add_bytes(out, tag, (size_t)(c - tag));
    for (;;) {
        c += strspn(c, " \t\n");
        const char *quote = c + strcspn(c, "\"'>");
        const char *close = *quote && *quote != '>' ? strchr(quote + 1, *quote) : NULL;
        if (!close) {
            text_add_bytes(out, c, (size_t)(quote - c));
            text_add(out, starts_with(tag, "<svg") ? root_attributes : "");
            text_add_char(out, '>');
            return quote + (*quote != '\0');
        }
        if (!is_inherited(c))
            add_attribute(out, c, quote, close);
        c = close + 1;
    }
}

void svg_compact(Text *out, const char *svg)
{
    bool drawing = false;
    size_t group_start = 0, group_end = 0; /* of the last <g> in `out` */
    while (*svg) {
        size_t length = strcspn(svg, "<"), before = out->length;
        if (length) {
            if (strspn(svg, " \t\n") < length || !memchr(svg, '\n', length))
                text_add_bytes(out, svg, length);
            svg += length;
        } else if (starts_with(svg, "</g>") && group_end == before && before) {
            out->data[out->length = group_start] = '\0';
            group_end = 0;
            svg += strlen("</g>");
        } else {
            bool group = starts_with(svg, "<g ");
            drawing = drawing || starts_with(svg, "</defs>");
            svg = add_tag(out, svg, drawing);
            group_start = group ? before : group_start;
            group_end = group ? out->length : 0;
        }
    }
    text_add_char(out, '\n');
}
