/* summary.csv and orders.csv: the tables that people and their tools read. */
#include "results/format.h"

#include <string.h>

#include "base/memory.h"
#include "results/csv.h"

/* Each table has one function for its header and its rows, so that they cannot disagree: a NULL
 * record asks for the header. */

static const Field order_columns[] = {
    {MEMBER(OrderFit, stated_order), FIELD_NUMBER, 0},
    {MEMBER(OrderFit, observed_order), FIELD_NUMBER, 0},
    {MEMBER(OrderFit, dt_min), FIELD_NUMBER, 0},
    {MEMBER(OrderFit, dt_max), FIELD_NUMBER, 0},
    {MEMBER(OrderFit, round_off_dt), FIELD_NUMBER, 0},
    {MEMBER(OrderFit, verdict), FIELD_TEXT, 0},
    {0},
};

static const Field order_keys[] = {
    {MEMBER(Record, sweep), FIELD_TEXT, 0},     {MEMBER(Record, method), FIELD_TEXT, 0},
    {MEMBER(Record, precision), FIELD_TEXT, 0}, {MEMBER(Record, summation), FIELD_TEXT, 0},
    {MEMBER(Record, events), FIELD_TEXT, 0},    {0},
};

/* Only in a summary whose times come from several CPUs. */
static const Field cpu_column[] = {{MEMBER(Record, cpu), FIELD_TEXT, 0}, {0}};

static const char final_prefix[] = "final_";

enum { ANY_COLUMN = COLUMN_KEY | COLUMN_RESULT | COLUMN_EXTRA };

bool results_column_reserved(const char *name)
{
    for (const Field *field = record_fields; field->name; field++)
        if (field->traits & ANY_COLUMN && strcmp(field->name, name) == 0)
            return true;
    for (const Field *field = order_columns; field->name; field++)
        if (strcmp(field->name, name) == 0)
            return true;
    return strcmp(name, cpu_column->name) == 0 || starts_with(name, final_prefix);
}

static void put_field(CsvWriter *csv, const Field *field, const void *owner)
{
    if (!owner) {
        csv_text(csv, field->name);
        return;
    }
    const void *member = (const char *)owner + field->offset;
    if (field->type == FIELD_NUMBER)
        csv_number(csv, *(const double *)member);
    else if (field->type == FIELD_STATUS)
        csv_text(csv, run_status_name(*(const RunStatus *)member));
    else
        csv_text(csv, *(char *const *)member);
}

/* The fields that have all of `traits`. */
static void put_fields(CsvWriter *csv, const Field *fields, unsigned traits, const void *owner)
{
    for (const Field *field = fields; field->name; field++)
        if ((field->traits & traits) == traits)
            put_field(csv, field, owner);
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
        char *name = string_printf("%s%s", final_prefix, state);
        csv_text(csv, name);
        free(name);
    }
}

static void put_summary_row(CsvWriter *csv, const Manifest *manifest, const Record *record,
                            bool with_cpu)
{
    put_fields(csv, record_fields, COLUMN_KEY, record);
    put_swept(csv, manifest, record);
    put_fields(csv, record_fields, COLUMN_RESULT, record);
    put_final(csv, manifest, record);
    put_fields(csv, record_fields, COLUMN_EXTRA, record);
    if (with_cpu)
        put_fields(csv, cpu_column, 0, record);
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
    put_summary_row(&csv, &results->manifest, NULL, with_cpu);
    for (size_t i = 0; i < results->record_count; i++)
        put_summary_row(&csv, &results->manifest, &results->records[i], with_cpu);
    return atomic_commit(&csv.file, err);
}

static void put_order_row(CsvWriter *csv, const Results *results, const OrderFit *fit)
{
    const Record *record = fit ? &results->records[fit->record] : NULL;
    put_fields(csv, order_keys, 0, record);
    put_swept(csv, &results->manifest, record);
    put_fields(csv, order_columns, 0, fit);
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
