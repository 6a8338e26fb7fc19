/* Keeps SVG small: a point costs 15 bytes whether or not it can be seen. */
#include <math.h>

#include "base/memory.h"
#include "report/figure.h"

/* In pixels. Lines are wide enough to fill the gap between two strokes. */
static const double stroke_spacing = 2, tolerance = 0.3;

/* Of the points in each narrow column, keeps the lowest and the highest. */
static void keep_envelope(const Point *pixels, size_t count, bool *keep)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t lowest = first, highest = first;
        double column = floor(pixels[first].x / stroke_spacing);
        for (; end < count && floor(pixels[end].x / stroke_spacing) == column; end++) {
            lowest = pixels[end].y < pixels[lowest].y ? end : lowest;
            highest = pixels[end].y > pixels[highest].y ? end : highest;
            keep[end] = false;
        }
        keep[lowest] = keep[highest] = true;
    }
    keep[0] = keep[count - 1] = true;
}

static double distance_to_segment(Point point, Point a, Point b)
{
    double dx = b.x - a.x, dy = b.y - a.y, length = dx * dx + dy * dy;
    double along = length > 0 ? ((point.x - a.x) * dx + (point.y - a.y) * dy) / length : 0;
    along = fmin(fmax(along, 0), 1);
    return hypot(point.x - a.x - along * dx, point.y - a.y - along * dy);
}

/* Douglas and Peucker's simplification, of the points that are still kept. */
static void keep_corners(const Point *pixels, size_t count, bool *keep)
{
    size_t *ends = allocate(count, sizeof *ends), depth = 0, first = 0;
    ends[depth++] = count - 1;
    while (depth) {
        size_t last = ends[depth - 1], farthest = first;
        double most = tolerance;
        for (size_t i = first + 1; i < last; i++) {
            double away = keep[i] ? distance_to_segment(pixels[i], pixels[first], pixels[last]) : 0;
            if (away > most) {
                most = away;
                farthest = i;
            }
        }
        if (farthest != first) {
            ends[depth++] = farthest;
            continue;
        }
        for (size_t i = first + 1; i < last; i++)
            keep[i] = false;
        first = last;
        depth--;
    }
    free(ends);
}

/* For a stretch without gaps. */
static void thin_stretch(const Point *pixels, size_t count, bool *keep)
{
    bool rightwards = true;
    for (size_t i = 1; i < count; i++)
        rightwards = rightwards && pixels[i].x >= pixels[i - 1].x;
    if (rightwards)
        keep_envelope(pixels, count, keep);
    keep_corners(pixels, count, keep);
}

static void thin_curve(Curve *curve, const Panel *panel)
{
    Point *pixels = allocate(curve->count, sizeof *pixels);
    bool *keep = allocate(curve->count, sizeof *keep);
    for (size_t i = 0; i < curve->count; i++) {
        pixels[i] = (Point){scale_fraction(&panel->x, curve->points[i].x) * panel->box.width,
                            scale_fraction(&panel->y, curve->points[i].y) * panel->box.height};
        keep[i] = true;
    }
    for (size_t first = 0, end = 0; first < curve->count; first = ++end) {
        while (end < curve->count && isfinite(pixels[end].x) && isfinite(pixels[end].y))
            end++;
        if (end - first > 2)
            thin_stretch(pixels + first, end - first, keep + first);
    }
    size_t kept = 0;
    for (size_t i = 0; i < curve->count; i++)
        if (keep[i])
            curve->points[kept++] = curve->points[i];
    curve->count = kept;
    free(keep);
    free(pixels);
}

void panel_thin(Panel *panel)
{
    for (size_t i = 0; i < panel->curve_count; i++)
        if (panel->curves[i].mark == MARK_LINE)
            thin_curve(&panel->curves[i], panel);
}
