#include "plot/script.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "plot/data.h"
#include "plot/gnuplot.h"

enum { FEW_DOTS = 100 };

/* Starts the one line of a script that names its files. */
#define NAME_LINE "\nname = "

typedef struct {
    Text *script;
    const Figure *figure;
} ScriptWriter;

static double screen_x(double pixels)
{
    return pixels / FIGURE_WIDTH;
}

static double screen_y(const ScriptWriter *writer, double pixels)
{
    return 1 - pixels / writer->figure->height;
}

/* A failed plot empties its output, so the data are looked for before that is opened. */
static void write_preamble(const ScriptWriter *writer)
{
    Text *script = writer->script;
    const Figure *figure = writer->figure;
    text_add(script, "# Run gnuplot on this file from inside its folder. It draws SVG, unless you\n"
                     "# put -e 'format=\"pdf\"' or -e 'format=\"png\"' before the file's name.\n"
                     "set encoding utf8\nset datafile separator comma\n"
                     "set datafile nofpe_trap # spares system calls for each row" NAME_LINE);
    gnuplot_string(script, figure->name);
    text_add(script, "\ndata = \"./\" . name . \".csv\"\nstats data skip 1 using 0 nooutput\n"
                     "if (!exists(\"STATS_records\")) { exit error \"cannot read \" . data }\n"
                     "if (!exists(\"format\")) { format = \"svg\" }\n"
                     "if (!exists(\"target\")) { target = \"./\" . name . \".\" . format }\n");
    if (figure->panels->map.cells)
        text_printf(script,
                    "# The numbers of the rows that have this name.\n"
                    "rows_of(map) = strcol(%d) eq map ? column(0) : NaN\n",
                    MAP_NAME_COLUMN);
    else
        text_printf(script,
                    "# x in the rows that have this name; the other rows are not drawn.\n"
                    "x_of(curve) = strcol(%d) eq curve ? column(2) : NaN\n",
                    CURVE_NAME_COLUMN);
    text_printf(script,
                "if (format eq \"svg\") { set terminal svg size %d,%g font \"sans-serif,%d\" "
                "background \"white\" }\n"
                "if (format eq \"png\") { set terminal pngcairo size %d,%g font \"sans-serif,%d\" "
                "fontscale 1.5 linewidth 2 pointscale 2.3 }\n"
                "if (format eq \"pdf\") { set terminal pdfcairo size %gin,%gin "
                "font \"sans-serif,%d\" fontscale 0.54 linewidth 1.3 pointscale 0.9 }\n",
                FIGURE_WIDTH, figure->height, FONT_PIXELS, 2 * FIGURE_WIDTH, 2 * figure->height,
                FONT_PIXELS, FIGURE_WIDTH / 100.0, figure->height / 100, FONT_PIXELS);
    text_add(script, "set output target\n"
                     "set border 3 lc rgb \"#444444\"\n"
                     "set tics nomirror out scale 0.5,0.25\n"
                     "set xtics offset 0,0.3; set xlabel offset 0,0.8\n"
                     "set ytics offset 0.4,0; set ylabel offset 0.8,0\n"
                     "set grid ytics lt 1 lc rgb \"#e8e8e8\"\n"
                     "set key Left reverse samplen 1.7 noenhanced\n"
                     "set format xy \"%g\"; set clip two\n"
                     "set multiplot\n");
}

static void write_title(const ScriptWriter *writer)
{
    size_t count = 0;
    char **lines = title_lines(writer->figure->title, &count);
    for (size_t i = 0; i < count; i++) {
        text_add(writer->script, "set label ");
        gnuplot_string(writer->script, lines[i]);
        text_printf(writer->script, " at screen 0.5,%.4f center font \",%d\" noenhanced\n",
                    screen_y(writer, (i + 0.9) * LINE_PIXELS), TITLE_PIXELS);
    }
    strings_free(lines, count);
}

static void write_label(Text *script, const char *axis, const Scale *scale, int power)
{
    char *setting = string_printf("%slabel", axis), *label = scale_label(scale, power);
    gnuplot_set_text(script, setting, scale->unlabelled ? "" : label);
    free(label);
    free(setting);
}

/* The power of ten that goes in the label, so that the ticks stay short. */
static int common_power(const Scale *scale)
{
    int power = (int)floor(log10(fmax(fabs(scale->low), fabs(scale->high))));
    return scale->log || (power > -3 && power < 4) ? 0 : power;
}

