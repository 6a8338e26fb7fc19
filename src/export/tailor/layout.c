/* Prints tokens in the style of the headers that they came from. */
#include <ctype.h>

#include "base/memory.h"
#include "export/tailor/tailor.h"

enum { LINE_WIDTH = 100, INDENT = 4, DEEPEST_HANG = 48 };

static int column_of(const Text *out)
{
    size_t start = out->length;
    while (start > 0 && out->data[start - 1] != '\n')
        start--;
    return (int)(out->length - start);
}

/* Keeps apart the marks that a compiler reads even in a comment, and leaves out the characters that
 * end a line or turn text round. */
static char *harmless(const char *text)
{
    Text out = {0};
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (c[0] == 0xE2 && c[1] && c[2] &&
            ((c[1] == 0x80 && (c[2] == 0x8E || c[2] == 0x8F || (c[2] >= 0xA8 && c[2] <= 0xAE))) ||
             (c[1] == 0x81 && c[2] >= 0xA6 && c[2] <= 0xA9))) {
            c += 2;
            continue;
        }
        text_add_char(&out, iscntrl(*c) && *c != '\n' ? ' ' : (char)*c);
        if ((c[0] == '*' && c[1] == '/') || (c[0] == '/' && c[1] == '*') ||
            (c[0] == '?' && c[1] == '?'))
            text_add_char(&out, ' ');
    }
    char *kept = text_take(&out);
    if (strlen(kept) >= strlen(text) && !strstr(kept, "*/") && !strstr(kept, "/*") &&
        !strstr(kept, "??"))
        return kept;
    char *again = harmless(kept); /* what was left out may have kept two marks apart */
    free(kept);
    return again;
}

static void end_comment_line(Text *out, int indent)
{
    if (out->data[out->length - 1] == '\\') /* it would join the lines */
        text_add(out, " .");
    text_printf(out, "\n%*s *", indent, "");
}

void write_comment(Text *out, int indent, const char *text)
{
    char *safe = harmless(text);
    text_printf(out, "%*s/*", column_of(out) ? 1 : indent, "");
    for (const char *at = safe; *at;) {
        bool as_is = *at == ' ' && (at == safe || at[-1] == '\n');
        at += as_is ? 0 : strspn(at, " ");
        int length = (int)strcspn(at, as_is ? "\n" : " \n");
        if (!as_is && column_of(out) + length + 4 > LINE_WIDTH && column_of(out) > indent + 2)
            end_comment_line(out, indent);
        text_printf(out, "%s%.*s", length ? " " : "", length, at);
        at += length;
        if (*at == '\n' && *++at)
            end_comment_line(out, indent);
    }
    text_add(out, " */\n");
    free(safe);
}

/* These are about the program that a kernel runs in, or about what is left out of this one. */
static bool is_beside_the_point(const char *sentence)
{
    static const char *const words[] = {"NOLINT",
                                        " lane",
                                        "register",
                                        "ensemble",
                                        "unroll",
                                        "compiler",
                                        "docs/",
                                        ".h",
                                        "kernel",
                                        "host",
                                        "driver",
                                        "batch",
                                        "template",
                                        "side step",
                                        "Included once",
                                        "stepper's header",
                                        "(constants, ",
                                        "three doubles",
                                        "Recorded and timed",
                                        "Kahan's compensated summation."};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(sentence, words[i]))
            return true;
    return false;
}

/* The comment's own words, less such sentences. The caller frees them. */
static char *words_to_keep(const char *comment)
{
    Text kept = {0}, sentence = {0};
    const char *end = comment + strlen(comment) - 2;
    for (const char *at = comment + 2; at + strspn(at, " \n") < end;) {
        bool new_line = *at == '\n';
        at += strspn(at, " \n");
        int length = (int)strcspn(at, " \n");
        if (!new_line || *at != '*')
            text_printf(&sentence, "%s%.*s", sentence.length || kept.length ? " " : "", length, at);
        at += length;
        if (at[-1] == '.' || at + strspn(at, " \n") >= end) {
            text_add(&kept, is_beside_the_point(text_get(&sentence)) ? "" : text_get(&sentence));
            text_free(&sentence);
        }
    }
    text_free(&sentence);
    return text_take(&kept);
}

static void write_kept_comment(Text *out, int indent, const char *comment)
{
    if (!comment)
        return;
    char *words = words_to_keep(comment);
    if (*words)
        write_comment(out, indent, words);
    free(words);
}

static int width_of(const CToken *token, bool first)
{
    return (int)strlen(token->text) + (token->spaced && !first);
}

/* How bad it is to start a line at this token; negative if that is not done. */
static int break_cost(const CToken *token)
{
    static const char *const after[] = {
        ";", ",", "||", "&&", "= += |=", "< > <= >= == !=", "+ -", "* /"};
    if (is_any(token, "? :"))
        return 2;
    for (size_t i = 0; token->spaced && i < COUNT_OF(after); i++)
        if (is_any(token->prev, after[i]))
            return (int)i + (is(token->prev, "=") ? 12 : 0);
    return -1;
}

