/* How long references take from a cold cache, and how fast their dense output is. */
#include <stdio.h>

#include "base/clock.h"
#include "base/memory.h"
#include "support/solved.h"

int main(void)
{
    static const struct {
        const char *system, *duration;
    } problems[] = {
        {"simple", "80"},       {"simple", "1e5"}, {"damped", "80"}, {"driven", "80"},
        {"slack-spring", "80"}, {"double", "20"},  {"double", "60"}, {"elastic-double", "10"},
    };
    const int lookups = 100000;
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        double start = clock_seconds();
        Solved solved = solved_new(problems[i].system, NULL,
                                   (ReferenceRequest){.duration = problems[i].duration});
        double solved_at = clock_seconds(), duration = strtod(problems[i].duration, NULL), state[8];
        if (!reference_known(solved.reference))
            return 1;
        for (int k = 0; k < lookups; k++)
            reference_at(solved.reference, duration * k / lookups, state);
        printf("%-15s to %-4s %7.3f s  %4.0f ns a look-up  error %.0e  %s\n", problems[i].system,
               problems[i].duration, solved_at - start,
               1e9 * (clock_seconds() - solved_at) / lookups, reference_error(solved.reference),
               reference_note(solved.reference));
        solved_free(&solved);
    }
    return 0;
}
