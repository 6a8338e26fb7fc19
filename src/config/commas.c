/* A comma between digits, which may part two items of a list or be a decimal comma. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "config/config.h"

static const char DIGITS[] = "0123456789";

/* Whether the digits that end before text[at] are a whole number, and not the end of a fraction,
 * an exponent or a name. */
static bool follows_whole_number(const char *text, size_t at)
{
    size_t start = at;
    while (start > 0 && isdigit((unsigned char)text[start - 1]))
        start--;
    if (start == at || start == 0)
        return start < at;
    char before = text[start - 1];
    bool exponent = start > 1 && strchr("+-", before) && strchr("eE", text[start - 2]);
    bool pasted_exponent = start > 3 && strncasecmp(text + start - 4, "e−", 4) == 0;
    return before != '.' && !isalpha((unsigned char)before) && !exponent && !pasted_exponent;
}

/* "1,2" may be one number or two. "1,2,3" and "0.5,1,2" can only be lists, but not "0,01,0,02". */
static bool may_be_decimal_comma(const char *text, size_t at)
{
    const char *after = text + at + 1;
    size_t digits = strspn(after, DIGITS);
    if (digits == 0 || !follows_whole_number(text, at))
        return false;
    if (digits > 1 && after[0] == '0')
        return true;
    if (after[digits] == '.' && digits != 3)
        return false;
    const char *next = strchr(after, ','), *previous = memrchr(text, ',', at);
    return !(next && next[1] != ' ') && !(previous && previous[1] != ' ');
}

Status config_check_commas(const ConfigEntry *entry, Error *err)
{
    const char *text = entry->value;
    int depth = 0;
    for (size_t at = 0; text[at]; at++) {
        depth += (text[at] == '(' || text[at] == '[') - (text[at] == ')' || text[at] == ']');
        if (text[at] != ',' || depth != 0 || !may_be_decimal_comma(text, at))
            continue;
        int before = 0, after = (int)strspn(text + at + 1, DIGITS);
        while ((size_t)before < at && isdigit((unsigned char)text[at - before - 1]))
            before++;
        const char *left = text + at - before, *right = text + at + 1;
        return fail_at(err, entry->place,
                       "'%.*s,%.*s' in '%s' is ambiguous: a decimal comma, or a list; write "
                       "%.*s.%.*s for one number, or put a space after the comma for two",
                       before, left, after, right, entry->key, before, left, after, right);
    }
    return OK;
}
