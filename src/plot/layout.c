/* Places panels and legends. gnuplot's own placement differs between versions and terminals. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "plot/figure.h"

/* In pixels. */
enum {
    EDGE = 10,
    Y_LABEL_ROOM = 88,
    X_LABEL_ROOM = 54,
    AXIS_NAME_ROOM = 22,
    RIGHT_ROOM = 18,
    COLOUR_BAR_ROOM = 110,
    PANEL_TITLE_ROOM = 24,
    KEY_SAMPLE_ROOM = 48,
};
enum { MOST_TITLE_LINES = 4 };

/* Generous, as the reader's sans-serif font is not known. */
static double text_width(const char *text)
{
    size_t characters = 0;
    for (; *text; text++)
        characters += ((unsigned char)*text & 0xC0) != 0x80;
    return 0.58 * FONT_PIXELS * characters;
}

char **title_lines(const char *title, size_t *count)
{
    char **lines = NULL;
    *count = 0;
    while (*title && *count < MOST_TITLE_LINES) {
        size_t whole = strcspn(title, "\n");
        size_t length = whole > TITLE_LINE_BYTES ? utf8_prefix(title, TITLE_LINE_BYTES) : whole;
        const char *space = length < whole ? memrchr(title, ' ', length) : NULL;
        if (space && space > title)
            length = (size_t)(space - title);
        length += !length && whole; /* bad UTF-8 has no whole character to stop after */
        bool cut = title[length] && *count + 1 == MOST_TITLE_LINES;
        *APPEND(lines, *count) = string_printf("%.*s%s", (int)length, title, cut ? "…" : "");
        title += length + (title[length] == ' ' || title[length] == '\n');
    }
    return lines;
}

/* The first curve with each label. The caller frees the array. */
static Curve **key_entries(Panel *panels, size_t panel_count, size_t *count)
{
    Curve **entries = NULL;
    *count = 0;
    for (Panel *panel = panels; panel < panels + panel_count; panel++)
        for (size_t c = 0; c < panel->curve_count; c++) {
            Curve *curve = &panel->curves[c];
            bool fresh = curve->label && !curve->unlisted;
            for (size_t i = 0; fresh && i < *count; i++)
                fresh = strcmp(entries[i]->label, curve->label) != 0;
            if (fresh)
                *APPEND(entries, *count) = curve;
        }
    return entries;
}

Box curve_key_box(const Curve *curve)
{
    return (Box){curve->key.x - KEY_SAMPLE_ROOM + EDGE / 2.0, curve->key.y - LINE_PIXELS / 2.0,
                 KEY_SAMPLE_ROOM - EDGE / 2.0 + text_width(curve->label), LINE_PIXELS};
}

/* Places the entries down columns of `rows`, each as wide as it needs. Gives the whole width. */
static double place_entries(Curve *const *entries, size_t count, size_t rows, Point corner)
{
    double left = corner.x, widest = 0;
    for (size_t i = 0; i < count; i++) {
        entries[i]->key =
            (Point){left + KEY_SAMPLE_ROOM, corner.y + ((double)(i % rows) + 0.5) * LINE_PIXELS};
        widest = fmax(widest, KEY_SAMPLE_ROOM + text_width(entries[i]->label));
        if ((i + 1) % rows == 0 || i + 1 == count) {
            left += widest;
            widest = 0;
        }
    }
    return left - corner.x;
}

/* Centres the panels' legend, in as few rows as fit. Gives its height. */
static double place_key(Panel *panels, size_t panel_count, Box room)
{
    size_t count = 0, rows = 1;
    Curve **entries = key_entries(panels, panel_count, &count);
    panels_tell_apart(panels, panel_count, entries, count);
    Point corner = {room.left, room.top};
    while (rows < count && place_entries(entries, count, rows, corner) > room.width)
        rows++;
    corner.x += fmax(0, room.width - place_entries(entries, count, rows, corner)) / 2;
    place_entries(entries, count, rows, corner);
    free(entries);
    return count ? rows * LINE_PIXELS + EDGE : 0;
}

static double panel_height(const Figure *figure, const Panel *panel, double width)
{
    if (panel->map.cells || panel->true_shape)
        return fmin(width, 420);
    if (figure->columns > 1)
        return figure->panel_count > 4 ? 210 : 250;
    return figure->panel_count == 1 ? 320 : figure->panel_count == 2 ? 200 : 140;
}

/* Gives the bottom of the row. Panels that share a scale label it once, and gain the room. */
static double place_row(Figure *figure, Panel *panels, size_t count, double top)
{
    bool last_row = panels + count == figure->panels + figure->panel_count;
    bool stacked = figure->same_x && figure->columns == 1 && !figure->key_by_panel;
    double spared = figure->same_y ? AXIS_NAME_ROOM : 0, bottom = top;
    double cell = (FIGURE_WIDTH - spared) / figure->columns;
    for (size_t i = 0; i < count; i++)
        panels[i].row_top = top;
    for (size_t i = 0; i < count; i++)
        if (panels[i].title) {
            top += PANEL_TITLE_ROOM;
            break;
        }
    for (size_t i = 0; i < count; i++) {
        Panel *panel = &panels[i];
        panel->x.unlabelled = stacked && !last_row;
        panel->y.unlabelled = figure->same_y && i > 0;
        double width =
            cell + spared - Y_LABEL_ROOM - (panel->map.cells ? COLOUR_BAR_ROOM : RIGHT_ROOM);
        panel->box = (Box){i * cell + Y_LABEL_ROOM, top, width, panel_height(figure, panel, width)};
        double end = top + panel->box.height + X_LABEL_ROOM - panel->x.unlabelled * AXIS_NAME_ROOM;
        if (figure->key_by_panel)
            end += place_key(panel, 1, (Box){i * cell + spared + EDGE, end, cell - EDGE, 0});
        bottom = fmax(bottom, end);
    }
    return bottom;
}

void figure_lay_out(Figure *figure)
{
    size_t count = figure->panel_count, line_count = 0;
    char **lines = title_lines(figure->title, &line_count);
    strings_free(lines, line_count);
    if (figure->columns < 1 || figure->columns > count)
        figure->columns = figure->columns ? count : 1;

    double bottom = 2 * EDGE + line_count * LINE_PIXELS;
    for (size_t i = 0; i < count; i += figure->columns) {
        size_t in_row = count - i < figure->columns ? count - i : figure->columns;
        bottom = place_row(figure, &figure->panels[i], in_row, bottom) + EDGE / 2.0;
    }
    if (!figure->key_by_panel)
        bottom += place_key(figure->panels, count, (Box){EDGE, bottom, FIGURE_WIDTH - 2 * EDGE, 0});
    figure->height = ceil(bottom);
}
