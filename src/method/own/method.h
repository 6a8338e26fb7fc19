/* What users' methods share, whether they come from a section or from a C file. */
#ifndef METHOD_OWN_METHOD_H
#define METHOD_OWN_METHOD_H

#include "method/method.h"

/* False, leaving *order alone, unless `text` is a whole number from 1 to `limit`. */
bool order_from_text(int *order, const char *text, int limit);

/* BAD_INPUT, at `place`, unless a sweep's list can hold the name and no built-in has it. The
 * message ends with `remedy`. */
Status own_method_check_name(const char *name, Place place, const char *remedy, Error *err);

/* Copies `pattern` and its strings, and takes over its coefficients. Release with method_free. */
Method *own_method_new(const Method *pattern);

#endif
