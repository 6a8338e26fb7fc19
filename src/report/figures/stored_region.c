#include "report/figures/stored_region.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "results/csv.h"

/* csv_text puts a quote before a name that a spreadsheet would take for a formula. */
StoredRegion *stored_region_of(const StoredRegions *regions, const char *method)
{
    for (size_t quoted = 0; quoted < 2; quoted++)
        for (StoredRegion *own = regions->items; own < regions->items + regions->count; own++)
            if ((!quoted || own->method[0] == '\'') && strcmp(own->method + quoted, method) == 0)
                return own;
    return NULL;
}

static const char *text_in(const CsvReader *reader, const char *name)
{
    int column = csv_column(reader, name);
    return column < 0 ? "" : csv_field(reader, (size_t)column);
}

static double number_in(const CsvReader *reader, const char *name)
{
    const char *text = text_in(reader, name);
    return *text ? strtod(text, NULL) : NAN;
}

static void take_limits(StoredRegions *regions, const CsvReader *row)
{
    *APPEND(regions->items, regions->count) = (StoredRegion){
        string_copy(text_in(row, "method")), string_copy(text_in(row, "note")),
        number_in(row, "real_axis"),         number_in(row, "imaginary_axis"),
        number_in(row, "oscillator"),        .iteration = number_in(row, "iteration")};
}

static void take_point(StoredRegions *regions, const CsvReader *row)
{
    StoredRegion *region = stored_region_of(regions, text_in(row, "method"));
    if (region)
        *APPEND(region->boundary, region->count) =
            (Point){number_in(row, "real"), number_in(row, "imaginary")};
}

static void read_rows(Gallery *gallery, const char *name, StoredRegions *regions,
                      void (*take)(StoredRegions *regions, const CsvReader *row))
{
    char *path = string_printf("%s/stability/%s.csv", gallery->results->folder, name);
    CsvReader *reader = NULL;
    Error err = {0};
    bool more = path_exists(path) && csv_reader_open(&reader, path, &err) == OK;
    while (more && csv_next_row(reader, &more, &err) == OK && more)
        take(regions, reader);
    if (err.count)
        gallery_spoil(gallery, err.message);
    csv_reader_close(reader);
    free(path);
}

/* A boundary that does not return to the real axis goes straight on. */
static void extend_boundary(StoredRegion *region)
{
    const double endless = 1e100;
    if (!region->count || region->boundary[region->count - 1].y == 0)
        return;
    Point last = region->boundary[region->count - 1];
    *APPEND(region->boundary, region->count) = (Point){endless * last.x, endless * last.y};
}

StoredRegions stored_regions_read(Gallery *gallery)
{
    StoredRegions regions = {0};
    read_rows(gallery, "limits", &regions, take_limits);
    read_rows(gallery, "regions", &regions, take_point);
    for (size_t i = 0; i < regions.count; i++)
        extend_boundary(&regions.items[i]);
    return regions;
}

void stored_regions_free(StoredRegions *regions)
{
    for (size_t i = 0; i < regions->count; i++) {
        free(regions->items[i].method);
        free(regions->items[i].note);
        free(regions->items[i].boundary);
    }
    free(regions->items);
}

bool region_is_interval(const StoredRegion *region)
{
    return isnan(region->real_axis) && !isnan(region->oscillator);
}

/* Where the level line at this height enters and leaves the region, in pairs from left to right.
 * The caller frees them. */
static double *level_crossings(const StoredRegion *region, double height, size_t *count)
{
    double *places = allocate(region->count + 2, sizeof *places), y = fabs(height);
    *count = 0;
    for (size_t i = 1; i < region->count; i++) {
        Point a = region->boundary[i - 1], b = region->boundary[i];
        if ((a.y > y) != (b.y > y))
            places[(*count)++] = a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
    }
    /* A boundary that closes on the right has the region all around it. */
    Point last = region->boundary[region->count - 1];
    if (last.y == 0 && last.x > 0)
        places[(*count)++] = INFINITY;
    if (*count % 2)
        places[(*count)++] = -INFINITY;
    gsl_sort(places, 1, *count);
    return places;
}

bool region_excludes(const StoredRegion *region, Point z)
{
    if (hypot(z.x, z.y) > region->iteration)
        return true;
    if (z.x > 0) /* its growth is true, but it may turn faster than the method can */
        return fabs(z.y) > (region->oscillator == 0 ? region->real_axis : region->oscillator);
    if (z.x == 0 || (region_is_interval(region) && z.y != 0))
        return hypot(z.x, z.y) > region->oscillator;
    if (z.y == 0 || !region->count)
        return -z.x > region->real_axis;
    size_t count = 0, passed = 0;
    double *places = level_crossings(region, z.y, &count);
    while (passed < count && places[passed] < z.x)
        passed++;
    free(places);
    return passed % 2 == 0;
}

Point pulled_in(Point z, double reach)
{
    double shrink = fmax(1, hypot(z.x, z.y) / reach);
    return (Point){z.x / shrink, z.y / shrink};
}

void curve_add_boundary(Curve *curve, const StoredRegion *region, double reach)
{
    for (int side = -1; !region->count && side <= 1; side += 2) {
        curve_add_point(curve, 0, 0);
        curve_add_point(curve, 0, side * fmin(region->oscillator, reach));
        curve_add_point(curve, NAN, NAN);
    }
    for (long k = 1 - (long)region->count; region->count && k < (long)region->count; k++) {
        Point z = pulled_in(region->boundary[labs(k)], reach);
        curve_add_point(curve, z.x, k < 0 ? -z.y : z.y);
    }
}

void curve_add_hatch(Curve *curve, const StoredRegion *region, double height, double reach)
{
    size_t count = 0;
    double *places = level_crossings(region, height, &count);
    for (size_t i = 0; i < count; i += 2) {
        curve_add_point(curve, fmin(fmax(places[i], -reach), reach), height);
        curve_add_point(curve, fmin(fmax(places[i + 1], -reach), reach), height);
        curve_add_point(curve, NAN, NAN);
    }
    free(places);
}
