/* Until they pass the limit, all rows are kept. From then on time is cut into as many equal cells,
 * each of which remembers its extreme rows and its last. Cells merge in pairs as the run outgrows
 * them, so one that ends early still fills at least half. At the end, cells are grouped into as
 * many stretches as the limit allows: a smooth curve needs one row a stretch, and a ripple two. */
#include "measure/envelope.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "measure/time_cells.h"

/* Extreme 2k is the lowest of key k, and 2k + 1 the highest. */
enum { MAX_EXTREMES = 2 * ENVELOPE_MAX_KEYS, AMPLE_BYTES = 16 << 20 };

typedef struct {
    bool used;
    double score[MAX_EXTREMES]; /* see score_of */
    double last_score[MAX_EXTREMES];
    double rows[]; /* one for each extreme, then the last */
} Cell;

struct Envelope {
    EnvelopeKey keys[ENVELOPE_MAX_KEYS];
    size_t key_count, limit;
    double duration;
    KeptRows kept; /* every row, or once there are cells, only the first */
    char *cells;
    size_t cell_size, cell_count;
    double span; /* the time that the cells cover: duration / 2^n */
};

static size_t cell_size(size_t width, size_t key_count)
{
    return sizeof(Cell) + (2 * key_count + 1) * (width + 1) * sizeof(double);
}

/* A cell holds several rows, so a long series makes do with fewer cells than rows. */
static size_t cell_count(size_t limit, size_t size)
{
    size_t ample = AMPLE_BYTES / size;
    return limit <= ample ? limit : limit / 4 > ample ? limit / 4 : ample;
}

bool envelope_is_affordable(size_t width, size_t limit, size_t key_count)
{
    enum { SHORT_SERIES = 4096 }; /* whose cells are few, however wide */
    size_t size = cell_size(width, key_count);
    return limit <= SHORT_SERIES || cell_count(limit, size) * size <= (size_t)4 * AMPLE_BYTES;
}

Envelope *envelope_new(size_t width, double duration, size_t limit, const EnvelopeKey *keys,
                       size_t key_count)
{
    Envelope *envelope = allocate(1, sizeof *envelope);
    *envelope = (Envelope){
        .key_count = key_count,
        .limit = limit,
        .duration = duration,
        .kept.width = width,
        .cell_size = cell_size(width, key_count),
        .cell_count = cell_count(limit, cell_size(width, key_count)),
    };
    memcpy(envelope->keys, keys, key_count * sizeof *keys);
    return envelope;
}

void envelope_free(Envelope *envelope)
{
    if (!envelope)
        return;
    kept_free(&envelope->kept);
    free(envelope->cells);
    free(envelope);
}

bool envelope_thinned(const Envelope *envelope)
{
    return envelope->cells != NULL;
}

static Cell *cell_at(const Envelope *envelope, size_t index)
{
    return (Cell *)(envelope->cells + index * envelope->cell_size);
}

static double *cell_row(const Envelope *envelope, Cell *cell, size_t extreme)
{
    return cell->rows + extreme * (envelope->kept.width + 1);
}

static double *last_row(const Envelope *envelope, Cell *cell)
{
    return cell_row(envelope, cell, 2 * envelope->key_count);
}

static void copy_row(const Envelope *envelope, double *to, const double *from)
{
    memcpy(to, from, (envelope->kept.width + 1) * sizeof *to);
}

/* Negates the lowest, so that for either extreme the higher score wins. */
static double score_of(size_t extreme, double value)
{
    return extreme % 2 ? value : -value;
}

/* Folds `later` into the cell before it. */
static void merge(const Envelope *envelope, Cell *cell, Cell *later)
{
    if (!later->used)
        return;
    for (size_t e = 0; e < 2 * envelope->key_count; e++) {
        if (!cell->used || later->score[e] >= cell->score[e]) {
            cell->score[e] = later->score[e];
            copy_row(envelope, cell_row(envelope, cell, e), cell_row(envelope, later, e));
        }
        cell->last_score[e] = later->last_score[e];
    }
    copy_row(envelope, last_row(envelope, cell), last_row(envelope, later));
    cell->used = true;
    later->used = false;
}

/* Widens the cells, if need be, to take in time t. */
static size_t cell_index(Envelope *envelope, double t)
{
    while (t > envelope->span && envelope->span < envelope->duration) {
        for (size_t i = 1; i < envelope->cell_count; i++)
            merge(envelope, cell_at(envelope, i / 2), cell_at(envelope, i));
        envelope->span *= 2;
    }
    return time_cell_of(envelope->span, envelope->cell_count, t);
}

/* Offers one key's values in rows `from` to `to` (exclusive) to a cell. Finding the extremes first
 * and their rows only when they win keeps the loop over every step free of branches. */
static void offer(const Envelope *envelope, Cell *cell, size_t key, const RowBlock *block,
                  size_t from, size_t to)
{
    const double *values = block->rows + envelope->keys[key].column;
    size_t stride = block->width;
    Extent extent = extent_of(values + from * stride, stride, to - from);
    for (size_t e = 2 * key; e < 2 * key + 2; e++) {
        double best = e % 2 ? extent.high : extent.low;
        if (!cell->used)
            cell->score[e] = -INFINITY;
        cell->last_score[e] = score_of(e, values[(to - 1) * stride]);
        if (extent.low > extent.high || score_of(e, best) < cell->score[e])
            continue;
        size_t at = to - 1;
        while (values[at * stride] != best)
            at--;
        cell->score[e] = score_of(e, best);
        block_copy_row(cell_row(envelope, cell, e), block, at);
    }
}

