/* A user's stepper in C. Its name, its orders and the functions that it asks for are needed before
 * any kernel is compiled, so they are read from the text of its #define lines. */
#include <ctype.h>
#include <string.h>

#include "base/embedded.h"
#include "base/files.h"
#include "base/memory.h"
#include "method/own/method.h"

enum { SOURCE_LIMIT = 1 << 20, ORDER_LIMIT = 99 };

static const char BLANKS[] = " \t\r";

/* A copy with the comments blanked out and every line in its place. The caller frees it. */
static char *without_comments(const char *source)
{
    char *code = string_copy(source);
    for (char *c = code; *c;) {
        char *end = c + 1;
        if (*c == '"' || *c == '\'') {
            while (*end && *end != *c && *end != '\n')
                end += end[0] == '\\' && end[1] ? 2 : 1;
            c = *end ? end + 1 : end;
            continue;
        }
        if (starts_with(c, "//")) {
            end = c + strcspn(c, "\n");
        } else if (starts_with(c, "/*")) {
            end = strstr(c + 2, "*/");
            end = end ? end + 2 : c + strlen(c);
        } else {
            c = end;
        }
        for (; c < end; c++)
            *c = *c == '\n' ? '\n' : ' ';
    }
    return code;
}

/* What follows `word` and the blanks before it; NULL if `text` is NULL or starts otherwise. */
static const char *after_word(const char *text, const char *word)
{
    if (!text)
        return NULL;
    text += strspn(text, BLANKS);
    return starts_with(text, word) ? text + strlen(word) : NULL;
}

/* The macro's trimmed text, which the caller frees, or NULL. Sets place->line to where it is. */
static char *find_macro(const char *code, const char *macro, Place *place)
{
    int number = 1;
    for (const char *line = code; line; number++) {
        const char *value = after_word(after_word(after_word(line, "#"), "define"), macro);
        if (value && !isalnum((unsigned char)*value) && *value != '_') {
            value += strspn(value, BLANKS);
            size_t length = strcspn(value, "\n");
            while (length > 0 && strchr(BLANKS, value[length - 1]))
                length--;
            place->line = number;
            return string_printf("%.*s", (int)length, value);
        }
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    return NULL;
}

static Status read_name(char **name, const char *code, const char *path, Error *err)
{
    static const char remedy[] = "name it with a line such as #define STEPPER_NAME \"my-method\"";
    Place place = {path, 0};
    char *literal = find_macro(code, "STEPPER_NAME", &place);
    if (!literal)
        *name = path_stem(path);
    else if (strlen(literal) >= 2 && starts_with(literal, "\"") && ends_with(literal, "\""))
        *name = string_printf("%.*s", (int)strlen(literal) - 2, literal + 1);
    free(literal);
    if (!*name)
        return fail_at(err, place, "STEPPER_NAME must be text in double quotes; %s", remedy);
    return own_method_check_name(*name, place, remedy, err);
}

static Status read_order(int *order, const char *macro, const char *code, const char *path,
                         Error *err)
{
    Place place = {path, 0};
    char *text = find_macro(code, macro, &place);
    bool valid = !text || order_from_text(order, text, ORDER_LIMIT);
    free(text);
    if (!valid)
        return fail_at(err, place,
                       "%s must be a whole number from 1 to %d; write it as in #define %s 4", macro,
                       ORDER_LIMIT, macro);
    return OK;
}

/* One that is defined as 0 is switched off. */
static bool asks_for(const char *macro, const char *code)
{
    char *text = find_macro(code, macro, &(Place){0});
    bool asks = text && strcmp(text, "0") != 0;
    free(text);
    return asks;
}

/* A bare name that is no file here may be a shipped example, as with experiments. */
static Status read_source(Text *source, const char *path, Error *err)
{
    const char *shipped = embedded_text("experiments/steppers", path);
    if (shipped && !path_exists(path)) {
        text_add(source, shipped);
        return OK;
    }
    Status status = file_read(source, path, SOURCE_LIMIT, err);
    if (status == OK && strlen(text_get(source)) != source->length)
        return fail_at(err, ((Place){path, 0}), "this is not C source text; save it as UTF-8");
    return status;
}

Status method_from_c_file(Method **out, const char *path, Error *err)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    *out = NULL;
    Text source = {0};
    Status status = read_source(&source, path, err);
    if (status != OK) {
        text_free(&source);
        return status;
    }
    Method pattern = {.summary = "a step function in C",
                      .source = path,
                      .engine = ENGINE_USER_C,
                      .data = text_get(&source),
                      .traits = METHOD_FIXED_STEP};
    if (starts_with(pattern.data, byte_order_mark))
        pattern.data += strlen(byte_order_mark);

    char *code = without_comments(pattern.data), *name = NULL;
    status = read_name(&name, code, path, err);
    if (read_order(&pattern.order, "STEPPER_ORDER", code, path, err) != OK)
        status = BAD_INPUT;
    if (read_order(&pattern.estimate_order, "STEPPER_ESTIMATE_ORDER", code, path, err) != OK)
        status = BAD_INPUT;
    pattern.traits |= (pattern.estimate_order ? METHOD_ADAPTIVE : 0) |
                      (asks_for("STEPPER_JACOBIAN", code) ? METHOD_NEEDS_JACOBIAN : 0) |
                      (asks_for("STEPPER_RESTART", code) ? METHOD_OWN_RESTART : 0);
    pattern.name = name;
    if (status == OK)
        *out = own_method_new(&pattern);
    free(name);
    free(code);
    text_free(&source);
    return status;
}
