/* Clouds of dots, in memory and in files that do not grow with their number. */
#include <math.h>

#include "base/memory.h"
#include "plot/figure.h"

enum { HELD_DOTS = 1 << 17, FINE_CELLS = 4096 };

typedef struct {
    double column, row;
    Point point;
} PlacedDot;

static int by_cell(const void *left, const void *right)
{
    const PlacedDot *a = left, *b = right;
    const double x[] = {a->column, a->row, a->point.x, a->point.y};
    const double y[] = {b->column, b->row, b->point.x, b->point.y};
    for (size_t i = 0; i < COUNT_OF(x); i++)
        if (x[i] != y[i])
            return x[i] < y[i] ? -1 : 1;
    return 0;
}

/* Leaves one dot in each cell of a grid. Which it is varies, or they would line up in stripes. */
static void keep_one_to_a_cell(Curve *curve, const Scale *x, const Scale *y, double columns,
                               double rows)
{
    PlacedDot *dots = allocate(curve->count, sizeof *dots);
    size_t count = 0;
    for (const Point *point = curve->points; point < curve->points + curve->count; point++)
        if (isfinite(point->x + point->y))
            dots[count++] = (PlacedDot){floor(scale_fraction(x, point->x) * columns),
                                        floor(scale_fraction(y, point->y) * rows), *point};
    qsort(dots, count, sizeof *dots, by_cell);
    curve->count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        while (end < count && dots[end].column == dots[first].column &&
               dots[end].row == dots[first].row)
            end++;
        size_t chosen = first + curve->count % (end - first);
        curve->points[curve->count++] = dots[chosen].point;
    }
    free(dots);
}

/* Until a figure is fitted, the dots' own range stands in for its scales. */
static void make_room(Curve *curve)
{
    Scale x = {.low = INFINITY, .high = -INFINITY}, y = x;
    for (const Point *point = curve->points; point < curve->points + curve->count; point++) {
        x.low = fmin(x.low, point->x), x.high = fmax(x.high, nextafter(point->x, INFINITY));
        y.low = fmin(y.low, point->y), y.high = fmax(y.high, nextafter(point->y, INFINITY));
    }
    for (size_t cells = FINE_CELLS; curve->count > HELD_DOTS / 2; cells /= 2)
        keep_one_to_a_cell(curve, &x, &y, (double)cells, (double)cells);
}

void curve_add_dot(Curve *curve, double x, double y)
{
    if (!(fabs(x) + fabs(y) < 1e250))
        return;
    if (curve->count == HELD_DOTS)
        make_room(curve);
    curve_add_point(curve, x, y);
}

void dots_thin(Curve *curve, const Panel *panel, size_t most)
{
    const double finest = 0.7, coarser = 1.2; /* pixels to a cell */
    double cell = finest;
    do {
        keep_one_to_a_cell(curve, &panel->x, &panel->y, panel->box.width / cell,
                           panel->box.height / cell);
        cell *= coarser;
    } while (curve->count > most);
}
