/* A quantity's error over a grid of starts. Members are streamed, so memory does not grow. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/figures/kinds.h"
#include "results/csv.h"

enum { MOST_MAP_CELLS = 256, MOST_CURVE_CELLS = 600, MOST_MAPS = 4, MOST_CURVES = 8 };
/* The histogram spans 1e-40 to 1e20. */
enum { LEAST_DECADE = -40, BINS_PER_DECADE = 40, BIN_COUNT = 60 * BINS_PER_DECADE };

/* One of the grid's axes, cut into cells of one or more members. */
typedef struct {
    size_t symbol, members, stride, cells;
} Side;

typedef struct {
    Side sides[2];
    size_t side_count;
    bool merged; /* some cell holds several members */
    int quantity;
    /* Without an error, the quantity's final value is shown; for the energy, the first state's. */
    bool by_final;
} MemberGrid;

typedef struct {
    HeatMap map; /* each cell has the largest value among its members */
    double histogram[BIN_COUNT];
    double members, too_small;
} ErrorCounts;

/* Over the two longest axes, the earlier of them across. */
static MemberGrid grid_of(const ManifestSweep *sweep, const Record *run, int quantity)
{
    MemberGrid grid = {.sides = {{.members = 1}, {.members = 1}},
                       .quantity = quantity,
                       .by_final = isnan(run_error(run, quantity))};
    size_t stride = 1;
    for (size_t i = sweep->axis_count; i-- > 0; stride *= sweep->axes[i].count) {
        Side side = {sweep->axes[i].symbol, sweep->axes[i].count, stride, 0};
        if (side.members < 2)
            continue;
        grid.merged = grid.merged || grid.side_count == 2;
        if (grid.side_count < 2 || side.members > grid.sides[0].members ||
            side.members > grid.sides[1].members) {
            if (grid.sides[0].members >= grid.sides[1].members)
                grid.sides[1] = grid.sides[0];
            grid.sides[0] = side;
        }
        grid.side_count += grid.side_count < 2;
    }
    size_t most = grid.side_count == 2 ? MOST_MAP_CELLS : MOST_CURVE_CELLS;
    for (Side *side = grid.sides; side < grid.sides + 2; side++) {
        side->cells = side->members < most ? side->members : most;
        side->stride = side->stride ? side->stride : 1;
        grid.merged = grid.merged || side->cells < side->members;
    }
    return grid;
}

static size_t cell_of(const Side *side, size_t member)
{
    return member / side->stride % side->members * side->cells / side->members;
}

static double number_in(const CsvReader *reader, int column)
{
    const char *field = csv_field(reader, (size_t)column);
    return *field ? strtod(field, NULL) : NAN;
}

static void count_error(ErrorCounts *counts, const Record *run, int quantity, double *error)
{
    if (*error >= 0 && !(*error > 0 && error_is_known(run, quantity, *error))) {
        counts->too_small++;
        *error = NAN;
    } else if (isfinite(*error) && *error > 0) {
        double bin = (log10(*error) - LEAST_DECADE) * BINS_PER_DECADE;
        counts->histogram[(size_t)fmin(fmax(bin, 0), BIN_COUNT - 1)]++;
    }
}

/* The name of what is shown. */
static const char *shown_name(const Gallery *gallery, const MemberGrid *grid)
{
    const Manifest *manifest = &gallery->results->manifest;
    return grid->by_final && grid->quantity == ENERGY
               ? manifest->symbols[manifest->parameter_count].name
               : drawn_quantity(gallery)->name;
}

enum { COLUMN_STATUS, COLUMN_VALUE, COLUMN_X, COLUMN_Y, COLUMN_COUNT };

static Status find_columns(int *columns, const CsvReader *reader, const Gallery *gallery,
                           const MemberGrid *grid, const char *path, Error *err)
{
    const ManifestSymbol *symbols = gallery->results->manifest.symbols;
    const char *name = shown_name(gallery, grid);
    char *value = grid->by_final && grid->quantity == ENERGY
                      ? string_printf("final_%s", name)
                      : string_printf("%s_%s", name, grid->by_final ? "final" : "error");
    const char *names[] = {"status", value, symbols[grid->sides[0].symbol].column,
                           symbols[grid->sides[grid->side_count - 1].symbol].column};
    Status status = OK;
    for (int i = 0; i < COLUMN_COUNT && status == OK; i++) {
        columns[i] = csv_column(reader, names[i]);
        if (columns[i] < 0)
            status = fail_at(err, ((Place){path, 1}), "there is no column %s", names[i]);
    }
    free(value);
    return status;
}

