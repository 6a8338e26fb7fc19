/* The energy error over a grid of starts. Members are streamed, so memory does not grow. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/kinds.h"
#include "report/trace.h"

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
    /* Without an energy error, the final value of the first state is shown. */
    bool by_state;
} Grid;

typedef struct {
    HeatMap map; /* each cell has the largest value among its members */
    double histogram[BIN_COUNT];
    double members, too_small;
} Tally;

/* Over the two longest axes, the earlier of them across. */
static Grid grid_of(const ManifestSweep *sweep, const Record *run)
{
    Grid grid = {.sides = {{.members = 1}, {.members = 1}}, .by_state = isnan(run->energy_error)};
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

static void count_error(Tally *tally, const Record *run, double *error)
{
    if (*error >= 0 && !(*error > 0 && error_is_known(run, ENERGY_ERROR, *error))) {
        tally->too_small++;
        *error = NAN;
    } else if (isfinite(*error) && *error > 0) {
        double bin = (log10(*error) - LEAST_DECADE) * BINS_PER_DECADE;
        tally->histogram[(size_t)fmin(fmax(bin, 0), BIN_COUNT - 1)]++;
    }
}

enum { COLUMN_STATUS, COLUMN_VALUE, COLUMN_X, COLUMN_Y, COLUMN_COUNT };

static Status find_columns(int *columns, const CsvReader *reader, const Gallery *gallery,
                           const Grid *grid, const char *path, Error *err)
{
    const ManifestSymbol *symbols = gallery->results->manifest.symbols;
    char *final = string_printf("final_%s", state_column(gallery, 0));
    const char *names[] = {"status", grid->by_state ? final : "energy_error",
                           symbols[grid->sides[0].symbol].column,
                           symbols[grid->sides[grid->side_count - 1].symbol].column};
    Status status = OK;
    for (int i = 0; i < COLUMN_COUNT && status == OK; i++) {
        columns[i] = csv_column(reader, names[i]);
        if (columns[i] < 0)
            status = fail_at(err, ((Place){path, 1}), "there is no column %s", names[i]);
    }
    free(final);
    return status;
}

/* A cell's centre is the running mean of its members' coordinates. */
static void add_member(Tally *tally, double *seen, const CsvReader *reader, const int *columns,
                       const Grid *grid, const Record *run)
{
    HeatMap *map = &tally->map;
    size_t member = (size_t)tally->members++;
    size_t x = cell_of(&grid->sides[0], member), y = cell_of(&grid->sides[1], member);
    map->x[x] += (number_in(reader, columns[COLUMN_X]) - map->x[x]) / ++seen[x];
    map->y[y] += (number_in(reader, columns[COLUMN_Y]) - map->y[y]) / ++seen[map->columns + y];
    if (strcmp(csv_field(reader, (size_t)columns[COLUMN_STATUS]), run_status_name(RUN_OK)) != 0)
        return;
    double value = number_in(reader, columns[COLUMN_VALUE]);
    if (!grid->by_state)
        count_error(tally, run, &value);
    map->cells[y * map->columns + x] = fmax(map->cells[y * map->columns + x], value);
}

static Status read_members(Tally *tally, const Gallery *gallery, const Grid *grid,
                           const Record *run, const char *path, Error *err)
{
    CsvReader *reader = NULL;
    double *seen = allocate(tally->map.columns + tally->map.rows, sizeof *seen);
    int columns[COLUMN_COUNT] = {0};
    Status status = csv_reader_open(&reader, path, err);
    if (status == OK)
        status = find_columns(columns, reader, gallery, grid, path, err);
    for (bool more = true; status == OK && more;) {
        status = csv_next_row(reader, &more, err);
        if (status == OK && more)
            add_member(tally, seen, reader, columns, grid, run);
    }
    if (status == OK && tally->members != run->members)
        status = fail_at(err, ((Place){path, 0}), "it has %.0f members, not %.0f", tally->members,
                         run->members);
    csv_reader_close(reader);
    free(seen);
    return status;
}

/* The caller frees the tally and its map's arrays. */
static Tally *tally_members(Gallery *gallery, const Grid *grid, const Record *run)
{
    Tally *tally = allocate(1, sizeof *tally);
    HeatMap *map = &tally->map;
    map->columns = grid->sides[0].cells;
    map->rows = grid->sides[1].cells;
    map->x = allocate(map->columns, sizeof *map->x);
    map->y = allocate(map->rows, sizeof *map->y);
    map->cells = allocate(map->columns * map->rows, sizeof *map->cells);
    for (size_t i = 0; i < map->columns * map->rows; i++)
        map->cells[i] = NAN;
    char *path = string_printf("%s/ensembles/%s.csv", gallery->results->folder, run->run);
    Error err = {0};
    if (read_members(tally, gallery, grid, run, path, &err) != OK)
        gallery_spoil(gallery, err.message);
    free(path);
    return tally;
}

static Scale value_scale(const Gallery *gallery, const Grid *grid, Runs runs)
{
    if (!grid->by_state)
        return energy_error_scale(gallery, "largest energy error", runs);
    Scale scale = symbol_scale(gallery, gallery->system->parameter_count);
    char *name = string_printf("final %s", scale.name);
    free(scale.name);
    scale.name = name;
    return scale;
}

static void add_quantiles(Curve *curve, const Tally *tally)
{
    double below = tally->too_small;
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        if (tally->histogram[bin] == 0)
            continue;
        double error = pow(10, LEAST_DECADE + (bin + 0.5) / BINS_PER_DECADE);
        if (!curve->count)
            curve_add_point(curve, 100 * below / tally->members, error);
        below += tally->histogram[bin];
        curve_add_point(curve, 100 * below / tally->members, error);
    }
}

