#include "experiment/names.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"

enum { TAG_LENGTH = 8 };

KeyTable *key_table_new(void)
{
    return json_object();
}

size_t key_table_claim(KeyTable *table, const char *key, size_t index)
{
    const json_t *known = json_object_get(table, key);
    if (known)
        return (size_t)json_integer_value(known);
    json_object_set_new_nocheck(table, key, json_integer((json_int_t)index));
    return index;
}

void key_table_free(KeyTable *table)
{
    json_decref(table);
}

/* False if letters were lost. */
static bool add_safe(Text *safe, const char *wanted)
{
    bool whole = true, gap = false;
    for (const unsigned char *c = (const unsigned char *)wanted; *c; c++) {
        if (safe->length + 2 > NAME_LIMIT - TAG_LENGTH - 1)
            return false;
        bool repeated_dot = *c == '.' && safe->length && safe->data[safe->length - 1] == '.';
        bool kept = isalnum(*c) || (safe->length && strchr("._-", *c) && !repeated_dot);
        if (kept && gap && isalnum(*c) && safe->length &&
            isalnum((unsigned char)safe->data[safe->length - 1]))
            text_add_char(safe, '-');
        if (kept)
            text_add_char(safe, (char)*c);
        gap = !kept && *c != '+';
        whole &= *c < 0x80;
    }
    return whole && safe->length;
}

static bool claim_ignoring_case(KeyTable *taken, const char *name)
{
    char folded[NAME_LIMIT + 1] = "";
    for (size_t i = 0; name[i] && i < NAME_LIMIT; i++)
        folded[i] = (char)tolower((unsigned char)name[i]);
    size_t fresh = json_object_size(taken);
    return key_table_claim(taken, folded, fresh) == fresh;
}

char *unique_file_stem(KeyTable *taken, const char *wanted, const char *identity)
{
    Text safe = {0};
    if (add_safe(&safe, wanted) && claim_ignoring_case(taken, text_get(&safe)))
        return text_take(&safe);
    text_separate(&safe, "_");
    char *name = NULL;
    Digest tag = digest_of(identity, strlen(identity));
    do {
        free(name);
        name = string_printf("%s%.*s", text_get(&safe), TAG_LENGTH, tag.hex);
        tag = digest_of(tag.hex, sizeof tag.hex);
    } while (!claim_ignoring_case(taken, name));
    text_free(&safe);
    return name;
}

char *experiment_name_of(const char *path)
{
    char *stem = path_stem(path);
    if (stem[strspn(stem, ".")])
        return stem;
    free(stem);
    return string_copy("experiment");
}
