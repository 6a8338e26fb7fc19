/* A system's formulas, typeset. */
#ifndef REPORT_HTML_SYSTEM_EQUATIONS_H
#define REPORT_HTML_SYSTEM_EQUATIONS_H

#include "model/describe/description.h"

/* `description` is in MathML. A large system's later formulas are left out, and counted. */
void page_equations(Text *page, const Description *description);

#endif
