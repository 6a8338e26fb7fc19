#include "measure/attractor/cascade.h"

#include <math.h>

#include "base/memory.h"

/* On a grid this fine, a cycle that one member has alone is a sliver of a window or of a basin. */
enum { FINE_GRID = 100 };

void cascade_add(Cascade *cascade, size_t member, double value, int cycle)
{
    if (!cascade->count || cascade->plateaus[cascade->count - 1].cycle != cycle)
        *APPEND(cascade->plateaus, cascade->count) =
            (Plateau){.cycle = cycle, .first = member, .first_value = value};
    Plateau *last = &cascade->plateaus[cascade->count - 1];
    last->last = member;
    last->last_value = value;
}

static size_t length_of(const Plateau *plateau)
{
    return plateau->last - plateau->first + 1;
}

static void add_plateau(Cascade *cascade, const Plateau *plateau, int cycle)
{
    cascade_add(cascade, plateau->first, plateau->first_value, cycle);
    cascade_add(cascade, plateau->last, plateau->last_value, cycle);
}

static Cascade without_slivers(const Cascade *cascade)
{
    Cascade kept = {0};
    for (size_t i = 0; i < cascade->count; i++) {
        const Plateau *plateau = &cascade->plateaus[i];
        bool sliver = length_of(plateau) == 1 && plateau->cycle > 0 &&
                      cascade->plateaus[cascade->count - 1].last >= FINE_GRID;
        add_plateau(&kept, plateau, sliver ? NO_CYCLE : plateau->cycle);
    }
    return kept;
}

/* A motion settles ever more slowly towards a doubling, or towards a pitchfork, which keeps the
 * cycle. So members there have none yet, over a stretch that is short beside its neighbours. */
static bool is_unsettled(const Plateau *gap)
{
    int before = gap[-1].cycle, after = gap[1].cycle;
    bool related = before == after || before == 2 * after || after == 2 * before;
    return gap->cycle == NO_CYCLE && before > 0 && related &&
           length_of(gap) <= length_of(gap - 1) && length_of(gap) <= length_of(gap + 1);
}

static bool is_monotonic(const Cascade *cascade)
{
    bool rises = true, falls = true;
    for (size_t i = 0; i < cascade->count; i++) {
        const Plateau *plateau = &cascade->plateaus[i];
        double before = i ? plateau[-1].last_value : plateau->first_value;
        rises &= before <= plateau->first_value && plateau->first_value <= plateau->last_value;
        falls &= before >= plateau->first_value && plateau->first_value >= plateau->last_value;
    }
    return rises || falls;
}

static CycleChange change_between(const Plateau *a, const Plateau *b)
{
    bool rises = a->last_value < b->first_value;
    return (CycleChange){{.cycle_below = rises ? a->cycle : b->cycle,
                          .cycle_above = rises ? b->cycle : a->cycle,
                          .low = fmin(a->last_value, b->first_value),
                          .high = fmax(a->last_value, b->first_value)},
                         {a->last, b->first},
                         {a->cycle, b->cycle}};
}

CycleChange *cascade_changes(const Cascade *cascade, size_t *count)
{
    CycleChange *changes = NULL;
    *count = 0;
    Cascade kept = is_monotonic(cascade) ? without_slivers(cascade) : (Cascade){0};
    for (size_t i = 0, next; i + 1 < kept.count; i = next) {
        next = i + 2 < kept.count && is_unsettled(&kept.plateaus[i + 1]) ? i + 2 : i + 1;
        const Plateau *a = &kept.plateaus[i], *b = &kept.plateaus[next];
        if (a->cycle != b->cycle && a->cycle != LOST_MEMBER && b->cycle != LOST_MEMBER)
            *APPEND(changes, *count) = change_between(a, b);
    }
    free(kept.plateaus);
    return changes;
}
