/* Breaks a formula into lines. TeX cannot break inside a fraction, a root, a power or \left and
 * \right, so those that are too wide are first rewritten with plain brackets. */
#include "model/latex.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

/* In ems. An article's text is 34.5 wide, and the rest is for "=" and for errors of estimate. */
static const double left_width = 6, line_width = 25, widest_whole = 22;
/* In bytes. Anything longer is too wide, or nested too deeply to read. */
enum { LONGEST_WHOLE = 600 };

typedef struct {
    const char *start, *end;
} Span;

/* A character, or a command or group with the groups that follow it. */
typedef struct {
    Span whole, head, groups[2];
} Item;

static bool is(Span span, const char *text)
{
    return (size_t)(span.end - span.start) == strlen(text) && starts_with(span.start, text);
}

static Span token_at(const char *at)
{
    const char *end = at + 1;
    if (*at == '\\')
        while (isalpha((unsigned char)*end))
            end++;
    return (Span){at, end + (*at == '\\' && end == at + 1 && *end)};
}

/* From just after `open` to just before the `close` that matches it. */
static Span enclosed(const char *at, const char *open, const char *close)
{
    Span inside = {at, at};
    for (int depth = 1; *inside.end;) {
        Span token = token_at(inside.end);
        depth += is(token, open) - is(token, close);
        if (depth == 0)
            break;
        inside.end = token.end;
    }
    return inside;
}

static Item item_at(const char *at)
{
    Span head = token_at(at);
    Item item = {head, head, {{at, at}, {at, at}}};
    const char *end = head.end;
    if (is(head, "\\left")) {
        item.groups[0] = enclosed(token_at(end).end, "\\left", "\\right");
        end = token_at(token_at(item.groups[0].end).end).end;
    } else if (starts_with(at, "\\begin{cases}")) {
        item.groups[0] = enclosed(at + strlen("\\begin{cases}"), "\\begin", "\\end");
        end = item.groups[0].end + strlen("\\end{cases}");
    } else if (*at == '{') {
        item.groups[0] = enclosed(end, "{", "}");
        end = item.groups[0].end + 1;
        if (starts_with(end, "^{"))
            end = (item.groups[1] = enclosed(end + 2, "{", "}")).end + 1;
    } else if (strchr("\\^_", *at)) {
        for (size_t i = 0; i < COUNT_OF(item.groups) && *end == '{'; i++)
            end = (item.groups[i] = enclosed(end + 1, "{", "}")).end + 1;
    }
    item.whole.end = end;
    return item;
}

static double width_of(Span span);

static double character_width(char c)
{
    static const struct {
        const char *characters;
        double width;
    } classes[] = {{" ", 0},     {"+-<>=&", 1.25}, {"MW", 1.1},
                   {"mw", 0.85}, {"(),.[]", 0.42}, {"0123456789", 0.5}};
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (strchr(classes[i].characters, c))
            return classes[i].width;
    return isupper((unsigned char)c) ? 0.85 : 0.58;
}

/* An estimate, in ems, that errs on the wide side. */
static double item_width(Item item)
{
    if (item.whole.end - item.whole.start > LONGEST_WHOLE)
        return 2 * line_width;
    const double script = 0.85;
    double first = width_of(item.groups[0]), second = width_of(item.groups[1]);
    char lead = *item.head.start;
    if (lead == '{')
        return first + script * second;
    if (lead == '^' || lead == '_')
        return script * first;
    if (lead != '\\')
        return character_width(lead);
    if (is(item.head, "\\frac"))
        return fmax(first, second) + 0.3;
    if (is(item.head, "\\left") || is(item.head, "\\sqrt") || is(item.head, "\\begin"))
        return first + 1.7;
    if (is(item.head, LATEX_FOREIGN))
        return first;
    if (item.whole.end != item.head.end)
        return first + second;
    if (*item.head.end == '(') /* a function's name */
        return 0.5 * (double)(item.head.end - item.head.start);
    return is(item.head, "\\,") ? 0.2 : is(item.head, "\\times") ? 1.25 : 0.75;
}

static double width_of(Span span)
{
    double width = 0;
    for (const char *at = span.start; at < span.end;) {
        Item item = item_at(at);
        width += item_width(item);
        at = item.whole.end;
    }
    return width;
}

static void add_span(Text *out, Span span)
{
    text_add_bytes(out, span.start, (size_t)(span.end - span.start));
}

static bool ends_in_number(const Text *text)
{
    size_t length = text->length;
    while (length && strchr(" \\,", text->data[length - 1]))
        length--;
    return length && isdigit((unsigned char)text->data[length - 1]);
}

