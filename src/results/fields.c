#include "results/fields.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/run_status.h"

enum { LARGEST_JSON_FILE = 1 << 28 };
static const double largest_exact_integer = 0x1p53;

json_t *number_to_json(double value)
{
    if (isnan(value))
        return json_null();
    if (isinf(value))
        return json_string(value > 0 ? "inf" : "-inf");
    bool count = !signbit(value) && value <= largest_exact_integer && value == floor(value);
    return count ? json_integer((json_int_t)value) : json_real(value);
}

bool number_from_json(double *value, const json_t *json)
{
    const char *text = json_string_value(json);
    if (text && (strcmp(text, "inf") == 0 || strcmp(text, "-inf") == 0))
        *value = text[0] == '-' ? -INFINITY : INFINITY;
    else if (json_is_number(json))
        *value = json_number_value(json);
    else if (json_is_null(json))
        *value = NAN;
    else
        return false;
    return true;
}

static json_t *write_number(const void *member)
{
    double value = *(const double *)member;
    return isnan(value) ? NULL : number_to_json(value);
}

static bool read_number(void *member, const json_t *json)
{
    return number_from_json(member, json);
}

static json_t *write_text(const void *member)
{
    const char *text = *(char *const *)member;
    if (!text || !text[0])
        return NULL;
    json_t *json = json_string(text);
    if (json)
        return json;
    /* Not UTF-8, as a file's name or a compiler's message need not be. */
    char *ascii = string_copy(text);
    for (char *c = ascii; *c; c++)
        if ((unsigned char)*c > 0x7F)
            *c = '?';
    json = json_string(ascii);
    free(ascii);
    return json;
}

static bool read_text(void *member, const json_t *json)
{
    if (!json_is_string(json))
        return false;
    char **text = member;
    free(*text);
    *text = string_copy(json_string_value(json));
    return true;
}

static json_t *write_flag(const void *member)
{
    return json_boolean(*(const bool *)member);
}

static bool read_flag(void *member, const json_t *json)
{
    *(bool *)member = json_is_true(json);
    return json_is_boolean(json);
}

static bool is_count(const json_t *json, double largest)
{
    double value = json_number_value(json);
    return json_is_number(json) && value >= 0 && value <= largest && value == floor(value);
}

static json_t *write_int(const void *member)
{
    return json_integer(*(const int *)member);
}

static bool read_int(void *member, const json_t *json)
{
    bool valid = is_count(json, INT_MAX);
    *(int *)member = valid ? (int)json_number_value(json) : 0;
    return valid;
}

static json_t *write_size(const void *member)
{
    return json_integer((json_int_t)(*(const size_t *)member));
}

static bool read_size(void *member, const json_t *json)
{
    bool valid = is_count(json, INT_MAX);
    *(size_t *)member = valid ? (size_t)json_number_value(json) : 0;
    return valid;
}

static json_t *write_status(const void *member)
{
    return json_string(run_status_name(*(const RunStatus *)member));
}

static bool read_status(void *member, const json_t *json)
{
    for (RunStatus status = 0; json_is_string(json) && status < RUN_STATUS_COUNT; status++)
        if (strcmp(json_string_value(json), run_status_name(status)) == 0) {
            *(RunStatus *)member = status;
            return true;
        }
    return false;
}

static const struct {
    const char *description;
    size_t size;
    json_t *(*write)(const void *member); /* NULL for an empty member */
    bool (*read)(void *member, const json_t *json);
} types[] = {
    [FIELD_NUMBER] = {"a number", sizeof(double), write_number, read_number},
    [FIELD_TEXT] = {"text", sizeof(char *), write_text, read_text},
    [FIELD_FLAG] = {"true or false", sizeof(bool), write_flag, read_flag},
    [FIELD_INT] = {"a whole number", sizeof(int), write_int, read_int},
    [FIELD_SIZE] = {"a whole number", sizeof(size_t), write_size, read_size},
    [FIELD_STATUS] = {"the status of a run", sizeof(RunStatus), write_status, read_status},
};

