#include "verdict/powers.h"

#include <math.h>

PowerLaw follow_power(const StepList *list, const Record *from, size_t quantity,
                      double (*size)(const Record *run, size_t quantity))
{
    const double apart = 1.3; /* the slope between closer steps is mostly noise */
    PowerLaw law = {.steps = 1};
    for (size_t i = 0; i < list->count; i++) {
        const Record *run = list->runs[i], *last = law.finest ? law.finest : from;
        if (!(apart * run->dt < last->dt))
            continue;
        double power = log(size(last, quantity) / size(run, quantity)) / log(last->dt / run->dt);
        double whole = round(power);
        if (!(whole >= 1 && fabs(power - whole) <= 0.05 + 0.03 * whole) ||
            (law.finest && whole != law.power))
            break;
        law = (PowerLaw){run, whole, law.steps + 1};
    }
    return law;
}

void say_power(Statement *statement, PowerLaw law)
{
    NumberText power = cite_count(statement, law.finest, "power", law.power);
    if (law.power == 1)
        say(statement, "in proportion to dt");
    else
        say(statement, "as dt^%s", power.text);
}
