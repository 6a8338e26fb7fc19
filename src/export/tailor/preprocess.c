#include "export/tailor/tailor.h"

#include "base/embedded.h"
#include "base/memory.h"

typedef struct {
    const char *name;
    CToken *parameters; /* the first; NULL if it has no brackets */
    CToken *body, *end;
    bool fixed;    /* by #pragma expand */
    bool expanded; /* although it has no arguments */
} Macro;

typedef struct {
    Code *code;
    Macro *macros;
    size_t macro_count;
    Text undefined; /* the names in any #undef, which are the arguments of a header */
    Error *err;
    Status status;
} Preprocessor;

static Macro *find_macro(const Preprocessor *pp, const CToken *name)
{
    for (size_t i = 0; is_word(name) && i < pp->macro_count; i++)
        if (is(name, pp->macros[i].name))
            return &pp->macros[i];
    return NULL;
}

/* The comma or bracket that ends a macro's argument. */
static CToken *argument_end(CToken *token, bool commas)
{
    for (int depth = 0; *token->text; token = token->next) {
        if (depth == 0 && (closes(token) || (commas && is(token, ","))))
            break;
        depth += opens(token) - closes(token);
    }
    return token;
}

static void expand(Preprocessor *pp, CToken *out, CToken *from, CToken *to);

/* Adds to `out` what a token of a macro's body stands for. */
static void substitute(Preprocessor *pp, CToken *out, const Macro *macro, CToken *token,
                       CToken *argument)
{
    CToken *parameter = macro->parameters, *last = out->prev;
    while (parameter && !is(parameter, token->text) && !is(parameter, "...")) {
        parameter = is(parameter->next, ",") ? parameter->next->next : NULL;
        argument = argument_end(argument, true)->next;
    }
    bool rest = parameter && is(parameter, "...");
    if (!parameter || !is_word(token) || (rest && !is(token, "__VA_ARGS__"))) {
        insert_copy(pp->code, out, token)->beside = NULL;
        return;
    }
    CToken *end = argument_end(argument, !rest);
    if (is(token->prev, "##") || is(token->next, "##"))
        for (; argument != end; argument = argument->next)
            insert_copy(pp->code, out, argument);
    else
        expand(pp, out, argument, end);
    if (last->next != out)
        copy_layout(last->next, token);
}

static CToken *replacement(Preprocessor *pp, const Macro *macro, CToken *arguments)
{
    CToken *list = list_new(pp->code);
    for (CToken *token = macro->body; token != macro->end; token = token->next) {
        CToken *last = list->prev;
        if (is(token, "##"))
            continue;
        substitute(pp, list, macro, token, arguments);
        if (is(token->prev, "##") && last != list && last->next != list) {
            last->text = code_keep(pp->code, string_printf("%s%s", last->text, last->next->text));
            cut(last->next, last->next->next);
        }
    }
    return list;
}

static void expand(Preprocessor *pp, CToken *out, CToken *from, CToken *to)
{
    for (; from != to; from = from->next) {
        const Macro *macro = find_macro(pp, from);
        if (macro && macro->expanded && macro->body->next == macro->end) { /* another's name? */
            const Macro *named = find_macro(pp, macro->body);
            macro = named && named->parameters ? named : macro;
        }
        if (!macro || (macro->parameters ? !is(from->next, "(") : !macro->expanded)) {
            insert_copy(pp->code, out, from);
            continue;
        }
        CToken *name = from, *last = out->prev, *list = replacement(pp, macro, name->next->next);
        if (macro->parameters)
            from = argument_end(name->next->next, false);
        expand(pp, out, list->next, list);
        for (CToken *token = last->next; token != out; token = token->next)
            token->heading = name->heading;
        if (last->next != out) {
            last->next->above = NULL;
            copy_layout(last->next, name);
            out->prev->beside = from->beside;
        }
    }
}

static void define(Preprocessor *pp, const CToken *hash, CToken *name, CToken *end)
{
    Macro macro = {name->text, NULL,  name->next,
                   end,        false, is_any(name, text_get(&pp->undefined))};
    Macro *old = find_macro(pp, name);
    if (old && old->fixed)
        return;
    if (macro.body != end && is(macro.body, "(") && !macro.body->spaced) {
        macro.parameters = macro.body->next;
        macro.body = argument_end(macro.parameters, false)->next;
    }
    *(old ? old : APPEND(pp->macros, pp->macro_count)) = macro;
    if (macro.parameters || macro.expanded)
        return;
    CToken *out = pp->code->list;
    insert_copy(pp->code, out, hash)->text = "#define";
    CToken *copy = insert_copy(pp->code, out, name);
    expand(pp, out, macro.body, end);
    note_integer(pp->code, name->text, copy->next, out);
    insert_copy(pp->code, out, &(CToken){.text = "#end"});
}

