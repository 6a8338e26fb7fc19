#include "check/columns.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

typedef struct {
    ColumnMap *map;
    const DataReader *reader;
    const System *system;
    size_t slots, width; /* a slot is the time, or a state */
    char **plain;        /* by column: see plain_name */
    bool *taken;
    Text *notes;
} ColumnSearch;

static const char *slot_name(const System *system, size_t slot)
{
    return slot ? system->states[slot - 1].name : "t";
}

/* In lower case, with Greek letters spelt out and no punctuation but a prime, so that "Theta_1" is
 * "θ[1]". The caller frees it. */
static char *plain_name(const char *name, size_t length)
{
    static const char *const signs[][2] = {
        {"θ", "theta"}, {"ω", "omega"}, {"φ", "phi"}, {"ϕ", "phi"}, {"ψ", "psi"},
        {"α", "alpha"}, {"β", "beta"},  {"′", "'"},   {"’", "'"},
    };
    Text plain = {0};
    for (const char *at = name; at < name + length; at++) {
        size_t k = 0;
        while (k < COUNT_OF(signs) && !starts_with(at, signs[k][0]))
            k++;
        if (k < COUNT_OF(signs)) {
            text_add(&plain, signs[k][1]);
            at += strlen(signs[k][0]) - 1;
        } else if (!strchr("_ []{}.$\\", *at)) {
            text_add_char(&plain, (char)tolower((unsigned char)*at));
        }
    }
    return text_take(&plain);
}

static bool take(ColumnSearch *search, size_t slot, int column)
{
    if (column < 0 || search->taken[column] || search->map->columns[slot] != NO_COLUMN)
        return false;
    search->map->columns[slot] = column;
    return search->taken[column] = true;
}

/* The only free column of this name, however it is punctuated. */
static bool take_named(ColumnSearch *search, size_t slot, const char *name)
{
    char *wanted = plain_name(name, strlen(name));
    int found = NO_COLUMN, count = 0;
    for (size_t i = 0; i < search->width; i++)
        if (!search->taken[i] && strcmp(search->plain[i], wanted) == 0) {
            found = (int)i;
            count++;
        }
    free(wanted);
    return take(search, slot, count == 1 ? found : data_find_column(search->reader, name));
}

/* So that a state T does not take the column t, nor x the column X. */
static void take_exact(ColumnSearch *search, size_t slot)
{
    const char *name = slot_name(search->system, slot);
    int column = data_find_column(search->reader, name);
    if (column >= 0 && starts_with(data_column_name(search->reader, (size_t)column), name))
        take(search, slot, column);
}

static void take_rate(ColumnSearch *search, size_t slot, const char *position)
{
    static const char *const forms[][2] = {
        {"", "'"}, {"", "dot"}, {"", "prime"}, {"d", ""},        {"d", "dt"},  {"dot", ""},
        {"v", ""}, {"vel", ""}, {"", "vel"},   {"", "velocity"}, {"", "rate"},
    };
    for (size_t k = 0; k < COUNT_OF(forms); k++) {
        char *name = string_printf("%s%s%s", forms[k][0], position, forms[k][1]);
        take_named(search, slot, name);
        free(name);
    }
    /* The rate of theta1 is omega1, and that of x1 is v1. */
    size_t stem = strcspn(position, "0123456789[_");
    bool angle = starts_with(position, "theta");
    if (angle || (stem == 1 && strchr("xq", *position))) {
        char *name = string_printf("%s%s", angle ? "omega" : "v", position + stem);
        take_named(search, slot, name);
        free(name);
    }
}

static void note_column(ColumnSearch *search, size_t slot)
{
    text_separate(search->notes, "; ");
    text_printf(search->notes, "the column '%.40s' is taken for %s",
                data_column_name(search->reader, (size_t)search->map->columns[slot]),
                slot_name(search->system, slot));
}

