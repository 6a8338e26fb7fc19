#include "report/animation.h"

#include <math.h>

#include "base/files.h"
#include "base/memory.h"
#include "report/gnuplot.h"
#include "report/scene.h"
#include "report/script.h"

/* In pixels. */
enum {
    COLUMN_WIDTH = 340,
    LONE_WIDTH = 480,
    COLOUR_BAR_ROOM = 76,
    STAGE_TOP = 56,
    STAGE_HEIGHT = 250,
    CHART_HEIGHT = 90,
    CHART_LEFT = 84,
    CHART_FOOT = 46,
    STAGE_MARGIN = 12,
    SPRING_WIDTH = 10,
};
enum { TRAIL_FRAMES = 15 };

typedef struct {
    const Animation *animation;
    Scene scenes[MOST_ANIMATED];
    Pen pens[MOST_ANIMATED];
    char *labels[MOST_ANIMATED];
    /* Each has one panel, which is fitted to every run's whole motion, and drawn in each column. */
    Figure stage, chart;
    size_t columns;
    double column_width, width, height;
    bool springs;
    double most_tension; /* in size */
    bool compressed;
    Text script;
} Studio;

static const double interval = 1.0 / FRAMES_PER_SECOND;

/* From the most compressed to the most stretched, after ColorBrewer's PuOr and YlOrRd. gnuplot's
 * own palette would fill the GIF's colour table, and leave no room for the methods' colours. */
enum { TENSION_LEVELS = 5 };
static const unsigned tension_colours[2 * TENSION_LEVELS + 1] = {
    0x2D004B, 0x542788, 0x6A51A3, 0x8073AC, 0xB2ABD2, 0xA0A0A0,
    0xFEB24C, 0xFD8D3C, 0xFC4E2A, 0xD7191C, 0x800026};

/* Only no tension at all is grey. */
static unsigned tension_colour(const Studio *studio, double tension)
{
    double level =
        fmin(ceil(fabs(tension) / studio->most_tension * TENSION_LEVELS), TENSION_LEVELS);
    return tension_colours[TENSION_LEVELS + (tension > 0   ? (int)level
                                             : tension < 0 ? -(int)level
                                                           : 0)];
}

static char *film_label(const Frames *film)
{
    const Run *run = &film->run;
    return run->scheme.adaptive
               ? string_printf("%s, tolerance %.3g", run->scheme.method->name, run->tolerance)
               : string_printf("%s, dt = %.4g", run->scheme.method->name, run->dt.hi);
}

static void fit_stage(Studio *studio)
{
    Panel *panel =
        figure_add_panel(&studio->stage, NULL, linear_scale("", ""), linear_scale("", ""));
    Curve *all = panel_add_curve(panel, NULL, pen_guide, MARK_POINTS);
    for (const Scene *scene = studio->scenes;
         scene < studio->scenes + studio->animation->film_count; scene++)
        for (size_t i = 0; i < scene->frame_count * scene->bob_count; i++) {
            Pose pose = scene->poses[i];
            studio->springs = studio->springs || pose.link >= LINK_SPRING;
            studio->compressed = studio->compressed || pose.tension < 0;
            if (isfinite(pose.tension))
                studio->most_tension = fmax(studio->most_tension, fabs(pose.tension));
            pose.link = pose.link == LINK_SLACK ? LINK_SLACK : LINK_ROD;
            pose_outline(all, &pose, 0);
        }
    panel->true_shape = true;
    panel->box =
        (Box){STAGE_MARGIN, STAGE_TOP, studio->column_width - 2 * STAGE_MARGIN, STAGE_HEIGHT};
    figure_prune(&studio->stage);
    figure_fit(&studio->stage);
}

static void fit_chart(Studio *studio)
{
    const Animation *animation = studio->animation;
    const System *system = animation->experiment->system;
    Panel *panel = figure_add_panel(&studio->chart, NULL, elapsed_scale(system->time_unit, 0),
                                    linear_scale("E − E(0)", system->energy_unit));
    for (size_t f = 0; f < animation->film_count; f++) {
        Curve *curve = panel_add_curve(panel, NULL, studio->pens[f], MARK_LINE);
        const Frames *film = &animation->films[f];
        for (size_t i = 0; i < film->count; i++)
            curve_add_point(curve, i * interval, film->energy_change[i]);
        curve_add_point(curve, (animation->frame_count - 1) * interval,
                        isnan(film->initial_energy) ? NAN : 0);
    }
    panel->box = (Box){CHART_LEFT, STAGE_TOP + STAGE_HEIGHT + 2 * STAGE_MARGIN,
                       studio->column_width - CHART_LEFT - STAGE_MARGIN, CHART_HEIGHT};
    figure_prune(&studio->chart);
    figure_fit(&studio->chart);
}

