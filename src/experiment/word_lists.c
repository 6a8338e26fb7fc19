#include "experiment/word_lists.h"

#include <strings.h>

#include "base/memory.h"
#include "experiment/method_choice.h"
#include "experiment/reader.h"

char *read_words(const ConfigEntry *entry, const char *what, const char *const *allowed,
                 size_t allowed_count, Error *err)
{
    char **items;
    size_t count;
    Text list = {0}, remedy = {0};
    text_add(&remedy, allowed_count ? "choose from " : "the file has none");
    for (size_t k = 0; k < allowed_count; k++)
        text_printf(&remedy, "%s%s", k ? ", " : "", allowed[k]);
    config_list(&items, &count, entry, err);
    for (size_t i = 0; i < count; i++) {
        Suggestion suggestion = {.word = items[i]};
        const char *found = allowed ? NULL : items[i];
        for (size_t k = 0; k < allowed_count; k++) {
            suggestion_offer(&suggestion, allowed[k]);
            found = strcasecmp(allowed[k], items[i]) == 0 ? allowed[k] : found;
        }
        if (found)
            text_printf(&list, "%s\n", found);
        else
            report_unknown(err, entry->place, what, suggestion, text_get(&remedy));
    }
    strings_free(items, count);
    text_free(&remedy);
    return text_take(&list);
}

/* Stored results know their users' methods by name alone. */
static void add_stored_methods(Text *list, const Manifest *manifest, const ConfigEntry *entry,
                               Error *err)
{
    char **names;
    size_t count;
    config_list(&names, &count, entry, err);
    for (size_t i = 0; i < count; i++) {
        const char *found = NULL;
        for (size_t k = 0; k < manifest->method_count; k++)
            if (strcasecmp(manifest->methods[k].name, names[i]) == 0)
                found = manifest->methods[k].name;
        const Method *method = found ? NULL : method_require(names[i], NULL, 0, entry->place, err);
        if (found || method)
            text_printf(list, "%s\n", found ? found : method->name);
    }
    strings_free(names, count);
}

char *read_method_choice(const Manifest *manifest, const Experiment *experiment,
                         const ConfigEntry *entry, Error *err)
{
    MethodChoice choice = {0};
    Text list = {0};
    if (entry && experiment)
        choose_methods_of_entry(&choice, experiment, entry, err);
    else if (entry)
        add_stored_methods(&list, manifest, entry, err);
    for (size_t i = 0; i < choice.count; i++)
        text_printf(&list, "%s\n", choice.items[i]->name);
    free(choice.items);
    return text_take(&list);
}

char *read_sweep_choice(const Manifest *manifest, const ConfigEntry *entry, Error *err)
{
    if (!entry)
        return string_copy("");
    const char **names = allocate(manifest->sweep_count, sizeof *names);
    for (size_t i = 0; i < manifest->sweep_count; i++)
        names[i] = manifest->sweeps[i].name;
    char *list = read_words(entry, "sweep", names, manifest->sweep_count, err);
    free(names);
    return list;
}