/* Words that can mean only one thing where there is one coordinate. */
static void take_generic(ColumnSearch *search)
{
    static const char *const positions[] = {"position", "pos", "angle", "displacement"};
    static const char *const velocities[] = {"velocity", "vel", "v", "omega", "angular velocity"};
    const System *system = search->system;
    for (size_t k = 0; k < COUNT_OF(positions); k++)
        if (take_named(search, 1 + system->position[0], positions[k]))
            note_column(search, 1 + system->position[0]);
    for (size_t k = 0; k < COUNT_OF(velocities); k++)
        if (take_named(search, 1 + system->velocity[0], velocities[k]))
            note_column(search, 1 + system->velocity[0]);
}

static size_t next_free(const ColumnSearch *search, size_t column)
{
    while ((column = data_default_column(search->reader, column)) < search->width &&
           search->taken[column])
        column++;
    return column;
}

static void take_by_name(ColumnSearch *search)
{
    static const char *const times[] = {"time", "times", "t_s", "time_s", "seconds", "sim_time"};
    const System *system = search->system;
    for (size_t slot = 0; slot < search->slots; slot++)
        take_exact(search, slot);
    for (size_t k = 0; k < COUNT_OF(times); k++)
        take_named(search, 0, times[k]);
    for (size_t slot = 0; slot < search->slots; slot++)
        take_named(search, slot, slot_name(system, slot));
    for (size_t i = 0; i < system->dof; i++)
        take_rate(search, 1 + system->velocity[i], system->states[system->position[i]].name);
    if (system->dof == 1)
        take_generic(search);
}

/* Fewer columns than states could be any of them, unless the first is the only position. */
static Status take_by_position(ColumnSearch *search, Place place, Error *err)
{
    const System *system = search->system;
    size_t slot = 0;
    text_separate(search->notes, "; ");
    text_add(search->notes, "it has no header, so its columns are taken to be ");
    for (size_t column; slot < search->slots && (column = next_free(search, 0)) < search->width;
         slot++) {
        take(search, slot, (int)column);
        text_printf(search->notes, "%s%s", slot ? ", " : "", slot_name(system, slot));
    }
    if (slot == search->slots || (slot == 2 && system->dim == 2 && system->dof == 1))
        return OK;
    return fail_at(err, place,
                   "it has no header, and too few columns for t and %zu state%s; say what they "
                   "are, as in --columns t=1,%s=2",
                   system->dim, system->dim == 1 ? "" : "s", system->states[0].name);
}

static Status choose_one(ColumnSearch *search, char *choice, Error *err)
{
    const System *system = search->system;
    Place place = {"--columns", 0};
    char name[128], title[256];
    if (sscanf(choice, " %127[^= ] = %255[^\n]", name, title) != 2)
        return fail_at(err, place, "expected STATE=COLUMN, such as %s=2, not \"%.60s\"",
                       system->states[0].name, choice);
    for (size_t end = strlen(title); end && title[end - 1] == ' ';)
        title[--end] = '\0';
    int slot = system_find_symbol(system, name) - (int)system->parameter_count + 1;
    if (strcmp(name, "t") == 0 || (slot <= 0 && strcasecmp(name, "time") == 0))
        slot = 0;
    else if (slot <= 0)
        return fail_at(err, place,
                       "'%s' is neither t nor a state; the state comes first, as in %s=%.40s, and "
                       "`pendulab show` lists them",
                       name, system->states[0].name, title);
    size_t column = 0;
    if (data_choose_column(&column, search->reader, title, place, err) != OK)
        return BAD_INPUT;
    if (!take(search, (size_t)slot, (int)column))
        return fail_at(err, place, "%s, or the column '%.40s', is given twice", name, title);
    return OK;
}

static Status choose(ColumnSearch *search, const char *choices, Error *err)
{
    char *copy = string_copy(choices), *rest = NULL;
    Status status = OK;
    for (char *choice = strtok_r(copy, ",", &rest); choice && status == OK;
         choice = strtok_r(NULL, ",", &rest))
        status = choose_one(search, choice, err);
    free(copy);
    return status;
}

