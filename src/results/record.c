#include "results/format.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

/* An error must be this many times the reference's uncertainty to count as known. */
static const double known_margin = 10;

/* The columns of summary.csv are in this order. */
const Field record_fields[] = {
    {MEMBER(Record, index), FIELD_NUMBER, FIELD_REQUIRED},
    {MEMBER(Record, run), FIELD_TEXT, COLUMN_KEY | FIELD_REQUIRED},
    {MEMBER(Record, sweep), FIELD_TEXT, COLUMN_KEY},
    {MEMBER(Record, method), FIELD_TEXT, COLUMN_KEY},
    {MEMBER(Record, precision), FIELD_TEXT, COLUMN_KEY},
    {MEMBER(Record, summation), FIELD_TEXT, COLUMN_KEY},
    {MEMBER(Record, events), FIELD_TEXT, COLUMN_KEY},
    {MEMBER(Record, dt), FIELD_NUMBER, COLUMN_KEY},
    {MEMBER(Record, tolerance), FIELD_NUMBER, COLUMN_KEY},
    {MEMBER(Record, abs_tolerance), FIELD_NUMBER, COLUMN_KEY},
    {MEMBER(Record, case_name), FIELD_TEXT, 0},

    {MEMBER(Record, status), FIELD_STATUS, COLUMN_RESULT | FIELD_REQUIRED},
    {MEMBER(Record, note), FIELD_TEXT, COLUMN_RESULT},
    {MEMBER(Record, t_reached), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, warnings), FIELD_TEXT, COLUMN_RESULT},
    {MEMBER(Record, steps), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, rejected), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, evaluations), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, jacobians), FIELD_NUMBER, COLUMN_EXTRA},
    {MEMBER(Record, crossings), FIELD_NUMBER, COLUMN_EXTRA},

    {MEMBER(Record, seconds), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, seconds_low), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, seconds_high), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, timings), FIELD_NUMBER, 0},
    {MEMBER(Record, cpu), FIELD_TEXT, 0},

    {MEMBER(Record, conservative), FIELD_FLAG, 0},
    {MEMBER(Record, energy_initial), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, energy_final), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, energy_min), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, energy_max), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, energy_error), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, energy_drift), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, energy_trend), FIELD_TEXT, COLUMN_RESULT},
    {MEMBER(Record, energy_scale), FIELD_NUMBER, 0},
    {MEMBER(Record, energy_floor), FIELD_NUMBER, COLUMN_EXTRA},
    {MEMBER(Record, ripple), FIELD_NUMBER, 0},
    {MEMBER(Record, true_ripple), FIELD_NUMBER, 0},

    {MEMBER(Record, reference), FIELD_TEXT, COLUMN_EXTRA},
    {MEMBER(Record, reference_note), FIELD_TEXT, 0},
    {MEMBER(Record, error), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, reference_error), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, trusted_until), FIELD_NUMBER, COLUMN_RESULT},
    {MEMBER(Record, state_range), FIELD_NUMBER, 0},

    {MEMBER(Record, members), FIELD_NUMBER, COLUMN_EXTRA},
    {MEMBER(Record, members_ok), FIELD_NUMBER, COLUMN_EXTRA},
    {MEMBER(Record, energy_error_p05), FIELD_NUMBER, COLUMN_EXTRA},
    {MEMBER(Record, energy_error_p50), FIELD_NUMBER, COLUMN_EXTRA},
    {MEMBER(Record, energy_error_p95), FIELD_NUMBER, COLUMN_EXTRA},
    {0},
};

static double *empty_numbers(size_t count)
{
    double *numbers = allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = NAN;
    return numbers;
}

void record_init(Record *record, size_t value_count, size_t dim)
{
    *record = (Record){.values = empty_numbers(value_count), .final = empty_numbers(dim)};
    fields_init(record_fields, record);
}

void record_copy(Record *to, const Record *from, size_t value_count, size_t dim)
{
    *to = (Record){.values = duplicate(from->values, value_count, sizeof *from->values),
                   .final = duplicate(from->final, dim, sizeof *from->final)};
    fields_copy(record_fields, to, from);
}

void record_free(Record *record)
{
    fields_free(record_fields, record);
    free(record->values);
    free(record->final);
    *record = (Record){0};
}

void record_set(char **field, const char *text)
{
    char *copy = string_copy(text ? text : "");
    free(*field);
    *field = copy;
}

static bool stands_clear(double error, double uncertainty)
{
    return isfinite(error) && error > 0 && error > known_margin * uncertainty;
}

bool record_error_known(const Record *record)
{
    return record->status == RUN_OK && stands_clear(record->error, record->reference_error);
}

bool record_energy_error_known(const Record *record)
{
    double uncertainty = isnan(record->energy_floor) ? 0 : record->energy_floor;
    return record->status == RUN_OK && stands_clear(record->energy_error, uncertainty);
}

static json_t *numbers_to_json(const double *numbers, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, number_to_json(numbers[i]));
    return array;
}

json_t *record_to_json(const Record *record, const Manifest *manifest)
{
    json_t *json = fields_to_json(record_fields, record, json_object());
    json_object_set_new(json, "values",
                        numbers_to_json(record->values, manifest->parameter_count + manifest->dim));
    json_object_set_new(json, "final", numbers_to_json(record->final, manifest->dim));
    return json;
}

static Status read_numbers(double *numbers, size_t count, const json_t *object, const char *key,
                           Place place, Error *err)
{
    const json_t *array = json_object_get(object, key);
    bool valid = json_is_array(array) && json_array_size(array) == count;
    for (size_t i = 0; valid && i < count; i++)
        valid = number_from_json(&numbers[i], json_array_get(array, i));
    return valid ? OK : fail_at(err, place, "damaged: \"%s\" is not %zu numbers", key, count);
}

static Status check_identity(const Record *record, Place place, Error *err)
{
    if (!(record->index >= 0 && record->index < 0x1p31 && record->index == floor(record->index)))
        return fail_at(err, place, "damaged: \"index\" is not a whole number");
    /* Both become the names of files. */
    if (!record->run[0] || strpbrk(record->run, "/\n") || strpbrk(record->case_name, "/\n"))
        return fail_at(err, place, "damaged: the run or its case has no proper name");
    return OK;
}

Status record_from_json(Record *record, const json_t *json, const Manifest *manifest, Place place,
                        Error *err)
{
    size_t value_count = manifest->parameter_count + manifest->dim;
    record_init(record, value_count, manifest->dim);
    Status status = fields_from_json(record_fields, record, json, place, err);
    if (status == OK)
        status = read_numbers(record->values, value_count, json, "values", place, err);
    if (status == OK)
        status = read_numbers(record->final, manifest->dim, json, "final", place, err);
    if (status == OK)
        status = check_identity(record, place, err);
    if (status != OK)
        record_free(record);
    return status;
}
