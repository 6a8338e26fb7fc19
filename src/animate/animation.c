#include "animate/animation.h"

#include <math.h>

#include "animate/scene.h"
#include "animate/walls.h"
#include "base/files.h"
#include "base/memory.h"
#include "plot/gnuplot.h"
#include "plot/script.h"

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
static const unsigned metal = 0x555555;

typedef struct {
    const Animation *animation;
    Scene scenes[MOST_ANIMATED];
    Pen pens[MOST_ANIMATED];
    char *labels[MOST_ANIMATED];
    /* Each has one panel, which is fitted to every run's whole motion, and drawn in each column. */
    Figure stage, chart;
    size_t columns;
    double column_width, width, height;
    bool loaded;         /* some link shows its tension */
    double most_tension; /* in size */
    bool compressed;
    Text script;
} AnimationScript;

/* From the most compressed to the most stretched, after ColorBrewer's PuOr and YlOrRd. gnuplot's
 * own palette would fill the GIF's colour table, and leave no room for the methods' colours. */
enum { TENSION_LEVELS = 5 };
static const unsigned tension_colours[2 * TENSION_LEVELS + 1] = {
    0x2D004B, 0x542788, 0x6A51A3, 0x8073AC, 0xB2ABD2, 0xA0A0A0,
    0xFEB24C, 0xFD8D3C, 0xFC4E2A, 0xD7191C, 0x800026};

/* Only no tension at all is grey. */
static unsigned tension_colour(const AnimationScript *gif, double tension)
{
    double level = fmin(ceil(fabs(tension) / gif->most_tension * TENSION_LEVELS), TENSION_LEVELS);
    return tension_colours[TENSION_LEVELS + (tension > 0   ? (int)level
                                             : tension < 0 ? -(int)level
                                                           : 0)];
}

static char *frames_label(const Frames *frames)
{
    const Run *run = &frames->run;
    Text label = {0};
    text_add(&label, run->scheme.method->name);
    if (run->scheme.stabilise != STABILISE_NONE)
        text_printf(&label, ", %s", stabilise_names[run->scheme.stabilise]);
    if (run->scheme.adaptive)
        text_printf(&label, ", tolerance %.3g", run->tolerance);
    else
        text_printf(&label, ", dt = %.4g", run->dt.hi);
    return text_take(&label);
}

static void fit_stage(AnimationScript *gif)
{
    Panel *panel = figure_add_panel(&gif->stage, NULL, linear_scale("", ""), linear_scale("", ""));
    Curve *all = panel_add_curve(panel, NULL, pen_guide, MARK_POINTS);
    for (const Scene *scene = gif->scenes; scene < gif->scenes + gif->animation->shown_count;
         scene++)
        for (size_t i = 0; i < scene->frame_count * scene->bob_count; i++) {
            Pose pose = scene->poses[i];
            gif->loaded = gif->loaded || pose.link >= LINK_LOADED;
            gif->compressed = gif->compressed || pose.tension < 0;
            if (isfinite(pose.tension))
                gif->most_tension = fmax(gif->most_tension, fabs(pose.tension));
            pose.link = pose.link == LINK_SLACK ? LINK_SLACK : LINK_ROD;
            pose_outline(all, &pose, 0);
        }
    panel->true_shape = true;
    panel->box = (Box){STAGE_MARGIN, STAGE_TOP, gif->column_width - 2 * STAGE_MARGIN, STAGE_HEIGHT};
    figure_prune(&gif->stage);
    figure_fit(&gif->stage);
}

/* The chart counts from a large start, so that its ticks are short. */
static Timeline chart_timeline(const Animation *animation)
{
    Timeline timeline = animation_case(animation)->timeline;
    if (fabs(timeline.start) > 1e3 * (animation->frame_count - 1) * animation->interval)
        timeline.start = 0;
    return timeline;
}

