/* Lists of numbers: constants, linspace(a, b, n) and geomspace(a, b, n). */
#ifndef EXPERIMENT_NUMBER_LIST_H
#define EXPERIMENT_NUMBER_LIST_H

#include "config/config.h"
#include "model/values.h"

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
    UnitKind unit_kind;
    Place place;
    const System *system; /* whose values its items may use; NULL if they are constants */
    Overrides overrides;  /* of those values */
    bool follows_values;  /* some item does use them */
    /* Filled by expanding. */
    char **texts;    /* expressions, right to more digits than any precision has */
    char **formulas; /* names that are the same in every case; NULL for a constant */
    Wide *values;
} NumberList;

/* Reports every faulty item, and keeps the others. The caller frees the list. */
void number_list_read(NumberList *list, const ConfigEntry *entry, UnitKind unit_kind, Error *err);
/* The same for times, which may use the values of `system` unless that is NULL. */
void time_list_read(NumberList *list, const ConfigEntry *entry, const System *system, Error *err);
/* An expanded copy, for other values. It borrows the overrides. The caller frees it. */
NumberList number_list_at(const NumberList *list, Overrides overrides);
/* Bounds on the list, which are infinite if it is empty. BAD_INPUT if an item is not finite. */
Status number_list_bounds(double *least, double *most, const NumberList *list, Error *err);
/* Fills `texts` and `values`, keeping only the first of equal values. */
void number_list_expand(NumberList *list);
/* All `count` values, in an array that the caller frees. */
double *number_list_doubles(const NumberList *list);
void number_list_free(NumberList *list);

/* A whole number from `least` to `most`, which may be written as 1e6. `what` names it. */
Status read_count(size_t *out, const char *text, const char *what, size_t least, size_t most,
                  Place place, Error *err);

#endif