static bool condition_holds(Preprocessor *pp, CToken *word, CToken *end)
{
    if (is_any(word, "ifdef ifndef"))
        return is(word, "ifdef") == (find_macro(pp, word->next) != NULL);
    for (CToken *token = word->next; token != end; token = token->next)
        if (is(token, "defined")) {
            bool bracket = is(token->next, "(");
            CToken *name = bracket ? token->next->next : token->next;
            token->text = find_macro(pp, name) ? "1" : "0";
            cut(token->next, bracket ? name->next->next : name->next);
        }
    CToken *list = list_new(pp->code);
    expand(pp, list, word->next, end);
    long value = 0;
    if (!is(word, "else") && !evaluate_integer(pp->code, list->next, list, true, &value))
        pp->status = fail(pp->err, FAILED, "cannot settle #if %s in a kernel", word->next->text);
    return value || is(word, "else");
}

static void read_text(Preprocessor *pp, const char *folder, const char *text);

/* From beside the file that includes it, or else from kernel/ or src/. */
static void include(Preprocessor *pp, const char *folder, const char *quoted)
{
    const char *const roots[] = {folder, "src/kernel", "src"};
    const char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(roots) && !text; i++) {
        char *path = string_printf("%s/%.*s", roots[i], (int)strlen(quoted) - 2, quoted + 1);
        char *slash = strrchr(path, '/');
        *slash = '\0';
        if ((text = embedded_text(path, slash + 1)))
            read_text(pp, path, text);
        free(path);
    }
    if (!text)
        pp->status = fail(pp->err, FAILED, "a kernel includes %s, which is not built in", quoted);
}

static void obey(Preprocessor *pp, const char *folder, const CToken *hash, CToken *end)
{
    CToken *word = hash->next, *name = word->next;
    if (is(word, "define"))
        define(pp, hash, name, end);
    if (is(word, "include") && *name->text == '"')
        include(pp, folder, name->text);
    for (; name != end && is_any(word, "pragma undef"); name = name->next) {
        Macro *macro = find_macro(pp, name);
        if (macro && is(word, "pragma"))
            macro->fixed = macro->expanded = true;
        if (!macro || macro->fixed)
            continue;
        macro->name = "#";
        text_printf(&pp->undefined, "%s ", name->text);
    }
}

static bool is_directive(const CToken *token)
{
    return token->starts_line && is(token, "#");
}

static void read_text(Preprocessor *pp, const char *folder, const char *text)
{
    CToken *list = list_from_text(pp->code, text), *end;
    int skipping = 0;   /* how many #if deep, counting from the one that is false */
    bool taken = false; /* one of that one's branches */
    for (CToken *token = list->next; token != list; token = end) {
        for (end = token->next; end != list; end = end->next)
            if (is_directive(token) ? end->starts_line : is_directive(end))
                break;
        CToken *word = token->next;
        if (!is_directive(token)) {
            if (!skipping)
                expand(pp, pp->code->list, token, end);
        } else if (is_any(word, "if ifdef ifndef")) {
            taken &= skipping > 0;
            skipping = skipping ? skipping + 1 : !condition_holds(pp, word, end);
        } else if (is_any(word, "elif else") && skipping <= 1) {
            taken |= !skipping;
            skipping = taken || !condition_holds(pp, word, end);
        } else if (is(word, "endif")) {
            skipping -= skipping > 0;
        } else if (!skipping) {
            obey(pp, folder, token, end);
        }
        if (is_directive(token) && token->after_blank && !is(word, "define"))
            end->after_blank = true;
    }
}

static void note_enumerators(Code *code)
{
    for (CToken *token = code->list->next; token != code->list; token = declaration_end(token))
        if (is(token, "enum") && is(token->next, "{"))
            for (CToken *name = token->next->next; is_word(name);
                 name = find_any(name, ",")->next) {
                if (is(name->next, "="))
                    note_integer(code, name->text, name->next->next, find_any(name, ","));
            }
}

Status preprocess(Code *code, const char *text, Error *err)
{
    Preprocessor pp = {.code = code, .err = err};
    for (int pass = 0; pass < 2 && pp.status == OK; pass++) { /* the first finds `undefined` */
        code->list = list_new(code);
        code->integer_count = pp.macro_count = 0;
        read_text(&pp, "src/export/assets", text);
    }
    free(pp.macros);
    text_free(&pp.undefined);
    if (pp.status != OK)
        return pp.status;
    match_brackets(code->list);
    note_enumerators(code);
    return OK;
}