static void set_up(Studio *studio)
{
    const Animation *animation = studio->animation;
    for (size_t f = 0, own = 0; f < animation->film_count; f++) {
        const char *method = animation->films[f].run.scheme.method->name;
        studio->scenes[f] = scene_of(&animation->films[f], animation->experiment, interval);
        studio->pens[f] = pen_of_method(method, own);
        studio->labels[f] = film_label(&animation->films[f]);
        own += !method_find(method);
    }
    studio->columns = animation->overlay ? 1 : animation->film_count;
    studio->column_width = studio->columns == 1 ? LONE_WIDTH : COLUMN_WIDTH;
    fit_stage(studio);
    fit_chart(studio);
    studio->width =
        studio->columns * studio->column_width + (studio->springs ? COLOUR_BAR_ROOM : 0);
    studio->height = STAGE_TOP + STAGE_HEIGHT + 2 * STAGE_MARGIN +
                     (studio->chart.panel_count ? CHART_HEIGHT + CHART_FOOT : 0);
}

static void write_preamble(Studio *studio)
{
    Text *script = &studio->script;
    text_printf(script,
                "set encoding utf8\n"
                "set terminal gif animate delay %d loop 0 size %g,%g font \"sans-serif,9\"\n"
                "set output target\nunset key\nset tics nomirror out scale 0.5\n",
                100 / FRAMES_PER_SECOND, studio->width, studio->height);
    for (size_t f = 0; studio->chart.panel_count && f < studio->animation->film_count; f++) {
        const Frames *film = &studio->animation->films[f];
        text_printf(script, "$energy%zu << END\n", f);
        for (size_t i = 0; i < film->count; i++)
            text_printf(script, "%g %g\n", i * interval, film->energy_change[i]);
        text_add(script, "END\n");
    }
}

static void write_label(Studio *studio, const char *text, Point at, const char *side,
                        unsigned colour)
{
    text_add(&studio->script, "set label ");
    gnuplot_string(&studio->script, text);
    text_printf(&studio->script, " at screen %.4f,%.4f %s tc rgb \"#%06x\" noenhanced\n",
                at.x / studio->width, 1 - at.y / studio->height, side, colour);
}

static void write_box(Studio *studio, Box box, size_t column)
{
    box.left += column * studio->column_width;
    script_margins(&studio->script, box, studio->width, studio->height);
}

static void write_headings(Studio *studio, size_t frame)
{
    const Animation *animation = studio->animation;
    const char *title = animation->experiment->title;
    size_t fits = utf8_prefix(title, (size_t)(studio->width - 120) / 7);
    char *short_title = string_printf("%.*s%s", (int)fits, title, title[fits] ? "…" : "");
    char *clock =
        string_printf("t = %.1f %s", frame * interval, animation->experiment->system->time_unit);
    write_label(studio, short_title, (Point){STAGE_MARGIN, 14}, "left", 0);
    write_label(studio, clock, (Point){studio->width - 90, 14}, "left", 0);
    double room = studio->columns * studio->column_width / animation->film_count;
    for (size_t f = 0; f < animation->film_count; f++) {
        const Frames *film = &animation->films[f];
        write_label(studio, studio->labels[f], (Point){(f + 0.5) * room, 34}, "center",
                    studio->pens[f].colour);
        if (frame >= film->count)
            write_label(studio, run_status_name(film->outcome.status),
                        (Point){(f + 0.5) * room, 50}, "center", 0);
    }
    free(clock);
    free(short_title);
}

static void write_tension_key(Studio *studio)
{
    enum { SWATCH = 16 };
    double left = studio->width - COLOUR_BAR_ROOM + 4, top = STAGE_TOP + 50;
    write_label(studio, "tension", (Point){left, top - SWATCH}, "left", 0);
    int lowest = studio->compressed ? -TENSION_LEVELS : 0;
    for (int level = TENSION_LEVELS; level >= lowest; level--) {
        double middle = top + (TENSION_LEVELS - level + 0.5) * SWATCH;
        text_printf(&studio->script,
                    "set object rectangle center screen %.4f,%.4f size screen %.4f,%.4f noclip "
                    "fc rgb \"#%06x\" fs solid noborder\n",
                    (left + 5) / studio->width, 1 - middle / studio->height, 10 / studio->width,
                    SWATCH / studio->height, tension_colours[TENSION_LEVELS + level]);
        char *value = string_printf("%.3g", studio->most_tension * level / TENSION_LEVELS);
        if (level % TENSION_LEVELS == 0)
            write_label(studio, value, (Point){left + SWATCH, middle}, "left", 0);
        free(value);
    }
}

/* A plot command, whose clauses' data follow it in the script. */
typedef struct {
    Text clauses, data;
} Plot;

/* Empties the curve. */
static void add_clause(Plot *plot, Curve *curve, const char *style, unsigned colour)
{
    text_separate(&plot->clauses, ", \\\n");
    text_printf(&plot->clauses, "  '-' with %s lc rgb \"#%06x\"", style, colour);
    for (size_t i = 0; i < curve->count; i++)
        text_printf(&plot->data, "%.10g %.10g\n", curve->points[i].x, curve->points[i].y);
    text_add(&plot->data, "e\n");
    curve->count = 0;
}

