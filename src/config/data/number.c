#include "config/data/number.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

enum { GROUP = 3, EXPONENT_DIGITS = 4 };

static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (text[count] >= '0' && text[count] <= '9')
        count++;
    return count;
}

/* Copies a minus to *out, which moves on. */
static const char *read_sign(char **out, const char *text)
{
    size_t minus = starts_with(text, "−") ? strlen("−") : *text == '-';
    if (minus)
        *(*out)++ = '-';
    return text + (minus ? minus : *text == '+');
}

bool data_number_parse(DataNumber *number, const char *cell)
{
    if (strlen(cell) > NUMBER_LENGTH_LIMIT)
        return false;
    char *out = number->text;
    const char *start = read_sign(&out, cell);
    size_t whole = count_digits(start), decimals = 0, length = whole;
    number->mark = '\0';
    if (start[whole] == '.' || start[whole] == ',') {
        number->mark = start[whole];
        decimals = count_digits(start + whole + 1);
        length += 1 + decimals;
    }
    if (whole + decimals == 0 || (number->mark == ',' && !(whole && decimals)))
        return false;
    number->digits = 0;
    for (size_t i = 0; i < length; i++) {
        *out++ = (char)(i == whole ? '.' : start[i]);
        number->digits += i != whole && (number->digits || start[i] != '0');
    }
    const char *rest = start + length;
    number->may_be_grouped =
        whole && whole <= GROUP && *start != '0' && decimals == GROUP && !*rest;
    number->last_place = -(int)decimals;
    *out = '\0';
    if (!*rest || !strchr("eEdD", *rest))
        return !*rest;

    *out++ = 'e';
    const char *exponent = out;
    rest = read_sign(&out, rest + 1);
    length = count_digits(rest);
    if (!length || length > EXPONENT_DIGITS || rest[length])
        return false;
    memcpy(out, rest, length + 1);
    number->last_place += (int)strtol(exponent, NULL, 10);
    return true;
}

bool has_grouped_digits(const char *cell)
{
    char sign, *out = &sign;
    const char *at = read_sign(&out, cell);
    size_t first = count_digits(at), groups = 0;
    for (at += first; *at && strchr(",. '_", *at) && count_digits(at + 1) == GROUP; at += 1 + GROUP)
        groups++;
    if (*at == '.' || *at == ',')
        at += 1 + count_digits(at + 1);
    return first && first <= GROUP && groups && !*at;
}

size_t no_value_length(const char *text)
{
    static const char *const words[] = {
        "nan", "inf",   "infinity", "na",    "n/a",    "null",    "none",    "#N/A",
        "#NV", "#NUM!", "#NAME?",   "#REF!", "#NULL!", "#VALUE!", "#DIV/0!", "#WERT!",
    };
    size_t sign = *text == '-' || *text == '+';
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t length = strlen(words[i]);
        if (strncasecmp(text + sign, words[i], length) == 0 &&
            !isalnum((unsigned char)text[sign + length]))
            return sign + length;
    }
    return 0;
}
