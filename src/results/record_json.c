/* A record as a line of records.jsonl. The energy's keys stand among the record's own, and the
 * other quantities are a list. */
#include "results/format.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

typedef struct {
    char text[64];
} EnergyKey;

static EnergyKey energy_key(const Field *field)
{
    static const char *const exceptions[][2] = {
        {"conserved", "conservative"}, {"ripple", "ripple"}, {"true_ripple", "true_ripple"}};
    EnergyKey key;
    snprintf(key.text, sizeof key.text, "energy_%s", field->name);
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        if (strcmp(field->name, exceptions[i][0]) == 0)
            snprintf(key.text, sizeof key.text, "%s", exceptions[i][1]);
    return key;
}

static void add_quantities(json_t *json, const Record *record)
{
    for (const Field *field = quantity_fields; field->name; field++) {
        EnergyKey key = energy_key(field);
        const Field renamed[] = {{key.text, field->offset, field->type, 0}, {0}};
        fields_to_json(renamed, &record->quantities[ENERGY], json);
    }
    if (record->quantity_count > 1)
        json_object_set_new(json, "quantities",
                            items_to_json(quantity_fields, record->quantities + 1,
                                          record->quantity_count - 1, sizeof *record->quantities));
}

static Status read_quantities(Record *record, const json_t *json, Place place, Error *err)
{
    Status status = OK;
    for (const Field *field = quantity_fields; status == OK && field->name; field++) {
        EnergyKey key = energy_key(field);
        const Field renamed[] = {{key.text, field->offset, field->type, 0}, {0}};
        status = fields_from_json(renamed, &record->quantities[ENERGY], json, place, err);
    }
    const json_t *others = json_object_get(json, "quantities");
    if (status == OK && json_array_size(others) != record->quantity_count - 1)
        return fail_at(err, place, "damaged: \"quantities\" does not match the manifest");
    for (size_t i = 1; status == OK && i < record->quantity_count; i++)
        status = fields_from_json(quantity_fields, &record->quantities[i],
                                  json_array_get(others, i - 1), place, err);
    return status;
}

static Status read_firings(Record *record, const json_t *json, size_t count, Place place,
                           Error *err)
{
    const json_t *firings = json_object_get(json, "firings");
    if (json_array_size(firings) != count)
        return fail_at(err, place, "damaged: \"firings\" does not match the manifest");
    record_add_events(record, count);
    Status status = OK;
    for (size_t i = 0; status == OK && i < count; i++)
        status = fields_from_json(event_fields, &record->firings[i], json_array_get(firings, i),
                                  place, err);
    return status;
}

static Status read_exponents(Record *record, const json_t *json, size_t dim, Place place,
                             Error *err)
{
    if (!json_object_get(json, "exponents"))
        return OK;
    void *exponents = NULL;
    Status status = items_from_json(exponent_fields, &exponents, &record->exponent_count,
                                    sizeof *record->exponents, json, "exponents", place, err);
    record->exponents = exponents;
    if (status == OK && record->exponent_count > dim)
        return fail_at(err, place, "damaged: there are more \"exponents\" than states");
    return status;
}

/* The first release kept an ensemble's shared_note and first_fault only within its note. */
static void migrate_ensemble_note(Record *record)
{
    static const char faults[] = "members that did not end ok: ", first[] = "; the first of them: ";
    const char *start = strstr(record->note, faults), *why = start ? strstr(start, first) : NULL;
    if (!why || record->first_fault[0])
        return;
    record_set(&record->first_fault, why + strlen(first));
    size_t length = (size_t)(start - record->note), joint = strlen("; ");
    free(record->shared_note);
    record->shared_note =
        string_printf("%.*s", (int)(length > joint ? length - joint : 0), record->note);
}

static json_t *numbers_to_json(const double *numbers, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, number_to_json(numbers[i]));
    return array;
}

/* Times are written in the user's own t. That rounds them, so "elapsed" keeps them as they were. */
static void add_own_times(json_t *json, const Record *record)
{
    Timeline timeline = record_timeline(record);
    if (timeline_is_plain(timeline))
        return;
    json_t *elapsed = json_object();
    for (const Field *field = record_fields; field->name; field++) {
        json_t *entry = json_object_get(json, field->name);
        double time;
        if (!(field->traits & FIELD_INSTANT) || !entry || !number_from_json(&time, entry))
            continue;
        json_object_set(elapsed, field->name, entry);
        json_object_set_new(json, field->name, number_to_json(timeline_time(timeline, time)));
    }
    json_object_set_new(json, "elapsed", elapsed);
}

static void read_times(Record *record, const json_t *json, const Manifest *manifest)
{
    const json_t *elapsed = json_object_get(json, "elapsed");
    for (const Field *field = record_fields; field->name; field++) {
        const json_t *entry = json_object_get(elapsed, field->name);
        if (entry && field->traits & FIELD_INSTANT)
            number_from_json((double *)((char *)record + field->offset), entry);
    }
    /* In the first release, every run went forwards from 0 for the same time. */
    if (isnan(record->duration) && manifest->duration > 0) {
        record->start = 0;
        record->duration = manifest->duration;
    }
}

json_t *record_to_json(const Record *record, const Manifest *manifest)
{
    json_t *json = fields_to_json(record_fields, record, json_object());
    add_own_times(json, record);
    add_quantities(json, record);
    if (record->event_count)
        json_object_set_new(json, "firings",
                            items_to_json(event_fields, record->firings, record->event_count,
                                          sizeof *record->firings));
    if (record->exponent_count)
        json_object_set_new(json, "exponents",
                            items_to_json(exponent_fields, record->exponents,
                                          record->exponent_count, sizeof *record->exponents));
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
    record_init(record, value_count, manifest->dim, manifest->quantity_count);
    Status status = fields_from_json(record_fields, record, json, place, err);
    read_times(record, json, manifest);
    if (status == OK)
        status = read_numbers(record->values, value_count, json, "values", place, err);
    if (status == OK)
        status = read_numbers(record->final, manifest->dim, json, "final", place, err);
    if (status == OK)
        status = read_quantities(record, json, place, err);
    if (status == OK)
        status = read_firings(record, json, manifest->event_count, place, err);
    if (status == OK)
        status = read_exponents(record, json, manifest->dim, place, err);
    if (status == OK)
        status = check_identity(record, place, err);
    if (!json_object_get(json, "lost_symplecticity")) /* the first release said so in the note */
        record->lost_symplecticity = strstr(record->note, "not symplectic here");
    if (status == OK)
        migrate_ensemble_note(record);
    else
        record_free(record);
    return status;
}
