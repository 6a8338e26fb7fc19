/* A stored row has its number in the stream after it. Groups double in length whenever the storage
 * is full. The extremes of two groups are among those of each, so thinning again loses none. */
#include "results/spool.h"

#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"

enum { BLOCK_BYTES = 1 << 18 };

struct Spool {
    FILE *storage;
    size_t width, limit, count;
    uint64_t seen, group_length;
    int failure;

    size_t *keys, key_count;
    /* The open group. Extreme 2k is the lowest of key k, and 2k + 1 the highest. */
    bool open;
    double *scores; /* to beat: the value, negated for a lowest */
    double *rows;   /* one for each extreme, then the last; numbered -1 where there is none */
    const double **order;

    double *block; /* rows read back, and then room for one that is being added */
    size_t block_capacity, block_first, block_count;
};

static size_t row_bytes(const Spool *spool)
{
    return spool_bytes(spool->width, 1);
}

static double *row_in(const Spool *spool, double *rows, size_t index)
{
    return rows + index * (spool->width + 1);
}

Spool *spool_new(FILE *storage, size_t width, size_t limit, const size_t *keys, size_t key_count)
{
    Spool *spool = allocate(1, sizeof *spool);
    *spool = (Spool){
        .storage = storage,
        .width = width,
        .limit = limit,
        .group_length = 1,
        .keys = duplicate(keys, key_count, sizeof *keys),
        .key_count = key_count,
        .scores = allocate(2 * key_count, sizeof(double)),
        .rows = allocate(spool_bytes(width, 2 * key_count + 1), 1),
        .order = allocate(2 * key_count + 1, sizeof(double *)),
        .block_capacity = 1 + BLOCK_BYTES / spool_bytes(width, 1),
    };
    spool->block = allocate(spool->block_capacity + 1, row_bytes(spool));
    return spool;
}

void spool_free(Spool *spool)
{
    if (!spool)
        return;
    fclose(spool->storage);
    void *parts[] = {spool->keys, spool->scores, spool->rows, spool->order, spool->block, spool};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
}

static void check(Spool *spool, bool succeeded)
{
    if (!succeeded && !spool->failure)
        spool->failure = errno ? errno : EIO;
}

static void seek(Spool *spool, size_t index)
{
    check(spool, fseeko(spool->storage, (off_t)(index * row_bytes(spool)), SEEK_SET) == 0);
}

static void store(Spool *spool, const double *row)
{
    check(spool, fwrite(row, row_bytes(spool), 1, spool->storage) == 1);
    spool->count++;
}

/* Reads a block of the stored rows from `first` up to `end`. */
static void load(Spool *spool, size_t first, size_t end)
{
    size_t count = end - first < spool->block_capacity ? end - first : spool->block_capacity;
    seek(spool, first);
    check(spool, fread(spool->block, row_bytes(spool), count, spool->storage) == count);
    spool->block_first = first;
    spool->block_count = count;
}

static double score_of(const Spool *spool, size_t extreme, const double *row)
{
    return extreme % 2 ? row[spool->keys[extreme / 2]] : -row[spool->keys[extreme / 2]];
}

static int by_number(const void *a, const void *b, void *width)
{
    double first = (*(const double *const *)a)[*(size_t *)width];
    double second = (*(const double *const *)b)[*(size_t *)width];
    return (first > second) - (first < second);
}

/* The next group's extremes must beat this one's last row, so that a curve that only rises or falls
 * needs one row a group. */
static void close_group(Spool *spool)
{
    size_t extremes = 2 * spool->key_count, width = spool->width, count = 0;
    const double *last = row_in(spool, spool->rows, extremes);
    for (size_t e = 0; e < extremes; e++) {
        const double *row = row_in(spool, spool->rows, e);
        if (row[width] >= 0 && row[width] != last[width])
            spool->order[count++] = row;
    }
    qsort_r(spool->order, count, sizeof *spool->order, by_number, &width);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || spool->order[i][width] != spool->order[i - 1][width])
            store(spool, spool->order[i]);
    store(spool, last);
    for (size_t e = 0; e < extremes; e++) {
        spool->scores[e] = fmax(score_of(spool, e, last), -INFINITY);
        row_in(spool, spool->rows, e)[width] = -1;
    }
    spool->open = false;
}

static void join_group(Spool *spool, const double *row)
{
    size_t extremes = 2 * spool->key_count;
    uint64_t number = (uint64_t)row[spool->width];
    for (size_t e = 0; e < extremes; e++)
        if (number == 0 || score_of(spool, e, row) > spool->scores[e]) {
            spool->scores[e] = score_of(spool, e, row);
            memcpy(row_in(spool, spool->rows, e), row, row_bytes(spool));
        }
    memcpy(row_in(spool, spool->rows, extremes), row, row_bytes(spool));
    spool->open = true;
    if ((number & (spool->group_length - 1)) == 0)
        close_group(spool);
}

/* In place: no group is written before it has been read. */
static void double_groups(Spool *spool)
{
    if (spool->open)
        close_group(spool);
    size_t stored = spool->count;
    spool->count = 0;
    spool->group_length *= 2;
    for (size_t first = 0; first < stored && !spool->failure; first += spool->block_count) {
        load(spool, first, stored);
        seek(spool, spool->count);
        for (size_t i = 0; i < spool->block_count && !spool->failure; i++)
            join_group(spool, row_in(spool, spool->block, i));
    }
    spool->block_count = 0;
}

void spool_add(Spool *spool, const double *row)
{
    size_t room = spool_thinned(spool) ? 2 * spool->key_count + 1 : 1;
    if (!spool->open && spool->count + room > spool->limit)
        do
            double_groups(spool);
        while (spool->count > spool->limit / 4 * 3);
    if (spool->failure)
        return;
    double *numbered = row_in(spool, spool->block, spool->block_capacity);
    memcpy(numbered, row, spool->width * sizeof *row);
    numbered[spool->width] = (double)spool->seen++;
    (spool_thinned(spool) ? join_group : store)(spool, numbered);
}

size_t spool_finish(Spool *spool)
{
    if (spool->open)
        close_group(spool);
    check(spool, fflush(spool->storage) == 0);
    return spool->failure ? 0 : spool->count;
}

const double *spool_row(Spool *spool, size_t index)
{
    if (index < spool->block_first || index >= spool->block_first + spool->block_count)
        load(spool, index, spool->count);
    return row_in(spool, spool->block, index - spool->block_first);
}

bool spool_thinned(const Spool *spool)
{
    return spool->group_length > 1;
}

int spool_failure(const Spool *spool)
{
    return spool->failure;
}
