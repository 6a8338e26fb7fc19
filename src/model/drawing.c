/* [drawing] and [compare]: what is drawn beside the runs. */
#include "model/builder.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"

static void parse_point(const Builder *builder, const ConfigEntry *entry, Expr *x, Expr *y)
{
    Expr point[2];
    expr_parse_point(point, &builder->scope, (Source){entry->key, entry->value, entry->place},
                     builder->err);
    *x = point[0];
    *y = point[1];
}

/* The bobs are the keys without a dot, in order. NULL if none has this name. */
static Bob *bob_named(const Builder *builder, const ConfigSection *section, const char *name,
                      size_t length)
{
    size_t index = 0;
    for (size_t i = 0; i < section->entry_count; i++) {
        const char *key = section->entries[i].key;
        if (strchr(key, '.'))
            continue;
        if (strlen(key) == length && strncmp(key, name, length) == 0)
            return &builder->system->bobs[index];
        index++;
    }
    return NULL;
}

static void read_anchor(const Builder *builder, const ConfigSection *section,
                        const ConfigEntry *entry, Bob *bob)
{
    const Bob *other = bob_named(builder, section, entry->value, strlen(entry->value));
    if (other) {
        bob->anchor_x = other->x;
        bob->anchor_y = other->y;
    } else if (strcasecmp(entry->value, "none") == 0) {
        bob->anchor_x = bob->anchor_y = EXPR_NONE;
    } else {
        parse_point(builder, entry, &bob->anchor_x, &bob->anchor_y);
    }
}

static void read_property(const Builder *builder, const ConfigSection *section,
                          const ConfigEntry *entry)
{
    const char *dot = strchr(entry->key, '.');
    int length = (int)(dot - entry->key);
    Bob *bob = bob_named(builder, section, entry->key, (size_t)length);
    if (!bob) {
        error_add(builder->err, entry->place, "there is no bob '%.*s'; add '%.*s = x, y'", length,
                  entry->key, length, entry->key);
    } else if (strcasecmp(dot + 1, "anchor") == 0) {
        read_anchor(builder, section, entry, bob);
    } else if (strcasecmp(dot + 1, "tension") == 0) {
        bob->tension = builder_parse(builder, entry);
    } else {
        Suggestion suggestion = {.word = dot + 1};
        suggestion_offer(&suggestion, "anchor");
        suggestion_offer(&suggestion, "tension");
        builder_unknown(builder, entry->place, "property", suggestion,
                        "a bob has an anchor and a tension");
    }
}

void read_drawing(Builder *builder)
{
    System *system = builder->system;
    const ConfigSection *section = config_section(builder->sections, "drawing");
    if (!section)
        return;
    Expr x = expr_integer(builder->graph, 0), y = x;
    for (size_t i = 0; i < section->entry_count; i++) {
        if (strchr(section->entries[i].key, '.'))
            continue;
        Bob *bob = APPEND(system->bobs, system->bob_count);
        *bob = (Bob){.anchor_x = x, .anchor_y = y, .tension = EXPR_NONE};
        parse_point(builder, &section->entries[i], &x, &y);
        bob->x = x;
        bob->y = y;
    }
    for (size_t i = 0; i < section->entry_count; i++)
        if (strchr(section->entries[i].key, '.'))
            read_property(builder, section, &section->entries[i]);
}

static void read_comparison(Builder *builder, const char *name, const ConfigEntry *entry)
{
    System *system = builder->system;
    int state = -1, quantity = quantity_for_key(builder, entry->key);
    if (quantity < 0)
        state =
            state_for_key(builder, entry->key, entry->place,
                          "[compare] takes the system's states and quantities, such as 'energy'");
    else if (!system->quantities[quantity].defined && !builder_failed(builder))
        error_add(builder->err, entry->place,
                  "the system has no energy to compare with; add 'energy = ...' to [equations]");
    *APPEND(system->comparisons, system->comparison_count) = (Comparison){
        string_copy(*name ? name : "comparison"), state, quantity, builder_parse(builder, entry)};
}

void read_comparisons(Builder *builder)
{
    builder->scope.rates = NULL; /* here a state is its initial value, which does not change */
    const Config *sections = builder->sections;
    for (size_t s = 0; s < sections->section_count; s++) {
        const ConfigSection *section = &sections->sections[s];
        for (size_t i = 0; strcmp(section->kind, "compare") == 0 && i < section->entry_count; i++)
            read_comparison(builder, section->name, &section->entries[i]);
    }
}
