/* cmocka, with checks that say what went wrong, and scratch folders. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* the name belongs to base/status.h */

#include <math.h>
#include <string.h>

#include "base/status.h"

_Noreturn void check_failed(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);

#define CHECK(condition, ...) \
    ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK_OK(call, err) CHECK((call) == OK, "%s", (err)->message)
#define CHECK_CONTAINS(text, part) CHECK(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)
#define CHECK_NEAR(value, expected, tolerance)                                                 \
    CHECK(fabs((double)((value) - (expected))) <= (tolerance), "%s is %.17g, not %.17g +- %g", \
          #value, (double)(value), (double)(expected), (double)(tolerance))

/* A path inside a folder that is removed when the test program exits. The caller frees it. */
char *scratch_path(const char *name);

/* A path below the root of the source tree. The caller frees it. */
char *source_path(const char *relative);

#endif