/* A cell's centre is the running mean of its members' coordinates. */
static void add_member(ErrorCounts *counts, double *seen, const CsvReader *reader,
                       const int *columns, const MemberGrid *grid, const Record *run)
{
    HeatMap *map = &counts->map;
    size_t member = (size_t)counts->members++;
    size_t x = cell_of(&grid->sides[0], member), y = cell_of(&grid->sides[1], member);
    map->x[x] += (number_in(reader, columns[COLUMN_X]) - map->x[x]) / ++seen[x];
    map->y[y] += (number_in(reader, columns[COLUMN_Y]) - map->y[y]) / ++seen[map->columns + y];
    if (strcmp(csv_field(reader, (size_t)columns[COLUMN_STATUS]), run_status_name(RUN_OK)) != 0)
        return;
    double value = number_in(reader, columns[COLUMN_VALUE]);
    if (!grid->by_final)
        count_error(counts, run, grid->quantity, &value);
    map->cells[y * map->columns + x] = fmax(map->cells[y * map->columns + x], value);
}

static Status read_members(ErrorCounts *counts, const Gallery *gallery, const MemberGrid *grid,
                           const Record *run, const char *path, Error *err)
{
    CsvReader *reader = NULL;
    double *seen = allocate(counts->map.columns + counts->map.rows, sizeof *seen);
    int columns[COLUMN_COUNT] = {0};
    Status status = csv_reader_open(&reader, path, err);
    if (status == OK)
        status = find_columns(columns, reader, gallery, grid, path, err);
    for (bool more = true; status == OK && more;) {
        status = csv_next_row(reader, &more, err);
        if (status == OK && more)
            add_member(counts, seen, reader, columns, grid, run);
    }
    if (status == OK && counts->members != run->members)
        status = fail_at(err, ((Place){path, 0}), "it has %.0f members, not %.0f", counts->members,
                         run->members);
    csv_reader_close(reader);
    free(seen);
    return status;
}

/* The caller frees the counts and its map's arrays. */
static ErrorCounts *tally_members(Gallery *gallery, const MemberGrid *grid, const Record *run)
{
    ErrorCounts *counts = allocate(1, sizeof *counts);
    HeatMap *map = &counts->map;
    map->columns = grid->sides[0].cells;
    map->rows = grid->sides[1].cells;
    map->x = allocate(map->columns, sizeof *map->x);
    map->y = allocate(map->rows, sizeof *map->y);
    map->cells = allocate(map->columns * map->rows, sizeof *map->cells);
    for (size_t i = 0; i < map->columns * map->rows; i++)
        map->cells[i] = NAN;
    char *path = string_printf("%s/ensembles/%s.csv", gallery->results->folder, run->run);
    Error err = {0};
    if (read_members(counts, gallery, grid, run, path, &err) != OK)
        gallery_spoil(gallery, err.message);
    free(path);
    return counts;
}

static Scale largest_error_scale(const Gallery *gallery, Runs runs)
{
    return error_scale(gallery, string_printf("largest %s error", drawn_quantity(gallery)->name),
                       runs, gallery->quantity);
}

static Scale value_scale(const Gallery *gallery, const MemberGrid *grid, Runs runs)
{
    if (!grid->by_final)
        return largest_error_scale(gallery, runs);
    const char *unit =
        grid->quantity == ENERGY ? gallery->system->states[0].unit : drawn_quantity(gallery)->unit;
    return (Scale){.name = string_printf("final %s", shown_name(gallery, grid)),
                   .unit = string_copy(unit)};
}

static void add_quantiles(Curve *curve, const ErrorCounts *counts)
{
    double below = counts->too_small;
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        if (counts->histogram[bin] == 0)
            continue;
        double error = pow(10, LEAST_DECADE + (bin + 0.5) / BINS_PER_DECADE);
        if (!curve->count)
            curve_add_point(curve, 100 * below / counts->members, error);
        below += counts->histogram[bin];
        curve_add_point(curve, 100 * below / counts->members, error);
    }
}

static void describe_quantiles(Text *caption, const Gallery *gallery, const Record *run,
                               const char *label)
{
    const QuantityRecord *own = drawn_record(gallery, run);
    const double quantiles[] = {own->error_p05, own->error_p50, own->error_p95};
    if (isnan(quantiles[1]))
        return;
    text_printf(caption, " %s:", label);
    for (size_t i = 0; i < COUNT_OF(quantiles); i++) {
        if (error_is_known(run, gallery->quantity, quantiles[i]))
            text_printf(caption, " %.2g", quantiles[i]);
        else
            text_add(caption, " too small to measure");
        text_add(caption, i + 1 < COUNT_OF(quantiles) ? "," : ".");
    }
}

static char *map_title(const Gallery *gallery, const Record *run, const char *label)
{
    const QuantityRecord *own = drawn_record(gallery, run);
    if (!error_is_known(run, gallery->quantity, own->error_p50))
        return string_copy(label);
    const char *unit = drawn_quantity(gallery)->unit, *space = *unit ? " " : "";
    return string_printf("%s: median %.2g%s%s, 95%% below %.2g%s%s", label, own->error_p50, space,
                         unit, own->error_p95, space, unit);
}

