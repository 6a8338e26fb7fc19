/* Tidies functions and structs once their conditions are folded, so that nothing in them is unused.
 */
#include "export/tailor/tailor.h"

/* Removes one of a list's items, and its comma. */
static void cut_item(CToken *first, CToken *end)
{
    if (is(end, ","))
        cut_front(first, end->next);
    else
        cut(is(first->prev, ",") ? first->prev : first, end);
}

/* The first variable's declarator, with its stars; NULL unless variables are declared here. */
static CToken *first_declarator(CToken *first)
{
    while (is_any(first, "static const struct unsigned"))
        first = first->next;
    CToken *name = first->next;
    while (is_any(name, "* const"))
        name = name->next;
    bool declares = is_word(first) && !is_any(first, "return else do typedef") && is_word(name) &&
                    is_any(name->next, "= ; , [");
    return declares ? first->next : NULL;
}

static CToken *declarator_name(CToken *declarator)
{
    return find_any(declarator, "= ; , [")->prev;
}

/* Gives the token before what it removed. */
static CToken *remove_declarator(Code *code, CToken *first, CToken *declarator)
{
    CToken *end = find_any(declarator, ", ;"), *before = first->prev;
    if (is(end, ";") && !is(declarator->prev, ","))
        remove_statement(code, first);
    else
        cut_item(declarator, end);
    return before;
}

static bool is_named(const Code *code, const CToken *member, const char *variable)
{
    for (const CToken *token = code->list->next; *token->text; token = token->next)
        if (is(token, member->text) && is_member(token) &&
            (!variable || is(token->prev->prev, variable)))
            return true;
    return false;
}

bool prune_members(Code *code, LooseStruct loose)
{
    CToken *type = find_declaration(code, loose.type);
    if (!type)
        return false;
    CToken *open = find_any(type, "{");
    if (is(open->next->next, "unused"))
        return false;
    for (CToken *first = open->next; first != open->match; first = statement_end(first)) {
        CToken *pointer = find_any(first, "( ;"); /* to a function */
        CToken *item = is(pointer, "(") ? pointer : first_declarator(first);
        for (; item && !is(item->prev, ";"); item = find_any(item, ", ;")->next) {
            const CToken *name = item == pointer ? pointer->match->prev : declarator_name(item);
            if (is_named(code, name, loose.variable))
                continue;
            remove_declarator(code, first, item);
            if (open->next == open->match) /* C has no empty structs */
                insert_text(code, open->match, "char unused;");
            return true;
        }
    }
    return false;
}

static bool starts_statement(const CToken *token)
{
    return is_any(token->prev, "; { } else do") || ends_control(token->prev);
}

/* The operator of a statement that assigns to this variable, or to a part of it; else NULL. */
static CToken *assignment_to(CToken *name, bool parts)
{
    CToken *op = name->next;
    while (parts && is_any(op, "[ ."))
        op = is(op, "[") ? skip(op) : op->next->next;
    return starts_statement(name) && is_assignment(op) ? op : NULL;
}

/* The first use of the variable from here to the end of the block, or the first that reads it. */
static CToken *find_use(CToken *token, const char *name, bool reading, bool parts)
{
    for (int depth = 0; depth >= 0 && *token->text; token = token->next) {
        depth += is(token, "{") - is(token, "}");
        if (is(token, name) && !is_member(token) && !(reading && assignment_to(token, parts)))
            return token;
    }
    return NULL;
}

static void mark_unused(Code *code, CToken *before, const char *name)
{
    insert_text(code, before, code_keep(code, string_printf("(void)%s;", name)));
}

/* Each of these gives the token before the statement to look at next, or NULL if it changes
 * nothing. */

static CToken *prune_variables(Code *code, CToken *first)
{
    for (CToken *item = first_declarator(first); item && !is(item->prev, ";");
         item = find_any(item, ", ;")->next) {
        CToken *name = declarator_name(item), *end = find_any(item, ", ;");
        bool owns_parts = name == item;
        if (find_use(end, name->text, true, owns_parts))
            continue;
        CToken *write = find_use(end, name->text, false, owns_parts);
        CToken *value = write ? assignment_to(write, owns_parts) : find_any(item, "= , ;");
        if (!is_pure(is_assignment(value) ? value->next : value, find_any(value, ", ;")))
            mark_unused(code, statement_end(first), name->text);
        else if (write)
            remove_statement(code, write);
        else
            return remove_declarator(code, first, item);
        return first->prev;
    }
    return NULL;
}

static bool is_empty_block(const CToken *token)
{
    return is(token, "{") && token->next == token->match;
}

