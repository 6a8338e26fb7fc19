/* A figure's points along one run, from the finest rows that are stored, and which of them a line
 * may join. docs/own-figures.md gives the rule. */
#ifndef REPORT_OWN_SAMPLES_H
#define REPORT_OWN_SAMPLES_H

#include "report/figures/gallery.h"
#include "report/own/values.h"

/* What is known of the way from one point to the next. */
typedef enum {
    LINK_FOLLOWS,   /* a straight line follows it */
    LINK_LONG_STEP, /* it is one step of the run, though a long one */
    LINK_ENVELOPE,  /* steps are missing, but not those of the lowest and highest values */
    LINK_UNKNOWN,
    LINK_COUNT
} SampleLink;

typedef struct {
    double t;
    Point point;     /* before any wrap */
    SampleLink link; /* from the point before */
    double away;     /* how far the state is from its start, in the ranges of the true motion */
} CurveSample;

/* In the order of the run. The caller frees `items`. */
typedef struct {
    CurveSample *items;
    size_t count;
} CurveSamples;

/* Those in the source's span, of its run or of that run's reference. */
CurveSamples samples_along(Gallery *gallery, PointSource *source, size_t pair, bool truth);

#endif
