#include "study/rows.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

void block_copy_row(double *out, const Block *block, size_t i)
{
    memcpy(out, block_row(block, i), block->width * sizeof *out);
    double before = i == 0 ? block->time_before : block_row(block, i - 1)[ROW_TIME];
    out[block->width] = out[ROW_TIME] - before;
}

double *kept_append(KeptRows *kept)
{
    kept->cells = grow_array(kept->cells, kept->count, (kept->width + 1) * sizeof *kept->cells);
    return kept_row(kept, kept->count++);
}

void kept_free(KeptRows *kept)
{
    free(kept->cells);
    *kept = (KeptRows){.width = kept->width};
}

Sampler sampler_new(size_t width, double until, size_t times)
{
    return (Sampler){.kept.width = width, .spacing = until / (double)(times - 1), .times = times};
}

/* How many of the sampler's times a row has reached. One that is short by a rounding has. */
static double times_reached(const Sampler *sampler, const double *row)
{
    return floor(row[ROW_TIME] / sampler->spacing + 1e-9) + 1;
}

void sampler_see(Sampler *sampler, const Block *block)
{
    double at_end = times_reached(sampler, block_row(block, block->count - 1));
    double goal = fmin(at_end, (double)sampler->times);
    for (size_t i = 0; i < block->count && (double)sampler->next < goal; i++) {
        double reached = times_reached(sampler, block_row(block, i));
        if (reached > (double)sampler->next) {
            block_copy_row(kept_append(&sampler->kept), block, i);
            sampler->next = (size_t)fmin(reached, goal);
        }
    }
}
