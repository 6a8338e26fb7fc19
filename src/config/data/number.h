/* A number as a data file spells it. */
#ifndef CONFIG_DATA_NUMBER_H
#define CONFIG_DATA_NUMBER_H

#include "base/text.h"

enum { NUMBER_LENGTH_LIMIT = 120 };

typedef struct {
    char text[NUMBER_LENGTH_LIMIT + 1]; /* the same digits as C spells them: "-1.50e3" */
    char mark;                          /* the cell's decimal mark: '.', ',' or NUL */
    bool may_be_grouped;                /* as in 1,234, the mark could separate thousands */
    int digits;                         /* significant ones, with trailing zeros */
    int last_place;                     /* the power of ten of the last digit */
} DataNumber;

/* False unless the whole cell is a decimal number. */
bool data_number_parse(DataNumber *number, const char *cell);
/* Whether it is a number but for marks between its thousands, as in 1,234.5 or 1 234. */
bool has_grouped_digits(const char *cell);
/* The length of the word that `text` starts with, if programs write it for want of a number, as
 * they do nan or #DIV/0!. Otherwise 0. */
size_t no_value_length(const char *text);

#endif
