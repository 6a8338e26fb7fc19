/* The parts of a page, and what they know of each other. Private to this folder. */
#ifndef REPORT_HTML_PARTS_H
#define REPORT_HTML_PARTS_H

#include "report/figures/gallery.h"
#include "report/html/terms.h"
#include "report/leaders.h"

/* A picture as the page has it. */
typedef struct {
    Text image, files; /* its SVG as a URL, and the links to its script and data */
    Text geometry;     /* as a URL */
    size_t number;     /* 0 if it is not on the page */
} PageFigure;

typedef struct {
    const Results *results;
    const Gallery *gallery; /* NULL on the index, and if the figures could not be drawn */
    PageFigure *figures;    /* one for each of its pictures */
    size_t rows_shown;      /* in the table of runs, which has the first records */
    TermSet *terms;
} Page;

/* Each appends to `out`. */

/* A sentence that says what was run. */
void write_summary(Text *out, const Results *results);
/* The leaders, as the items of a list. */
void write_leaders(Text *out, const Page *page, const Standings *standings);
/* What the reader must know before trusting those. */
void write_alerts(Text *out, const Page *page);
/* Counts the warnings, if there are any. It links to the findings of the report in `folder`, or of
 * this page if that is NULL. */
void write_care_link(Text *out, const Results *results, const char *folder);
void write_findings(Text *out, const Page *page);
/* A link with this text to the records that are `chosen`; only the text if none has a row. */
void write_runs_link(Text *out, const Page *page, const bool *chosen, size_t first,
                     const char *text);

/* Reads and numbers as many of the gallery's figures as fit `room` bytes. */
void page_read_figures(Page *page, size_t room);
void page_free_figures(Page *page);
/* The one that goes with the answer. */
void write_lead_figure(Text *out, const Page *page);
/* All the others, and the items of a list that link their sections. */
void write_figures(Text *out, Text *contents, const Page *page);

/* The tables take about `room` bytes each. The first sets `rows_shown`. */
void write_runs_table(Text *out, Page *page, size_t room);
void write_orders_table(Text *out, const Page *page, size_t room);

#endif
