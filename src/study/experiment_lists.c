#include "study/experiment_lists.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "study/experiment.h"
#include "study/experiment_names.h"

/* Points of a range are computed to RANGE_BITS and printed to fewer digits, so that the 0.01 in
 * geomspace(0.1, 0.001, 3) is exactly that. */
enum { RANGE_BITS = 256, RANGE_DIGITS = 55, CANCELLED_BITS = 224 };

static const char DIGITS[] = "0123456789";

Status read_count(size_t *out, const char *text, const char *what, size_t least, size_t most,
                  Place place, Error *err)
{
    Wide value;
    if (constant_wide(&value, text, QUANTITY_PLAIN, place, err) != OK)
        return BAD_INPUT;
    if (value.hi != floor(value.hi) || value.hi < least || value.hi > most)
        return fail_at(err, place, "%s must be a whole number from %zu to the limit of %zu, got %s",
                       what, least, most, number_text(value.hi).text);
    *out = (size_t)value.hi;
    return OK;
}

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

static Status check_commas(const ConfigEntry *entry, Error *err)
{
    const char *text = entry->value;
    int depth = 0;
    for (size_t at = 0; text[at]; at++) {
        depth += (text[at] == '(') - (text[at] == ')');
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

/* The text between the brackets of `function(...)`, which the caller frees, or NULL. */
static char *call_arguments(const char *item, const char *function)
{
    if (strncasecmp(item, function, strlen(function)) != 0)
        return NULL;
    const char *open = item + strlen(function);
    open += strspn(open, " ");
    if (*open != '(' || !ends_with(open, ")"))
        return NULL;
    return string_printf("%.*s", (int)strlen(open) - 2, open + 1);
}

static Status check_range(Range *range, char **parts, const NumberList *list, Error *err)
{
    Wide first, last;
    bool sound = constant_wide(&first, parts[0], list->quantity, list->place, err) == OK;
    sound &= constant_wide(&last, parts[1], list->quantity, list->place, err) == OK;
    sound &= read_count(&range->count, parts[2], "the length of a range", 1,
                        EXPERIMENT_MEMBER_LIMIT, list->place, err) == OK;
    if (!sound)
        return BAD_INPUT;
    bool same_sign = (first.hi > 0 && last.hi > 0) || (first.hi < 0 && last.hi < 0);
    if (range->geometric && !same_sign)
        return fail_at(err, list->place,
                       "geomspace cannot reach or cross zero; give two ends of one sign, or use "
                       "linspace");
    range->first = string_copy(parts[0]);
    range->last = string_copy(parts[range->count > 1]);
    return OK;
}

static Status read_range(Range *range, const char *arguments, const NumberList *list, Error *err)
{
    const char *function = range->geometric ? "geomspace" : "linspace";
    ConfigEntry call = {.key = (char *)function, .value = (char *)arguments, .place = list->place};
    char **parts;
    size_t count;
    Status status = config_list(&parts, &count, &call, err);
    if (status == OK && count != 3)
        status = fail_at(err, list->place,
                         "%s takes 3 arguments, got %zu; write %s(first, last, count), with "
                         "decimal points and not decimal commas",
                         function, count, function);
    if (status == OK)
        status = check_range(range, parts, list, err);
    strings_free(parts, count);
    return status;
}

static Status read_item(Range *range, const char *item, const NumberList *list, Error *err)
{
    char *arguments = call_arguments(item, "geomspace");
    *range = (Range){.count = 1, .geometric = arguments != NULL};
    if (!arguments)
        arguments = call_arguments(item, "linspace");
    if (arguments) {
        Status status = read_range(range, arguments, list, err);
        free(arguments);
        return status;
    }
    if (strcasestr(item, "space(") || strcasestr(item, "range("))
        return fail_at(err, list->place,
                       "'%.*s' is not a range; write linspace(first, last, count) or "
                       "geomspace(first, last, count) as an item by itself",
                       (int)utf8_prefix(item, 60), item);
    Wide value;
    if (constant_wide(&value, item, list->quantity, list->place, err) != OK)
        return BAD_INPUT;
    range->first = string_copy(item);
    range->last = string_copy(item);
    return OK;
}

void number_list_read(NumberList *list, const ConfigEntry *entry, Quantity quantity, Error *err)
{
    *list = (NumberList){.quantity = quantity, .place = entry->place};
    char **items;
    size_t count;
    if (check_commas(entry, err) != OK || config_list(&items, &count, entry, err) != OK)
        return;
    if (count > EXPERIMENT_RUN_LIMIT)
        error_add(err, entry->place, "'%s' has more than the limit of %d items; use a range",
                  entry->key, EXPERIMENT_RUN_LIMIT);
    for (size_t i = 0; i < count && count <= EXPERIMENT_RUN_LIMIT; i++) {
        Range range;
        if (read_item(&range, items[i], list, err) == OK) {
            *APPEND(list->ranges, list->range_count) = range;
            list->count += range.count;
        }
    }
    strings_free(items, count);
}

/* Is given each point of a list in turn, with the text that it was typed as, if any. */
typedef void (*Visit)(void *context, mpfr_srcptr point, const char *text);

static void visit_inner_points(const Range *range, mpfr_srcptr first, mpfr_srcptr last, Visit visit,
                               void *context)
{
    MPFR_DECL_INIT(point, RANGE_BITS);
    MPFR_DECL_INIT(stride, RANGE_BITS);
    if (range->geometric) {
        mpfr_div(stride, last, first, MPFR_RNDN);
        mpfr_rootn_ui(stride, stride, range->count - 1, MPFR_RNDN);
    } else {
        mpfr_sub(stride, last, first, MPFR_RNDN);
        mpfr_div_ui(stride, stride, range->count - 1, MPFR_RNDN);
    }
    mpfr_set(point, first, MPFR_RNDN);
    for (size_t i = 1; i + 1 < range->count; i++) {
        if (range->geometric) {
            mpfr_mul(point, point, stride, MPFR_RNDN);
        } else {
            mpfr_mul_ui(point, stride, i, MPFR_RNDN);
            mpfr_add(point, point, first, MPFR_RNDN);
            /* What is left where a range crosses zero is rounding. */
            if (mpfr_regular_p(point) && mpfr_regular_p(first) &&
                mpfr_get_exp(point) < mpfr_get_exp(first) - CANCELLED_BITS)
                mpfr_set_zero(point, 1);
        }
        visit(context, point, NULL);
    }
}

static void visit_points(const NumberList *list, Visit visit, void *context)
{
    MPFR_DECL_INIT(first, RANGE_BITS);
    MPFR_DECL_INIT(last, RANGE_BITS);
    Error checked_already = {0};
    for (size_t i = 0; i < list->range_count; i++) {
        const Range *range = &list->ranges[i];
        constant_evaluate(first, range->first, list->quantity, list->place, &checked_already);
        visit(context, first, range->first);
        if (range->count == 1)
            continue;
        constant_evaluate(last, range->last, list->quantity, list->place, &checked_already);
        visit_inner_points(range, first, last, visit, context);
        visit(context, last, range->last);
    }
}

typedef struct {
    NumberList *list;
    KeyTable *seen;
} Expansion;

static void keep_if_new(void *context, mpfr_srcptr point, const char *text)
{
    Expansion *expansion = context;
    NumberList *list = expansion->list;
    char digits[RANGE_DIGITS + 32];
    mpfr_snprintf(digits, sizeof digits, "%.*Rg", RANGE_DIGITS, point);
    if (key_table_claim(expansion->seen, digits, list->count) != list->count)
        return;
    MPFR_DECL_INIT(printed, RANGE_BITS);
    mpfr_set_str(printed, digits, 10, MPFR_RNDN);
    list->values[list->count] = wide_from_mp(text ? point : printed);
    list->texts[list->count++] = string_copy(text ? text : digits);
}

void number_list_expand(NumberList *list)
{
    list->texts = allocate(list->count, sizeof *list->texts);
    list->values = allocate(list->count, sizeof *list->values);
    list->count = 0;
    Expansion expansion = {list, key_table_new()};
    visit_points(list, keep_if_new, &expansion);
    key_table_free(expansion.seen);
}

static void keep_double(void *context, mpfr_srcptr point, const char *text)
{
    (void)text;
    double **next = context;
    *(*next)++ = mpfr_get_d(point, MPFR_RNDN);
}

double *number_list_doubles(const NumberList *list)
{
    double *values = allocate(list->count, sizeof *values), *next = values;
    visit_points(list, keep_double, &next);
    return values;
}

void number_list_free(NumberList *list)
{
    for (size_t i = 0; i < list->range_count; i++) {
        free(list->ranges[i].first);
        free(list->ranges[i].last);
    }
    free(list->ranges);
    strings_free(list->texts, list->count);
    free(list->values);
    *list = (NumberList){0};
}
