/* All the elements of an indexed state or observable, together against time. */
#include <string.h>

#include "base/memory.h"
#include "report/figures/kinds.h"
#include "report/figures/shown_motion.h"

enum { MOST_FIGURES = 6, MOST_COLOURS = 8, MOST_LINES = 100 };

typedef struct {
    const char *name, *unit;
    char *column;
    bool observable;
} Element;

typedef struct {
    Element *items;
    size_t count;
} Elements;

static size_t stem_length(const char *name)
{
    return strcspn(name, "[");
}

static bool is_velocity(const System *system, size_t state)
{
    for (size_t i = 0; i < system->dof; i++)
        if (system->velocity[i] == state)
            return true;
    return false;
}

/* The observables, and the states too if their own figure has no room for them all. */
static Elements drawn_elements(const Gallery *gallery)
{
    const System *system = gallery->system;
    Elements all = {0};
    for (size_t i = 0; i < system->quantity_count; i++) {
        const Quantity *quantity = &system->quantities[i];
        if (!quantity->invariant && strchr(quantity->name, '['))
            *APPEND(all.items, all.count) =
                (Element){quantity->name, quantity->unit, result_column(quantity->name, ""), true};
    }
    for (size_t i = 0; system->dim > MOST_STATES && i < system->dim; i++) {
        const Symbol *state = &system->states[i];
        if (!is_velocity(system, i) && strchr(state->name, '['))
            *APPEND(all.items, all.count) =
                (Element){state->name, state->unit, string_copy(state_column(gallery, i)), false};
    }
    return all;
}

/* Moves the elements that share the first one's stem to the front, and counts them. */
static size_t gather_family(Element *elements, size_t count)
{
    size_t size = 1, length = stem_length(elements[0].name) + 1;
    for (size_t i = 1; i < count; i++) {
        Element element = elements[i];
        if (strncmp(element.name, elements[0].name, length) != 0)
            continue;
        memmove(elements + size + 1, elements + size, (i - size) * sizeof element);
        elements[size++] = element;
    }
    return size;
}

/* Too many for a colour each run from light to dark, and only the ends are named. */
static void add_lines(Figure *figure, Panel *panel, const Trace *trace, Elements family)
{
    size_t lines = family.count < MOST_LINES ? family.count : MOST_LINES;
    bool shaded = lines > MOST_COLOURS;
    for (size_t line = 0; line < lines; line++) {
        const Element *element = &family.items[line * (family.count - 1) / (lines - 1)];
        Pen pen = shaded ? pen_shaded(pen_numbered(0), line, lines) : pen_numbered(line);
        bool named = !shaded || line == 0 || line == lines - 1;
        Curve *curve = panel_add_curve(panel, named ? element->name : NULL, pen, MARK_LINE);
        curve->name = string_copy(element->name);
        curve_add_columns(curve, trace, "t", element->column);
    }
    if (shaded)
        text_add(&figure->caption, " The lines run from light to dark with the index.");
    note_selection(figure, lines, family.count, "elements");
}

static void draw_family(Gallery *gallery, Runs runs, Elements family)
{
    const Record *best = most_accurate(runs);
    ShownMotion motion =
        shown_motion_of(gallery, (Runs){runs.results, &best, 1}, runs_differences(runs),
                        MOST_SWINGS, family.items->observable ? family.items->column : NULL);
    char *stem = string_printf("%.*s", (int)stem_length(family.items->name), family.items->name);
    Figure figure = {.name = string_printf("%s-elements", stem),
                     .title = string_printf("the elements of %s", stem)};
    if (motion.count) {
        bool truth = motion.truth.table.rows > 0 && !(best->reference_reach < motion.end);
        text_printf(&figure.caption, "Each element against time, by %s.",
                    truth ? "the reference" : motion.labels[0]);
        Panel *panel = figure_add_panel(&figure, NULL, time_scale(gallery, best),
                                        linear_scale(stem, family.items->unit));
        add_lines(&figure, panel, truth ? &motion.truth : &motion.runs[0], family);
        panel->x.ceiling = motion.end;
    }
    free(stem);
    shown_motion_finish(gallery, &figure, &motion);
}

void draw_elements(Gallery *gallery, Runs runs)
{
    Elements all = drawn_elements(gallery);
    for (size_t at = 0, drawn = 0; at < all.count && drawn < MOST_FIGURES;) {
        Elements family = {all.items + at, gather_family(all.items + at, all.count - at)};
        if (family.count > 1) {
            draw_family(gallery, runs, family);
            drawn++;
        }
        at += family.count;
    }
    for (size_t i = 0; i < all.count; i++)
        free(all.items[i].column);
    free(all.items);
}