static void describe_quantiles(Text *caption, const Record *run, const char *label)
{
    const double quantiles[] = {run->energy_error_p05, run->energy_error_p50,
                                run->energy_error_p95};
    if (isnan(quantiles[1]))
        return;
    text_printf(caption, " %s:", label);
    for (size_t i = 0; i < COUNT_OF(quantiles); i++) {
        if (error_is_known(run, ENERGY_ERROR, quantiles[i]))
            text_printf(caption, " %.2g", quantiles[i]);
        else
            text_add(caption, " too small to measure");
        text_add(caption, i + 1 < COUNT_OF(quantiles) ? "," : ".");
    }
}

static char *map_title(const Gallery *gallery, const Record *run, const char *label)
{
    if (!error_is_known(run, ENERGY_ERROR, run->energy_error_p50))
        return string_copy(label);
    const char *unit = gallery->results->manifest.energy_unit;
    return string_printf("%s: median %.2g %s, 95%% below %.2g %s", label, run->energy_error_p50,
                         unit, run->energy_error_p95, unit);
}

/* Takes over the tally's map. */
static void add_values(Figure *figure, Gallery *gallery, const Grid *grid, Tally *tally,
                       const char *label, const Record *run, Runs runs)
{
    HeatMap map = tally->map;
    if (grid->side_count == 2) {
        Panel *panel = figure_add_panel(figure, map_title(gallery, run, label),
                                        swept_scale(gallery, grid->sides[0].symbol),
                                        swept_scale(gallery, grid->sides[1].symbol));
        panel->map = map;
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

static void describe_grid(Figure *figure, const Grid *grid, const Record *run)
{
    text_printf(&figure->caption, "%s of each of %.0f members.",
                grid->by_state ? "The final value of the first state" : "The largest energy error",
                run->members);
    if (grid->merged)
        text_add(&figure->caption, " Where members share a place, the largest is shown.");
    text_printf(&figure->caption, " A blank is a member that did not finish%s.",
                grid->by_state ? "" : ", or whose error is too small to measure");
}

static void draw_ensemble(Gallery *gallery, const ManifestSweep *sweep, Runs *runs)
{
    Grid grid = grid_of(sweep, runs->items[0]);
    if (!grid.side_count)
        return;
    const char *dash = *sweep->name ? "-" : "";
    Figure values = {.name = string_printf("ensemble%s%s", dash, sweep->name),
                     .title = string_copy(grid.by_state ? "final state over the grid"
                                                        : "energy error over the grid")};
    Figure spread = {.name = string_printf("quantiles%s%s", dash, sweep->name),
                     .title = string_copy("quantiles of the energy error")};
    describe_grid(&values, &grid, runs->items[0]);
    text_add(&spread.caption, "The energy error that a given share of the members stays within. "
                              "The 5%, 50% and 95% quantiles of those that finished follow.");
    Panel *quantiles = figure_add_panel(&spread, NULL, linear_scale("share of members", "%"),
                                        energy_error_scale(gallery, "largest energy error", *runs));
    size_t count = runs->count;
    runs_spread(runs, grid.side_count == 2 ? MOST_MAPS : MOST_CURVES);
    unsigned named = BY_METHOD | BY_SETTING | (runs_differences(*runs) & BY_OPTIONS);
    for (size_t i = 0; i < runs->count; i++) {
        const Record *run = runs->items[i];
        char *label = run_naming(runs->results, run, named);
        Pen pen = run_pen(runs->results, run);
        Tally *tally = tally_members(gallery, &grid, run);
        add_quantiles(panel_add_curve(quantiles, label, pen, MARK_LINE), tally);
        describe_quantiles(&spread.caption, run, label);
        add_values(&values, gallery, &grid, tally, label, run, *runs);
        free(tally);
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
            if (run_sweep(runs.results, runs.items[i]) == &manifest->sweeps[s] &&
                runs.items[i]->members_ok > 0)
                runs_add(&own, runs.items[i]);
        if (own.count)
            draw_ensemble(gallery, &manifest->sweeps[s], &own);
        runs_free(&own);
    }
}
