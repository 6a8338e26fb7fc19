/* Runs in words, for legends, titles and tables. */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "report/runs.h"

static void add_part(Text *label, const char *part)
{
    text_separate(label, ", ");
    text_add(label, part);
}

static bool look_alike(double a, double b, int digits)
{
    NumberText first, second;
    snprintf(first.text, sizeof first.text, "%.*g", digits, a);
    snprintf(second.text, sizeof second.text, "%.*g", digits, b);
    return strcmp(first.text, second.text) == 0;
}

int run_key_digits(const Results *results, const Record *record, RunKey key, int least)
{
    double value = run_key(record, key), below = -INFINITY, above = INFINITY;
    for (size_t i = 0; i < results->record_count; i++) {
        double other = run_key(&results->records[i], key);
        below = other < value && other > below ? other : below;
        above = other > value && other < above ? other : above;
    }
    int digits = least;
    while (digits < DBL_DIG &&
           (look_alike(value, below, digits) || look_alike(value, above, digits)))
        digits++;
    return digits;
}

/* Its dt, or its max_step if it has one. */
static void add_step(Text *label, const Results *results, const Record *record, bool as_typed)
{
    RunKey key = run_has_fixed_steps(record) ? KEY_OF_DT : KEY_OF_MAX_STEP;
    if (isnan(run_key(record, key)))
        return;
    add_part(label, key == KEY_OF_DT ? record_step_name(record) : "max_step");
    text_add(label, " = ");
    if (as_typed && record->step_formula[0])
        text_printf(label, "%.*s", (int)utf8_prefix(record->step_formula, 60),
                    record->step_formula);
    else
        text_printf(label, "%.*g", run_key_digits(results, record, key, 4), run_key(record, key));
}

static void add_setting(Text *label, const Results *results, const Record *record, bool as_typed)
{
    if (run_is_adaptive(record)) {
        text_separate(label, ", ");
        text_printf(label, "tolerance %.*g", run_key_digits(results, record, KEY_OF_TOLERANCE, 3),
                    record->tolerance);
    }
    if (run_has_own_abs_tolerance(record))
        text_printf(label, " (absolute %.*g)",
                    run_key_digits(results, record, KEY_OF_ABS_TOLERANCE, 3),
                    record->abs_tolerance);
    add_step(label, results, record, as_typed);
}

static void add_case(Text *label, const Results *results, const Record *record)
{
    const Manifest *manifest = &results->manifest;
    for (size_t i = 0; i < manifest->parameter_count + manifest->dim; i++) {
        const ManifestSymbol *symbol = &manifest->symbols[i];
        if (!symbol->swept || isnan(record->values[i]))
            continue;
        text_separate(label, ", ");
        text_printf(label, "%s%s = %.*g%s%s", symbol->name,
                    i < manifest->parameter_count ? "" : "(0)",
                    run_key_digits(results, record, (RunKey)i, 5), record->values[i],
                    *symbol->unit ? " " : "", symbol->unit);
    }
}

char *run_naming(const Results *results, const Record *record, unsigned ways)
{
    Text label = {0};
    if (ways & BY_METHOD)
        add_part(&label, record->method);
    else if (ways & BY_FAMILY)
        text_printf(&label, "%s methods", run_family(results, record));
    if (ways & (BY_SETTING | BY_TYPED_SETTING))
        add_setting(&label, results, record, !(ways & BY_SETTING));
    else if (ways & BY_CONTROL)
        add_part(&label, run_is_adaptive(record) ? "adaptive" : "fixed steps");
    if (ways & BY_ABS_TOLERANCE) {
        text_separate(&label, ", ");
        text_printf(&label, "absolute %.*g",
                    run_key_digits(results, record, KEY_OF_ABS_TOLERANCE, 3),
                    record->abs_tolerance);
    }
    if (ways & BY_MAX_STEP && run_is_adaptive(record))
        add_step(&label, results, record, false);
    if (ways & BY_PRECISION)
        add_part(&label, record->precision);
    if (ways & BY_SUMMATION)
        add_part(&label, record->summation);
    if (ways & BY_EVENTS)
        add_part(&label, strcmp(record->events, "locate") ? "events ignored" : "events located");
    if (ways & BY_STABILISE && record_is_stabilised(record))
        add_part(&label, record->stabilise);
    else if (ways == BY_STABILISE)
        add_part(&label, "no cure");
    if (ways & BY_CASE)
        add_case(&label, results, record);
    return text_take(&label);
}

char *runs_naming_part(Runs part, Runs all, unsigned ways)
{
    Text label = {0};
    char *name = run_naming(part.results, part.items[0], ways);
    text_add(&label, name);
    free(name);
    int low = INT_MAX, high = 0;
    for (size_t i = 0; i < part.count; i++) {
        int order = run_stated_order(part.results, part.items[i]);
        low = order < low ? order : low;
        high = order > high ? order : high;
    }
    Runs alike = runs_like(all, part.items[0], ways);
    if (alike.count > part.count) {
        text_separate(&label, ", ");
        text_printf(&label,
                    !low         ? "the rest"
                    : low < high ? "orders %d to %d"
                                 : "order %d",
                    low, high);
    }
    runs_free(&alike);
    return text_take(&label);
}