static void fit_chart(AnimationScript *gif)
{
    const Animation *animation = gif->animation;
    const System *system = animation->experiment->system;
    Panel *panel = figure_add_panel(&gif->chart, NULL,
                                    elapsed_scale(system->time_unit, chart_timeline(animation)),
                                    linear_scale("E − E(0)", system->quantities[ENERGY].unit));
    if (panel->x.timeline.start != animation_case(animation)->timeline.start) {
        free(panel->x.name);
        panel->x.name = string_copy("t − start");
    }
    for (size_t f = 0; f < animation->shown_count; f++) {
        Curve *curve = panel_add_curve(panel, NULL, gif->pens[f], MARK_LINE);
        const Frames *frames = &animation->shown[f];
        for (size_t i = 0; i < frames->count; i++)
            curve_add_point(curve, i * animation->interval, frames->energy_change[i]);
        curve_add_point(curve, (animation->frame_count - 1) * animation->interval,
                        isnan(frames->initial_energy) ? NAN : 0);
    }
    panel->box = (Box){CHART_LEFT, STAGE_TOP + STAGE_HEIGHT + 2 * STAGE_MARGIN,
                       gif->column_width - CHART_LEFT - STAGE_MARGIN, CHART_HEIGHT};
    figure_prune(&gif->chart);
    figure_fit(&gif->chart);
}

static void set_up(AnimationScript *gif)
{
    const Animation *animation = gif->animation;
    for (size_t f = 0, own = 0; f < animation->shown_count; f++) {
        const char *method = animation->shown[f].run.scheme.method->name;
        gif->scenes[f] = scene_of(&animation->shown[f], animation->experiment, animation->interval);
        gif->pens[f] = pen_of_method(method, own);
        gif->labels[f] = frames_label(&animation->shown[f]);
        own += !method_find(method);
    }
    gif->columns = animation->overlay ? 1 : animation->shown_count;
    gif->column_width = gif->columns == 1 ? LONE_WIDTH : COLUMN_WIDTH;
    fit_stage(gif);
    fit_chart(gif);
    gif->width = gif->columns * gif->column_width + (gif->loaded ? COLOUR_BAR_ROOM : 0);
    gif->height = STAGE_TOP + STAGE_HEIGHT + 2 * STAGE_MARGIN +
                  (gif->chart.panel_count ? CHART_HEIGHT + CHART_FOOT : 0);
}

static void write_preamble(AnimationScript *gif)
{
    Text *script = &gif->script;
    text_printf(script,
                "set encoding utf8\n"
                "set terminal gif animate delay %d loop 0 size %g,%g font \"sans-serif,9\"\n"
                "set output target\nunset key\nset tics nomirror out scale 0.5\n",
                100 / FRAMES_PER_SECOND, gif->width, gif->height);
    for (size_t f = 0; gif->chart.panel_count && f < gif->animation->shown_count; f++) {
        const Frames *frames = &gif->animation->shown[f];
        text_printf(script, "$energy%zu << END\n", f);
        for (size_t i = 0; i < frames->count; i++)
            text_printf(script, "%.12g %g\n",
                        timeline_time(chart_timeline(gif->animation), i * gif->animation->interval),
                        frames->energy_change[i]);
        text_add(script, "END\n");
    }
}

static void write_label(AnimationScript *gif, const char *text, Point at, const char *side,
                        unsigned colour)
{
    text_add(&gif->script, "set label ");
    gnuplot_string(&gif->script, text);
    text_printf(&gif->script, " at screen %.4f,%.4f %s tc rgb \"#%06x\" noenhanced\n",
                at.x / gif->width, 1 - at.y / gif->height, side, colour);
}

static void write_box(AnimationScript *gif, Box box, size_t column)
{
    box.left += column * gif->column_width;
    script_margins(&gif->script, box, gif->width, gif->height);
}

