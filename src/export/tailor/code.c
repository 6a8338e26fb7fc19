#include "export/tailor/code.h"

#include <ctype.h>

#include "base/memory.h"

void code_free(Code *code)
{
    for (size_t i = 0; i < code->block_count; i++)
        free(code->blocks[i]);
    free((void *)code->blocks);
    free(code->integers);
}

const char *code_keep(Code *code, char *string)
{
    *APPEND(code->blocks, code->block_count) = string;
    return string;
}

CToken *list_new(Code *code)
{
    CToken *list = allocate(1, sizeof *list);
    *APPEND(code->blocks, code->block_count) = list;
    *list = (CToken){.text = "", .starts_line = true, .prev = list, .next = list};
    return list;
}

CToken *insert_copy(Code *code, CToken *before, const CToken *token)
{
    CToken *copy = list_new(code);
    *copy = *token;
    copy->prev = before->prev;
    copy->next = before;
    return before->prev = copy->prev->next = copy;
}

static bool in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static size_t token_length(const char *text)
{
    size_t n = 1;
    if (*text == '"' || *text == '\'') {
        while (text[n] && text[n] != *text)
            n += text[n] == '\\' && text[n + 1] ? 2 : 1;
        return n + (text[n] != '\0');
    }
    bool number = isdigit((unsigned char)*text);
    if (in_word(*text)) {
        while (in_word(text[n]) ||
               (number && (text[n] == '.' ||
                           ((text[n] == '+' || text[n] == '-') && strchr("eEpP", text[n - 1])))))
            n++;
        return n;
    }
    for (n = 3; n > 1; n--) {
        char mark[4] = {0};
        strncat(mark, text, n);
        if (strlen(mark) == n &&
            word_is_in(mark, "<<= >>= ... -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= "
                             "^= ##"))
            break;
    }
    return n;
}

/* Gives the text after the comment, and hands the comment to `next` or to the token before. */
static const char *read_comment(Code *code, const char *text, CToken *list, CToken *next,
                                const char **heading)
{
    const char *close = strstr(text + 2, "*/"), *end = close ? close + 2 : text + strlen(text);
    const char *comment = code_keep(code, string_printf("%.*s", (int)(end - text), text));
    if (!next->starts_line)
        list->prev->beside = comment;
    else if (list->next == list && !*heading)
        *heading = comment;
    else
        next->above = comment;
    return end;
}

CToken *list_from_text(Code *code, const char *text)
{
    CToken *list = list_new(code), next = {.starts_line = true};
    const char *heading = NULL;
    for (int line_ends = 0; *text;) {
        if (starts_with(text, "/*")) {
            text = read_comment(code, text, list, &next, &heading);
            line_ends = 0;
        } else if (starts_with(text, "\\\n") || isspace((unsigned char)*text)) {
            next.spaced = true;
            next.starts_line |= *text == '\n';
            next.after_blank |= *text == '\n' && ++line_ends > 1;
            text += *text == '\\' ? 2 : 1;
        } else {
            size_t length = token_length(text);
            next.text = code_keep(code, string_printf("%.*s", (int)length, text));
            next.heading = heading;
            insert_copy(code, list, &next);
            next = (CToken){0};
            line_ends = 0;
            text += length;
        }
    }
    return list;
}

void insert_text(Code *code, CToken *before, const char *text)
{
    CToken *list = list_from_text(code, text);
    match_brackets(list);
    list->next->prev = before->prev;
    before->prev->next = list->next;
    list->prev->next = before;
    before->prev = list->prev;
}

void match_brackets(CToken *list)
{
    CToken *open = NULL; /* until it is closed, a bracket's match is the one around it */
    for (CToken *token = list->next; token != list; token = token->next)
        if (opens(token)) {
            token->match = open;
            open = token;
        } else if (closes(token) && open) {
            token->match = open;
            open = open->match;
            token->match->match = token;
        }
}

void cut(CToken *from, CToken *to)
{
    from->prev->next = to;
    to->prev = from->prev;
}

void copy_layout(CToken *to, const CToken *from)
{
    to->spaced = from->spaced;
    to->starts_line = from->starts_line;
    to->after_blank = from->after_blank;
    to->above = to->above ? to->above : from->above;
}

void cut_front(CToken *from, CToken *to)
{
    copy_layout(to, from);
    cut(from, to);
}

bool word_is_in(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

bool is_any(const CToken *token, const char *words)
{
    return word_is_in(token->text, words);
}

bool is_word(const CToken *token)
{
    return isalpha((unsigned char)*token->text) || *token->text == '_';
}

bool is_member(const CToken *token)
{
    return is(token->prev, ".") || is(token->prev, "->");
}

bool is_assignment(const CToken *token)
{
    return ends_with(token->text, "=") && !is_any(token, "== != <= >=");
}

bool opens(const CToken *token)
{
    return is(token, "(") || is(token, "[") || is(token, "{") || is(token, "#define");
}

bool closes(const CToken *token)
{
    return is(token, ")") || is(token, "]") || is(token, "}") || is(token, "#end");
}

bool ends_control(const CToken *token)
{
    return is(token, ")") && is_any(token->match->prev, "if for while");
}

CToken *skip(const CToken *token)
{
    return opens(token) ? token->match->next : token->next;
}

CToken *find_any(CToken *token, const char *words)
{
    while (*token->text && !closes(token) && !is_any(token, words))
        token = skip(token);
    return token;
}

CToken *statement_end(CToken *first)
{
    if (is(first, "{"))
        return skip(first);
    if (is(first, "do"))
        return statement_end(statement_end(first->next));
    if (!is_any(first, "if for while"))
        return find_any(first, ";")->next;
    CToken *end = statement_end(skip(first->next));
    return is(first, "if") && is(end, "else") ? statement_end(end->next) : end;
}

CToken *next_statement(CToken *first)
{
    if (is_any(first, "{ } else do"))
        return first->next;
    return is_any(first, "if for while") ? skip(first->next) : statement_end(first);
}

CToken *function_body(CToken *first)
{
    CToken *brace = find_any(first, "; = { #define");
    return is(brace, "{") && is(brace->prev, ")") ? brace : NULL;
}

CToken *declaration_end(CToken *first)
{
    CToken *body = is(first, "#define") ? first : function_body(first);
    return body ? skip(body) : statement_end(first);
}

bool is_pure(const CToken *from, const CToken *to)
{
    for (; from != to; from = from->next) {
        bool calls =
            is_word(from) && is(from->next, "(") &&
            !is_any(from, "muladd along fabs fabsf sqrt sizeof real_max real_any real_choose");
        if (calls || is_assignment(from) || is_any(from, "++ --"))
            return false;
    }
    return true;
}

void remove_statement(Code *code, CToken *first)
{
    CToken *end = statement_end(first);
    bool needed = ends_control(first->prev) || is_any(first->prev, "else do");
    end->after_blank |= first->after_blank && !needed;
    cut(first, end);
    if (needed)
        insert_text(code, end, "{}");
}
