/* The pen that a run is drawn with. */
#include <math.h>
#include <string.h>

#include "backend/scheme.h"
#include "method/method.h"
#include "report/runs.h"

static Pen usual_pen(const Manifest *manifest, size_t index)
{
    size_t rank = 0;
    for (size_t i = 0; i < index; i++)
        rank += !method_find(manifest->methods[i].name);
    return pen_of_method(manifest->methods[index].name, rank);
}

static bool is_among(unsigned colour, const Pen *pens, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pens[i].colour == colour)
            return true;
    return false;
}

/* Where there are colours enough, a method gives up the one that an earlier method has. */
static Pen method_pen(const Manifest *manifest, size_t index)
{
    size_t count = manifest->method_count;
    if (count > COLOUR_COUNT)
        return usual_pen(manifest, index);
    Pen pens[COLOUR_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        pens[i] = usual_pen(manifest, i);
    for (size_t i = 0, spare = 0; i <= index; i++) {
        if (!is_among(pens[i].colour, pens, i))
            continue;
        while (is_among(pen_numbered(spare).colour, pens, count))
            spare++;
        pens[i].colour = pen_numbered(spare).colour;
    }
    return pens[index];
}

Pen run_pen(const Results *results, const Record *record)
{
    const ManifestMethod *own = run_method(results, record);
    Pen pen = own ? method_pen(&results->manifest, (size_t)(own - results->manifest.methods))
                  : pen_of_method(record->method, 0);
    for (size_t cure = STABILISE_NONE + 1; cure < STABILISE_COUNT; cure++)
        if (strcmp(record->stabilise, stabilise_names[cure]) == 0) {
            pen = pen_shaded(pen, cure == STABILISE_PROJECT ? 2 : 0, STABILISE_COUNT);
            pen.dash = DASH_DOTTED;
        }
    bool located = strcmp(record->events, "locate") == 0;
    if (strcmp(record->summation, "compensated") == 0)
        pen.dash = located ? DASH_DOT_DASH : DASH_DASHED;
    else if (located)
        pen.dash = DASH_DASHED;
    return pen;
}

Pen run_pen_by_precision(const Results *results, const Record *record)
{
    double epsilon = INFINITY;
    for (int i = 0; i < PRECISION_COUNT; i++)
        if (strcmp(precisions[i].name, record->precision) == 0)
            epsilon = precisions[i].epsilon;
    size_t coarser = 0;
    for (int i = 0; i < PRECISION_COUNT; i++)
        coarser += precisions[i].epsilon > epsilon;
    return pen_shaded(run_pen(results, record), coarser, PRECISION_COUNT);
}
