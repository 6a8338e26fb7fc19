/* report.html */
#ifndef REPORT_HTML_PAGE_H
#define REPORT_HTML_PAGE_H

#include "report/figures/gallery.h"

/* Appends the whole report. Unless the gallery's figures are `drawn`, it says that they are not. */
void page_write(Text *page, const Gallery *gallery, bool drawn);

/* Appends a sentence that says what was run. */
void page_summary(Text *page, const Results *results);
/* Appends it as an item of a list. */
void page_finding(Text *page, const Finding *finding);
/* Appends the sortable tables, each within about `budget` bytes. */
void page_runs_table(Text *page, const Results *results, size_t budget);
void page_orders_table(Text *page, const Results *results, size_t budget);

#endif
