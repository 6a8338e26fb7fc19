#include "check/trajectory.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "measure/rows.h"

enum { CACHED_DOUBLES = 2048 };

struct RowCache {
    FILE *storage;
    size_t width, capacity, first, count; /* in rows, but for the width */
    double *rows;
    int failure; /* an errno */
};

/* What reading learns of one column. */
typedef struct {
    Extent extent;
    double largest_turn; /* from one row to the next, modulo 2 pi */
    bool jumps;          /* by more than half a turn */
} ColumnHabits;

static RowCache *cache_new(size_t width)
{
    RowCache *cache = allocate(1, sizeof *cache);
    *cache = (RowCache){.width = width, .capacity = 1 + CACHED_DOUBLES / width};
    cache->rows = allocate(cache->capacity * width, sizeof(double));
    char *neighbour = path_join(cache_folder() ? cache_folder() : ".", "rows");
    cache->storage = file_open_unnamed(neighbour);
    cache->failure = cache->storage ? 0 : errno;
    free(neighbour);
    return cache;
}

static double *stored_row(const Trajectory *trajectory, size_t index)
{
    RowCache *cache = trajectory->cache;
    if (index < cache->first || index >= cache->first + cache->count) {
        size_t size = cache->width * sizeof(double), left;
        cache->first = index - index % cache->capacity;
        left = trajectory->count - cache->first;
        cache->count = left < cache->capacity ? left : cache->capacity;
        if (pread(fileno(cache->storage), cache->rows, cache->count * size,
                  (off_t)(cache->first * size)) != (ssize_t)(cache->count * size))
            cache->failure = EIO;
    }
    return cache->rows + (index - cache->first) * cache->width;
}

const double *trajectory_row(const Trajectory *trajectory, size_t index)
{
    return stored_row(trajectory, trajectory->reversed ? trajectory->count - 1 - index : index);
}

Status trajectory_status(const Trajectory *trajectory, Error *err)
{
    if (!trajectory->cache->failure)
        return OK;
    return fail(err, FAILED, "%s: cannot keep its rows in %s: %s", trajectory->path,
                cache_folder() ? cache_folder() : ".", strerror(trajectory->cache->failure));
}

double trajectory_rounding(const Trajectory *trajectory, size_t column, double value)
{
    DataDigits digits = trajectory->digits[column];
    double factor = trajectory->map.factors[column];
    double place = floor(log10(fabs(value) / factor)) + 1 - digits.significant;
    return factor * pow(10, fmax(place, digits.last_place)) / 2;
}

int trajectory_digits(const Trajectory *trajectory)
{
    int most = 0;
    for (size_t i = 0; i < trajectory->dim; i++)
        if (trajectory->digits[1 + i].significant > most)
            most = trajectory->digits[1 + i].significant;
    return most;
}

static void keep_row(Trajectory *trajectory, ColumnHabits *habits, const double *row, double *last)
{
    RowCache *cache = trajectory->cache;
    bool repeated = trajectory->count > 0;
    for (size_t i = 0; i < cache->width; i++) {
        double change = trajectory->count ? row[i] - last[i] : 0;
        repeated = repeated && !islessgreater(change, 0);
        extent_add(&habits[i].extent, row[i]);
        habits[i].jumps |= fabs(change) > M_PI;
        change = fabs(change) > M_PI ? remainder(change, 2 * M_PI) : change;
        habits[i].largest_turn = fmax(habits[i].largest_turn, fabs(change));
        last[i] = row[i];
    }
    if (repeated)
        return;
    trajectory->count++;
    if (fwrite(row, sizeof *row, cache->width, cache->storage) != cache->width)
        cache->failure = errno;
}

/* Rows of nan or inf end the trajectory, if no good row follows them. */
static Status read_rows(Trajectory *trajectory, DataReader *reader, ColumnHabits *habits,
                        Error *err)
{
    const ColumnMap *map = &trajectory->map;
    size_t width = 1 + trajectory->dim, count = 0, *columns = allocate(width, sizeof *columns);
    double *values = allocate(3 * width, sizeof *values), *row = values + width;
    for (size_t i = 0; i < width; i++)
        if (map->columns[i] != NO_COLUMN)
            columns[count++] = (size_t)map->columns[i];
    trajectory->complete = count == width;

    Error *faults = allocate(2, sizeof *faults); /* the first, and any later one */
    bool more = true, sound = true;
    while (sound && more && !interrupted() && !trajectory->cache->failure) {
        error_clear(&faults[1]);
        if (data_next_row(reader, columns, count, values, &more, &faults[faults->count > 0]) !=
            OK) {
            more = sound = data_met_no_value(reader) && trajectory->count > 0;
            if (!trajectory->broken_line)
                trajectory->broken_line = data_place(reader).line;
        } else if (more && (sound = !trajectory->broken_line)) {
            for (size_t i = 0, k = 0; i < width; i++)
                row[i] = map->columns[i] == NO_COLUMN ? NAN : values[k++] * map->factors[i];
            keep_row(trajectory, habits, row, row + width);
        }
    }
    if (!sound)
        error_add(err, (Place){0}, "%.*s", (int)strcspn(faults->message, "\n"), faults->message);
    else if (fflush(trajectory->cache->storage) != 0)
        trajectory->cache->failure = errno;
    free(faults);
    free(values);
    free(columns);
    if (interrupted())
        return fail(err, INTERRUPTED, "interrupted");
    return sound ? trajectory_status(trajectory, err) : BAD_INPUT;
}

