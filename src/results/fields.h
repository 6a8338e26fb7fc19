/* Structs described by tables, so that one row makes a member start empty, go to and from JSON, and
 * be freed. Readers ignore keys that they do not know, and leave absent members empty. */
#ifndef RESULTS_FIELDS_H
#define RESULTS_FIELDS_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/status.h"

typedef enum {
    FIELD_NUMBER, /* double; empty is NaN */
    FIELD_TEXT,   /* owned char *; empty is "" */
    FIELD_FLAG,   /* bool */
    FIELD_INT,
    FIELD_SIZE,   /* size_t */
    FIELD_STATUS, /* RunStatus */
} FieldType;

enum {
    FIELD_REQUIRED = 1 << 0,
    /* Where a record's field stands in summary.csv, if anywhere. The groups are in this order, and
     * in each the record's own fields come before the energy's. */
    COLUMN_KEY = 1 << 1, /* the swept names follow */
    COLUMN_OUTCOME = 1 << 2,
    COLUMN_ACCURACY = 1 << 3, /* the final state follows */
    COLUMN_DETAIL = 1 << 4,
    COLUMN_SOURCE = 1 << 5,
    COLUMN_ADDED = 1 << 6, /* since the first release: a symbol of the same name keeps that name */
    ANY_COLUMN = (COLUMN_ADDED << 1) - COLUMN_KEY,
    FIELD_INSTANT = COLUMN_ADDED << 1, /* a record's elapsed time, written as the user's own t */
};

/* A table of fields ends with {0}. */
typedef struct {
    const char *name;
    size_t offset;
    FieldType type;
    unsigned traits;
} Field;

/* The start of a row, for a member whose key is its own name. */
#define MEMBER(owner, member) .name = #member, .offset = offsetof(owner, member)

void fields_init(const Field *fields, void *owner);
void fields_copy(const Field *fields, void *to, const void *from); /* `to` is uninitialised */
void fields_free(const Field *fields, void *owner);

/* Adds the members that are not empty to `object`, and gives it back. */
json_t *fields_to_json(const Field *fields, const void *owner, json_t *object);
/* `owner` is initialised. */
Status fields_from_json(const Field *fields, void *owner, const json_t *object, Place place,
                        Error *err);

/* The same for arrays of structs of `size` bytes. Free *items with items_free, on failure too. */
json_t *items_to_json(const Field *fields, const void *items, size_t count, size_t size);
Status items_from_json(const Field *fields, void **items, size_t *count, size_t size,
                       const json_t *object, const char *key, Place place, Error *err);
void items_free(const Field *fields, void *items, size_t count, size_t size);

/* JSON has no NaN or infinity: they are null, "inf" and "-inf". */
json_t *number_to_json(double value);
bool number_from_json(double *value, const json_t *json);

/* The caller releases *out, which is an object. */
Status json_parse_object(json_t **out, const char *text, size_t length, Place place, Error *err);
Status json_read_file(json_t **out, const char *path, Error *err);
/* Releases `json`. */
Status json_write_file(const char *path, json_t *json, Error *err);

#endif
