/* The tables of parameters, starts and cases. */
#ifndef REPORT_HTML_SYSTEM_VALUES_H
#define REPORT_HTML_SYSTEM_VALUES_H

#include "model/describe/description.h"
#include "report/html/system/cases.h"

/* `description` is in MathML. */
void page_values(Text *page, const Results *results, const Description *description,
                 const RunCases *cases);

#endif
