/* Lyapunov exponents: how they converge along a run, and how the largest changes across a sweep. */
#include "report/figures/kinds.h"

#include <math.h>

#include "base/memory.h"
#include "results/csv.h"

enum { MOST_RUNS = 8, MOST_EXPONENTS = 4, MOST_SWEPT_PANELS = 4, MOST_MARKED = 25 };
static const char truth_label[] = "two accurate methods";

static bool was_asked(const Record *run)
{
    return run->exponent_count > 0 && run->chaos.motion[0];
}

static Scale exponent_scale(const Gallery *gallery, const char *name)
{
    const char *time_unit = gallery->system->time_unit;
    char *unit = string_printf("%s%s", *time_unit ? "1/" : "", time_unit);
    Scale scale = linear_scale(name, unit);
    free(unit);
    return scale;
}

static NumberTable read_convergence(Gallery *gallery, const Record *run)
{
    char *path = string_printf("%s/lyapunov/%s.csv", gallery->results->folder, run->run);
    NumberTable table = {0};
    Error err = {0};
    if (number_table_read_thinned(&table, path, record_timeline(run), INFINITY, &err) != OK) {
        table = (NumberTable){0};
        gallery_spoil(gallery, err.message);
    }
    free(path);
    return table;
}

/* A mean's first values swing so widely that they would set the range, and are left out. */
static void add_column(Curve *curve, const NumberTable *table, const char *name, bool is_mean)
{
    int time = number_table_column(table, "t"), column = number_table_column(table, name);
    size_t left_out = is_mean ? table->rows / 40 : 0, seen = 0;
    for (size_t i = 0; time >= 0 && column >= 0 && i < table->rows; i++) {
        const double *row = table->cells + i * table->columns;
        if (!isnan(row[column]) && seen++ >= left_out)
            curve_add_point(curve, row[time], is_mean ? row[column] : row[column] / M_LN10);
    }
}

/* Of the methods that `run` shares with others, later settings are darker. */
static Pen pen_among(Runs runs, size_t index)
{
    Runs alike = runs_like(runs, runs.items[index], BY_METHOD);
    size_t rank = 0;
    while (alike.items[rank] != runs.items[index])
        rank++;
    Pen pen = run_pen(runs.results, runs.items[index]);
    pen.colour = pen_shaded(pen, rank, alike.count).colour;
    runs_free(&alike);
    return pen;
}

static unsigned ways_to_name(Runs runs, unsigned setting)
{
    return BY_METHOD | setting | (runs_differences(runs) & BY_OPTIONS);
}

/* `column` is one of the file's; the accurate methods have it too if `with_truth`. */
static void fill_panel(Panel *panel, Runs runs, const NumberTable *tables, const char *column,
                       bool is_mean, bool with_truth)
{
    for (int k = 1; with_truth && k <= 2; k++) {
        char *name = string_printf("accurate%d_%s", k, column);
        add_column(panel_add_curve(panel, truth_label, pen_truth, MARK_LINE), tables, name,
                   is_mean);
        free(name);
    }
    for (size_t i = 0; i < runs.count; i++) {
        char *label = run_naming(runs.results, runs.items[i], ways_to_name(runs, BY_SETTING));
        add_column(panel_add_curve(panel, label, pen_among(runs, i), MARK_SIGNED_LINE), &tables[i],
                   column, is_mean);
        free(label);
    }
}

/* A level line that does not widen the range. */
static void add_zero(Panel *panel, double from, double to)
{
    Curve *zero = panel_add_curve(panel, NULL, pen_guide, MARK_LINE);
    zero->backdrop = true;
    zero->name = string_copy("zero");
    curve_add_point(zero, from, 0);
    curve_add_point(zero, to, 0);
}

void draw_lyapunov(Gallery *gallery, Runs all)
{
    Runs runs = runs_where(all, was_asked);
    if (runs.count == 0) {
        runs_free(&runs);
        return;
    }
    Figure figure = {.name = string_copy("lyapunov"),
                     .title = string_copy("Lyapunov exponents"),
                     .same_x = true};
    text_add(
        &figure.caption,
        "First: how far a small difference from each run has grown. A steady climb means chaos, "
        "if the motion itself stays bounded; a regular motion levels off or falls. Then: the "
        "mean slope since the transient, which ends at the exponent that is reported.");
    size_t asked = runs.count, exponents = 0;
    runs_spread(&runs, MOST_RUNS);
    note_selection(&figure, runs.count, asked, "runs");
    NumberTable *tables = allocate(runs.count, sizeof *tables);
    for (size_t i = 0; i < runs.count; i++) {
        tables[i] = read_convergence(gallery, runs.items[i]);
        exponents =
            runs.items[i]->exponent_count > exponents ? runs.items[i]->exponent_count : exponents;
    }
    size_t shown = exponents < MOST_EXPONENTS ? exponents : MOST_EXPONENTS;
    note_selection(&figure, shown, exponents, "exponents");
    figure.columns = shown > 2 ? 2 : 1;

    const Record *first = runs.items[0];
    fill_panel(figure_add_panel(&figure, NULL, time_scale(gallery, first),
                                linear_scale("growth", "powers of ten")),
               runs, tables, "growth", false, true);
    for (size_t j = 0; j < shown; j++) {
        char *column = exponent_column(j, NULL);
        char *name = j ? string_printf("exponent %zu", j + 1) : string_copy("largest exponent");
        Panel *panel = figure_add_panel(&figure, NULL, time_scale(gallery, first),
                                        exponent_scale(gallery, name));
        fill_panel(panel, runs, tables, column, true, j == 0);
        bool has_points = false;
        for (size_t i = 0; i < panel->curve_count; i++)
            has_points |= panel->curves[i].count > 0;
        if (has_points)
            add_zero(panel, 0, fabs(first->duration));
        free(name);
        free(column);
    }
    for (size_t i = 0; i < runs.count; i++)
        number_table_free(&tables[i]);
    free(tables);
    runs_free(&runs);
    gallery_add(gallery, &figure);
}

