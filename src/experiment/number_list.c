#include "experiment/number_list.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "experiment/experiment.h"
#include "experiment/names.h"
#include "expr/multiprecision.h"

/* Points of a range are computed to RANGE_BITS and printed to fewer digits, so that the 0.01 in
 * geomspace(0.1, 0.001, 3) is exactly that. */
enum { RANGE_BITS = 256, RANGE_DIGITS = 55, CANCELLED_BITS = 224 };

Status read_count(size_t *out, const char *text, const char *what, size_t least, size_t most,
                  Place place, Error *err)
{
    Wide value;
    if (constant_wide(&value, text, UNIT_PLAIN, place, err) != OK)
        return BAD_INPUT;
    if (value.hi != floor(value.hi) || value.hi < least || value.hi > most)
        return fail_at(err, place, "%s must be a whole number from %zu to the limit of %zu, got %s",
                       what, least, most, number_text(value.hi).text);
    *out = (size_t)value.hi;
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

static Status evaluate(mpfr_ptr out, const NumberList *list, const char *text, Error *err)
{
    return values_evaluate(out, list->system, list->overrides, (Source){NULL, text, list->place},
                           list->unit_kind, err);
}

static Status evaluate_double(double *out, const NumberList *list, const char *text, Error *err)
{
    MPFR_DECL_INIT(value, WIDE_BITS);
    Status status = evaluate(value, list, text, err);
    *out = mpfr_get_d(value, MPFR_RNDN);
    return status;
}

static bool follows_values(const NumberList *list, const Range *range)
{
    return list->system && (values_are_needed(range->first, list->unit_kind) ||
                            values_are_needed(range->last, list->unit_kind));
}

static Status check_range(Range *range, char **parts, const NumberList *list, Error *err)
{
    double first, last;
    bool sound = evaluate_double(&first, list, parts[0], err) == OK;
    sound &= evaluate_double(&last, list, parts[1], err) == OK;
    sound &= read_count(&range->count, parts[2], "the length of a range", 1,
                        EXPERIMENT_MEMBER_LIMIT, list->place, err) == OK;
    if (!sound)
        return BAD_INPUT;
    bool same_sign = (first > 0 && last > 0) || (first < 0 && last < 0);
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
    double value;
    if (evaluate_double(&value, list, item, err) != OK)
        return BAD_INPUT;
    range->first = string_copy(item);
    range->last = string_copy(item);
    return OK;
}

static void read_items(NumberList *list, const ConfigEntry *entry, Error *err)
{
    char **items;
    size_t count;
    if (config_check_commas(entry, err) != OK || config_list(&items, &count, entry, err) != OK)
        return;
    if (count > EXPERIMENT_RUN_LIMIT)
        error_add(err, entry->place, "'%s' has more than the limit of %d items; use a range",
                  entry->key, EXPERIMENT_RUN_LIMIT);
    for (size_t i = 0; i < count && count <= EXPERIMENT_RUN_LIMIT; i++) {
        Range range;
        if (read_item(&range, items[i], list, err) == OK) {
            *APPEND(list->ranges, list->range_count) = range;
            list->count += range.count;
            list->follows_values |= follows_values(list, &range);
        }
    }
    strings_free(items, count);
}

void number_list_read(NumberList *list, const ConfigEntry *entry, UnitKind unit_kind, Error *err)
{
    *list = (NumberList){.unit_kind = unit_kind, .place = entry->place};
    read_items(list, entry, err);
}

void time_list_read(NumberList *list, const ConfigEntry *entry, const System *system, Error *err)
{
    *list = (NumberList){.unit_kind = UNIT_TIME, .place = entry->place, .system = system};
    read_items(list, entry, err);
}

/* The ends of its ranges bound a list. */
Status number_list_bounds(double *least, double *most, const NumberList *list, Error *err)
{
    *least = INFINITY;
    *most = -INFINITY;
    for (size_t i = 0; i < 2 * list->range_count; i++) {
        const Range *range = &list->ranges[i / 2];
        double end;
        if (evaluate_double(&end, list, i % 2 ? range->last : range->first, err) != OK)
            return BAD_INPUT;
        *least = fmin(*least, end);
        *most = fmax(*most, end);
    }
    return OK;
}

/* Is given each point of a list in turn, with its range and its index in that. */
typedef void (*Visit)(void *context, mpfr_srcptr point, const Range *range, size_t index);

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
        visit(context, point, range, i);
    }
}

static void visit_points(const NumberList *list, Visit visit, void *context)
{
    MPFR_DECL_INIT(first, RANGE_BITS);
    MPFR_DECL_INIT(last, RANGE_BITS);
    Error checked_already = {0};
    for (size_t i = 0; i < list->range_count; i++) {
        const Range *range = &list->ranges[i];
        evaluate(first, list, range->first, &checked_already);
        visit(context, first, range, 0);
        if (range->count == 1)
            continue;
        evaluate(last, list, range->last, &checked_already);
        visit_inner_points(range, first, last, visit, context);
        visit(context, last, range, range->count - 1);
    }
}

typedef struct {
    NumberList *list;
    KeyTable *seen;
} Expansion;

static void keep_if_new(void *context, mpfr_srcptr point, const Range *range, size_t index)
{
    const char *text = index == 0 ? range->first : index + 1 == range->count ? range->last : NULL;
    Expansion *expansion = context;
    NumberList *list = expansion->list;
    char digits[RANGE_DIGITS + 32];
    mpfr_snprintf(digits, sizeof digits, "%.*Rg", RANGE_DIGITS, point);
    if (key_table_claim(expansion->seen, digits, list->count) != list->count)
        return;
    MPFR_DECL_INIT(printed, RANGE_BITS);
    mpfr_set_str(printed, digits, 10, MPFR_RNDN);
    list->values[list->count] = wide_from_mp(text ? point : printed);
    if (list->follows_values && follows_values(list, range))
        list->formulas[list->count] = text
                                          ? string_copy(text)
                                          : string_printf("no. %zu of %zu from %s to %s", index + 1,
                                                          range->count, range->first, range->last);
    list->texts[list->count++] = string_copy(text ? text : digits);
}

void number_list_expand(NumberList *list)
{
    list->texts = allocate(list->count, sizeof *list->texts);
    list->formulas = allocate(list->count, sizeof *list->formulas);
    list->values = allocate(list->count, sizeof *list->values);
    list->count = 0;
    Expansion expansion = {list, key_table_new()};
    visit_points(list, keep_if_new, &expansion);
    key_table_free(expansion.seen);
}

NumberList number_list_at(const NumberList *list, Overrides overrides)
{
    NumberList copy = *list;
    copy.overrides = overrides;
    copy.ranges = duplicate(list->ranges, list->range_count, sizeof *list->ranges);
    copy.count = 0;
    for (Range *range = copy.ranges; range < copy.ranges + copy.range_count; range++) {
        range->first = string_copy(range->first);
        range->last = string_copy(range->last);
        copy.count += range->count;
    }
    number_list_expand(&copy);
    return copy;
}

static void keep_double(void *context, mpfr_srcptr point, const Range *range, size_t index)
{
    (void)range, (void)index;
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
    strings_free(list->formulas, list->count);
    free(list->values);
    *list = (NumberList){0};
}
