#include "expr/scope.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static Token as_token(const char *name)
{
    return (Token){TOKEN_NAME, name, (int)strlen(name)};
}

/* The index of the first binding that does not sort before `name`. */
static size_t position_of(const Scope *scope, Token name)
{
    size_t low = 0, high = scope->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strncmp(scope->bindings[middle].name, name.start, (size_t)name.length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void scope_bind(Scope *scope, Binding binding)
{
    size_t at = position_of(scope, as_token(binding.name));
    scope->bindings = grow_array(scope->bindings, scope->count, sizeof binding);
    memmove(scope->bindings + at + 1, scope->bindings + at, (scope->count++ - at) * sizeof binding);
    scope->bindings[at] = binding;
}

const char *scope_keep_name(Scope *scope, Token name)
{
    return *APPEND(scope->names, scope->name_count) =
               string_printf("%.*s", name.length, name.start);
}

bool scope_add_name(Scope *scope, Token name)
{
    if (scope_find(scope, name))
        return false;
    scope_bind(scope, (Binding){.name = scope_keep_name(scope, name)});
    return true;
}

Binding *scope_find(const Scope *scope, Token name)
{
    size_t at = position_of(scope, name);
    bool found = at < scope->count && token_is(name, scope->bindings[at].name);
    return found ? &scope->bindings[at] : NULL;
}

Binding *scope_find_text(const Scope *scope, const char *name)
{
    return scope_find(scope, as_token(name));
}

void scope_free(Scope *scope)
{
    free(scope->bindings);
    strings_free(scope->names, scope->name_count);
    *scope = (Scope){0};
}
