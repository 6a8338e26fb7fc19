#include "model/formulas.h"

#include "base/memory.h"
#include "base/text.h"

typedef enum { WAITING, OPEN, PARSED } Progress;

/* A formula on the stack of the search, and how far its text has been scanned for names. */
typedef struct {
    size_t formula;
    Token next;
} Frame;

typedef struct {
    Scope *scope;
    Formula *formulas;
    Progress *progress;
    Frame *stack;
    size_t depth;
} Search;

static void open_formula(Search *search, size_t index)
{
    search->progress[index] = OPEN;
    search->stack[search->depth++] =
        (Frame){index, token_first(search->formulas[index].source.text)};
}

static void report_circle(const Search *search, size_t start, Error *err)
{
    enum { LONGEST_PATH = 200 };
    const Source *source = &search->formulas[start].source;
    size_t first = search->depth - 1;
    while (search->stack[first].formula != start)
        first--;
    Text path = {0};
    for (size_t i = first; i < search->depth; i++) {
        if (path.length > LONGEST_PATH) {
            text_add(&path, "... -> ");
            break;
        }
        text_printf(&path, "%s -> ", search->formulas[search->stack[i].formula].source.key);
    }
    error_add(err, source->place, "circular definition: %s%s; give one of them a value of its own",
              text_get(&path), source->key);
    text_free(&path);
}

static Status close_formula(Search *search, Error *err)
{
    size_t index = search->stack[--search->depth].formula;
    Formula *formula = &search->formulas[index];
    Scope scope = *search->scope;
    scope.quantity = formula->quantity;
    Status status = expr_parse(&formula->expr, &scope, formula->source, err);
    Binding *binding = scope_find_text(search->scope, formula->source.key);
    binding->expr = formula->expr;
    binding->item = 0;
    search->progress[index] = PARSED;
    return status;
}

/* Depth first, on a stack of its own, since a chain of formulas can be any length. */
static Status parse_with_uses(Search *search, size_t index, Error *err)
{
    Status status = OK;
    bool circle_reported = false;
    for (open_formula(search, index); search->depth > 0;) {
        Frame *top = &search->stack[search->depth - 1];
        Token token = top->next;
        if (token.kind == TOKEN_END) {
            status = close_formula(search, err) == OK ? status : BAD_INPUT;
            continue;
        }
        top->next = token_after(token);
        const Binding *used = token.kind == TOKEN_NAME ? scope_find(search->scope, token) : NULL;
        if (!used || !used->item)
            continue;
        if (search->progress[used->item - 1] == WAITING) {
            open_formula(search, used->item - 1);
        } else if (!circle_reported) {
            report_circle(search, used->item - 1, err);
            circle_reported = true;
        }
    }
    return circle_reported ? BAD_INPUT : status;
}

Status formulas_bind(Scope *scope, Formula *formulas, size_t count, size_t wanted, Error *err)
{
    /* Until a formula is parsed, its binding's item is its index plus one. */
    for (size_t i = 0; i < count; i++)
        scope_bind(scope, (Binding){formulas[i].source.key, .expr = EXPR_NONE, .item = i + 1});
    Search search = {scope, formulas, allocate(count, sizeof(Progress)),
                     allocate(count, sizeof(Frame)), 0};
    Status status = OK;
    for (size_t i = 0; i < wanted; i++)
        if (search.progress[i] == WAITING && parse_with_uses(&search, i, err) != OK)
            status = BAD_INPUT;
    free(search.progress);
    free(search.stack);
    return status;
}
