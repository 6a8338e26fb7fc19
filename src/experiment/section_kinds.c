#include "experiment/section_kinds.h"

#include <string.h>

#include "base/memory.h"
#include "experiment/reader.h"

static const char *const own_kinds[] = {"experiment", "method", "sweep",
                                        "ensemble",   "expect", "figure"};

bool is_section_kind(const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(own_kinds); i++)
        if (strcmp(kind, own_kinds[i]) == 0)
            return true;
    return system_owns_section(kind);
}

bool is_sweep_kind(const char *kind)
{
    return strcmp(kind, "sweep") == 0 || strcmp(kind, "ensemble") == 0;
}

bool takes_name(const char *kind)
{
    return system_owns_section(kind) ? system_section_of(kind).named
                                     : is_section_kind(kind) && strcmp(kind, "experiment") != 0;
}

bool decides_results(const char *kind)
{
    return strcmp(kind, "expect") != 0 && strcmp(kind, "figure") != 0;
}

SystemSection system_section_of(const char *kind)
{
    size_t i = 0;
    while (system_section(i).kind && strcmp(system_section(i).kind, kind) != 0)
        i++;
    return system_section(i);
}

void suggest_section_kinds(Suggestion *suggestion)
{
    for (size_t i = 0; i < COUNT_OF(own_kinds); i++)
        suggestion_offer(suggestion, own_kinds[i]);
    for (size_t i = 0; system_section(i).kind; i++)
        suggestion_offer(suggestion, system_section(i).kind);
}

void check_sections(const Config *config, Error *err)
{
    for (size_t i = 0; i < config->section_count; i++) {
        const ConfigSection *section = &config->sections[i];
        Suggestion suggestion = {.word = section->kind};
        if (!is_section_kind(section->kind)) {
            suggest_section_kinds(&suggestion);
            report_unknown(err, section->place, "section", suggestion,
                           "a file has [experiment], [parameters], [initial], [sweep NAME], "
                           "[ensemble NAME], [method NAME], [expect NAME], [figure NAME] and a "
                           "system's sections");
        } else if (*section->name && strcmp(section->kind, "experiment") == 0) {
            error_add(err, section->place, "[experiment] takes no name; set 'title' under it");
        }
    }
}
