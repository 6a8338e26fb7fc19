#include "reference/firings.h"

#include "base/memory.h"

TrueFirings firings_new(const System *system)
{
    return (TrueFirings){.dim = system->dim, .held_count = system->held_count};
}

void firings_free(TrueFirings *firings)
{
    free(firings->items);
    free(firings->values);
    *firings = (TrueFirings){.dim = firings->dim, .held_count = firings->held_count};
}

size_t firings_add(TrueFirings *firings, Wide t, size_t event)
{
    firings->values =
        grow_array(firings->values, firings->count, firings_width(firings) * sizeof(double));
    *APPEND(firings->items, firings->count) = (TrueFiring){t, event};
    return firings->count - 1;
}

size_t firings_until(const TrueFirings *firings, double t)
{
    size_t low = 0, high = firings->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (firings->items[middle].t.hi <= t)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

TrueFirings firings_copy(const TrueFirings *firings, double until)
{
    TrueFirings copy = {firings->dim, firings->held_count, firings_until(firings, until),
                        .reach = until};
    if (copy.count > 0) {
        copy.items = duplicate(firings->items, copy.count, sizeof *copy.items);
        copy.values = duplicate(firings->values, copy.count * firings_width(&copy), sizeof(double));
    }
    return copy;
}
