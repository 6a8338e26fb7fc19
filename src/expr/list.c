#include "expr/list.h"

#include "base/memory.h"

int expr_list_find(const ExprList *list, Expr expr)
{
    for (size_t i = 0; list && i < list->count; i++)
        if (list->items[i] == expr)
            return (int)i;
    return -1;
}

size_t expr_list_add(ExprList *list, Expr expr)
{
    int known = expr_list_find(list, expr);
    if (known >= 0)
        return (size_t)known;
    *APPEND(list->items, list->count) = expr;
    return list->count - 1;
}