/* gnuplot's own ticks on a log axis do not always fall on the powers of ten that label them. */
static void write_log_ticks(Text *script, const Scale *scale)
{
    int step = (int)scale->step, low = (int)floor(log10(scale->low));
    bool minor = step == 1 && scale->high < 1e5 * scale->low;
    const char *lead = "(";
    for (int decade = low; decade <= log10(scale->high) + 1e-9; decade++) {
        if (decade % step != 0)
            continue;
        text_printf(script, "%s\"10^{%d}\" 1e%d", lead, decade, decade);
        for (int digit = 2; minor && digit < 10; digit++)
            text_printf(script, ", \"\" %de%d 1", digit, decade);
        lead = ", ";
    }
    text_add(script, ")\n");
}

static void write_scaled_ticks(Text *script, const Scale *scale, int power)
{
    long first = lround(ceil(scale->low / scale->step));
    for (long tick = first; tick == first || tick * scale->step <= scale->high; tick++)
        text_printf(script, "%s\"%g\" %g", tick == first ? "(" : ", ",
                    tick * scale->step / pow(10, power), tick * scale->step);
    text_add(script, ")\n");
}

void script_scale(Text *script, const char *axis, const Scale *scale)
{
    int power = common_power(scale);
    write_label(script, axis, scale, power);
    text_printf(script, "unset logscale %s; set %srange [%.9g:%.9g]", axis, axis, scale->low,
                scale->high);
    if (scale->log)
        text_printf(script, "; set logscale %s", axis);
    text_printf(script, "\nset %stics ", axis);
    if (scale->log)
        write_log_ticks(script, scale);
    else if (power)
        write_scaled_ticks(script, scale, power);
    else
        text_printf(script, "%.0e\n", scale->step);
}

void script_margins(Text *script, Box box, double width, double height)
{
    text_printf(script,
                "\nset lmargin at screen %.4f; set rmargin at screen %.4f\n"
                "set tmargin at screen %.4f; set bmargin at screen %.4f\n",
                box.left / width, (box.left + box.width) / width, 1 - box.top / height,
                1 - (box.top + box.height) / height);
}

static void write_frame(const ScriptWriter *writer, const Panel *panel)
{
    Box box = panel->box;
    script_margins(writer->script, box, FIGURE_WIDTH, writer->figure->height);
    if (panel->title) {
        text_add(writer->script, "set label ");
        gnuplot_string(writer->script, panel->title);
        text_printf(writer->script, " at graph 0.5,%.4f center noenhanced\n", 1 + 13 / box.height);
    }
    script_scale(writer->script, "x", &panel->x);
    script_scale(writer->script, "y", &panel->y);
}

static void write_tag(const ScriptWriter *writer, const Panel *panel, const Curve *curve)
{
    Point first = curve->points[0], last = curve->points[curve->count - 1];
    double x = (scale_fraction(&panel->x, first.x) + scale_fraction(&panel->x, last.x)) / 2;
    double y = (scale_fraction(&panel->y, first.y) + scale_fraction(&panel->y, last.y)) / 2;
    text_add(writer->script, "set label ");
    gnuplot_string(writer->script, curve->tag);
    text_printf(writer->script,
                " at graph %.3f,%.3f left offset 0.4,-0.4 font \",%d\" tc rgb \"#%06x\" "
                "noenhanced\n",
                x, y, TAG_PIXELS, curve->pen.colour);
}

/* Goes on from the x of a `using`. Small dots are short strokes, which take a third of the bytes
 * that points do in SVG. */
static void write_style(Text *script, const Panel *panel, const Curve *curve)
{
    static const char *const styles[] = {[MARK_LINE] = "lines",
                                         [MARK_SIGNED_LINE] = "linespoints pointnumber 5",
                                         [MARK_POINTS] = "points",
                                         [MARK_JOINED_POINTS] = "linespoints"};
    const double point_pixels = 9.7; /* at a size of 1 */
    Pen pen = curve->pen;
    if (curve->mark != MARK_DOTS) {
        text_printf(script, "):3 with %s", styles[curve->mark]);
        gnuplot_pen(script, pen);
        if (curve->mark != MARK_LINE)
            text_printf(script, " pt %d ps %g", pen.shape, 0.66 * (1 + pen.enlarged));
    } else if (curve->count <= FEW_DOTS || panel->x.log) {
        text_printf(script, "):3 with points pt 7 ps %.2g", pen.width / point_pixels);
        gnuplot_pen(script, (Pen){.colour = pen.colour, .width = 0.1});
    } else {
        double length = pen.width * (panel->x.high - panel->x.low) / panel->box.width;
        text_printf(script, " - %.3e):3:(%.3e):(0) with vectors nohead", length / 2, length);
        gnuplot_pen(script, (Pen){.colour = pen.colour, .width = pen.width});
    }
}

