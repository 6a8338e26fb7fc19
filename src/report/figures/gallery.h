/* The figures of one results folder: what they are made from, and where they go. */
#ifndef REPORT_FIGURES_GALLERY_H
#define REPORT_FIGURES_GALLERY_H

#include "model/system.h"
#include "plot/figure.h"
#include "report/leaders.h"

/* More knot in a panel of half the width. */
enum { MOST_CURVES_IN_PANEL = 7 };

/* What is remembered of a figure once its script is written. */
typedef struct {
    char *name, *title, *caption, *section;
    char *geometry;        /* see plot/geometry.h */
    const char *case_name; /* if it is one of a figure for each case; borrowed */
    double height;
    bool minor; /* it shows a single run, so a page may fold it away */
} Picture;

typedef struct {
    const Results *results;
    const System *system;
    const char *plots;   /* the folder */
    Standings standings; /* set by gallery_fill */
    Picture *pictures;
    size_t picture_count;
    Text omissions; /* sentences on the quantities and cases that have no figures */

    const char *section; /* of the report, for the figures now being made */
    int quantity; /* the index of the one that they show, if they are of a kind that shows one */
    const Record *named_case; /* if they need their case in their names and titles, a run of it */

    /* The close-up that opening_end last read, and its last t: most figures ask for the same. */
    char *closeup;
    double closeup_end;

    /* A figure that cannot be made is skipped; its fault is added here, and the rest go on. */
    Status status;
    Error *err;
    bool spoiled; /* the figure now being made lacks some of its data */
} Gallery;

/* Writes the script and data of every figure that the results call for. */
void gallery_fill(Gallery *gallery);
/* Writes a figure's script and data, unless it has nothing to show, and frees the figure. */
void gallery_add(Gallery *gallery, Figure *figure);
/* Notes a fault in the data of the figure now being made. */
void gallery_spoil(Gallery *gallery, const char *message);
void gallery_free(Gallery *gallery);

/* Names the curve of a run by its method, its setting and the given ways, whatever its label leaves
 * to a title. Gives the curve. */
Curve *name_by_run(Curve *curve, const Results *results, const Record *run, unsigned ways);
/* Draws the path error past which a run strays, across the panel's points and a little beyond. */
void panel_add_trusted_share(Panel *panel);

/* Adds a sentence to the caption if some of these runs have no known error to show. */
void note_missing_errors(Figure *figure, Runs runs, ErrorKind kind);
/* Adds a sentence to the caption if the run's reference ends before the duration. */
void note_reference_end(Figure *figure, const Record *run);
/* Adds a sentence to the caption if only `shown` of `count` things are. */
void note_selection(Figure *figure, size_t shown, size_t count, const char *things);

/* The quantity now being drawn, and what a run does to it. */
const ManifestQuantity *drawn_quantity(const Gallery *gallery);
const QuantityRecord *drawn_record(const Gallery *gallery, const Record *run);

/* Scales that many figures share, with their units. */
/* For curves in the elapsed time of this run's case. */
Scale time_scale(const Gallery *gallery, const Record *run);
Scale symbol_scale(const Gallery *gallery, size_t symbol);
/* The same, where a state means its initial value. */
Scale swept_scale(const Gallery *gallery, size_t symbol);
/* A log scale for errors of a kind. Takes over `name`. */
Scale error_scale(const Gallery *gallery, char *name, Runs runs, ErrorKind kind);

#endif
