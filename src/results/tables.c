/* summary.csv and orders.csv: the tables that people and their tools read. */
#include "results/format.h"

#include <string.h>

#include "base/memory.h"
#include "results/columns.h"
#include "results/csv.h"

/* Each table has one function for its header and its rows, so that they cannot disagree: a NULL
 * record asks for the header. */

static const Field order_keys[] = {
    {MEMBER(Record, sweep), FIELD_TEXT, 0},     {MEMBER(Record, method), FIELD_TEXT, 0},
    {MEMBER(Record, precision), FIELD_TEXT, 0}, {MEMBER(Record, summation), FIELD_TEXT, 0},
    {MEMBER(Record, events), FIELD_TEXT, 0},    {0},
};

static const Field added_order_keys[] = {{MEMBER(Record, stabilise), FIELD_TEXT, 0}, {0}};

/* Only in a summary whose times come from several CPUs. */
static const Field cpu_column[] = {{MEMBER(Record, cpu), FIELD_TEXT, 0}, {0}};

static void put_field(CsvWriter *csv, const Field *field, const void *owner)
{
    const void *member = (const char *)owner + field->offset;
    if (field->traits & FIELD_INSTANT)
        csv_number(csv, timeline_time(record_timeline(owner), *(const double *)member));
    else if (field->type == FIELD_NUMBER)
        csv_number(csv, *(const double *)member);
    else if (field->type == FIELD_STATUS)
        csv_text(csv, run_status_name(*(const RunStatus *)member));
    else
        csv_text(csv, *(char *const *)member);
}

static void put_heading(CsvWriter *csv, const Manifest *manifest, const char *quantity,
                        const Field *field)
{
    char *name = column_heading(manifest, quantity, field->name);
    csv_text(csv, name);
    free(name);
}

/* The fields in any of these groups, or all if that is 0. `quantity` is "" unless they are its. */
static void put_fields(CsvWriter *csv, const Manifest *manifest, const char *quantity,
                       const Field *fields, unsigned groups, const void *owner)
{
    for (const Field *field = fields; field->name; field++) {
        if (groups && !(field->traits & groups))
            continue;
        if (owner)
            put_field(csv, field, owner);
        else
            put_heading(csv, manifest, quantity, field);
    }
}

static void put_quantity(CsvWriter *csv, const Manifest *manifest, size_t quantity, unsigned groups,
                         const Record *record)
{
    put_fields(csv, manifest, manifest->quantities[quantity].name, quantity_fields, groups,
               record ? &record->quantities[quantity] : NULL);
}

static void put_swept(CsvWriter *csv, const Manifest *manifest, const Record *record)
{
    for (size_t i = 0; i < manifest->parameter_count + manifest->dim; i++) {
        if (!manifest->symbols[i].swept)
            continue;
        if (record)
            csv_number(csv, record->values[i]);
        else
            csv_text(csv, manifest->symbols[i].column);
    }
}

static void put_final(CsvWriter *csv, const Manifest *manifest, const Record *record)
{
    for (size_t i = 0; i < manifest->dim; i++) {
        if (record) {
            csv_number(csv, record->final[i]);
            continue;
        }
        const char *state = manifest->symbols[manifest->parameter_count + i].name;
        char *name = string_printf("%s%s", FINAL_PREFIX, state);
        csv_text(csv, name);
        free(name);
    }
}

static void put_exponents(CsvWriter *csv, const Manifest *manifest, const Record *record,
                          size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (const Field *field = exponent_fields; field->name; field++) {
            char *heading = record ? NULL : exponent_heading(manifest, i, field);
            if (record && i < record->exponent_count)
                put_field(csv, field, &record->exponents[i]);
            else
                csv_text(csv, heading ? heading : "");
            free(heading);
        }
}

static void put_summary_row(CsvWriter *csv, const Manifest *manifest, const Record *record,
                            size_t exponents, bool with_cpu)
{
    for (unsigned group = COLUMN_KEY; group <= COLUMN_ADDED; group *= 2) {
        put_fields(csv, manifest, "", record_fields, group, record);
        put_quantity(csv, manifest, ENERGY, group, record);
        if (group == COLUMN_KEY)
            put_swept(csv, manifest, record);
        if (group == COLUMN_ACCURACY)
            put_final(csv, manifest, record);
    }
    for (size_t i = ENERGY + 1; i < manifest->quantity_count; i++)
        put_quantity(csv, manifest, i, ANY_COLUMN, record);
    for (size_t i = 0; i < manifest->event_count; i++)
        put_fields(csv, manifest, manifest->events[i].name, event_fields, ANY_COLUMN,
                   record ? &record->firings[i] : NULL);
    put_exponents(csv, manifest, record, exponents);
    if (with_cpu)
        put_fields(csv, manifest, "", cpu_column, 0, record);
    csv_end_row(csv);
}

bool results_mix_cpus(const Results *results)
{
    const char *first = NULL;
    for (size_t i = 0; i < results->record_count; i++) {
        const char *cpu = results->records[i].cpu;
        if (cpu[0] && !first)
            first = cpu;
        else if (cpu[0] && strcmp(cpu, first) != 0)
            return true;
    }
    return false;
}

Status summary_write(const Results *results, const char *path, Error *err)
{
    CsvWriter csv;
    Status status = csv_open(&csv, path, err);
    if (status != OK)
        return status;
    bool with_cpu = results_mix_cpus(results);
    size_t exponents = 0;
    for (size_t i = 0; i < results->record_count; i++)
        if (results->records[i].exponent_count > exponents)
            exponents = results->records[i].exponent_count;
    put_summary_row(&csv, &results->manifest, NULL, exponents, with_cpu);
    for (size_t i = 0; i < results->record_count; i++)
        put_summary_row(&csv, &results->manifest, &results->records[i], exponents, with_cpu);
    return atomic_commit(&csv.file, err);
}

static void put_order_row(CsvWriter *csv, const Results *results, const OrderFit *fit)
{
    const Record *record = fit ? &results->records[fit->record] : NULL;
    put_fields(csv, &results->manifest, "", order_keys, 0, record);
    put_swept(csv, &results->manifest, record);
    put_fields(csv, &results->manifest, "", order_columns, 0, fit);
    put_fields(csv, &results->manifest, "", added_order_keys, 0, record);
    csv_end_row(csv);
}

Status orders_write(const Results *results, const char *path, Error *err)
{
    CsvWriter csv;
    Status status = csv_open(&csv, path, err);
    if (status != OK)
        return status;
    put_order_row(&csv, results, NULL);
    for (size_t i = 0; i < results->order_count; i++)
        put_order_row(&csv, results, &results->orders[i]);
    return atomic_commit(&csv.file, err);
}
