#include "plot/data.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "plot/characters.h"

enum { LONGEST_FIELD = 140 }; /* bytes, so that gnuplot_string never cuts a name */

/* gnuplot cuts a field at a comma or quote, even within quotes, and reads backslashes as escapes. A
 * spreadsheet would take some first characters for a formula. The caller frees it. */
static char *field_text(const char *text)
{
    static const char *const stand_ins[128] = {[','] = " |", ['"'] = "″", ['\\'] = "∖"};
    Text field = {0};
    text_add(&field, *text && strchr("=+-@", *text) ? "'" : "");
    while (*text && field.length < LONGEST_FIELD) {
        size_t length = printable_length(text);
        if (length == 1 && stand_ins[(unsigned char)*text])
            text_add(&field, stand_ins[(unsigned char)*text]);
        else if (starts_with(text, "]]>")) /* which gnuplot_string would change */
            text_add(&field, "] ");
        else
            text_add_bytes(&field, length ? text : " ", length ? length : 1);
        text += length ? length : 1;
    }
    const char *start = text_get(&field) + strspn(text_get(&field), " ");
    char *trimmed = string_copy(*start ? start : "unnamed");
    text_free(&field);
    return trimmed;
}

typedef struct {
    char **name; /* where it is kept */
    const Panel *panel;
    bool repeated; /* in another panel */
} NamedPart;

static NamedPart *list_parts(Figure *figure, size_t *count)
{
    NamedPart *parts = NULL;
    *count = 0;
    for (Panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++) {
        if (panel->map.cells && !panel->map.name)
            panel->map.name = string_copy(panel->map.scale.name);
        if (panel->map.cells)
            *APPEND(parts, *count) = (NamedPart){&panel->map.name, panel, false};
        for (Curve *curve = panel->curves; curve < panel->curves + panel->curve_count; curve++) {
            if (!curve->name)
                curve->name = string_copy(curve->label ? curve->label : "guide");
            *APPEND(parts, *count) = (NamedPart){&curve->name, panel, false};
        }
    }
    return parts;
}

static bool is_taken(const NamedPart *parts, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(*parts[i].name, name) == 0)
            return true;
    return false;
}

/* What tells the panel from the others. */
static const char *panel_name(const Figure *figure, const Panel *panel)
{
    const Panel *other = panel == figure->panels ? panel + 1 : figure->panels;
    if (panel->title)
        return panel->title;
    return strcmp(panel->y.name, other->y.name) != 0 ? panel->y.name : panel->x.name;
}

void figure_name_curves(Figure *figure)
{
    size_t count = 0;
    NamedPart *parts = list_parts(figure, &count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count && !parts[i].repeated; j++)
            parts[i].repeated =
                parts[j].panel != parts[i].panel && strcmp(*parts[j].name, *parts[i].name) == 0;
    for (size_t i = 0; i < count; i++) {
        char *whole = parts[i].repeated ? string_printf("%s [%s]", *parts[i].name,
                                                        panel_name(figure, parts[i].panel))
                                        : string_copy(*parts[i].name);
        char *stem = field_text(whole), *name = string_copy(stem);
        for (size_t copy = 2; is_taken(parts, i, name); copy++) {
            free(name);
            name = string_printf("%s (%zu)", stem, copy);
        }
        free(*parts[i].name);
        *parts[i].name = name;
        free(stem);
        free(whole);
    }
    free(parts);
}

/* Enough significant digits to place a value within a ten-thousandth of the range. */
static int digits_for(const Scale *scale)
{
    if (scale->log)
        return 4;
    double largest = fmax(fabs(scale->low), fabs(scale->high));
    return (int)fmin(17, 5 + floor(log10(largest)) - floor(log10(scale->high - scale->low)));
}

static void write_curve(Text *data, const Panel *panel, const Curve *curve, size_t number)
{
    const int count_digits = 9; /* a run's steps and evaluations stay whole */
    int x_digits = digits_for(&panel->x), y_digits = digits_for(&panel->y);
    for (size_t i = 0; i < curve->count; i++) {
        Point point = curve->points[i];
        text_printf(data, "%zu,%.*g,%.*g,%s,", number,
                    point.x == round(point.x) && x_digits < count_digits ? count_digits : x_digits,
                    point.x,
                    point.y == round(point.y) && y_digits < count_digits ? count_digits : y_digits,
                    point.y, curve->name);
        if (i < curve->setting_count && curve->settings[i]) {
            char *setting = field_text(curve->settings[i]);
            text_add(data, setting);
            free(setting);
        }
        text_add_char(data, '\n');
    }
}

/* The cells' values by rows; on a log scale, their logarithms. */
static void write_map(Text *data, const HeatMap *map)
{
    int digits = digits_for(&map->scale) - 1;
    for (size_t i = 0; i < map->columns * map->rows; i++)
        if (map->scale.log)
            text_printf(data, "%.2f,%s\n", log10(map->cells[i]), map->name);
        else
            text_printf(data, "%.*g,%s\n", digits, map->cells[i], map->name);
}

void figure_to_csv(Text *data, const Figure *figure)
{
    const HeatMap *map = &figure->panels[0].map;
    text_add(data, !map->cells      ? "curve,x,y,name,setting\n"
                   : map->scale.log ? "log10_value,name\n"
                                    : "value,name\n");
    size_t number = 0;
    for (const Panel *panel = figure->panels; panel < figure->panels + figure->panel_count;
         panel++) {
        if (panel->map.cells)
            write_map(data, &panel->map);
        for (size_t i = 0; i < panel->curve_count; i++)
            write_curve(data, panel, &panel->curves[i], ++number);
    }
}
