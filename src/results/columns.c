#include "results/columns.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "results/format.h"

const Field order_columns[] = {
    {MEMBER(OrderFit, stated_order), FIELD_NUMBER, COLUMN_ACCURACY},
    {MEMBER(OrderFit, observed_order), FIELD_NUMBER, COLUMN_ACCURACY},
    {MEMBER(OrderFit, dt_min), FIELD_NUMBER, COLUMN_ACCURACY},
    {MEMBER(OrderFit, dt_max), FIELD_NUMBER, COLUMN_ACCURACY},
    {MEMBER(OrderFit, round_off_dt), FIELD_NUMBER, COLUMN_ACCURACY},
    {MEMBER(OrderFit, verdict), FIELD_TEXT, COLUMN_ACCURACY},
    {0},
};

static bool has_column(const Field *fields, unsigned groups, const char *name)
{
    for (const Field *field = fields; field->name; field++)
        if (field->traits & groups && strcmp(field->name, name) == 0)
            return true;
    return false;
}

static bool in_tables(unsigned groups, const char *name)
{
    static const char energy[] = "energy_";
    return has_column(record_fields, groups, name) || has_column(order_columns, groups, name) ||
           (starts_with(name, energy) &&
            has_column(quantity_fields, groups, name + strlen(energy))) ||
           strcmp(name, "cpu") == 0;
}

bool column_is_reserved(const char *name)
{
    return in_tables(ANY_COLUMN & ~COLUMN_ADDED, name) || starts_with(name, FINAL_PREFIX);
}

bool column_is_own(const char *name)
{
    static const char *const in_series[] = {"t", "energy", "state_error", "step"};
    for (size_t i = 0; i < COUNT_OF(in_series); i++)
        if (strcmp(name, in_series[i]) == 0)
            return true;
    return in_tables(ANY_COLUMN, name) || starts_with(name, FINAL_PREFIX);
}

static void add_columns(char ***columns, size_t *count, const char *name, const Field *fields)
{
    for (const Field *field = fields; field->name; field++)
        if (field->traits & ANY_COLUMN)
            *APPEND(*columns, *count) = string_printf("%s_%s", name, field->name);
}

char *column_heading(const Manifest *manifest, const char *quantity, const char *field)
{
    char *plain = string_printf("%s%s%s", quantity, *quantity ? "_" : "", field);
    bool held = false;
    for (size_t i = 0; i < manifest->parameter_count + manifest->dim; i++)
        held |= strcmp(manifest->symbols[i].column, plain) == 0;
    char *heading = string_printf("%s%s", held ? RESULT_PREFIX : "", plain);
    free(plain);
    return heading;
}

char *exponent_heading(const Manifest *manifest, size_t index, const Field *field)
{
    char *plain = exponent_column(index, field), *heading = column_heading(manifest, "", plain);
    free(plain);
    return heading;
}

char **quantity_columns(const char *quantity, size_t *count)
{
    char **columns = NULL;
    *count = 0;
    *APPEND(columns, *count) = string_copy(quantity);
    add_columns(&columns, count, quantity, quantity_fields);
    return columns;
}

char **event_columns(const char *event, size_t *count)
{
    char **columns = NULL;
    *count = 0;
    add_columns(&columns, count, event, event_fields);
    return columns;
}

char *held_column(const Symbol *parameter)
{
    return string_printf("held.%s", parameter->name);
}
