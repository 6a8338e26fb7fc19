/* What only a check has to say: its verdict, the method, likely slips, and what was left unknown.
 */
#ifndef CHECK_FINDINGS_H
#define CHECK_FINDINGS_H

#include "check/check.h"

/* Puts them before the findings of results that have been judged. */
void add_check_findings(Check *check);

#endif
