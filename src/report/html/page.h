/* report.html */
#ifndef REPORT_HTML_PAGE_H
#define REPORT_HTML_PAGE_H

#include "report/figures/gallery.h"

/* Appends the whole report. Unless the gallery's figures are `drawn`, it says that they are not. If
 * it is `indexed`, it links to the index. */
void page_write(Text *out, const Gallery *gallery, bool drawn, bool indexed);

#endif
