/* The only way that text enters a web page, and what the pages share. */
#ifndef REPORT_HTML_HTML_H
#define REPORT_HTML_HTML_H

#include "base/text.h"

/* Marks the pages that this program may overwrite. */
#define HTML_GENERATOR "<meta name=\"generator\" content=\"pendulab\">"

/* Safe in an element and in a double-quoted attribute. */
void html_text(Text *page, const char *text);
/* <tag>text</tag>. `tag` may carry attributes. */
void html_element(Text *page, const char *tag, const char *text);
/* A relative path, for a double-quoted attribute. */
void html_path(Text *page, const char *path);
/* The contents of an SVG file from gnuplot as a URL, for a double-quoted attribute. */
void html_svg_url(Text *page, const char *svg);

/* Up to and including the page's heading, and from there on. `contents` is the items of the list
 * that stays in reach, or NULL for none. */
void html_begin(Text *page, const char *title, const char *contents);
void html_end(Text *page);

#endif
