#include "export/template.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"

static size_t find_blank(const Blanks *blanks, const char *name, size_t length)
{
    size_t i = 0;
    while (i < blanks->count &&
           (strlen(blanks->names[i]) != length || strncmp(blanks->names[i], name, length) != 0))
        i++;
    return i;
}

Text *blank(Blanks *blanks, const char *name)
{
    size_t i = find_blank(blanks, name, strlen(name));
    if (i == BLANK_LIMIT)
        abort();
    if (i == blanks->count)
        blanks->names[blanks->count++] = name;
    return &blanks->values[i];
}

void blank_flag(Blanks *blanks, const char *name, bool value)
{
    text_add(blank(blanks, name), value ? "yes" : "");
}

void blanks_free(Blanks *blanks)
{
    for (size_t i = 0; i < blanks->count; i++)
        text_free(&blanks->values[i]);
}

void fill_template(Text *out, const char *asset, const Blanks *blanks)
{
    const char *start = embedded_text("src/export/assets", asset), *at = start;
    for (const char *open; (open = strchr(at, '@'));) {
        text_add_bytes(out, at, (size_t)(open - at));
        bool tests = open[1] == '?' || open[1] == '!';
        const char *name = open + 1 + tests;
        size_t length = strcspn(name, "@"), i = find_blank(blanks, name, length);
        const char *value = i < blanks->count ? text_get(&blanks->values[i]) : "";
        at = name + length + 1;
        if (!tests)
            text_add(out, value);
        else if ((open[1] == '?') == !*value)
            at = open == start || open[-1] == '\n' ? strchr(at, '\n') + 1 : strstr(at, "@.@");
    }
    text_add(out, at);
}
