/* What a comparison finds. */
#ifndef COMPARE_CHANGES_H
#define COMPARE_CHANGES_H

#include "base/text.h"

typedef enum { CHANGE_REGRESSION, CHANGE_IMPROVEMENT, CHANGE_NOTE, CHANGE_KIND_COUNT } ChangeKind;

/* Owns its strings. */
typedef struct {
    ChangeKind kind;
    char *run;       /* "" if it is about the whole study */
    char *what;      /* a column, or "run" or "problem" */
    double old, new; /* NaN unless they are numbers */
    char *sentence;  /* without the run's name */
} Change;

/* Start from {0}. */
typedef struct {
    Change *items;
    size_t count;
} Changes;

/* The result lasts until the next is added. */
Change *changes_add(Changes *changes, ChangeKind kind, const char *run, const char *what,
                    const char *format, ...) PRINTF_LIKE(5, 6);
size_t changes_count(const Changes *changes, ChangeKind kind);
void changes_free(Changes *changes);

#endif
