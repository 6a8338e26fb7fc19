#include "experiment/method_choice.h"

#include <string.h>

#include "base/memory.h"

bool is_chosen(const MethodChoice *choice, const Method *method)
{
    for (size_t i = 0; i < choice->count; i++)
        if (choice->items[i] == method)
            return true;
    return false;
}

void choose_method(MethodChoice *choice, const Method *method)
{
    if (!is_chosen(choice, method))
        *APPEND(choice->items, choice->count) = method;
}

void choose_all_methods(MethodChoice *choice, const Experiment *experiment)
{
    for (size_t i = 0; i < method_count; i++)
        if (!method_find_own(methods[i].name, experiment->own_methods,
                             experiment->own_method_count) &&
            (experiment->system->constraints || !(methods[i].traits & METHOD_NEEDS_CONSTRAINTS)))
            choose_method(choice, &methods[i]);
    for (size_t i = 0; i < experiment->own_method_count; i++)
        choose_method(choice, experiment->own_methods[i]);
}

Status choose_methods_of_entry(MethodChoice *choice, const Experiment *experiment,
                               const ConfigEntry *entry, Error *err)
{
    char **names;
    size_t count;
    Status status = config_list(&names, &count, entry, err);
    for (size_t i = 0; i < count; i++) {
        /* A [method] section that is not among the own methods has had its fault reported. */
        Error reported = {0};
        bool has_section = config_named_section(experiment->config, "method", names[i]);
        const Method *method =
            method_require(names[i], experiment->own_methods, experiment->own_method_count,
                           entry->place, has_section ? &reported : err);
        if (method)
            choose_method(choice, method);
        else
            status = BAD_INPUT;
    }
    strings_free(names, count);
    return status;
}

Status choose_listed_methods(MethodChoice *choice, const Experiment *experiment, const char *list,
                             Error *err)
{
    /* A shell's empty variable leaves an empty item, which is no fault. */
    Text items = {0};
    while (*(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ",");
        text_separate(&items, ",");
        text_add_bytes(&items, list, length);
        list += length;
    }
    char key[] = "methods";
    ConfigEntry entry = {.key = key, .value = text_take(&items), .place = {"--methods", 0}};
    Status status = choose_methods_of_entry(choice, experiment, &entry, err);
    free(entry.value);
    return status;
}
