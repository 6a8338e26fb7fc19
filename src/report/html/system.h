/* The report's section "The system". */
#ifndef REPORT_HTML_SYSTEM_H
#define REPORT_HTML_SYSTEM_H

#include "base/text.h"
#include "model/system.h"
#include "results/results.h"

/* Appends the section's body, without its heading. It needs the styles of assets/system.css. */
void page_system(Text *page, const Results *results, const System *system);

#endif
