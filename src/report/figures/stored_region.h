/* A method's stability as a study stored it, and the geometry of its region. Points are h lambda.
 */
#ifndef REPORT_FIGURES_STORED_REGION_H
#define REPORT_FIGURES_STORED_REGION_H

#include "report/figures/gallery.h"

typedef struct {
    char *method, *note;
    double real_axis, imaginary_axis, oscillator, iteration; /* as in stability/limits.csv */
    Point *boundary;                                         /* its upper half, from the origin */
    size_t count;
} StoredRegion;

typedef struct {
    StoredRegion *items;
    size_t count;
} StoredRegions;

/* There are none if the results have no such files. Damaged ones spoil the figure being made. */
StoredRegions stored_regions_read(Gallery *gallery);
void stored_regions_free(StoredRegions *regions);
/* NULL if the method has no row. */
StoredRegion *stored_region_of(const StoredRegions *regions, const char *method);

/* Whether it has an interval on an oscillator, and no region. */
bool region_is_interval(const StoredRegion *region);
/* Whether a point is outside the region, past the interval, or beyond the reach of the iteration.
 * One with a positive real part goes by its imaginary part. */
bool region_excludes(const StoredRegion *region, Point z);

/* Moved towards the origin, if it is farther than `reach`. */
Point pulled_in(Point z, double reach);

/* Adds the whole boundary, or the interval. */
void curve_add_boundary(Curve *curve, const StoredRegion *region, double reach);
/* Adds a level line across the region at this height, from at most `reach` left and right of 0. */
void curve_add_hatch(Curve *curve, const StoredRegion *region, double height, double reach);

#endif
