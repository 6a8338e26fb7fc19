#include "measure/rows.h"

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
    Extent a = no_extent, b = a, c = a, d = a;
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

size_t block_next_after(const RowBlock *block, size_t from, double time)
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

void block_copy_row(double *out, const RowBlock *block, size_t i)
{
    memcpy(out, block_row(block, i), block->width * sizeof *out);
    double before = i == 0 ? block->time_before : block_row(block, i - 1)[ROW_TIME];
    out[block->width] =
        out[ROW_TIME] == before ? NAN : out[ROW_TIME] - before; /* no step: an event */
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

static const double *listed_row(void *kept, size_t i)
{
    return kept_row(kept, i);
}

RowList kept_list(const KeptRows *kept)
{
    return (RowList){(void *)kept, kept->count, listed_row};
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

void sampler_see(Sampler *sampler, const RowBlock *block)
{
    double at_end = times_reached(sampler, block_row(block, block->count - 1));
    double goal = fmin(at_end, (double)sampler->times);
    bool kept_last = false;
    for (size_t i = 0; i < block->count && ((double)sampler->next < goal || sampler->spare > 1);
         i++) {
        double reached = times_reached(sampler, block_row(block, i));
        bool is_due = reached > (double)sampler->next && sampler->next < sampler->times;
        bool has_jumped = i > 0 && sampler->spare > 1 &&
                          block_row(block, i)[ROW_TIME] == block_row(block, i - 1)[ROW_TIME];
        if (has_jumped && !kept_last)
            block_copy_row(kept_append(&sampler->kept), block, i - 1);
        kept_last = is_due || has_jumped;
        if (kept_last)
            block_copy_row(kept_append(&sampler->kept), block, i);
        if (is_due)
            sampler->next = (size_t)fmin(reached, goal);
        sampler->spare =
            sampler->next == sampler->times ? 0 : sampler->spare - 2 * (size_t)has_jumped;
    }
}
