/* The whole power of the step that a size follows down a list, if it follows one. */
#ifndef VERDICT_POWERS_H
#define VERDICT_POWERS_H

#include "verdict/statement.h"

typedef struct {
    const Record *finest; /* down to which it holds; NULL if it does not hold at all */
    double power;
    size_t steps; /* at which it was seen, the first included */
} PowerLaw;

/* Starts from a run of the list. `size` is NaN for a run that ends the law. */
PowerLaw follow_power(const StepList *list, const Record *from, size_t quantity,
                      double (*size)(const Record *run, size_t quantity));
/* "in proportion to dt" or "as dt^5". */
void say_power(Statement *statement, PowerLaw law);

#endif
