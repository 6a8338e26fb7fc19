/* The figures of one results folder: what they are made from, and where they go. */
#ifndef REPORT_GALLERY_H
#define REPORT_GALLERY_H

#include "model/system.h"
#include "report/figure.h"
#include "report/runs.h"

/* What is remembered of a figure once its script is written. */
typedef struct {
    char *name, *title, *caption;
    const char *section;
    double height;
} Picture;

typedef struct {
    const Results *results;
    const System *system;
    const char *plots; /* the folder */
    Picture *pictures;
    size_t picture_count;

    const char *section;      /* of the report, for the figures now being made */
    const Record *named_case; /* if they need their case in their names and titles, a run of it */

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

/* Scales that many figures share, with their units. */
Scale time_scale(const Gallery *gallery);
Scale symbol_scale(const Gallery *gallery, size_t symbol);
/* The same, where a state means its initial value. */
Scale swept_scale(const Gallery *gallery, size_t symbol);
Scale state_error_scale(const Gallery *gallery, const char *name, Runs runs);
Scale energy_error_scale(const Gallery *gallery, const char *name, Runs runs);

#endif
