#include "verdict/reading.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "verdict/lists.h"
#include "verdict/wording.h"

static bool outlasts_reference(const Record *run)
{
    return run->reference_reach < run->t_reached && strcmp(run->reference_end, "whole") != 0;
}

static const char *why_no_order(const Record *run, const OrderFit *fit)
{
    if (run->file[0])
        return "the files show none";
    if (!isnan(run->members))
        return "an ensemble shows no order";
    if (isnan(run->dt))
        return "it has no fixed step; choose the runs that do with 'sweep'";
    return fit ? fit->verdict : "too few steps";
}

static const char *why_empty(const NumericColumn *column, const Record *run, const OrderFit *fit)
{
    const char *field = column->field ? column->field->name : "";
    if (column->owner == OF_ORDER)
        return why_no_order(run, fit);
    if (starts_with(field, "seconds"))
        return "it was not timed";
    if (!isnan(run->members))
        return "an ensemble does not measure that";
    if (!strstr(field, "error") && strcmp(field, "trusted_until") != 0)
        return "it does not apply to this run";
    return run->reference_reach > 0 && outlasts_reference(run) ? "the reference ends before the run"
                                                               : "there is no reference";
}

static Reading error_reading(double error, double floor, bool known, bool partial)
{
    Reading reading = {error, error, error, NULL};
    if (!known && floor > 0)
        reading = (Reading){error, fmax(error - floor, 0), error + floor,
                            "it cannot be measured more finely"};
    if (partial)
        reading = (Reading){error, reading.low, INFINITY, "the reference ends before the run"};
    return reading;
}

Reading reading_of(const NumericColumn *column, const Record *run, const OrderFit *fit)
{
    double value = numeric_column_value(column, run, fit);
    if (run->file[0] && numeric_column_is(column, OF_ORDER, "observed_order"))
        value = run->file_order;
    if (isnan(value))
        return (Reading){NAN, NAN, NAN, why_empty(column, run, fit)};
    if (numeric_column_is(column, OF_RECORD, "error"))
        return error_reading(value, record_error_floor(run), record_error_known(run), false);
    if (numeric_column_is(column, OF_RECORD, "path_error"))
        return error_reading(value, record_path_floor(run), record_path_error_known(run),
                             outlasts_reference(run));
    if (numeric_column_is(column, OF_QUANTITY, "error")) {
        const QuantityRecord *own = &run->quantities[column->index];
        return error_reading(value, own->floor, record_quantity_error_known(run, column->index),
                             !own->conserved && outlasts_reference(run));
    }
    return (Reading){value, value, value, NULL};
}

char *reading_text(Reading reading, int digits)
{
    if (isnan(reading.value))
        return string_copy("unknown");
    if (!reading.doubt)
        return string_copy(to_digits(reading.value, digits).text);
    return isinf(reading.high) ? string_printf("at least %s", to_digits(reading.low, digits).text)
                               : string_printf("at most %s", to_digits(reading.high, digits).text);
}

const OrderFit **fits_by_record(const Results *results)
{
    const OrderFit **fits = allocate(results->record_count, sizeof(const OrderFit *));
    for (size_t i = 0; i < results->order_count; i++)
        fits[results->orders[i].record] = &results->orders[i];
    Results borrowed = *results;
    StepLists lists = step_lists_new(&borrowed, true);
    for (const StepList *list = lists.items; list < lists.items + lists.count; list++) {
        const OrderFit *fit = NULL;
        for (size_t k = 0; k < list->count && !fit; k++)
            fit = fits[list->runs[k] - results->records];
        for (size_t k = 0; k < list->count; k++)
            fits[list->runs[k] - results->records] = fit;
    }
    step_lists_free(&lists);
    return fits;
}
