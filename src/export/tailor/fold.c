/* A kernel's options are constants, which its headers test in C as well as with #if. */
#include <ctype.h>

#include "export/tailor/tailor.h"

/* Where the operand before `op` starts; `looser` are the operators that end it. */
static CToken *operand_start(CToken *op, const char *looser)
{
    for (CToken *first = op;; first = closes(first->prev) ? first->prev->match : first->prev) {
        const CToken *before = first->prev;
        if (opens(before) || is_assignment(before) || ends_control(before) ||
            is(before->prev, "#define") || is_any(before, "} ; , ? : return else do") ||
            is_any(before, looser))
            return first;
    }
}

/* Where a branch of ?: that starts here ends. */
static CToken *branch_end(CToken *first)
{
    CToken *end = find_any(first, "; , ? :");
    return is(end, "?") ? branch_end(branch_end(end->next)->next) : end;
}

/* Each of these gives the token before its change, or NULL if it makes none. */

static CToken *fold_logic(Code *code, CToken *op)
{
    bool deciding = is(op, "||"); /* the value of an operand that settles the result */
    CToken *left = operand_start(op, deciding ? "||" : "|| &&"), *before = left->prev;
    CToken *end = find_any(op->next, deciding ? "; , ? : ||" : "; , ? : || &&");
    long value;
    bool keep_left;
    if (evaluate_integer(code, left, op, false, &value))
        keep_left = (value != 0) == deciding;
    else if (evaluate_integer(code, op->next, end, false, &value) &&
             ((value != 0) != deciding || is_pure(left, op)))
        keep_left = (value != 0) != deciding;
    else
        return NULL;
    if (keep_left)
        cut(op, end);
    else
        cut_front(left, op->next);
    return before;
}

static CToken *fold_choice(Code *code, CToken *question)
{
    CToken *first = operand_start(question, ""), *before = first->prev;
    long value;
    if (!evaluate_integer(code, first, question, false, &value))
        return NULL;
    CToken *colon = branch_end(question->next);
    if (value)
        cut(colon, branch_end(colon->next));
    cut_front(first, value ? question->next : colon->next);
    return before;
}

static CToken *fold_if(Code *code, CToken *first)
{
    CToken *open = first->next, *before = first->prev;
    long value;
    if (!evaluate_integer(code, open->next, open->match, false, &value))
        return NULL;
    CToken *body = skip(open), *rest = statement_end(body);
    if (!value && !is(rest, "else")) {
        remove_statement(code, first);
        return before;
    }
    if (value && is(rest, "else"))
        cut(rest, statement_end(rest->next));
    if (!value)
        first->above = NULL;
    cut_front(first, value ? body : rest->next);
    return before;
}

/* for (int i = A; i < B; ...), where A >= B. */
static CToken *fold_loop(Code *code, CToken *first)
{
    CToken *equals = find_any(first->next->next, "= ;"), *semicolon = find_any(equals, ";");
    CToken *counter = semicolon->next, *before = first->prev;
    long from, to;
    if (!is(equals, "=") || !is(counter, equals->prev->text) || !is(counter->next, "<") ||
        !evaluate_integer(code, equals->next, semicolon, false, &from) ||
        !evaluate_integer(code, counter->next->next, find_any(counter, "; && ||"), false, &to) ||
        is(find_any(counter, "; ||"), "||") || from < to)
        return NULL;
    remove_statement(code, first);
    return before;
}

static bool binds_tighter_than_comparison(CToken *first)
{
    return closes(find_any(first, "? , && || & | ^ == != < > <= >= ="));
}

/* Those that macros leave around their arguments. */
static CToken *fold_brackets(CToken *open)
{
    CToken *before = open->prev, *inside = open->next, *close = open->match;
    if ((is_word(before) && !is(before, "return") && !is(before->prev, "#define")) ||
        closes(before) || inside == close)
        return NULL;
    bool constant = isdigit((unsigned char)*inside->text) ||
                    !strpbrk(inside->text, "abcdefghijklmnopqrstuvwxyz");
    bool whole = (opens(before) || is_any(before, ", = return")) &&
                 (closes(close->next) || is_any(close->next, ", ;")) &&
                 closes(find_any(inside, ", ="));
    bool bound = is(before, "<") && is(close->next, ";") && binds_tighter_than_comparison(inside);
    if (!(whole || bound || (constant && skip(inside) == close)))
        return NULL;
    cut(close, close->next);
    cut_front(open, inside);
    return before;
}

static CToken *fold_at(Code *code, CToken *token)
{
    if (is(token, "&&") || is(token, "||"))
        return fold_logic(code, token);
    if (is(token, "?"))
        return fold_choice(code, token);
    if (is(token, "if"))
        return fold_if(code, token);
    if (is(token, "for"))
        return fold_loop(code, token);
    return is(token, "(") ? fold_brackets(token) : NULL;
}

bool fold_conditions(Code *code)
{
    bool changed = false;
    for (CToken *token = code->list->next; token != code->list; token = token->next) {
        CToken *before = fold_at(code, token);
        changed |= before != NULL;
        token = before ? before : token;
    }
    return changed;
}
