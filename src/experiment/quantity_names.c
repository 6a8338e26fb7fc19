#include "experiment/quantity_names.h"

#include <string.h>

#include "base/memory.h"
#include "results/columns.h"

static bool quantity_has_column(const Quantity *quantity, const char *column)
{
    if (!starts_with(column, quantity->name))
        return false;
    size_t count;
    char **columns = quantity_columns(quantity->name, &count);
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= strcmp(columns[i], column) == 0;
    strings_free(columns, count);
    return found;
}

/* What has the column already, as a phrase that the caller frees; NULL if it is free. One that
 * `yields` to a symbol becomes result.NAME. */
static char *holder_of(const System *system, size_t quantity, const char *column, bool yields)
{
    if (column_is_own(column))
        return string_copy("one of pendulab's own");
    for (size_t i = 0; !yields && i < system->parameter_count + system->dim; i++)
        if (strcmp(system->symbols[i].name, column) == 0)
            return string_printf("the name of a %s",
                                 i < system->parameter_count ? "parameter" : "state");
    for (size_t i = ENERGY + 1; i < quantity; i++)
        if (quantity_has_column(&system->quantities[i], column))
            return string_printf("a column of '%s' too", system->quantities[i].name);
    return NULL;
}

static void check_event_name(const System *system, const Event *event, Error *err)
{
    size_t count;
    char **columns = event_columns(event->name, &count), *holder = NULL;
    for (size_t i = 0; i < count && !holder; i++)
        if ((holder = holder_of(system, system->quantity_count, columns[i], true)))
            error_add(err, event->place,
                      "the event '%s' would have the column '%s', which is %s; choose another name",
                      event->name, columns[i], holder);
    free(holder);
    strings_free(columns, count);
}

void check_quantity_names(const System *system, Error *err)
{
    for (size_t e = 0; e < system->event_count; e++)
        if (!system->events[e].internal)
            check_event_name(system, &system->events[e], err);
    for (size_t q = ENERGY + 1; q < system->quantity_count; q++) {
        const Quantity *quantity = &system->quantities[q];
        size_t count;
        char **columns = quantity_columns(quantity->name, &count), *holder = NULL;
        for (size_t i = 0; i < count && !holder; i++)
            if ((holder = holder_of(system, q, columns[i], false)))
                error_add(err, quantity->place,
                          "'%s' would have the column '%s', which is %s; choose another name",
                          quantity->name, columns[i], holder);
        free(holder);
        strings_free(columns, count);
    }
}