static void fill_cells(Envelope *envelope, const RowBlock *block, size_t from)
{
    for (size_t to; from < block->count; from = to) {
        size_t index = cell_index(envelope, block_row(block, from)[ROW_TIME]);
        Cell *cell = cell_at(envelope, index);
        to = block_next_after(block, from,
                              time_cell_end(envelope->span, envelope->cell_count, index));
        for (size_t key = 0; key < envelope->key_count; key++)
            offer(envelope, cell, key, block, from, to);
        block_copy_row(last_row(envelope, cell), block, to - 1);
        cell->used = true;
    }
}

static void start_cells(Envelope *envelope, double t)
{
    envelope->cells = allocate(envelope->cell_count, envelope->cell_size);
    envelope->span = time_span_for(envelope->duration, t);

    KeptRows *kept = &envelope->kept;
    for (size_t i = 0; i < kept->count; i++) {
        double before = i == 0 ? NAN : kept_row(kept, i - 1)[ROW_TIME];
        RowBlock one = {kept_row(kept, i), 1, kept->width, before};
        fill_cells(envelope, &one, 0);
    }
    kept->count = 1;
}

void envelope_see(Envelope *envelope, const RowBlock *block)
{
    size_t i = 0;
    for (; !envelope->cells && i < block->count; i++) {
        size_t count = envelope->kept.count;
        if (count == envelope->limit) {
            start_cells(envelope, block_row(block, i)[ROW_TIME]);
            break;
        }
        block_copy_row(kept_append(&envelope->kept), block, i);
    }
    fill_cells(envelope, block, i);
}

/* Rows inside the cells, or the first row. */
typedef struct {
    const double **rows;
    size_t count;
} ChosenRows;

/* Adds one extreme of each stretch. A stretch includes the last row of the one before, so that
 * where a curve only rises or falls, neighbours share a row. */
static void choose_extreme(ChosenRows *choice, const Envelope *envelope, size_t extreme,
                           size_t cells, size_t stretches)
{
    size_t spread = envelope->keys[extreme / 2].spread, index = 0;
    Cell *previous = NULL;
    for (size_t end = spread; index < cells; end += spread) {
        const double *row = previous ? last_row(envelope, previous) : NULL;
        double best = previous ? fmax(previous->last_score[extreme], -INFINITY) : -INFINITY;
        for (; index < cells && index * stretches < end * cells; index++) {
            Cell *cell = cell_at(envelope, index);
            if (cell->used && cell->score[extreme] > best) {
                best = cell->score[extreme];
                row = cell_row(envelope, cell, extreme);
            }
            previous = cell->used ? cell : previous;
        }
        if (row)
            choice->rows[choice->count++] = row;
    }
}

static int by_time(const void *a, const void *b)
{
    double first = (*(const double *const *)a)[ROW_TIME];
    double second = (*(const double *const *)b)[ROW_TIME];
    return (first > second) - (first < second);
}

/* True if the rows fit the limit. */
static bool choose(ChosenRows *choice, const Envelope *envelope, size_t key_count, size_t cells,
                   size_t stretches)
{
    choice->rows[0] = kept_row(&envelope->kept, 0);
    choice->rows[1] = last_row(envelope, cell_at(envelope, cells - 1));
    choice->count = 2;
    for (size_t e = 0; e < 2 * key_count; e++)
        choose_extreme(choice, envelope, e, cells, stretches);

    qsort(choice->rows, choice->count, sizeof *choice->rows, by_time);
    size_t distinct = 1;
    for (size_t i = 1; i < choice->count; i++)
        if (by_time(&choice->rows[i], &choice->rows[distinct - 1]) != 0)
            choice->rows[distinct++] = choice->rows[i];
    choice->count = distinct;
    return distinct <= envelope->limit;
}

const KeptRows *envelope_finish(Envelope *envelope)
{
    if (!envelope->cells)
        return &envelope->kept;
    size_t cells = envelope->cell_count, keys = envelope->key_count;
    while (!cell_at(envelope, cells - 1)->used)
        cells--;

    ChosenRows choice = {allocate(2 * keys * cells + 2, sizeof *choice.rows), 0};
    while (!choose(&choice, envelope, keys, cells, 1))
        keys--;
    size_t fits = 1, too_many = cells + 1;
    while (too_many - fits > 1 + fits / 32) {
        size_t stretches = (fits + too_many) / 2;
        *(choose(&choice, envelope, keys, cells, stretches) ? &fits : &too_many) = stretches;
    }
    choose(&choice, envelope, keys, cells, fits);

    KeptRows chosen = {.width = envelope->kept.width};
    for (size_t i = 0; i < choice.count; i++)
        copy_row(envelope, kept_append(&chosen), choice.rows[i]);
    free(choice.rows);
    kept_free(&envelope->kept);
    envelope->kept = chosen;
    return &envelope->kept;
}
