#include "config/value.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

static const struct {
    const char *open, *close;
} quotes[] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"„", "“"}};

char *value_trim(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        text[--length] = '\0';
    return text + strspn(text, " ");
}

bool value_at_end(const char *text)
{
    return strchr("#;", text[strspn(text, " ")]) != NULL;
}

/* The length of the quotation that `text` starts with, or 0. A doubled closing quote stands for
 * itself. What is inside goes to `content`, which may be NULL. */
static size_t read_quotation(Text *content, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        if (!starts_with(text, quotes[i].open))
            continue;
        const char *close = quotes[i].close, *at = text + strlen(quotes[i].open);
        size_t width = strlen(close);
        for (const char *end; (end = strstr(at, close)); at = end + 2 * width) {
            bool doubled = starts_with(end + width, close);
            if (content)
                text_add_bytes(content, at, (size_t)(end - at) + (doubled ? width : 0));
            if (!doubled)
                return (size_t)(end - text) + width;
        }
    }
    return 0;
}

static bool starts_comment(const char *text, size_t at, bool prose)
{
    if (text[at] != '#' && text[at] != ';')
        return false;
    bool touches_word = at > 0 && text[at - 1] != ' ';
    bool starts_number = text[at] == '#' && isdigit((unsigned char)text[at + 1]);
    return !prose || !(touches_word || starts_number);
}

size_t value_length(const char *text, bool prose)
{
    size_t at = strspn(text, " "), quoted = read_quotation(NULL, text + at);
    at += quoted;
    if (quoted && value_at_end(text + at))
        return at;
    while (text[at] && !starts_comment(text, at, prose))
        at++;
    return at;
}

char *value_unquoted(const char *text, size_t length)
{
    char *copy = string_printf("%.*s", (int)length, text), *value = value_trim(copy);
    Text content = {0};
    size_t quoted = read_quotation(&content, value);
    if (quoted && !value[quoted])
        value = value_trim(content.data);
    value = string_copy(value);
    text_free(&content);
    free(copy);
    return value;
}

void value_write(Text *out, const char *value)
{
    bool plain = !strpbrk(value, "#;") && !ends_with(value, ",") && !ends_with(value, "\\") &&
                 !read_quotation(NULL, value);
    if (plain) {
        text_add(out, value);
        return;
    }
    text_add_char(out, '"');
    for (const char *c = value; *c; c++)
        text_add_bytes(out, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    text_add_char(out, '"');
}