/* A state that keeps to one value, such as 0 or 1.5, does not show how finely it was written. */
static void find_digits(Trajectory *trajectory, const DataReader *reader,
                        const ColumnHabits *habits)
{
    DataDigits *digits = trajectory->digits, finest = {0};
    for (size_t i = 0; i <= trajectory->dim; i++) {
        if (trajectory->map.columns[i] == NO_COLUMN)
            continue;
        digits[i] = data_digits(reader, (size_t)trajectory->map.columns[i]);
        if (i > 0 && digits[i].last_place < finest.last_place)
            finest.last_place = digits[i].last_place;
    }
    finest.significant = trajectory_digits(trajectory);
    for (size_t i = 1; i <= trajectory->dim; i++)
        if (habits[i].extent.low == habits[i].extent.high)
            digits[i] = finest;
}

/* The shortest digits that give back a float are seldom the nearest to it. */
static bool spells_a_float(double value)
{
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, (double)(float)value);
        if (fabs(strtod(text, NULL) - value) <= 4 * DBL_EPSILON * fabs(value))
            return true;
    }
    return false;
}

static void find_arithmetic(Trajectory *trajectory)
{
    const size_t samples = 200;
    const double convincing = 40; /* bits */
    double evidence = 0;
    trajectory->may_be_float = true;
    /* The first row may have been written before it was rounded. */
    for (size_t k = 1; k < trajectory->count && trajectory->may_be_float;
         k += 1 + trajectory->count / samples) {
        const double *row = stored_row(trajectory, k);
        for (size_t i = 1; i <= trajectory->dim; i++) {
            double factor = trajectory->map.factors[i], value = row[i] / factor;
            if (!(fabs(value) > FLT_MIN && fabs(value) < FLT_MAX))
                continue;
            double slack =
                trajectory_rounding(trajectory, i, row[i]) / factor + DBL_EPSILON * fabs(value);
            bool near = fabs((double)(float)value - value) <= slack;
            trajectory->may_be_float &= near || spells_a_float(value);
            evidence += near ? fmax(log2(ldexp(FLT_EPSILON, ilogb(value)) / (2 * slack)), 0) : 0;
        }
    }
    trajectory->is_float = trajectory->may_be_float && evidence > convincing;
}

/* An angle that keeps within one turn, and that either moves little or jumps by about a turn. */
static bool is_wrapped(const ColumnHabits *habits)
{
    return habits->jumps && habits->largest_turn < M_PI / 2 &&
           extent_span(habits->extent) < 2.01 * M_PI;
}

static void unwrap(Trajectory *trajectory, size_t column, double before)
{
    RowCache *cache = trajectory->cache;
    size_t size = cache->width * sizeof(double);
    for (size_t k = 0; k < trajectory->count; k++) {
        double *value = stored_row(trajectory, k) + column;
        before = *value += 2 * M_PI * round((before - *value) / (2 * M_PI));
        if (k + 1 == cache->first + cache->count &&
            pwrite(fileno(cache->storage), cache->rows, cache->count * size,
                   (off_t)(cache->first * size)) != (ssize_t)(cache->count * size))
            cache->failure = EIO;
    }
}

Status trajectory_read(Trajectory *out, const char *path, const System *system, const double *start,
                       const char *choices, Error *err)
{
    size_t width = 1 + system->dim;
    *out = (Trajectory){.path = string_copy(path),
                        .dim = system->dim,
                        .digits = allocate(width, sizeof(DataDigits)),
                        .cache = cache_new(width)};
    ColumnHabits *habits = allocate(width, sizeof *habits);
    for (size_t i = 0; i < width; i++)
        habits[i].extent = no_extent;
    DataReader *reader = NULL;
    Status status = trajectory_status(out, err);
    if (status == OK)
        status = data_open(&reader, path, err);
    if (status == OK)
        status = column_map_find(&out->map, reader, system, choices, &out->notes, err);
    if (status == OK)
        status = read_rows(out, reader, habits, err);
    if (status == OK && out->count == 0)
        status = fail_at(err, ((Place){path, 0}), "it has no rows");
    if (status == OK) {
        find_digits(out, reader, habits);
        find_arithmetic(out);
    }
    for (size_t i = 0; status == OK && i < system->dim; i++)
        if (system->states[i].angle && is_wrapped(&habits[1 + i])) {
            unwrap(out, 1 + i, start[i]);
            text_separate(&out->notes, "; ");
            text_printf(&out->notes, "%s is kept within one turn, and has been unwrapped",
                        system->states[i].name);
        }
    data_close(reader);
    free(habits);
    return status;
}

void trajectory_free(Trajectory *trajectory)
{
    if (trajectory->cache) {
        if (trajectory->cache->storage)
            fclose(trajectory->cache->storage);
        free(trajectory->cache->rows);
    }
    free(trajectory->cache);
    free(trajectory->path);
    free(trajectory->digits);
    column_map_free(&trajectory->map);
    text_free(&trajectory->notes);
}