static Status refuse_header(const ColumnSearch *search, size_t slot, Place place, Error *err)
{
    Text names = {0};
    for (size_t i = 0; i < search->width; i++)
        text_printf(&names, "%s'%s'", i ? ", " : "", data_column_name(search->reader, i));
    size_t example = next_free(search, 0);
    error_add(err, place,
              "no column is named for %s: the header has %.*s\n"
              "  Say which it is, by name or number, as in --columns %s=%zu",
              slot ? "a state" : "the time", (int)utf8_prefix(text_get(&names), 400),
              text_get(&names), slot_name(search->system, slot),
              example < search->width ? example + 1 : 1);
    text_free(&names);
    return BAD_INPUT;
}

static bool means_degrees(const char *unit)
{
    return strcasestr(unit, "deg") || strstr(unit, "°");
}

static void read_unit(ColumnSearch *search, size_t slot)
{
    const System *system = search->system;
    const char *name = data_column_name(search->reader, (size_t)search->map->columns[slot]);
    const char *own = slot ? system->states[slot - 1].unit : system->time_unit;
    const char *unit = name + data_name_length(name);
    unit += strspn(unit, " ([/,");
    int length = (int)strcspn(unit, ")]");
    bool is_unit = length > 0 && !starts_with(unit, "t)") && strcmp(unit, "dt") != 0;
    if (slot && means_degrees(unit) && (!*own || starts_with(own, "rad"))) {
        search->map->factors[slot] = M_PI / 180;
        text_separate(search->notes, "; ");
        text_printf(search->notes, "%s is converted from degrees", slot_name(system, slot));
    } else if (is_unit && *own && strncmp(unit, own, (size_t)length) != 0) {
        text_separate(search->notes, "; ");
        text_printf(search->notes, "the column '%.40s' is read as if in %s", name, own);
    }
}

static Status find_columns(ColumnSearch *search, const char *choices, Error *err)
{
    const int *columns = search->map->columns;
    Place place = {data_place(search->reader).file, 0};
    bool has_header = false, any = false;
    for (size_t i = 0; i < search->width; i++)
        has_header |= *data_column_name(search->reader, i) != '\0';
    Status status = choices ? choose(search, choices, err) : OK;
    if (status == OK && has_header)
        take_by_name(search);
    else if (status == OK && !choices)
        status = take_by_position(search, place, err);
    else if (status == OK && next_free(search, 0) < search->width)
        take(search, 0, (int)next_free(search, 0));
    if (status != OK)
        return status;
    for (size_t slot = 1; slot < search->slots; slot++)
        any |= columns[slot] != NO_COLUMN;
    if (columns[0] == NO_COLUMN || !any)
        return refuse_header(search, columns[0] != NO_COLUMN, place, err);
    for (size_t slot = 0; slot < search->slots; slot++)
        if (columns[slot] != NO_COLUMN)
            read_unit(search, slot);
    return OK;
}

Status column_map_find(ColumnMap *map, const DataReader *reader, const System *system,
                       const char *choices, Text *notes, Error *err)
{
    size_t slots = 1 + system->dim, width = data_column_count(reader);
    *map = (ColumnMap){allocate(slots, sizeof(int)), allocate(slots, sizeof(double))};
    for (size_t slot = 0; slot < slots; slot++) {
        map->columns[slot] = NO_COLUMN;
        map->factors[slot] = 1;
    }
    ColumnSearch search = {map,
                           reader,
                           system,
                           slots,
                           width,
                           allocate(width, sizeof(char *)),
                           allocate(width, sizeof(bool)),
                           notes};
    for (size_t i = 0; i < width; i++) {
        const char *name = data_column_name(reader, i);
        search.plain[i] = plain_name(name, data_name_length(name));
    }
    Status status = find_columns(&search, choices, err);
    strings_free(search.plain, width);
    free(search.taken);
    return status;
}

void column_map_free(ColumnMap *map)
{
    free(map->columns);
    free(map->factors);
}
