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
    COLOUR_BAR_ROOM = 80,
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
    double most_tension;
    Text script;
} Studio;

static const double interval = 1.0 / FRAMES_PER_SECOND;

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
    double most = studio->most_tension > 0 ? studio->most_tension : 1;
    text_printf(script,
                "set palette maxcolors 33 defined (-1 \"#2166ac\", 0 \"#a0a0a0\", 0.4 \"#e08214\", "
                "1 \"#a50026\")\nset cbrange [%.6e:%.6e]; set cbtics %.0e; set format cb \"%%h\"\n"
                "set cblabel \"tension\"\n",
                -most, most, round_step(2 * most, 6));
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

/* A plot command, whose clauses' data follow it in the script. */
typedef struct {
    Text clauses, data;
} Plot;

/* Empties the curve. `style` must be safe. */
static void add_clause(Plot *plot, Curve *curve, const char *style, double value)
{
    text_separate(&plot->clauses, ", \\\n");
    text_printf(&plot->clauses, "  '-' %s", style);
    for (size_t i = 0; i < curve->count; i++)
        text_printf(&plot->data, "%.10g %.10g %.4g\n", curve->points[i].x, curve->points[i].y,
                    value);
    text_add(&plot->data, "e\n");
    curve->count = 0;
}

static void add_bodies(Plot *plot, const Studio *studio, size_t film, size_t frame)
{
    static const char *const link_styles[] = {
        [LINK_ROD] = "with lines lw 2 lc rgb \"#555555\"",
        [LINK_SPRING] = "using 1:2:3 with lines lw 2 lc palette",
        [LINK_SLACK] = "with linespoints lw 1 pt 7 ps 0.4 lc rgb \"#a0a0a0\""};
    const Scene *scene = &studio->scenes[film];
    const Panel *stage = studio->stage.panels;
    size_t shown = frame < scene->frame_count ? frame : scene->frame_count - 1;
    size_t bobs = scene->bob_count;
    const Pose *poses = &scene->poses[shown * bobs];
    Curve line = {0};

    for (size_t i = shown > TRAIL_FRAMES ? shown - TRAIL_FRAMES : 0; i <= shown; i++)
        curve_add_point(&line, scene->poses[i * bobs + bobs - 1].bob.x,
                        scene->poses[i * bobs + bobs - 1].bob.y);
    char *style =
        string_printf("with lines lc rgb \"#%06x\"", pen_shaded(studio->pens[film], 0, 3).colour);
    add_clause(plot, &line, style, 0);
    free(style);
    for (size_t i = 0; i < bobs; i++) {
        if (poses[i].link == LINK_NONE)
            continue;
        pose_outline(&line, &poses[i],
                     SPRING_WIDTH * (stage->x.high - stage->x.low) / stage->box.width);
        add_clause(plot, &line, link_styles[poses[i].link], poses[i].tension);
        curve_add_point(&line, poses[i].anchor.x, poses[i].anchor.y);
        add_clause(plot, &line, "with points pt 7 ps 0.8 lc rgb \"#555555\"", 0);
    }
    for (size_t i = 0; i < bobs; i++)
        curve_add_point(&line, poses[i].bob.x, poses[i].bob.y);
    /* Overlaid bobs shrink, so that one never hides another. */
    style =
        string_printf("with points pt 7 ps %g lc rgb \"#%06x\"",
                      studio->animation->overlay && film ? 1.6 : 2.6, studio->pens[film].colour);
    add_clause(plot, &line, style, 0);
    free(style);
    free(line.points);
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
    bool bar = studio->springs && column == 0;
    if (bar)
        text_printf(script, "set colorbox user origin screen %.4f,%.4f size screen %.4f,%.4f\n",
                    1 - (COLOUR_BAR_ROOM - 2) / studio->width,
                    1 - (STAGE_TOP + STAGE_HEIGHT - 30) / studio->height, 10 / studio->width,
                    (STAGE_HEIGHT - 60) / studio->height);
    Plot plot = {0};
    if (bar) /* the bar is drawn only if some clause uses it, which a slack spring does not */
        text_add(&plot.clauses, "  NaN with lines lc palette");
    for (size_t f = 0; f < studio->animation->film_count; f++)
        if (is_in_column(studio, f, column))
            add_bodies(&plot, studio, f, frame);
    text_printf(script, "plot \\\n%s\n%sunset label; unset colorbox\n", text_get(&plot.clauses),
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
