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
    while (*text) {
        size_t length = printable_length(text);
        unsigned char first = (unsigned char)*text;
        if (first < 128 && escapes[first])
            text_add(page, escapes[first]);
        else if (length)
            text_add_bytes(page, text, length);
        else
            text_add_char(page, ' ');
        text += length ? length : 1;
    }
}

void html_element(Text *page, const char *tag, const char *text)
{
    text_printf(page, "<%s>", tag);
    html_text(page, text);
    text_printf(page, "</%.*s>", (int)strcspn(tag, " "), tag);
}

void html_sentence(Text *page, const char *text)
{
    char *words = string_copy(text), *rest = words;
    for (char *word; (word = strsep(&rest, " "));) {
        const char *exponent = strstr(word, "e-");
        if (exponent && isdigit((unsigned char)exponent[2]))
            html_element(page, "span class=\"whole\"", word);
        else
            html_text(page, word);
        text_add(page, rest ? " " : "");
    }
    free(words);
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

/* As an image, an SVG can run no script and its ids clash with no other's. Only what must be is
 * encoded, since base 64 would add a third. */
void html_svg_url(Text *page, const char *svg)
{
    text_add(page, "data:image/svg+xml,");
    for (const unsigned char *c = (const unsigned char *)svg; *c; c++) {
        if (isspace(*c) && c[1] && !isspace(c[1]))
            text_add_char(page, ' ');
        else if (*c > 126 || strchr("\"#%&", *c))
            text_printf(page, "%%%02X", *c);
        else if (!isspace(*c))
            text_add_char(page, (char)*c);
    }
}

void html_begin(Text *page, const char *title)
{
    text_add(
        page,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n" HTML_GENERATOR
        "\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n");
    html_element(page, "title", title);
    text_printf(page, "\n<style>\n%s</style>\n</head>\n<body>\n<main>\n",
                embedded_text("src/report/html/assets", "report.css"));
    html_element(page, "h1", title);
    text_add(page, "\n");
}

void html_end(Text *page)
{
    text_printf(page, "</main>\n<script>\n%s</script>\n</body>\n</html>\n",
                embedded_text("src/report/html/assets", "sort.js"));
}