/* The same mathematics in a form that can break, with #0 and #1 for its groups; or NULL. */
static const char *open_form(Item item, const Text *before)
{
    bool short_second = width_of(item.groups[1]) <= widest_whole - 2;
    if (is(item.head, "\\frac") && !short_second)
        return "\\Bigl(#0\\Bigr) \\, \\Bigl(#1\\Bigr)^{-1}";
    if (is(item.head, "\\frac"))
        return ends_in_number(before) ? "\\cdot \\frac{1}{#1} \\, \\Bigl(#0\\Bigr)"
                                      : "\\frac{1}{#1} \\, \\Bigl(#0\\Bigr)";
    if (is(item.head, "\\sqrt"))
        return "\\Bigl(#0\\Bigr)^{1/2}";
    static const char *const brackets[][2] = {
        {"\\left(", "\\Bigl(#0\\Bigr)"},
        {"\\left[", "\\Bigl[#0\\Bigr]"},
        {"\\left\\lfloor", "\\Bigl\\lfloor#0\\Bigr\\rfloor"},
        {"\\left\\lceil", "\\Bigl\\lceil#0\\Bigr\\rceil"},
    };
    for (size_t i = 0; i < COUNT_OF(brackets); i++)
        if (starts_with(item.whole.start, brackets[i][0]))
            return brackets[i][1];
    if (is(item.head, "\\begin"))
        return "\\Bigl(#0\\Bigr)";
    if (!is(item.head, "{") || item.groups[1].start == item.groups[1].end)
        return NULL;
    return short_second ? "\\Bigl(#0\\Bigr)^{#1}" : "\\operatorname{pow}\\Bigl(#0, #1\\Bigr)";
}

static void add_opened(Text *out, Span span);

static void add_opened_item(Text *out, Item item)
{
    const char *form = item_width(item) > widest_whole ? open_form(item, out) : NULL;
    if (!form) {
        add_span(out, item.whole);
        return;
    }
    if (is(item.head, "{") && starts_with(item.groups[0].start, "\\left(")) {
        Item base = item_at(item.groups[0].start);
        if (base.whole.end == item.groups[0].end) /* the form has brackets of its own */
            item.groups[0] = base.groups[0];
    }
    for (; *form; form++)
        if (*form == '#')
            add_opened(out, item.groups[*++form - '0']);
        else
            text_add_char(out, *form);
}

/* & and \\ are met only in cases that have been opened. */
static void add_opened(Text *out, Span span)
{
    for (const char *at = span.start; at < span.end;) {
        Item item = item_at(at);
        if (is(item.whole, "&"))
            text_add(out, "\\, \\text{ if }");
        else if (is(item.whole, "\\\\"))
            text_add(out, ", \\quad");
        else
            add_opened_item(out, item);
        at = item.whole.end;
    }
}

/* How unwelcome a break is before `at`, where a bracket around it costs 2; or -1 for none. */
static int break_cost(const char *at)
{
    enum { IN_SUM = 0, IN_PRODUCT = 5, AT_BRACKET = 1000 };
    if (starts_with(at, " + ") || starts_with(at, " - "))
        return IN_SUM;
    bool in_list = starts_with(at - 1, ", ") && at[-2] != '\\';
    if (in_list || starts_with(at, " \\, ") || starts_with(at, " \\cdot "))
        return IN_PRODUCT;
    bool closing = strchr(")}", at[-1]) && (*at == ')' || starts_with(at, "\\Bigr"));
    return at[-1] == '(' || closing ? AT_BRACKET : -1;
}

/* The end of the first line: the break in fewest brackets that leaves the line well filled. */
static const char *line_end(const char *formula)
{
    const char *best = NULL, *at = formula;
    int depth = 0, best_cost = 0;
    double width = 0, best_width = 0;
    while (*at && (width <= line_width || !best)) {
        int cost = at > formula + 1 ? break_cost(at) : -1;
        if (cost >= 0 && (best_width < line_width / 3 || 2 * depth + cost <= best_cost)) {
            best = at;
            best_cost = 2 * depth + cost;
            best_width = width;
        }
        Item item = item_at(at);
        depth += (*at == '(') - (*at == ')');
        width += item_width(item);
        at = item.whole.end;
    }
    return width > line_width && best ? best : at;
}

/* A product that is broken shows its sign. */
static void add_lines(Text *rows, const char *formula)
{
    Text opened = {0};
    add_opened(&opened, (Span){formula, formula + strlen(formula)});
    for (const char *at = text_get(&opened); *at;) {
        const char *end = line_end(at);
        add_span(rows, (Span){at, end});
        if (*end)
            text_add(rows, " \\\\\n    &\\quad{}");
        if (starts_with(end, " \\, ")) {
            end += strlen(" \\,");
            text_add(rows, starts_with(end, " \\text{ if }") || starts_with(end, " \\cdot")
                               ? ""
                               : " \\times");
        }
        at = end;
    }
    text_free(&opened);
}

void latex_add_equation(Text *rows, const char *left, const char *formula)
{
    text_separate(rows, " \\\\\n");
    if (width_of((Span){left, left + strlen(left)}) <= left_width) {
        text_printf(rows, "  %s &= ", left);
    } else {
        text_add(rows, "  &");
        add_lines(rows, left);
        text_add(rows, " \\\\\n    &= ");
    }
    add_lines(rows, formula);
}