static void write_headings(AnimationScript *gif, size_t frame)
{
    const Animation *animation = gif->animation;
    const char *title = animation->experiment->title;
    double room_for_clock =
        90 + 8 * floor(log10(1 + fabs(animation_case(animation)->timeline.start)));
    size_t fits = utf8_prefix(title, (size_t)fmax(0, gif->width - 30 - room_for_clock) / 7);
    char *short_title = string_printf("%.*s%s", (int)fits, title, title[fits] ? "…" : "");
    char *clock = string_printf(
        "t = %.*f %s", (int)fmax(0, -floor(log10(animation->interval)) - 1),
        timeline_time(animation_case(animation)->timeline, frame * animation->interval),
        animation->experiment->system->time_unit);
    write_label(gif, short_title, (Point){STAGE_MARGIN, 14}, "left", 0);
    write_label(gif, clock, (Point){gif->width - room_for_clock, 14}, "left", 0);
    double room = gif->columns * gif->column_width / animation->shown_count;
    for (size_t f = 0; f < animation->shown_count; f++) {
        const Frames *frames = &animation->shown[f];
        write_label(gif, gif->labels[f], (Point){(f + 0.5) * room, 34}, "center",
                    gif->pens[f].colour);
        if (frame >= frames->count)
            write_label(gif, run_status_name(frames->outcome.status), (Point){(f + 0.5) * room, 50},
                        "center", 0);
    }
    free(clock);
    free(short_title);
}

static void write_tension_key(AnimationScript *gif)
{
    enum { SWATCH = 16 };
    double left = gif->width - COLOUR_BAR_ROOM + 4, top = STAGE_TOP + 50;
    write_label(gif, "tension", (Point){left, top - SWATCH}, "left", 0);
    int lowest = gif->compressed ? -TENSION_LEVELS : 0;
    for (int level = TENSION_LEVELS; level >= lowest; level--) {
        double middle = top + (TENSION_LEVELS - level + 0.5) * SWATCH;
        text_printf(&gif->script,
                    "set object rectangle center screen %.4f,%.4f size screen %.4f,%.4f noclip "
                    "fc rgb \"#%06x\" fs solid noborder\n",
                    (left + 5) / gif->width, 1 - middle / gif->height, 10 / gif->width,
                    SWATCH / gif->height, tension_colours[TENSION_LEVELS + level]);
        char *value = string_printf("%.3g", gif->most_tension * level / TENSION_LEVELS);
        if (level % TENSION_LEVELS == 0)
            write_label(gif, value, (Point){left + SWATCH, middle}, "left", 0);
        free(value);
    }
}

/* A plot command, and a datablock for each clause: gnuplot 6 does not read '-' in a multiplot. */
typedef struct {
    Text clauses, data;
    size_t count;
} Plot;

/* Lifts the pen after every `length` points. Empties the curve. */
static void add_strokes(Plot *plot, Curve *curve, size_t length, const char *style, unsigned colour)
{
    text_separate(&plot->clauses, ", \\\n");
    text_printf(&plot->clauses, "  $shape%zu with %s lc rgb \"#%06x\"", plot->count, style, colour);
    text_printf(&plot->data, "$shape%zu << END\n", plot->count++);
    for (size_t i = 0; i < curve->count; i++)
        text_printf(&plot->data, "%s%.10g %.10g\n", i > 0 && i % length == 0 ? "\n" : "",
                    curve->points[i].x, curve->points[i].y);
    text_add(&plot->data, "END\n");
    curve->count = 0;
}

static void add_clause(Plot *plot, Curve *curve, const char *style, unsigned colour)
{
    add_strokes(plot, curve, SIZE_MAX, style, colour);
}

static void add_link(Plot *plot, const AnimationScript *gif, const Pose *pose)
{
    const Panel *stage = gif->stage.panels;
    Curve line = {0};
    pose_outline(&line, pose, SPRING_WIDTH * (stage->x.high - stage->x.low) / stage->box.width);
    add_clause(plot, &line, pose->link == LINK_SLACK ? "linespoints pt 7 ps 0.7" : "lines lw 2",
               pose->link == LINK_ROD ? metal : tension_colour(gif, pose->tension));
    curve_add_point(&line, pose->anchor.x, pose->anchor.y);
    add_clause(plot, &line, "points pt 7", metal);
    free(line.points);
}

static void add_walls(Plot *plot, const AnimationScript *gif, size_t which, size_t frame)
{
    const Animation *animation = gif->animation;
    Curve strokes = {0};
    walls_outline(&strokes, gif->stage.panels, animation->experiment->system,
                  &animation->shown[which], frame, frame * animation->interval);
    if (strokes.count)
        add_strokes(plot, &strokes, 2, "lines", metal);
    free(strokes.points);
}

