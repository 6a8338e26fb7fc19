/* Lists of numbers: constants, linspace(a, b, n) and geomspace(a, b, n). */
#ifndef STUDY_EXPERIMENT_LISTS_H
#define STUDY_EXPERIMENT_LISTS_H

#include "config/config.h"
#include "expr/constant.h"

/* A constant is a range of one. */
typedef struct {
    char *first, *last;
    size_t count;
    bool geometric;
} Range;

/* Its length is known before any range is expanded, so that limits can be checked first. */
typedef struct {
    Range *ranges;
    size_t range_count, count;
    Quantity quantity;
    Place place;
    /* Filled by expanding. */
    char **texts; /* constant expressions, right to more digits than any precision has */
    Wide *values;
} NumberList;

/* Reports every faulty item, and keeps the others. The caller frees the list. */
void number_list_read(NumberList *list, const ConfigEntry *entry, Quantity quantity, Error *err);
/* Fills `texts` and `values`, keeping only the first of equal values. */
void number_list_expand(NumberList *list);
/* All `count` values, in an array that the caller frees. */
double *number_list_doubles(const NumberList *list);
void number_list_free(NumberList *list);

/* A whole number from `least` to `most`, which may be written as 1e6. `what` names it. */
Status read_count(size_t *out, const char *text, const char *what, size_t least, size_t most,
                  Place place, Error *err);

#endif
