#include "model/formulas.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "expr/functions.h"

typedef enum { WAITING, OPEN, PARSED } FormulaState;

/* A formula on the stack of the search, how far its text has been scanned for names, and the
 * other formulas that a trial parse has shown it to need. */
typedef struct {
    size_t formula;
    Token next;
    size_t *awaited, awaited_count;
} Frame;

typedef struct {
    Scope *scope;
    Formula *formulas;
    FormulaState *progress;
    Frame *stack;
    size_t depth;
} FormulaOrder;

static bool is_function(const Formula *formula)
{
    return strchr(formula->source.key, '(');
}

static void open_formula(FormulaOrder *search, size_t index)
{
    const Formula *formula = &search->formulas[index];
    search->progress[index] = OPEN;
    search->stack[search->depth++] =
        (Frame){index, .next = token_first(is_function(formula) ? "" : formula->source.text)};
}

static void report_circle(const FormulaOrder *search, size_t start, Error *err)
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
    error_add(err, source->place, "circular definition: %s%s; %s", text_get(&path), source->key,
              is_function(&search->formulas[start]) ? "a function cannot use itself"
                                                    : "give one of them a value of its own");
    text_free(&path);
}

static Binding *binding_of(const FormulaOrder *search, size_t index)
{
    return scope_find(search->scope, token_first(search->formulas[index].source.key));
}

/* Parses the formula on top, and takes it off unless it turns out to need others first. */
static void try_formula(FormulaOrder *search, Error *err)
{
    Frame *top = &search->stack[search->depth - 1];
    Formula *formula = &search->formulas[top->formula];
    Scope scope = *search->scope;
    scope.unit_kind = formula->unit_kind;
    Status status = is_function(formula) ? expr_check_function(&scope, formula->source, err)
                                         : expr_parse(&formula->expr, &scope, formula->source, err);
    free(top->awaited);
    top->awaited = scope.log->awaited;
    top->awaited_count = scope.log->awaited_count;
    scope.log->awaited = NULL;
    scope.log->awaited_count = 0;
    if (top->awaited_count)
        return;
    free(top->awaited);
    Binding *binding = binding_of(search, top->formula);
    formula->faulty |= status != OK;
    binding->expr = formula->expr;
    binding->waiting = 0;
    if (is_function(formula) && !formula->faulty)
        binding->function.body = formula->source;
    search->progress[top->formula] = PARSED;
    search->depth--;
}

/* The `waiting` number of the next name that the formula needs; 0 if there are no more. Plain names
 * show in its text. What a call, an index or a prime needs shows only in a trial. */
static size_t next_need(const Scope *scope, Frame *frame)
{
    while (frame->next.kind != TOKEN_END) {
        Token token = frame->next;
        frame->next = token_after(token);
        bool plain = token.kind == TOKEN_NAME && token_stem(token).length == token.length &&
                     frame->next.kind != '(' && frame->next.kind != '[' &&
                     frame->next.kind != '\'' && !is_library_prefix(token);
        const Binding *used = plain ? scope_find(scope, token) : NULL;
        if (used && used->waiting && used->kind == BOUND_VALUE)
            return used->waiting;
    }
    return frame->awaited_count ? frame->awaited[--frame->awaited_count] : 0;
}

/* Depth first, on a stack of its own, since a chain of formulas can be any length. */
static void parse_with_uses(FormulaOrder *search, size_t index, Error *err)
{
    bool circle_reported = false;
    for (open_formula(search, index); search->depth > 0;) {
        size_t need = next_need(search->scope, &search->stack[search->depth - 1]);
        if (!need) {
            try_formula(search, err);
        } else if (search->progress[need - 1] == WAITING) {
            open_formula(search, need - 1);
        } else if (search->progress[need - 1] == OPEN) {
            if (!circle_reported)
                report_circle(search, need - 1, err);
            circle_reported = search->formulas[need - 1].faulty = true;
            binding_of(search, need - 1)->waiting = 0;
        }
    }
}

/* Until a formula is parsed, its binding is waiting, with its index plus one. */
static void bind_waiting(Scope *scope, const Formula *formula, size_t index)
{
    Binding binding = {formula->source.key, .expr = EXPR_NONE, .waiting = index + 1,
                       .primed = formula->primed};
    Signature signature;
    if (read_signature(&signature, binding.name)) {
        binding.name = scope_keep_name(scope, signature.name);
        binding.kind = BOUND_FUNCTION;
        binding.function.arity = signature.arity;
    }
    scope_bind(scope, binding);
}

Status formulas_bind(Scope *scope, Formula *formulas, size_t count, size_t wanted, Error *err)
{
    ParseLog log = {0}, *given = scope->log;
    scope->log = given ? given : &log;
    for (size_t i = 0; i < count; i++)
        bind_waiting(scope, &formulas[i], i);
    FormulaOrder search = {scope, formulas, allocate(count, sizeof(FormulaState)),
                           allocate(count, sizeof(Frame)), 0};
    for (size_t i = 0; i < wanted; i++)
        if (search.progress[i] == WAITING)
            parse_with_uses(&search, i, err);
    Status status = OK;
    for (size_t i = 0; i < count; i++) {
        status = formulas[i].faulty ? BAD_INPUT : status;
        if (search.progress[i] == WAITING)
            *binding_of(&search, i) = (Binding){binding_of(&search, i)->name,
                                                "has not been worked out", .expr = EXPR_NONE};
    }
    free(search.progress);
    free(search.stack);
    scope->log = given;
    return status;
}
