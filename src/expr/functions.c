#include "expr/functions.h"

const Operation *function_named(Token name)
{
    for (const Operation *row = op_table; row < op_table + operation_count; row++)
        if (row->is_function && token_is(name, row->name))
            return row;
    return NULL;
}

bool read_signature(Signature *out, const char *key)
{
    *out = (Signature){.name = token_first(key)};
    Token token = token_after(out->name);
    if (out->name.kind != TOKEN_NAME || token.kind != '(')
        return false;
    do {
        token = token_after(token);
        if (token.kind != TOKEN_NAME || token_stem(token).length < token.length ||
            out->arity == ARGUMENT_LIMIT)
            return false;
        out->arguments[out->arity++] = token;
        token = token_after(token);
    } while (token.kind == ',');
    return token.kind == ')' && token_after(token).kind == TOKEN_END;
}

bool is_library_prefix(Token name)
{
    const char *dot = name.start + name.length;
    return *dot == '.' && token_first(dot + 1).kind == TOKEN_NAME &&
           (token_is(name, "np") || token_is(name, "numpy") || token_is(name, "math"));
}

bool token_is_pi(Token name)
{
    return token_is(name, "pi") || token_is(name, "π");
}

const char *reserved_meaning(Token name)
{
    if (token_is(name, "t"))
        return "the time";
    if (token_is_pi(name))
        return "the constant pi";
    const Operation *function = function_named(name);
    return function && function->traits & OPERATION_RESERVED ? "a function" : NULL;
}
