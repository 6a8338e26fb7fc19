#include "results/expectation.h"

#include <string.h>

#include "base/memory.h"

const Field expectation_fields[] = {
    {MEMBER(Expectation, name), FIELD_TEXT, 0},
    {MEMBER(Expectation, methods), FIELD_TEXT, 0},
    {MEMBER(Expectation, sweeps), FIELD_TEXT, 0},
    {MEMBER(Expectation, text), FIELD_TEXT, 0},
    {MEMBER(Expectation, rule), FIELD_TEXT, FIELD_REQUIRED},
    {MEMBER(Expectation, subject), FIELD_TEXT, 0},
    {MEMBER(Expectation, bound), FIELD_NUMBER, 0},
    {MEMBER(Expectation, words), FIELD_TEXT, 0},
    {0},
};

Expectation *expectations_copy(const Expectation *items, size_t count)
{
    Expectation *copy = allocate(count, sizeof *copy);
    for (size_t i = 0; i < count; i++)
        fields_copy(expectation_fields, &copy[i], &items[i]);
    return copy;
}

void expectations_free(Expectation *items, size_t count)
{
    items_free(expectation_fields, items, count, sizeof *items);
}

bool expectations_equal(const Expectation *a, size_t a_count, const Expectation *b, size_t b_count)
{
    json_t *first = items_to_json(expectation_fields, a, a_count, sizeof *a);
    json_t *second = items_to_json(expectation_fields, b, b_count, sizeof *b);
    bool equal = json_equal(first, second);
    json_decref(first);
    json_decref(second);
    return equal;
}

bool word_list_has(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *end; (end = strchr(list, '\n')); list = end + 1)
        if ((size_t)(end - list) == length && strncmp(list, word, length) == 0)
            return true;
    return false;
}