static void write_curve(const ScriptWriter *writer, const Panel *panel, const Curve *curve)
{
    Text *script = writer->script;
    text_add(script, "  data skip 1 using (x_of(");
    gnuplot_string(script, curve->name);
    text_add(script, ")");
    write_style(script, panel, curve);
    if (isnan(curve->key.x)) {
        text_add(script, " notitle");
    } else {
        text_add(script, " \\\n    title ");
        gnuplot_string(script, curve->label);
        text_printf(script, " at screen %.4f,%.4f", screen_x(curve->key.x),
                    screen_y(writer, curve->key.y));
    }
}

static void write_curves(const ScriptWriter *writer, const Panel *panel)
{
    for (size_t i = 0; i < panel->curve_count; i++)
        if (panel->curves[i].tag)
            write_tag(writer, panel, &panel->curves[i]);
    text_add(writer->script, "plot \\\n");
    for (size_t i = 0; i < panel->curve_count; i++) {
        write_curve(writer, panel, &panel->curves[i]);
        text_add(writer->script, i + 1 < panel->curve_count ? ", \\\n" : "\n");
    }
}

/* An uneven axis runs by cell number, with the cells' values on its ticks. */
static void write_cell_ticks(Text *script, const char *axis, const Scale *scale,
                             const double *centres, size_t count)
{
    if (evenly_spaced(centres, count))
        return;
    text_printf(script, "set %stics (", axis);
    for (size_t i = 0; i < count; i += (size_t)scale->step)
        text_printf(script, "%s\"%.3g\" %zu", i ? ", " : "", centres[i], i);
    text_add(script, ")\n");
}

/* The data are the cells' values by rows; on a log scale, their logarithms. */
static void write_map(const ScriptWriter *writer, const Panel *panel)
{
    const HeatMap *map = &panel->map;
    Text *script = writer->script;
    write_cell_ticks(script, "x", &panel->x, map->x, map->columns);
    write_cell_ticks(script, "y", &panel->y, map->y, map->rows);
    write_label(script, "cb", &map->scale, 0);
    bool log = map->scale.log;
    text_printf(script, "set cbrange [%.8e:%.8e]; set cbtics %g; set format cb \"%s\"\n",
                log ? log10(map->scale.low) : map->scale.low,
                log ? log10(map->scale.high) : map->scale.high, map->scale.step,
                log ? "10^{%.0f}" : "%h");
    /* Viridis, by van der Walt and Smith, in few enough colours to compress well. */
    text_add(script, "set palette maxcolors 64 defined (0 \"#440154\", 1 \"#3b528b\", "
                     "2 \"#21918c\", 3 \"#5ec962\", 4 \"#fde725\")\nunset grid\n");
    Box box = panel->box;
    text_printf(script, "set colorbox user origin screen %.4f,%.4f size screen %.4f,%.4f\n",
                screen_x(box.left + box.width + 10), screen_y(writer, box.top + box.height),
                screen_x(14), box.height / writer->figure->height);

    size_t count = map->columns * map->rows;
    double width = (panel->x.high - panel->x.low) / map->columns;
    double height = (panel->y.high - panel->y.low) / map->rows;
    text_add(script, "stats [*:*][*:*] data skip 1 using (rows_of(");
    gnuplot_string(script, map->name);
    text_printf(script,
                ")) nooutput\nplot data skip 1 every ::int(STATS_min)::int(STATS_max) \\\n"
                "  using (%.10e + %.10e * (int($0) %% %zu)):(%.10e + %.10e * (int($0) / %zu)):1 "
                "with image%s notitle\n",
                panel->x.low + width / 2, width, map->columns, panel->y.low + height / 2, height,
                map->columns, count <= 400 ? " pixels" : "");
}

void figure_to_gnuplot(Text *script, Text *data, Figure *figure)
{
    figure_name_curves(figure);
    figure_lay_out(figure);
    figure_fit(figure);
    ScriptWriter writer = {script, figure};
    write_preamble(&writer);
    write_title(&writer);
    for (Panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++) {
        panel_thin(panel);
        write_frame(&writer, panel);
        if (panel->map.cells)
            write_map(&writer, panel);
        else
            write_curves(&writer, panel);
        text_add(script, "unset label\n");
    }
    text_add(script, "unset multiplot\nunset output\n");
    figure_to_csv(data, figure);
}

void script_rename(Text *renamed, const char *script, const char *name)
{
    const char *line = strstr(script, NAME_LINE);
    if (line) {
        text_add_bytes(renamed, script, (size_t)(line - script) + strlen(NAME_LINE));
        gnuplot_string(renamed, name);
    }
    text_add(renamed, line ? strchrnul(line + 1, '\n') : script);
}
