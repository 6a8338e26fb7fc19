/* Keeps SVG small: a point costs 15 bytes whether or not it can be seen. */
#include <math.h>

#include "base/memory.h"
#include "plot/figure.h"

/* In pixels. Lines are wide enough to fill the gap between two strokes. */
static const double stroke_spacing = 2, tolerance = 0.3;
/* Of a panel's area, for each cloud. */
static const double pixels_to_a_dot = 25;

/* A line's points, where they fall in pixels, and which of them are kept. */
typedef struct {
    Point *points, *pixels;
    bool *keep;
} Polyline;

static void swap_heights(Polyline line, size_t a, size_t b)
{
    for (int i = 0; i < 2; i++) {
        Point *points = i ? line.pixels : line.points;
        double y = points[a].y;
        points[a].y = points[b].y;
        points[b].y = y;
    }
}

/* Keeps the lowest and the highest point of one narrow column. Where the line swings to and fro
 * within it, they are spaced evenly, or else the band would show moiré stripes. */
static void keep_extremes(Polyline line, size_t first, size_t end)
{
    const Point *at = line.pixels;
    size_t lowest = first, highest = first, turns = 0;
    for (size_t i = first; i < end; i++) {
        lowest = at[i].y < at[lowest].y ? i : lowest;
        highest = at[i].y > at[highest].y ? i : highest;
        turns += i > first + 1 && (at[i].y > at[i - 1].y) != (at[i - 1].y > at[i - 2].y);
        line.keep[i] = false;
    }
    if (turns >= 2 && first > 0) {
        size_t middle = (first + end) / 2;
        swap_heights(line, first, lowest);
        swap_heights(line, middle, highest == first ? lowest : highest);
        lowest = first;
        highest = middle;
    }
    line.keep[lowest] = line.keep[highest] = true;
}

static void keep_envelope(Polyline line, size_t count)
{
    for (size_t first = 0, end = 0; first + 1 < count; first = end) {
        double column = floor(line.pixels[first].x / stroke_spacing);
        while (end + 1 < count && floor(line.pixels[end].x / stroke_spacing) == column)
            end++;
        keep_extremes(line, first, end);
    }
    line.keep[0] = true;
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
static void thin_stretch(Polyline line, size_t count)
{
    bool rightwards = true;
    for (size_t i = 1; i < count; i++)
        rightwards = rightwards && line.pixels[i].x >= line.pixels[i - 1].x;
    if (rightwards)
        keep_envelope(line, count);
    keep_corners(line.pixels, count, line.keep);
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
            thin_stretch((Polyline){curve->points + first, pixels + first, keep + first},
                         end - first);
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
        else if (panel->curves[i].mark == MARK_DOTS)
            dots_thin(&panel->curves[i], panel,
                      (size_t)(panel->box.width * panel->box.height / pixels_to_a_dot));
}
