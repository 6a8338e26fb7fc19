/* Colours, dashes and point shapes that readers with any colour vision can tell apart. */
#ifndef PLOT_PEN_H
#define PLOT_PEN_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { DASH_SOLID, DASH_DASHED, DASH_DOTTED, DASH_DOT_DASH, DASH_LONG, DASH_COUNT } Dash;
enum { COLOUR_COUNT = 8, SHAPE_COUNT = 11 };

typedef struct {
    unsigned colour; /* 0xRRGGBB */
    double width;    /* in pixels */
    Dash dash;
    int shape;       /* gnuplot's point type */
    double enlarged; /* how much larger than usual its marks are: 1 doubles them */
} Pen;

extern const Pen pen_truth, pen_guide, pen_frontier;

/* Pens differ in colour or shape up to number 87. */
Pen pen_numbered(size_t number);
/* The same for a built-in method in every figure. `own_rank` counts the user's own methods. */
Pen pen_of_method(const char *name, size_t own_rank);
/* Shade `rank` of `count`, from light to dark, each with a shape of its own. */
Pen pen_shaded(Pen pen, size_t rank, size_t count);
/* For a panel's [compare] curves, counted from 0. */
Pen pen_of_comparison(size_t number);
/* For the marks of a system's events, counted from 0. */
Pen pen_of_event(size_t number);
/* The same, wider and with larger marks. */
Pen pen_bold(Pen pen);

bool colours_look_alike(unsigned a, unsigned b);

#endif
