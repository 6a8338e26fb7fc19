#include "experiment/edits.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "config/decode.h"
#include "config/value.h"
#include "experiment/section_kinds.h"
#include "experiment/sweep_keys.h"

typedef struct {
    char *kind, *name, *key, *value;
} Edit;

static void edit_free(Edit *edit)
{
    free(edit->kind);
    free(edit->name);
    free(edit->key);
    free(edit->value);
}

static void set_target(Edit *edit, const char *kind, const char *name)
{
    edit->kind = string_copy(kind);
    edit->name = value_unquoted(name, strlen(name));
}

/* A figure that is named after a sweep does not take that name from it. */
static bool target_by_name(Edit *edit, const Config *config, const char *name)
{
    const ConfigSection *found = NULL;
    for (size_t i = 0; config && *name && i < config->section_count; i++)
        if (strcasecmp(config->sections[i].name, name) == 0 &&
            (!found || strcmp(found->kind, "figure") == 0))
            found = &config->sections[i];
    if (found) {
        edit->kind = string_copy(found->kind);
        edit->name = string_copy(found->name);
    }
    return found;
}

/* "sweep" by itself is the only sweep, if there is just one. */
static bool target_only_section(Edit *edit, const Config *config, const char *kind)
{
    size_t count = 0;
    for (size_t i = 0; i < config->section_count; i++)
        count += strcmp(config->sections[i].kind, kind) == 0;
    if (count > 1)
        return false;
    set_target(edit, kind, count ? config_section(config, kind)->name : "");
    return true;
}

/* A section goes by its whole header, "sweep gsl", or by its name alone. */
static bool find_target(Edit *edit, const Config *config, const char *address, bool may_add)
{
    char *kind = string_printf("%.*s", (int)strcspn(address, " "), address);
    for (char *c = kind; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    const char *name = address + strlen(kind);
    name += strspn(name, " ");
    bool known = is_section_kind(kind);
    bool by_header =
        known && (config_named_section(config, kind, name) || (!*name && !takes_name(kind)));
    bool found = !by_header && target_by_name(edit, config, address);
    if (by_header || (!found && may_add && *name && takes_name(kind))) {
        set_target(edit, kind, name);
        found = true;
    } else if (!found && may_add && known && !*name) {
        found = target_only_section(edit, config, kind);
    }
    free(kind);
    return found;
}

static void report_unknown_section(const Config *config, const char *address, Place place,
                                   Error *err)
{
    Suggestion suggestion = {.word = address};
    Text remedy = {0};
    text_add(&remedy, "use experiment, parameters, initial or a sweep's name");
    for (size_t i = 0, listed = 0; i < config->section_count; i++) {
        const ConfigSection *section = &config->sections[i];
        suggestion_offer(&suggestion, section->name);
        if (is_sweep_kind(section->kind) && *section->name)
            text_printf(&remedy, "%s%s", listed++ ? ", " : ": ", section->name);
    }
    if (!is_section_kind(address))
        suggest_section_kinds(&suggestion);
    report_unknown(err, place, "section", suggestion, text_get(&remedy));
    text_free(&remedy);
}

/* Splits at the first dot, or at a later one if the section's own name has dots. Gives the key. */
static const char *split_target(Edit *edit, const Config *config, char *target)
{
    char *first = target + strcspn(target, ".");
    for (char *dot = first; dot; dot = strchr(dot + 1, '.')) {
        *dot = '\0';
        bool found = find_target(edit, config, target, false);
        *dot = '.';
        if (found)
            return dot + 1;
    }
    *first = '\0';
    return find_target(edit, config, target, true) ? first + 1 : NULL;
}

static Status read_edit(Edit *edit, const Config *config, const char *setting, Place place,
                        Error *err)
{
    Text line = {0};
    Status status = decode_line(&line, setting, strlen(setting), place, err);
    text_add(&line, "");
    char *target = value_trim(line.data), *equals = strchr(target, '=');
    if (equals)
        *equals = '\0';
    if (status == OK && (!equals || !strchr(target, '.')))
        status = fail_at(err, place, "expected section.key=value, as in --set parameters.l=0.5");
    const char *key = status == OK ? split_target(edit, config, target) : NULL;
    if (status == OK && !key) {
        report_unknown_section(config, target, place, err);
        status = BAD_INPUT;
    }
    if (status == OK) {
        edit->key = value_unquoted(key, strlen(key));
        size_t length = strlen(equals + 1);
        while (strcasecmp(edit->key, "title") != 0 && length > 0 && strchr(", ", equals[length]))
            length--;
        edit->value = value_unquoted(equals + 1, length);
        if (!*edit->key || strpbrk(edit->key, ":#;") || *edit->key == '[' ||
            strlen(edit->key) > CONFIG_KEY_LIMIT || strchr(edit->name, ']') ||
            strlen(edit->name) > CONFIG_HEADER_LIMIT / 2)
            status = fail_at(err, place, "this is not a section and key that a file could have");
    }
    text_free(&line);
    return status;
}

static bool has_exact_key(const ConfigSection *section, const char *key)
{
    for (size_t i = 0; section && i < section->entry_count; i++)
        if (strcmp(section->entries[i].key, key) == 0)
            return true;
    return false;
}

/* The section's own spelling of the key, if it has one. Symbols may differ by case alone. */
static const char *spelling(const ExperimentReader *reader, const ConfigSection *section,
                            const char *key)
{
    const System *system = reader->experiment->system;
    if (has_exact_key(section, key) ||
        (reader->definition &&
         has_exact_key(config_section(reader->definition, section->kind), key) &&
         !is_sweep_kind(section->kind) && strcmp(section->kind, "experiment") != 0))
        return key;
    int meaning = is_sweep_kind(section->kind) ? sweep_key_meaning(system, key) : -1;
    const char *match = key;
    size_t matches = 0;
    for (size_t i = 0; i < section->entry_count; i++) {
        const char *other = section->entries[i].key;
        if (meaning >= 0 ? sweep_key_meaning(system, other) == meaning
                         : strcasecmp(other, key) == 0) {
            match = other;
            matches++;
        }
    }
    return matches == 1 ? match : key;
}

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool mentions(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, name)); at++)
        if ((at == text || !is_name_character(at[-1])) && !is_name_character(at[strlen(name)]))
            return true;
    return false;
}

