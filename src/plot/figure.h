/* What a figure shows, with no word of how it is drawn. Owns what it points to. */
#ifndef PLOT_FIGURE_H
#define PLOT_FIGURE_H

#include "base/timeline.h"
#include "plot/pen.h"

typedef struct {
    double x, y;
} Point;

typedef enum {
    MARK_LINE,
    MARK_SIGNED_LINE, /* a line that carries its pen's shape now and then */
    MARK_POINTS,
    MARK_JOINED_POINTS,
    MARK_DOTS, /* a cloud, of dots as wide as the pen */
} Mark;

typedef struct {
    char *label; /* for the legend, which lists equal labels once; NULL for none */
    char *name;  /* what it is, for the data file and for pointing; NULL if the label says it */
    char *tag;   /* written beside the middle of the curve; NULL for none */
    Pen pen;
    Mark mark;
    bool backdrop; /* does not widen the ranges */
    bool unlisted; /* goes with the curve that has its label, as an error bar does */
    Point *points; /* a NaN leaves a gap */
    size_t count;
    char **settings; /* of the first points, where each is a run; any may be NULL */
    size_t setting_count;
    Point key; /* set by layout: where its legend entry is, in pixels; NaN for nowhere */
} Curve;

typedef struct {
    char *name, *unit;
    bool log;
    bool from_zero;     /* the range starts at 0 and has no margins, as suits time */
    Timeline timeline;  /* of a scale from zero: figure_fit turns its elapsed times into t */
    double ceiling;     /* the range ends here if the data go further; 0 for no limit */
    double least_share; /* of its values' size, below which a range is not magnified */
    /* Set by figure_fit. `step` is between ticks, in decades on a log scale. */
    double low, high, step;
    bool unlabelled; /* set by layout, where a neighbour has the same scale */
} Scale;

/* Values over a grid, coloured by `scale`. A NaN is a blank cell. */
typedef struct {
    size_t columns, rows;
    double *x, *y; /* the cells' centres */
    double *cells; /* by rows */
    Scale scale;
    char *name; /* as a curve's; NULL if the scale's says it */
} HeatMap;

/* In pixels, from the figure's top left corner. */
typedef struct {
    double left, top, width, height;
} Box;

typedef struct {
    char *title; /* NULL for none */
    Scale x, y;
    bool true_shape; /* a unit is as long on x as on y */
    Curve *curves;   /* later ones lie on top */
    size_t curve_count;
    HeatMap map;    /* in place of curves, if it has cells */
    Box box;        /* set by layout */
    double row_top; /* the same: a page may break there */
} Panel;

typedef struct {
    char *name; /* a safe file stem */
    char *title;
    Text caption;
    Panel *panels;
    size_t panel_count;
    size_t columns;      /* of panels; 0 means 1 */
    bool same_x, same_y; /* the panels share that range */
    bool key_by_panel;   /* a legend under each panel, not one under them all */
    double height;       /* set by layout, in pixels */
} Figure;

/* A superscript is 0.8 of the font, and must be 8 pt where the figure is 18 cm wide. */
enum { FIGURE_WIDTH = 720, FONT_PIXELS = 14, TAG_PIXELS = 12, TITLE_PIXELS = 15, LINE_PIXELS = 20 };
enum { TITLE_LINE_BYTES = 78 };

/* `unit` may be "". */
Scale linear_scale(const char *name, const char *unit);
Scale log_scale(const char *name, const char *unit);
/* For points that are given in elapsed time, and shown in the timeline's own. */
Scale elapsed_scale(const char *unit, Timeline timeline);
/* "name (unit)", or "name (10⁻⁷ unit)" for a power other than 0. The caller frees it. */
char *scale_label(const Scale *scale, int power);

/* Each pointer is valid until the next panel, or the next curve, is added. The panel takes over
 * `title` and the scales; the curve copies `label`. */
Panel *figure_add_panel(Figure *figure, char *title, Scale x, Scale y);
Curve *panel_add_curve(Panel *panel, const char *label, Pen pen, Mark mark);
/* For the 95% intervals of the curve with this label, as strokes with gaps between them. */
Curve *panel_add_intervals(Panel *panel, const char *label, Pen pen);
void curve_add_point(Curve *curve, double x, double y);
/* The same for a point that is a run. Takes over `setting`. Such a curve cannot be reordered. */
void curve_add_run(Curve *curve, double x, double y, char *setting);
/* The same for MARK_DOTS, in bounded memory: dots that all but coincide may be dropped. */
void curve_add_dot(Curve *curve, double x, double y);
/* By x; at one x, gaps come last. */
void curve_sort(Curve *curve);
void curve_reverse(Curve *curve);
void figure_free(Figure *figure);

/* Turns points that the scales cannot show into gaps, and drops what is then empty. */
void figure_prune(Figure *figure);
/* Places the panels and the legend, so that neither covers the other. */
void figure_lay_out(Figure *figure);
/* The sample and label of a curve that has a legend entry. */
Box curve_key_box(const Curve *curve);
/* Changes the pens of the panels' curves, until no two of their legend's entries look alike. */
void panels_tell_apart(Panel *panels, size_t panel_count, Curve *const *entries, size_t count);
/* Chooses ranges and ticks. A range too narrow for its ticks to differ becomes a difference. */
void figure_fit(Figure *figure);
/* Drops the points of a fitted panel's lines that its pixels cannot show, keeping envelopes. */
void panel_thin(Panel *panel);
/* The same for a cloud, which keeps its outline with at most `most` dots. */
void dots_thin(Curve *curve, const Panel *panel, size_t most);

/* Where `value` falls on a fitted scale: 0 at its low end and 1 at its high end. */
double scale_fraction(const Scale *scale, double value);
/* A step of 1, 2 or 5 times a power of ten that cuts `span` into at most `parts`. */
double round_step(double span, double parts);
bool evenly_spaced(const double *values, size_t count);
/* The title in lines that fit the figure. Free them with strings_free. */
char **title_lines(const char *title, size_t *count);

#endif
