#include "report/html/html.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "plot/characters.h"

void html_text(Text *page, const char *text)
{
    static const char *const escapes[128] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\n'] = "\n"};
    text_add_printable(page, text, escapes);
}

void html_element(Text *page, const char *tag, const char *text)
{
    text_printf(page, "<%s>", tag);
    html_text(page, text);
    text_printf(page, "</%.*s>", (int)strcspn(tag, " "), tag);
}

void html_path(Text *page, const char *path)
{
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        if (isalnum(*c) || strchr("-._/", *c))
            text_add_char(page, (char)*c);
        else
            text_printf(page, "%%%02X", *c);
    }
}

/* The length of what gnuplot writes at `at` that changes nothing: an empty group, which may be a
 * third of its file. */
static size_t idle_length(const char *at)
{
    if (!starts_with(at, "\n<g fill="))
        return 0;
    const char *next = strchrnul(at + 1, '\n');
    return next[-1] == '>' && starts_with(next, "\n</g>\n") ? (size_t)(next - at) + strlen("\n</g>")
                                                            : 0;
}

/* As an image, an SVG can run no script and its ids clash with no other's. Only what must be is
 * encoded, since base 64 would add a third. */
void html_svg_url(Text *page, const char *svg)
{
    text_add(page, "data:image/svg+xml,");
    for (const char *at = svg; *at; at++) {
        const char *plain = at; /* most of it, copied at once */
        while (*at > ' ' && *at < 127 && *at != '"' && *at != '#' && *at != '%' && *at != '&')
            at++;
        text_add_bytes(page, plain, (size_t)(at - plain));
        if (!*at)
            break;
        for (size_t idle; (idle = idle_length(at));)
            at += idle;
        unsigned char c = (unsigned char)*at;
        if (isspace(c) && at[1] && !isspace((unsigned char)at[1]))
            text_add_char(page, ' ');
        else if (c > 126 || strchr("\"#%&", c))
            text_printf(page, "%%%02X", c);
        else if (!isspace(c))
            text_add_char(page, *at);
    }
}

static void add_assets(Text *page, const char *ending)
{
    for (size_t i = 0; i < embedded_file_count; i++)
        if (strcmp(embedded_files[i].folder, "src/report/html/assets") == 0 &&
            ends_with(embedded_files[i].name, ending))
            text_add(page, embedded_files[i].text);
}

void html_begin(Text *page, const char *title, const char *contents)
{
    text_add(
        page,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n" HTML_GENERATOR
        "\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n");
    html_element(page, "title", title);
    text_add(page, "\n<style>\n");
    add_assets(page, ".css");
    text_add(page, "</style>\n</head>\n<body>\n");
    if (contents)
        text_printf(page, "<nav aria-label=\"Contents\"><ul>\n%s</ul></nav>\n", contents);
    text_add(page, "<main id=\"answer\">\n");
    html_element(page, "h1", title);
    text_add(page, "\n");
}

/* The scripts share one scope, and each waits for DOMContentLoaded, so their order is free. */
void html_end(Text *page)
{
    text_add(page, "</main>\n<script>\n\"use strict\";\n");
    add_assets(page, ".js");
    text_add(page, "</script>\n</body>\n</html>\n");
}