/* Which elements there are shows only once the system is built. If it cannot be yet, the key
 * passes. */
static bool may_be_element(const Config *config, const char *key)
{
    System *system = NULL;
    Error reported_later = {0};
    bool found = system_new(&system, "", config, NULL, &reported_later) != OK ||
                 system_find_symbol(system, key) >= 0;
    system_free(system);
    return found;
}

/* A mistyped name would become a new parameter that changes nothing. */
static void check_new_parameter(const ExperimentReader *reader, const ConfigSection *parameters,
                                const char *key, Place place)
{
    const Config *config = reader->experiment->config;
    if (strchr(key, '[') && may_be_element(config, key))
        return;
    for (size_t i = 0; i < config->section_count; i++)
        for (size_t j = 0; j < config->sections[i].entry_count; j++)
            if (system_owns_section(config->sections[i].kind) &&
                mentions(config->sections[i].entries[j].value, key))
                return;
    for (size_t i = 0; i < reader->edits->setting_count; i++) {
        const char *value = strchr(reader->edits->settings[i], '=');
        if (value && mentions(value, key))
            return;
    }
    Suggestion suggestion = {.word = key};
    for (size_t i = 0; i < parameters->entry_count; i++)
        suggestion_offer(&suggestion, parameters->entries[i].key);
    report_unknown(reader->err, place, "parameter", suggestion,
                   "`pendulab show FILE` lists the system's parameters");
}

/* An experiment cannot override these keys, so they are set in its copy of the system. */
static bool changes_definition(const Config *definition, const Edit *edit)
{
    SystemSection section = system_section_of(edit->kind);
    if (!section.kind || section.overridable)
        return false;
    return section.defines_system ||
           has_exact_key(config_named_section(definition, edit->kind, edit->name), edit->key);
}

static void apply(ExperimentReader *reader, const Edit *edit, Place place)
{
    Config *config = reader->experiment->config;
    if (reader->definition && changes_definition(reader->definition, edit)) {
        config = reader->definition;
        reader->definition_edited = true;
    }
    ConfigSection *section = config_named_section(config, edit->kind, edit->name);
    if (!section)
        section = config_add_section(config, edit->kind, edit->name, place);
    const char *key = spelling(reader, section, edit->key);
    if (!reader->definition && strcmp(edit->kind, "parameters") == 0 &&
        !has_exact_key(section, key))
        check_new_parameter(reader, section, key, place);
    config_set(section, key, edit->value, place);
}

static EditStage stage_of(const char *kind)
{
    if (strcmp(kind, "experiment") == 0)
        return EDIT_EXPERIMENT;
    return system_owns_section(kind) ? EDIT_SYSTEM : EDIT_SWEEPS;
}

void apply_edits(ExperimentReader *reader, EditStage stage)
{
    Config *config = reader->experiment->config;
    for (size_t i = 0; i < reader->edits->setting_count; i++) {
        const char *setting = reader->edits->settings[i];
        char *origin = string_printf("--set %.*s", (int)strcspn(setting, "=\n"), setting);
        Edit edit = {0};
        Error too_early = {0}; /* an earlier --set may yet add the section */
        Error *err = stage == EDIT_SWEEPS ? reader->err : &too_early;
        if (read_edit(&edit, config, setting, (Place){origin, 0}, err) == OK &&
            stage_of(edit.kind) == stage)
            apply(reader, &edit, config_origin(config, origin));
        edit_free(&edit);
        free(origin);
    }
}