/* Takes over the counts's map. */
static void add_values(Figure *figure, Gallery *gallery, const MemberGrid *grid,
                       ErrorCounts *counts, const char *label, const Record *run, Runs runs)
{
    HeatMap map = counts->map;
    if (grid->side_count == 2) {
        Panel *panel = figure_add_panel(figure, map_title(gallery, run, label),
                                        swept_scale(gallery, grid->sides[0].symbol),
                                        swept_scale(gallery, grid->sides[1].symbol));
        panel->map = map;
        panel->map.name = string_copy(label);
        panel->map.scale = value_scale(gallery, grid, runs);
        return;
    }
    if (!figure->panel_count)
        figure_add_panel(figure, NULL, swept_scale(gallery, grid->sides[0].symbol),
                         value_scale(gallery, grid, runs));
    figure->panels->x.log = !evenly_spaced(map.x, map.columns) && map.x[0] > 0 &&
                            map.x[map.columns - 1] > 100 * map.x[0];
    Curve *curve = panel_add_curve(figure->panels, label, run_pen(runs.results, run),
                                   map.columns > 30 ? MARK_LINE : MARK_JOINED_POINTS);
    for (size_t i = 0; i < map.columns; i++)
        curve_add_point(curve, map.x[i], map.cells[i]);
    free(map.x);
    free(map.y);
    free(map.cells);
}

static void describe_grid(Figure *figure, const Gallery *gallery, const MemberGrid *grid,
                          const Record *run)
{
    text_printf(&figure->caption, "The %s %s%s of each of %.0f members.",
                grid->by_final ? "final" : "largest", shown_name(gallery, grid),
                grid->by_final ? "" : " error", run->members);
    if (grid->merged)
        text_add(&figure->caption, " Where members share a place, the largest is shown.");
    text_printf(&figure->caption, " A blank is a member that did not finish%s.",
                grid->by_final ? "" : ", or whose error is too small to measure");
}

static char *ensemble_stem(const char *kind, const Gallery *gallery, const ManifestSweep *sweep)
{
    const char *name = gallery->quantity == ENERGY ? "" : drawn_quantity(gallery)->name;
    return string_printf("%s%s%s%s%s", kind, *sweep->name ? "-" : "", sweep->name, *name ? "-" : "",
                         name);
}

static void draw_ensemble(Gallery *gallery, const ManifestSweep *sweep, Runs *runs)
{
    MemberGrid grid = grid_of(sweep, runs->items[0], gallery->quantity);
    if (!grid.side_count)
        return;
    const char *name = drawn_quantity(gallery)->name;
    Figure values = {.name = ensemble_stem("ensemble", gallery, sweep),
                     .title = grid.by_final
                                  ? string_printf("final %s over the grid",
                                                  grid.quantity == ENERGY ? "state" : name)
                                  : string_printf("%s error over the grid", name)};
    Figure spread = {.name = ensemble_stem("quantiles", gallery, sweep),
                     .title = string_printf("quantiles of the %s error", name)};
    describe_grid(&values, gallery, &grid, runs->items[0]);
    text_printf(&spread.caption,
                "The %s error that a given share of the members stays within. "
                "The 5%%, 50%% and 95%% quantiles of those that finished follow.",
                name);
    Panel *quantiles = figure_add_panel(&spread, NULL, linear_scale("share of members", "%"),
                                        largest_error_scale(gallery, *runs));
    size_t count = runs->count;
    runs_spread(runs, grid.side_count == 2 ? MOST_MAPS : MOST_CURVES);
    unsigned named = BY_METHOD | BY_SETTING | (runs_differences(*runs) & BY_OPTIONS);
    for (size_t i = 0; i < runs->count; i++) {
        const Record *run = runs->items[i];
        char *label = run_naming(runs->results, run, named);
        Pen pen = run_pen(runs->results, run);
        ErrorCounts *counts = tally_members(gallery, &grid, run);
        add_quantiles(panel_add_curve(quantiles, label, pen, MARK_LINE), counts);
        describe_quantiles(&spread.caption, gallery, run, label);
        if (counts->too_small == run->members_ok)
            text_printf(&values.caption,
                        " Left out: %s, whose errors are all too small to measure.", label);
        add_values(&values, gallery, &grid, counts, label, run, *runs);
        free(counts);
        free(label);
    }
    note_selection(&values, runs->count, count, "methods and settings");
    bool spoiled = gallery->spoiled;
    gallery_add(gallery, &values);
    gallery->spoiled = spoiled;
    gallery_add(gallery, &spread);
}

void draw_ensembles(Gallery *gallery, Runs runs)
{
    const Manifest *manifest = &runs.results->manifest;
    for (size_t s = 0; s < manifest->sweep_count; s++) {
        Runs own = {.results = runs.results};
        /* A shard holds only part of the grid. */
        for (size_t i = 0; i < runs.count && manifest->shard_count <= 1; i++)
            if (manifest_sweep(&runs.results->manifest, runs.items[i]) == &manifest->sweeps[s] &&
                runs.items[i]->members_ok > 0)
                runs_add(&own, runs.items[i]);
        if (own.count)
            draw_ensemble(gallery, &manifest->sweeps[s], &own);
        runs_free(&own);
    }
}
