#include "plot/geometry.h"

#include <jansson.h>
#include <math.h>

#include "base/memory.h"
#include "plot/characters.h"

/* Jansson takes only valid UTF-8. */
static json_t *text_json(const char *text)
{
    static const char *const no_escapes[128];
    if (!text)
        return json_null();
    Text valid = {0};
    text_add_printable(&valid, text, no_escapes);
    json_t *json = json_string(text_get(&valid));
    text_free(&valid);
    return json;
}

static json_t *box_json(Box box)
{
    return json_pack("{s:f, s:f, s:f, s:f}", "x", box.left, "y", box.top, "width", box.width,
                     "height", box.height);
}

static json_t *scale_json(const Scale *scale)
{
    return json_pack("{s:o, s:o, s:b, s:f, s:f}", "name", text_json(scale->name), "unit",
                     text_json(scale->unit), "log", scale->log, "low", scale->low, "high",
                     scale->high);
}

static json_t *numbers_json(const double *values, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_real(values[i]));
    return list;
}

static json_t *map_json(const HeatMap *map)
{
    if (!map->cells)
        return json_null();
    return json_pack("{s:o, s:o, s:o, s:o}", "name", text_json(map->name), "x",
                     numbers_json(map->x, map->columns), "y", numbers_json(map->y, map->rows),
                     "scale", scale_json(&map->scale));
}

static json_t *curve_json(const Curve *curve)
{
    bool line = curve->mark == MARK_LINE || curve->mark == MARK_SIGNED_LINE;
    return json_pack("{s:o, s:b, s:b, s:o}", "label", text_json(curve->label), "line", line,
                     "backdrop", curve->backdrop, "key",
                     isnan(curve->key.x) ? json_null() : box_json(curve_key_box(curve)));
}

char *figure_geometry(const Figure *figure)
{
    json_t *panels = json_array();
    for (const Panel *panel = figure->panels; panel < figure->panels + figure->panel_count;
         panel++) {
        json_t *curves = json_array();
        for (size_t i = 0; i < panel->curve_count; i++)
            json_array_append_new(curves, curve_json(&panel->curves[i]));
        json_array_append_new(panels, json_pack("{s:o, s:f, s:o, s:o, s:o, s:o}", "box",
                                                box_json(panel->box), "rowTop", panel->row_top, "x",
                                                scale_json(&panel->x), "y", scale_json(&panel->y),
                                                "map", map_json(&panel->map), "curves", curves));
    }
    char *text = json_dumps(panels, JSON_COMPACT | JSON_REAL_PRECISION(10));
    json_decref(panels);
    return text;
}
