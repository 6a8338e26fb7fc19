#include "method/own/method.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

enum { NAME_LIMIT = 64 };

bool order_from_text(int *order, const char *text, int limit)
{
    char *end = NULL;
    long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > limit)
        return false;
    *order = (int)value;
    return true;
}

Status own_method_check_name(const char *name, Place place, const char *remedy, Error *err)
{
    size_t length = strlen(name);
    if (length == 0 || length > NAME_LIMIT)
        return fail_at(err, place, "a method needs a name of 1 to %d bytes; %s", NAME_LIMIT,
                       remedy);
    for (const char *c = name; *c; c++)
        if (iscntrl((unsigned char)*c) || strchr(",()[]\";#\\", *c))
            return fail_at(err, place,
                           "a list of methods cannot hold a name with a comma, bracket, double "
                           "quote, backslash, ';' or '#'; %s",
                           remedy);
    if (method_name_is_reserved(name))
        return fail_at(err, place, "'%s' is the name of a built-in method; %s", name, remedy);
    return OK;
}

Method *own_method_new(const Method *pattern)
{
    Method *method = duplicate(pattern, 1, sizeof *pattern);
    method->name = string_copy(pattern->name);
    method->family = "user";
    method->summary = string_copy(pattern->summary);
    method->source = string_copy(pattern->source);
    method->data = string_copy(pattern->data);
    method->own = pattern->own ? duplicate(pattern->own, 1, sizeof *pattern->own) : NULL;
    return method;
}

void method_free(Method *method)
{
    if (!method)
        return;
    if (method->own)
        coefficients_free(method->own);
    free(method->own);
    free((char *)method->name);
    free((char *)method->summary);
    free((char *)method->source);
    free((char *)method->data);
    free(method);
}