static void add_link(Plot *plot, const Studio *studio, const Pose *pose)
{
    const unsigned metal = 0x555555;
    const Panel *stage = studio->stage.panels;
    Curve line = {0};
    pose_outline(&line, pose, SPRING_WIDTH * (stage->x.high - stage->x.low) / stage->box.width);
    add_clause(plot, &line, pose->link == LINK_SLACK ? "linespoints pt 7 ps 0.7" : "lines lw 2",
               pose->link == LINK_ROD ? metal : tension_colour(studio, pose->tension));
    curve_add_point(&line, pose->anchor.x, pose->anchor.y);
    add_clause(plot, &line, "points pt 7", metal);
    free(line.points);
}

static void add_bodies(Plot *plot, const Studio *studio, size_t film, size_t frame)
{
    const Scene *scene = &studio->scenes[film];
    size_t shown = frame < scene->frame_count ? frame : scene->frame_count - 1;
    size_t bobs = scene->bob_count;
    const Pose *poses = &scene->poses[shown * bobs];
    Curve points = {0};

    for (size_t i = shown > TRAIL_FRAMES ? shown - TRAIL_FRAMES : 0; i <= shown; i++) {
        Point last_bob = scene->poses[i * bobs + bobs - 1].bob;
        curve_add_point(&points, last_bob.x, last_bob.y);
    }
    add_clause(plot, &points, "lines", pen_shaded(studio->pens[film], 0, 3).colour);
    for (size_t i = 0; i < bobs; i++) {
        if (poses[i].link != LINK_NONE)
            add_link(plot, studio, &poses[i]);
        curve_add_point(&points, poses[i].bob.x, poses[i].bob.y);
    }
    /* Overlaid bobs shrink, so that one never hides another. */
    add_clause(plot, &points,
               studio->animation->overlay && film ? "points pt 7 ps 1.6" : "points pt 7 ps 2.6",
               studio->pens[film].colour);
    free(points.points);
}

static bool is_in_column(const Studio *studio, size_t film, size_t column)
{
    return studio->columns == 1 || film == column;
}

static void write_stage(Studio *studio, size_t column, size_t frame)
{
    const Panel *stage = studio->stage.panels;
    Text *script = &studio->script;
    write_box(studio, stage->box, column);
    text_printf(script,
                "unset border; unset xtics; unset ytics; unset xlabel; unset ylabel\n"
                "set xrange [%.12e:%.12e]; set yrange [%.12e:%.12e]\n",
                stage->x.low, stage->x.high, stage->y.low, stage->y.high);
    Plot plot = {0};
    for (size_t f = 0; f < studio->animation->film_count; f++)
        if (is_in_column(studio, f, column))
            add_bodies(&plot, studio, f, frame);
    text_printf(script, "plot \\\n%s\n%sunset label; unset object\n", text_get(&plot.clauses),
                text_get(&plot.data));
    text_free(&plot.clauses);
    text_free(&plot.data);
}

static void write_chart(Studio *studio, size_t column, size_t frame)
{
    const Panel *chart = studio->chart.panels;
    Text *script = &studio->script;
    write_box(studio, chart->box, column);
    text_add(script, "set border 3; set xtics nomirror; set ytics nomirror\n");
    script_scale(script, "x", &chart->x);
    script_scale(script, "y", &chart->y);
    const char *lead = "plot";
    for (size_t f = 0; f < studio->animation->film_count; f++)
        if (is_in_column(studio, f, column)) {
            text_printf(script, "%s $energy%zu every ::0::%zu with lines", lead, f, frame);
            gnuplot_pen(script, studio->pens[f]);
            lead = ",";
        }
    text_add(script, "\n");
}

static void write_script(Studio *studio)
{
    write_preamble(studio);
    for (size_t frame = 0; frame < studio->animation->frame_count; frame++) {
        text_add(&studio->script, "set multiplot\n");
        write_headings(studio, frame);
        if (studio->springs)
            write_tension_key(studio);
        for (size_t column = 0; column < studio->columns; column++) {
            write_stage(studio, column, frame);
            if (studio->chart.panel_count)
                write_chart(studio, column, frame);
        }
        text_add(&studio->script, "unset multiplot\n");
    }
    text_add(&studio->script, "unset output\n");
}

static Status draw(const char *path, const Text *script, Error *err)
{
    char *folder = NULL;
    Status status = make_temporary_folder(&folder, err);
    if (status != OK)
        return status;
    char *script_path = path_join(folder, "animation.gp");
    status = file_write(script_path, script->data, script->length, err);
    if (status == OK)
        status = gnuplot_draw(folder, "animation.gp", "gif", path, err);
    remove_tree(folder);
    free(script_path);
    free(folder);
    return status;
}

Status animation_write(const char *path, const Animation *animation, Error *err)
{
    Studio studio = {.animation = animation};
    set_up(&studio);
    Status status = OK;
    if (studio.stage.panel_count) {
        write_script(&studio);
        status = draw(path, &studio.script, err);
    } else {
        status = fail(err, BAD_INPUT, "the positions in [drawing] are never finite numbers");
    }
    for (size_t f = 0; f < animation->film_count; f++) {
        free(studio.scenes[f].poses);
        free(studio.labels[f]);
    }
    figure_free(&studio.stage);
    figure_free(&studio.chart);
    text_free(&studio.script);
    return status;
}
