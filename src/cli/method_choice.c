#include "cli/method_choice.h"

#include "base/memory.h"

void choose_method(MethodChoice *choice, const Method *method)
{
    for (size_t i = 0; i < choice->count; i++)
        if (choice->items[i] == method)
            return;
    *APPEND(choice->items, choice->count) = method;
}

void choose_all_methods(MethodChoice *choice, const Experiment *experiment)
{
    for (size_t i = 0; i < method_count; i++)
        choose_method(choice, &methods[i]);
    for (size_t i = 0; i < experiment->own_method_count; i++)
        choose_method(choice, experiment->own_methods[i]);
}

Status choose_listed_methods(MethodChoice *choice, const Experiment *experiment, const char *list,
                             Error *err)
{
    char key[] = "methods", *value = string_copy(list), **names = NULL;
    ConfigEntry entry = {.key = key, .value = value, .place = {"--methods", 0}};
    size_t count = 0;
    Status status = config_list(&names, &count, &entry, err);
    for (size_t i = 0; i < count; i++) {
        const Method *method = method_require(names[i], experiment->own_methods,
                                              experiment->own_method_count, entry.place, err);
        if (method)
            choose_method(choice, method);
        else
            status = BAD_INPUT;
    }
    strings_free(names, count);
    free(value);
    return status;
}