static void add_bodies(Plot *plot, const AnimationScript *gif, size_t which, size_t frame)
{
    const Scene *scene = &gif->scenes[which];
    size_t shown = frame < scene->frame_count ? frame : scene->frame_count - 1;
    size_t bobs = scene->bob_count;
    const Pose *poses = &scene->poses[shown * bobs];
    Curve points = {0};

    add_walls(plot, gif, which, shown);
    for (size_t i = shown > TRAIL_FRAMES ? shown - TRAIL_FRAMES : 0; i <= shown; i++) {
        Point last_bob = scene->poses[i * bobs + bobs - 1].bob;
        curve_add_point(&points, last_bob.x, last_bob.y);
    }
    add_clause(plot, &points, "lines", pen_shaded(gif->pens[which], 0, 3).colour);
    for (size_t i = 0; i < bobs; i++) {
        if (poses[i].link != LINK_NONE)
            add_link(plot, gif, &poses[i]);
        curve_add_point(&points, poses[i].bob.x, poses[i].bob.y);
    }
    /* Overlaid bobs shrink, so that one never hides another. */
    add_clause(plot, &points,
               gif->animation->overlay && which ? "points pt 7 ps 1.6" : "points pt 7 ps 2.6",
               gif->pens[which].colour);
    free(points.points);
}

static bool is_in_column(const AnimationScript *gif, size_t which, size_t column)
{
    return gif->columns == 1 || which == column;
}

static void write_stage(AnimationScript *gif, size_t column, size_t frame)
{
    const Panel *stage = gif->stage.panels;
    Text *script = &gif->script;
    write_box(gif, stage->box, column);
    text_printf(script,
                "unset border; unset xtics; unset ytics; unset xlabel; unset ylabel\n"
                "set xrange [%.12e:%.12e]; set yrange [%.12e:%.12e]\n",
                stage->x.low, stage->x.high, stage->y.low, stage->y.high);
    Plot plot = {0};
    for (size_t f = 0; f < gif->animation->shown_count; f++)
        if (is_in_column(gif, f, column))
            add_bodies(&plot, gif, f, frame);
    text_printf(script, "%splot \\\n%s\nunset label; unset object\n", text_get(&plot.data),
                text_get(&plot.clauses));
    text_free(&plot.clauses);
    text_free(&plot.data);
}

static void write_chart(AnimationScript *gif, size_t column, size_t frame)
{
    const Panel *chart = gif->chart.panels;
    Text *script = &gif->script;
    write_box(gif, chart->box, column);
    text_add(script, "set border 3; set xtics nomirror; set ytics nomirror\n");
    script_scale(script, "x", &chart->x);
    script_scale(script, "y", &chart->y);
    const char *lead = "plot";
    for (size_t f = 0; f < gif->animation->shown_count; f++)
        if (is_in_column(gif, f, column)) {
            text_printf(script, "%s $energy%zu every ::0::%zu with lines", lead, f, frame);
            gnuplot_pen(script, gif->pens[f]);
            lead = ",";
        }
    text_add(script, "\n");
}

static void write_script(AnimationScript *gif)
{
    write_preamble(gif);
    for (size_t frame = 0; frame < gif->animation->frame_count; frame++) {
        text_add(&gif->script, "set multiplot\n");
        write_headings(gif, frame);
        if (gif->loaded)
            write_tension_key(gif);
        for (size_t column = 0; column < gif->columns; column++) {
            write_stage(gif, column, frame);
            if (gif->chart.panel_count)
                write_chart(gif, column, frame);
        }
        text_add(&gif->script, "unset multiplot\n");
    }
    text_add(&gif->script, "unset output\n");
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
    AnimationScript gif = {.animation = animation};
    set_up(&gif);
    Status status = OK;
    if (gif.stage.panel_count) {
        write_script(&gif);
        status = draw(path, &gif.script, err);
    } else {
        status = fail(err, BAD_INPUT, "the positions in [drawing] are never finite numbers");
    }
    for (size_t f = 0; f < animation->shown_count; f++) {
        free(gif.scenes[f].poses);
        free(gif.labels[f]);
    }
    figure_free(&gif.stage);
    figure_free(&gif.chart);
    text_free(&gif.script);
    return status;
}