/* Whether a name that the block declares is also used by the block around it. */
static bool needs_scope(CToken *open)
{
    CToken *outer = open->prev;
    while (!is(outer, "{"))
        outer = closes(outer) ? outer->match->prev : outer->prev;
    for (CToken *first = open->next; first != open->match; first = statement_end(first))
        for (CToken *item = first_declarator(first); item && !is(item->prev, ";");
             item = find_any(item, ", ;")->next)
            for (CToken *token = outer; token != outer->match;
                 token = token == open ? open->match : token->next)
                if (is(token, declarator_name(item)->text) && !is_member(token))
                    return true;
    return false;
}

static bool does_nothing(const Code *code, CToken *first)
{
    if (is_any(first, "if for")) {
        CToken *body = skip(first->next);
        return is_empty_block(body) && !is(skip(body), "else") &&
               (is(first, "if") ? is_pure(first->next, body) : is(first->next->next, "int"));
    }
    if (is(first, "return")) { /* at the end of a function */
        const CToken *after = first->next->next;
        return is(first->next, ";") && is(after, "}") && is(after->match->prev, ")") &&
               !ends_control(after->match->prev);
    }
    if (is(first->next, "=")) /* x = x; */
        return is(first->next->next, first->text) && is(first->next->next->next, ";");
    if (!is_word(first) || !is(first->next, "(") || !is(skip(first->next), ";"))
        return false;
    CToken *callee = find_declaration(code, first->text);
    CToken *body = callee ? function_body(callee) : NULL;
    return body && is_empty_block(body) && is_pure(first->next, first->next->match);
}

static CToken *prune_statement(Code *code, CToken *first)
{
    CToken *before = first->prev;
    bool in_block = is_any(before, "; { }");
    if (is(first, "{") && in_block && !needs_scope(first)) {
        cut(first->match, first->match->next);
        first->next->after_blank = first->after_blank;
        cut(first, first->next);
    } else if (is(first, "else") && is_empty_block(first->next)) {
        cut(first, skip(first->next));
    } else if (does_nothing(code, first)) {
        remove_statement(code, first);
    } else if (is(first, "return") && in_block && !is(statement_end(first), "}")) {
        cut(statement_end(first), find_any(statement_end(first), "")); /* it cannot be reached */
    } else {
        return in_block ? prune_variables(code, first) : NULL;
    }
    return before;
}

static CToken *nth_item(const CToken *open, int n)
{
    CToken *item = open->next;
    while (n-- > 0)
        item = find_any(item, ",")->next;
    return item;
}

/* Whether every use of the function is a call, whose nth argument can go. */
static bool can_drop_argument(const Code *code, const CToken *name, int n)
{
    for (const CToken *token = code->list->next; *token->text; token = token->next) {
        if (!is(token, name->text) || is_member(token))
            continue;
        if (is(token->next, "(")) {
            CToken *argument = nth_item(token->next, n), *end = find_any(argument, ",");
            for (; argument != end; argument = argument->next)
                if (is_assignment(argument) || is_any(argument, "++ --"))
                    return false;
        } else if (is(token->prev, "=") && is_any(token->next, ", } ;") &&
                   is_member(token->prev->prev)) {
            return false; /* .member = function */
        }
    }
    return true;
}

static void drop_argument(Code *code, const CToken *name, int n)
{
    for (CToken *token = code->list->next; *token->text; token = token->next) {
        if (!is(token, name->text) || is_member(token) || !is(token->next, "("))
            continue;
        CToken *open = token->next, *argument = nth_item(open, n);
        cut_item(argument, find_any(argument, ","));
        if (open->next == open->match && token == name)
            insert_text(code, open->match, "void");
    }
}

static bool prune_parameters(Code *code, CToken *first, CToken *body)
{
    CToken *name = declared_name(first), *item = name->next->next;
    for (int n = 0; item != body && !is(item->next, ")"); n++, item = find_any(item, ",")->next) {
        const char *parameter = find_any(item, ", [")->prev->text;
        if (find_use(body->next, parameter, false, false))
            continue;
        if (is(first, "static") && can_drop_argument(code, name, n))
            drop_argument(code, name, n);
        else
            mark_unused(code, body->next, parameter);
        return true;
    }
    return false;
}

bool prune_functions(Code *code)
{
    bool changed = false;
    for (CToken *first = code->list->next; first != code->list; first = declaration_end(first)) {
        CToken *body = function_body(first);
        if (!body)
            continue;
        for (CToken *statement = body->next; statement != body->match;) {
            CToken *before = prune_statement(code, statement);
            changed |= before != NULL;
            statement = before ? before->next : next_statement(statement);
        }
        while (prune_parameters(code, first, body))
            changed = true;
    }
    return changed;
}
