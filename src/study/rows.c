#include "study/rows.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Unlike fmin and fmax, these comparisons compile to one instruction each. */
static Extent widened(Extent extent, double low, double high)
{
    return (Extent){extent.low > low ? low : extent.low, extent.high < high ? high : extent.high};
}

Extent extent_of(const double *values, size_t stride, size_t count)
{
    /* Four extents that do not wait for each other's comparisons. */
    Extent a = {INFINITY, -INFINITY}, b = a, c = a, d = a;
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const double *value = values + i * stride;
        a = widened(a, value[0], value[0]);
        b = widened(b, value[stride], value[stride]);
        c = widened(c, value[2 * stride], value[2 * stride]);
        d = widened(d, value[3 * stride], value[3 * stride]);
    }
    for (; i < count; i++)
        a = widened(a, values[i * stride], values[i * stride]);
    return widened(widened(widened(a, b.low, b.high), c.low, c.high), d.low, d.high);
}

size_t block_next_after(const Block *block, size_t from, double time)
{
    size_t low = from + 1, high = block->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (block_row(block, middle)[ROW_TIME] > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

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
