/* What a file declares, and which of that it needs. */
#include "export/tailor/tailor.h"

#include "base/memory.h"

CToken *declared_name(CToken *first)
{
    if (is(first, "#define") || (is(first, "struct") && is(first->next->next, "{")))
        return first->next;
    return is(first, "enum") ? NULL : find_any(first, "( [ = ;")->prev;
}

CToken *find_declaration(const Code *code, const char *name)
{
    for (CToken *first = code->list->next; first != code->list; first = declaration_end(first))
        if (declared_name(first) && is(declared_name(first), name))
            return first;
    return NULL;
}

/* The first enumerator; NULL unless an enum is declared here. */
static CToken *enumerators(CToken *first)
{
    CToken *word = is(first, "typedef") ? first->next : first;
    return is(word, "enum") ? word->next->next : NULL;
}

/* A declaration, or one enumerator of it. */
typedef struct {
    CToken *name, *first, *end;
    CToken *owner; /* the declaration that an enumerator is in; else NULL */
    bool needed;
} Declared;

typedef struct {
    Declared *items;
    size_t count;
} Declarations;

static Declarations list_declarations(const Code *code)
{
    Declarations all = {0};
    for (CToken *first = code->list->next, *end; first != code->list; first = end) {
        end = declaration_end(first);
        CToken *name = declared_name(first), *item = enumerators(first);
        if (name)
            *APPEND(all.items, all.count) = (Declared){name, item ? name : first, end, NULL, false};
        while (item && is_word(item)) {
            CToken *comma = find_any(item, ","), *next = is(comma, ",") ? comma->next : comma;
            *APPEND(all.items, all.count) = (Declared){item, item, next, first, false};
            item = next;
        }
    }
    return all;
}

/* Whether a function gives the name to a parameter or a variable of its own. */
static bool is_local(const Declared *function, const char *name)
{
    for (const CToken *token = function->name->next; token != function->end; token = token->next) {
        if (!is(token, name) || is_member(token) || is(token->next, "("))
            continue;
        const CToken *type = is(token->prev, "*") ? token->prev->prev : token->prev;
        if (is_any(type, "real stage int bool double") ||
            (type == token->prev && is_word(type) && !is_any(type, "return else const struct do")))
            return true;
    }
    return false;
}

static bool refers_to(const Declared *user, const CToken *token, const Declared *used)
{
    if (!is(token, used->name->text) || is_member(token))
        return false;
    bool function = is(used->name->next, "(") && !is(used->first, "#define");
    if (!is(used->first, "static") || (function && is(token->next, "(")))
        return true;
    if (function && (is_any(token->next, "[ = . ->") || !function_body(user->first)))
        return !is(user->first, "typedef") && !is(user->first, "struct") &&
               is_any(token->next, ", }");
    return !is_local(user, token->text);
}

static void need(const Declarations *all, Declared *item)
{
    item->needed = true;
    for (const CToken *token = item->first; token != item->end; token = token->next)
        for (size_t i = 0; is_word(token) && i < all->count; i++)
            if (!all->items[i].needed && refers_to(item, token, &all->items[i]))
                need(all, &all->items[i]);
}

bool prune_declarations(Code *code)
{
    Declarations all = list_declarations(code);
    for (Declared *item = all.items; item < all.items + all.count; item++)
        if (!item->owner && !is(item->first, "static") && function_body(item->first))
            need(&all, item);
    bool changed = false;
    for (Declared *item = all.items; item < all.items + all.count; item++) {
        bool names_enum = !item->owner && item->first == item->name;
        /* The first enumerator is the value of whatever is zeroed. */
        bool zero = item->owner && is(item->name->prev, "{") && is(item->owner, "typedef");
        if (item->needed || (zero && item[-1].needed))
            continue;
        if (names_enum) { /* its enumerators may still be needed */
            CToken *keyword = item[1].owner;
            keyword->next->heading = keyword->heading;
            cut_front(keyword, keyword->next);
            cut(item->name, item->name->next);
        } else {
            item->end->after_blank |= item->first->after_blank && !item->owner;
            cut(item->first, item->end);
        }
        changed = true;
    }
    free(all.items);
    for (CToken *first = code->list->next, *end; first != code->list; first = end) {
        end = declaration_end(first);
        if (enumerators(first) && closes(enumerators(first)))
            cut(first, end);
    }
    return changed;
}

static bool is_type(const CToken *first)
{
    return is(first, "typedef") || is(first, "struct");
}

/* Marks a declaration by giving it its public name, and then those that it uses. */
static void publish(Code *code, CToken *first, const char *prefix)
{
    CToken *name = declared_name(first), *end = declaration_end(first);
    name->text = code_keep(code, string_printf("%s%s", prefix, name->text));
    for (CToken *token = first; token != end; token = token->next) {
        long size;
        if (is(token, "[") && evaluate_integer(code, token->next, token->match, false, &size)) {
            token->next->text = code_keep(code, string_printf("%ld", size));
            cut(token->next->next, token->match);
        }
        if (!is_word(token) || token == name || is_any(token->next, "; , ["))
            continue;
        const char *public_name = code_keep(code, string_printf("%s%s", prefix, token->text));
        CToken *type = find_declaration(code, token->text);
        if (type && enumerators(type))
            token->text = "int";
        else if (type && is_type(type))
            publish(code, type, prefix);
        if (find_declaration(code, public_name))
            token->text = public_name;
    }
}

CToken *publish_types(Code *code, const char *root, const char *prefix)
{
    CToken **firsts = NULL, *header = list_new(code), *aliases = code->list->next;
    const char **names = NULL;
    size_t count = 0, name_count = 0;
    for (CToken *first = code->list->next; first != code->list; first = declaration_end(first))
        if (is_type(first) && declared_name(first)) {
            *APPEND(firsts, count) = first;
            *APPEND(names, name_count) = declared_name(first)->text;
        }
    publish(code, find_declaration(code, root), prefix);

    Text text = {0};
    text_add(&text, "/* Short names for the header's types. */\n");
    for (size_t i = 0; i < count; i++) {
        CToken *first = firsts[i], *end = declaration_end(first);
        if (is(declared_name(first), names[i]))
            continue;
        if (is(first, "typedef"))
            text_printf(&text, "typedef %s %s;\n", declared_name(first)->text, names[i]);
        for (CToken *token = code->list->next; *token->text; token = token->next)
            if (is(token, names[i]) && is(token->prev, "struct"))
                token->text = declared_name(first)->text;
        for (CToken *token = first; token != end; token = token->next)
            insert_copy(code, header, token)->heading = NULL;
        aliases = aliases == first ? end : aliases;
        cut(first, end);
    }
    insert_text(code, aliases, text_get(&text));
    match_brackets(header);
    text_free(&text);
    free((void *)firsts);
    free((void *)names);
    return header;
}
