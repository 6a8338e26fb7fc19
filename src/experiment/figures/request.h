/* A [figure] section, read. docs/own-figures.md gives its keys. */
#ifndef EXPERIMENT_FIGURES_REQUEST_H
#define EXPERIMENT_FIGURES_REQUEST_H

#include "experiment/experiment.h"
#include "experiment/figures/names.h"

enum { FIGURE_LIMIT = 100, FIGURE_LIST_LIMIT = 16 /* expressions in x or y */ };
enum { AXIS_X, AXIS_Y, AXIS_COUNT };

/* What a point of the figure stands for. */
typedef enum {
    POINT_BY_ROW, /* of a series */
    POINT_BY_FIRING,
    POINT_BY_RUN, /* or by member of an ensemble */
} PointKind;

typedef struct {
    char *text;
    Expr expr;
    bool wrapped;
} Coordinate;

typedef struct {
    Coordinate *items;
    size_t count;
    unsigned inputs; /* that they use */
    bool log;
    const char *label; /* or NULL */
} FigureAxis;

/* The steps or tolerances to draw; none for all. */
typedef struct {
    double *values;
    size_t count;
} SettingChoice;

/* Borrows its section and the names that it was read with. */
typedef struct {
    const ConfigSection *section;
    const FigureNames *names;
    PointKind kind;
    FigureAxis axes[AXIS_COUNT];
    size_t pair_count; /* of an x and a y, each of which is a curve for every run */
    char *methods, *sweeps, *precisions; /* as read_words gives them */
    SettingChoice dt, tolerance;
    Expr from, to;     /* or EXPR_NONE */
    const char *event; /* or NULL */
    const char *title; /* or NULL */
    bool reference;
} FigureRequest;

/* Reports every fault. `experiment` is NULL for stored results. Free *out on failure too. */
Status figure_request_read(FigureRequest *out, const ConfigSection *section, FigureNames *names,
                           const Experiment *experiment, Error *err);
void figure_request_free(FigureRequest *request);

static inline const Coordinate *figure_coordinate(const FigureRequest *request, int axis,
                                                  size_t pair)
{
    return &request->axes[axis].items[request->axes[axis].count > 1 ? pair : 0];
}

static inline unsigned figure_request_inputs(const FigureRequest *request)
{
    return request->axes[AXIS_X].inputs | request->axes[AXIS_Y].inputs;
}

/* In the user's own t. An end that is not given is infinite. */
typedef struct {
    double low, high;
} TimeSpan;

/* From `from` to `to`, at these values of the parameters. */
TimeSpan figure_span(const FigureRequest *request, const double *values, bool backward);

#endif