/* Where to end a line that starts at `first`, and has `room` columns. */
static CToken *line_end(CToken *first, CToken *end, int room)
{
    CToken *best = NULL;
    int least = 0, depth = 0, used = 0;
    for (CToken *token = first; token != end; token = token->next) {
        int cost = token == first ? -1 : break_cost(token);
        if (cost >= 0) {
            cost += 8 * depth + (used < room / 3 ? 16 : 0);
            if (!best || cost <= least)
                best = token, least = cost;
        }
        used += width_of(token, token == first);
        if (used > room && best)
            return best;
        depth += opens(token) - closes(token);
    }
    return end;
}

/* Lines after the first hang from the bracket that they are in. */
static void write_tokens(Text *out, int indent, CToken *first, CToken *end, const char *joint)
{
    int hangs[64] = {indent + INDENT};
    size_t depth = 0;
    text_printf(out, "%*s", column_of(out) ? 1 : indent, "");
    while (first != end) {
        CToken *stop = line_end(first, end, LINE_WIDTH - 2 - column_of(out));
        for (CToken *token = first; token != stop; token = token->next) {
            text_printf(out, "%s%s", token->spaced && token != first ? " " : "", token->text);
            if (opens(token) && token->text[0] != '#' && ++depth < COUNT_OF(hangs))
                hangs[depth] = column_of(out) > DEEPEST_HANG ? hangs[depth - 1] : column_of(out);
            depth -= closes(token) && depth > 0;
        }
        if (stop != end)
            text_printf(out, "%s\n%*s", joint, hangs[depth < COUNT_OF(hangs) ? depth : 0], "");
        first = stop;
    }
}

static void end_line(Text *out, int indent, const CToken *last)
{
    write_kept_comment(out, indent + INDENT, last->beside);
    if (column_of(out))
        text_add(out, "\n");
}

static void blank_line(Text *out)
{
    if (out->length > 1 && !strchr("\n{", out->data[out->length - 2]))
        text_add(out, "\n");
}

static void start_line(Text *out, int indent, const CToken *first)
{
    if (first->after_blank)
        blank_line(out);
    write_kept_comment(out, indent, first->above);
}

static void write_statement(Text *out, int indent, CToken *first);

/* Leaves the line open after the closing brace. */
static void write_block(Text *out, int indent, CToken *open)
{
    text_printf(out, "%*s{", column_of(out) ? 1 : indent, "");
    end_line(out, indent, open);
    for (CToken *first = open->next; first != open->match; first = statement_end(first)) {
        start_line(out, indent + INDENT, first);
        write_statement(out, indent + INDENT, first);
    }
    text_printf(out, "%*s}", indent, "");
}

/* Of an if, else, do or loop. */
static void write_body(Text *out, int indent, CToken *body)
{
    if (is(body, "{")) {
        write_block(out, indent, body);
        return;
    }
    end_line(out, indent, body->prev);
    write_kept_comment(out, indent + INDENT, body->above);
    write_statement(out, indent + INDENT, body);
}

static void write_statement(Text *out, int indent, CToken *first)
{
    CToken *end = statement_end(first);
    if (is(first, "{")) {
        write_block(out, indent, first);
    } else if (is_any(first, "if for while do")) {
        CToken *body = next_statement(first), *rest = statement_end(body);
        write_tokens(out, indent, first, body, "");
        write_body(out, indent, body);
        if (rest != end)
            write_tokens(out, indent, rest, is(first, "do") ? end : rest->next, "");
        if (rest != end && is(rest, "else"))
            (is(rest->next, "if") ? write_statement : write_body)(out, indent, rest->next);
    } else {
        write_tokens(out, indent, first, end, "");
    }
    if (column_of(out))
        end_line(out, indent, end->prev);
}

static void write_enumerators(Text *out, CToken *open)
{
    text_add(out, " {\n");
    for (CToken *first = open->next, *end; first != open->match; first = end) {
        end = find_any(first, ",");
        end = is(end, ",") ? end->next : end;
        start_line(out, INDENT, first);
        write_tokens(out, INDENT, first, end, "");
        end_line(out, INDENT, end->prev);
    }
    text_add(out, "}");
}

static void write_declaration(Text *out, CToken *first, CToken *end)
{
    CToken *open = find_any(first, "{ = ; #define");
    if (is(first, "#define")) {
        write_tokens(out, 0, first, first->match, " \\");
        end_line(out, 0, first->match->prev);
        return;
    }
    write_tokens(out, 0, first, is(open, "{") ? open : end, "");
    if (is(open, "{") && is(open->prev, "enum")) {
        write_enumerators(out, open);
    } else if (is(open, "{")) {
        text_add(out, function_body(first) ? "\n" : "");
        write_block(out, 0, open);
    }
    for (CToken *token = is(open, "{") ? skip(open) : end; token != end; token = token->next)
        text_printf(out, "%s%s", is_word(token) ? " " : "", token->text);
    end_line(out, 0, end->prev);
    if (is(open, "{"))
        blank_line(out);
}

void lay_out(Text *out, CToken *list)
{
    const char **headings = NULL;
    size_t count = 0;
    for (CToken *first = list->next, *end; first != list; first = end) {
        end = declaration_end(first);
        size_t seen = 0;
        while (seen < count && headings[seen] != first->heading)
            seen++;
        if (seen == count || function_body(first) || first->above)
            blank_line(out);
        if (seen == count) {
            write_kept_comment(out, 0, *APPEND(headings, count) = first->heading);
            blank_line(out);
        }
        start_line(out, 0, first);
        write_declaration(out, first, end);
    }
    free((void *)headings);
}
