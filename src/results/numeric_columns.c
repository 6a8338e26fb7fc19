#include "results/numeric_columns.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "results/columns.h"
#include "results/format.h"

static void add_fields(NumericColumns *columns, const Manifest *manifest, const Field *fields,
                       ColumnOwner owner, size_t index)
{
    const char *stem = owner == OF_QUANTITY ? manifest->quantities[index].name
                       : owner == OF_EVENT  ? manifest->events[index].name
                                            : "";
    for (const Field *field = fields; field->name; field++)
        if (field->type == FIELD_NUMBER && field->traits & ANY_COLUMN)
            *APPEND(columns->items, columns->count) =
                (NumericColumn){column_heading(manifest, stem, field->name), owner, index, field};
}

NumericColumns numeric_columns_new(const Manifest *manifest)
{
    NumericColumns columns = {0};
    add_fields(&columns, manifest, record_fields, OF_RECORD, 0);
    for (size_t q = 0; q < manifest->quantity_count; q++)
        add_fields(&columns, manifest, quantity_fields, OF_QUANTITY, q);
    for (size_t i = 0; i < manifest->event_count; i++)
        add_fields(&columns, manifest, event_fields, OF_EVENT, i);
    for (size_t i = 0; i < manifest->dim && i < EXPONENT_LIMIT; i++)
        for (const Field *field = exponent_fields; field->name; field++)
            *APPEND(columns.items, columns.count) =
                (NumericColumn){exponent_heading(manifest, i, field), OF_EXPONENT, i, field};
    add_fields(&columns, manifest, order_columns, OF_ORDER, 0);
    for (size_t i = 0; i < manifest->parameter_count + manifest->dim; i++) {
        const ManifestSymbol *symbol = &manifest->symbols[i];
        if (symbol->swept)
            *APPEND(columns.items, columns.count) =
                (NumericColumn){string_copy(symbol->column), OF_SWEPT_SYMBOL, i, NULL};
        if (i >= manifest->parameter_count)
            *APPEND(columns.items, columns.count) =
                (NumericColumn){string_printf("%s%s", FINAL_PREFIX, symbol->name), OF_FINAL_STATE,
                                i - manifest->parameter_count, NULL};
    }
    return columns;
}

void numeric_columns_free(NumericColumns *columns)
{
    for (size_t i = 0; i < columns->count; i++)
        free(columns->items[i].name);
    free(columns->items);
}

const NumericColumn *numeric_column_find(const NumericColumns *columns, const char *name)
{
    for (size_t i = 0; i < columns->count; i++)
        if (strcmp(columns->items[i].name, name) == 0)
            return &columns->items[i];
    return NULL;
}

double numeric_column_value(const NumericColumn *column, const Record *record, const OrderFit *fit)
{
    if (!column->field)
        return (column->owner == OF_FINAL_STATE ? record->final : record->values)[column->index];
    const void *owner = record;
    if (column->owner == OF_QUANTITY)
        owner = &record->quantities[column->index];
    else if (column->owner == OF_EVENT)
        owner = &record->firings[column->index];
    else if (column->owner == OF_EXPONENT)
        owner = column->index < record->exponent_count ? &record->exponents[column->index] : NULL;
    else if (column->owner == OF_ORDER)
        owner = fit;
    if (!owner)
        return NAN;
    double value = *(const double *)((const char *)owner + column->field->offset);
    return column->field->traits & FIELD_INSTANT ? timeline_time(record_timeline(record), value)
                                                 : value;
}

bool numeric_column_is(const NumericColumn *column, ColumnOwner owner, const char *field)
{
    return column->owner == owner && strcmp(column->field->name, field) == 0;
}