static void *member_of(void *owner, const Field *field)
{
    return (char *)owner + field->offset;
}

void fields_init(const Field *fields, void *owner)
{
    for (const Field *field = fields; field->name; field++) {
        void *member = member_of(owner, field);
        if (field->type == FIELD_NUMBER)
            *(double *)member = NAN;
        else if (field->type == FIELD_TEXT)
            *(char **)member = string_copy("");
        else
            memset(member, 0, types[field->type].size);
    }
}

void fields_copy(const Field *fields, void *to, const void *from)
{
    for (const Field *field = fields; field->name; field++) {
        void *member = member_of(to, field);
        memcpy(member, (const char *)from + field->offset, types[field->type].size);
        if (field->type == FIELD_TEXT)
            *(char **)member = string_copy(*(char **)member);
    }
}

void fields_free(const Field *fields, void *owner)
{
    for (const Field *field = fields; field->name; field++)
        if (field->type == FIELD_TEXT)
            free(*(char **)member_of(owner, field));
}

json_t *fields_to_json(const Field *fields, const void *owner, json_t *object)
{
    for (const Field *field = fields; field->name; field++) {
        json_t *value = types[field->type].write((const char *)owner + field->offset);
        if (value)
            json_object_set_new(object, field->name, value);
    }
    return object;
}

Status fields_from_json(const Field *fields, void *owner, const json_t *object, Place place,
                        Error *err)
{
    for (const Field *field = fields; field->name; field++) {
        const json_t *value = json_object_get(object, field->name);
        if (!value && field->traits & FIELD_REQUIRED)
            return fail_at(err, place, "damaged: \"%s\" is missing", field->name);
        if (value && !types[field->type].read(member_of(owner, field), value))
            return fail_at(err, place, "damaged: \"%s\" is not %s", field->name,
                           types[field->type].description);
    }
    return OK;
}

json_t *items_to_json(const Field *fields, const void *items, size_t count, size_t size)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(
            array, fields_to_json(fields, (const char *)items + i * size, json_object()));
    return array;
}

Status items_from_json(const Field *fields, void **items, size_t *count, size_t size,
                       const json_t *object, const char *key, Place place, Error *err)
{
    const json_t *array = json_object_get(object, key);
    if (!json_is_array(array))
        return fail_at(err, place, "damaged: the list \"%s\" is missing", key);
    Status status = OK;
    for (size_t i = 0; status == OK && i < json_array_size(array); i++) {
        *items = grow_array(*items, *count, size);
        void *item = (char *)*items + (*count)++ * size;
        fields_init(fields, item);
        status = fields_from_json(fields, item, json_array_get(array, i), place, err);
    }
    return status;
}

void items_free(const Field *fields, void *items, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++)
        fields_free(fields, (char *)items + i * size);
    free(items);
}

Status json_parse_object(json_t **out, const char *text, size_t length, Place place, Error *err)
{
    json_error_t problem;
    *out = json_loadb(text, length, JSON_DECODE_INT_AS_REAL, &problem);
    if (json_is_object(*out))
        return OK;
    if (!*out && place.line == 0)
        place.line = problem.line;
    Status status = fail_at(err, place, "damaged: %s", *out ? "not a JSON object" : problem.text);
    json_decref(*out);
    *out = NULL;
    return status;
}

Status json_read_file(json_t **out, const char *path, Error *err)
{
    *out = NULL;
    Text text = {0};
    Status status = file_read(&text, path, LARGEST_JSON_FILE, err);
    if (status == OK)
        status = json_parse_object(out, text_get(&text), text.length, (Place){path, 0}, err);
    text_free(&text);
    return status;
}

Status json_write_file(const char *path, json_t *json, Error *err)
{
    AtomicFile file;
    Status status = atomic_open(&file, path, err);
    if (status == OK) {
        json_dumpf(json, file.stream, JSON_INDENT(2));
        fputc('\n', file.stream);
        status = atomic_commit(&file, err);
    }
    json_decref(json);
    return status;
}
