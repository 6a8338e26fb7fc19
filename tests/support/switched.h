/* First-order equations for y that have conditions and staircases, with their closed forms. */
#ifndef TESTS_SUPPORT_SWITCHED_H
#define TESTS_SUPPORT_SWITCHED_H

#include <stddef.h>

typedef struct {
    const char *rate, *start, *duration, *exact;
} ClosedForm;

extern const ClosedForm switched_cases[];
extern const size_t switched_case_count;

#endif