static int by_swept_value(const void *left, const void *right, void *symbol)
{
    double a = (*(const Record *const *)left)->values[*(const size_t *)symbol];
    double b = (*(const Record *const *)right)->values[*(const size_t *)symbol];
    return (a > b) - (a < b);
}

/* Sorts the runs. Their points are joined only if nothing but the swept value changes, and they are
 * enough for a line to mean something. */
static bool sort_and_join(Runs runs, size_t symbol)
{
    const size_t fewest_joined = 8;
    qsort_r(runs.items, runs.count, sizeof *runs.items, by_swept_value, &symbol);
    bool joined = runs.count >= fewest_joined;
    for (size_t i = 1; i < runs.count; i++)
        joined &= runs.items[i - 1]->values[symbol] != runs.items[i]->values[symbol];
    return joined;
}

static void add_stroke(Curve *curve, Point from, Point to)
{
    curve_add_point(curve, from.x, from.y);
    curve_add_point(curve, to.x, to.y);
    curve_add_point(curve, NAN, NAN);
}

/* A line, or else a dash at each case. `span` is that of the swept values. */
static void add_true_exponents(Panel *panel, Runs runs, size_t symbol, double span)
{
    bool joined = sort_and_join(runs, symbol);
    Curve *curve = NULL;
    for (const Record **run = runs.items; run < runs.items + runs.count; run++) {
        if (!curve ||
            (!joined && runs.count <= MOST_MARKED)) /* a wide line's gaps have ragged ends */
            curve = panel_add_curve(panel, truth_label, pen_truth, MARK_LINE);
        double x = (*run)->values[symbol], y = (*run)->chaos.truth.value;
        if (joined)
            curve_add_point(curve, x, y);
        else
            add_stroke(curve, (Point){x - span / 40, y}, (Point){x + span / 40, y});
    }
}

static void add_exponents(Panel *panel, Runs runs, size_t symbol, const char *label, Pen pen)
{
    bool joined = sort_and_join(runs, symbol), marked = !joined || runs.count <= MOST_MARKED;
    Curve *bars = marked ? panel_add_intervals(panel, label, pen) : NULL;
    for (const Record **run = runs.items; bars && run < runs.items + runs.count; run++)
        add_stroke(bars, (Point){(*run)->values[symbol], (*run)->exponents->low},
                   (Point){(*run)->values[symbol], (*run)->exponents->high});
    Mark points = joined ? MARK_JOINED_POINTS : MARK_POINTS;
    Curve *curve = panel_add_curve(panel, label, pen, marked ? points : MARK_LINE);
    for (const Record **run = runs.items; run < runs.items + runs.count; run++)
        curve_add_point(curve, (*run)->values[symbol], (*run)->exponents->value);
}

static void add_swept_panel(Figure *figure, const Gallery *gallery, Runs runs, Groups settings,
                            size_t symbol)
{
    Groups cases = runs_group(runs, BY_CASE);
    Runs one_a_case = {.results = runs.results}, one_a_setting = one_a_case;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < cases.count; i++) {
        runs_add(&one_a_case, cases.items[i].items[0]);
        low = fmin(low, cases.items[i].items[0]->values[symbol]);
        high = fmax(high, cases.items[i].items[0]->values[symbol]);
    }
    for (size_t i = 0; i < settings.count; i++)
        runs_add(&one_a_setting, settings.items[i].items[0]);
    if (one_a_case.count > 1 && low < high) {
        Panel *panel = figure_add_panel(figure, NULL, swept_scale(gallery, symbol),
                                        exponent_scale(gallery, "largest exponent"));
        add_zero(panel, low, high);
        add_true_exponents(panel, one_a_case, symbol, high - low);
        for (size_t i = 0; i < settings.count; i++) {
            char *label = run_naming(runs.results, one_a_setting.items[i],
                                     ways_to_name(runs, BY_TYPED_SETTING));
            add_exponents(panel, settings.items[i], symbol, label, pen_among(one_a_setting, i));
            free(label);
        }
    }
    runs_free(&one_a_setting);
    runs_free(&one_a_case);
    groups_free(&cases);
}

void draw_lyapunov_by_case(Gallery *gallery, Runs all)
{
    const Manifest *manifest = &all.results->manifest;
    Runs runs = runs_where(all, was_asked);
    Figure figure = {.name = string_copy("lyapunov-by-case"),
                     .title = string_copy("the largest Lyapunov exponent across the sweep"),
                     .same_y = true};
    text_add(
        &figure.caption,
        "Above zero, nearby motions part exponentially. Bars, where there is room for them, are "
        "95% intervals. The accurate methods are drawn only where they agree.");
    Groups settings = runs_group(runs, BY_SCHEME | BY_TYPED_SETTING);
    size_t count = settings.count;
    groups_spread(&settings, MOST_RUNS);
    note_selection(&figure, settings.count, count, "methods and settings");
    for (size_t i = 0; i < manifest->parameter_count + manifest->dim; i++)
        if (manifest->symbols[i].swept && figure.panel_count < MOST_SWEPT_PANELS)
            add_swept_panel(&figure, gallery, runs, settings, i);
    groups_free(&settings);
    runs_free(&runs);
    gallery_add(gallery, &figure);
}
