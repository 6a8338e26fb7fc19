#include "model/constraints/points.h"

#include <ctype.h>
#include <string.h>

static bool is_axis(char letter)
{
    return letter && strchr("xyzXYZ", letter);
}

/* Where the name has its axis: first, as in x1 and xl, or last before any number or index, as in
 * bob_x and px[2]. -1 if it has none. */
static int axis_at(const char *name)
{
    int end = (int)strcspn(name, "[");
    while (end > 1 && (isdigit((unsigned char)name[end - 1]) || name[end - 1] == '_'))
        end--;
    return is_axis(name[end - 1]) ? end - 1 : is_axis(name[0]) ? 0 : -1;
}

char axis_of(const char *name)
{
    int at = axis_at(name);
    return (char)(at < 0 ? 0 : tolower((unsigned char)name[at]));
}

bool same_point(const char *a, const char *b)
{
    int at = axis_at(a);
    return at >= 0 && at == axis_at(b) &&
           !isupper((unsigned char)a[at]) == !isupper((unsigned char)b[at]) &&
           strncmp(a, b, (size_t)at) == 0 && strcmp(a + at + 1, b + at + 1) == 0;
}
