/* Keeps the entries of a legend from looking alike. */
#include <math.h>
#include <string.h>

#include "plot/figure.h"

static bool has_line(const Curve *curve)
{
    return curve->mark != MARK_POINTS && curve->mark != MARK_DOTS;
}

static bool has_shape(const Curve *curve)
{
    return curve->mark != MARK_LINE && curve->mark != MARK_DOTS;
}

/* Where lines knot, their marks are hard to follow, so two lines must differ without them. */
static bool curves_look_alike(const Curve *a, const Curve *b)
{
    if (!colours_look_alike(a->pen.colour, b->pen.colour) || has_line(a) != has_line(b))
        return false;
    if (has_line(a))
        return a->pen.dash == b->pen.dash &&
               fmax(a->pen.width, b->pen.width) < 2.5 * fmin(a->pen.width, b->pen.width);
    return has_shape(a) == has_shape(b) && (!has_shape(a) || a->pen.shape == b->pen.shape);
}

static bool looks_like_any(const Curve *curve, Curve *const *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (curves_look_alike(curve, others[i]))
            return true;
    return false;
}

/* Its own colour is kept while another dash or shape will do. */
static Pen distinct_pen(const Curve *curve, Curve *const *earlier, size_t count)
{
    size_t forms = has_line(curve) ? DASH_COUNT : has_shape(curve) ? SHAPE_COUNT : 1;
    for (size_t colour = 0; colour <= COLOUR_COUNT; colour++)
        for (size_t form = 0; form < forms; form++) {
            Curve trial = *curve;
            if (colour)
                trial.pen.colour = pen_numbered(colour - 1).colour;
            if (has_line(curve))
                trial.pen.dash = (curve->pen.dash + form) % DASH_COUNT;
            else if (form)
                trial.pen.shape = pen_numbered(form).shape;
            if (!looks_like_any(&trial, earlier, count))
                return trial.pen;
        }
    return curve->pen;
}

void panels_tell_apart(Panel *panels, size_t panel_count, Curve *const *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!looks_like_any(entries[i], entries, i))
            continue;
        Pen pen = distinct_pen(entries[i], entries, i);
        for (Panel *panel = panels; panel < panels + panel_count; panel++)
            for (Curve *curve = panel->curves; curve < panel->curves + panel->curve_count; curve++)
                if (curve->label && strcmp(curve->label, entries[i]->label) == 0) {
                    curve->pen.colour = pen.colour;
                    curve->pen.dash = curve->unlisted ? curve->pen.dash : pen.dash;
                    curve->pen.shape = pen.shape;
                }
    }
}
