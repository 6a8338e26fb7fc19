/* The words that a page explains. Each use links to the page's list of them, and terms.js shows the
 * explanation in place. */
#ifndef REPORT_HTML_TERMS_H
#define REPORT_HTML_TERMS_H

#include "base/text.h"

enum { MOST_TERMS = 128 };

/* Those that a page has used. Start from {0}. */
typedef struct {
    bool used[MOST_TERMS];
} TermSet;

/* The scope of a column's heading. That of a word in a cell is its column's term. */
#define HEADING_SCOPE "heading"

/* Appends `shown`, as a link to the explanation of `word` if there is one. Gives whether there is.
 */
bool terms_link(Text *page, TermSet *terms, const char *scope, const char *word, const char *shown);
/* Appends plain text, with the first use of each term linked, and no break in gsl-rk4 or 1e-9. */
void terms_sentence(Text *page, TermSet *terms, const char *sentence);
/* Appends the list of those that were used. */
void terms_list(Text *page, const TermSet *terms);

#endif
