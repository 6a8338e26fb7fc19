#include "report/figures/gallery.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "plot/geometry.h"
#include "plot/script.h"

enum { LONGEST_NAME = 180 };

static bool name_is_taken(const Gallery *gallery, const char *name)
{
    for (size_t i = 0; i < gallery->picture_count; i++)
        if (strcmp(gallery->pictures[i].name, name) == 0)
            return true;
    return false;
}

/* Names come from result files, which anyone may have edited. The figures of a user's quantity keep
 * the letters beyond ASCII, which may be all that its name has. */
static char *safe_name(const Gallery *gallery, const char *wanted)
{
    char *stem = string_printf("%.*s", (int)utf8_prefix(wanted, LONGEST_NAME), wanted);
    for (unsigned char *c = (unsigned char *)stem; *c; c++)
        if (isascii(*c) ? !isalnum(*c) && !strchr("-_.+=", *c) : gallery->quantity == ENERGY)
            *c = '_';
    char *name = string_copy(stem);
    for (size_t copy = 2; name_is_taken(gallery, name); copy++) {
        free(name);
        name = string_printf("%s-%zu", stem, copy);
    }
    free(stem);
    return name;
}

static void complete_names(const Gallery *gallery, Figure *figure)
{
    const Record *run = gallery->named_case;
    char *name = string_printf("%s%s%s", figure->name, run ? "-" : "", run ? run->case_name : "");
    free(figure->name);
    figure->name = safe_name(gallery, name);
    free(name);
    if (!run)
        return;
    char *values = run_naming(gallery->results, run, BY_CASE);
    char *title = string_printf("%s (%s)", figure->title, values);
    free(figure->title);
    figure->title = title;
    free(values);
}

static void write_file(Gallery *gallery, const char *name, const char *ending, const Text *text)
{
    char *path = string_printf("%s/%s.%s", gallery->plots, name, ending);
    Error err = {0};
    if (!gallery->spoiled && file_write(path, text_get(text), text->length, &err) != OK)
        gallery_spoil(gallery, err.message);
    free(path);
}

static void write_figure(Gallery *gallery, Figure *figure)
{
    complete_names(gallery, figure);
    Picture picture = {.name = string_copy(figure->name),
                       .title = figure->title,
                       .caption = text_take(&figure->caption),
                       .section = string_copy(gallery->section)};
    /* A figure may be shown without its report, so it names its experiment. */
    const char *experiment = gallery->results->manifest.title;
    int shown = (int)utf8_prefix(experiment, 2 * TITLE_LINE_BYTES - 20);
    bool one_line = !strchr(experiment, ':') &&
                    shown + strlen(": ") + strlen(picture.title) <= TITLE_LINE_BYTES;
    figure->title = string_printf("%.*s%s%s%s", shown, experiment, experiment[shown] ? "…" : "",
                                  one_line ? ": " : "\n", picture.title);
    if (gallery->quantity == ENERGY || !starts_with(picture.title, drawn_quantity(gallery)->name))
        *picture.title = (char)toupper((unsigned char)*picture.title);
    Text script = {0}, data = {0};
    figure_to_gnuplot(&script, &data, figure);
    write_file(gallery, figure->name, "csv", &data);
    write_file(gallery, figure->name, "gp", &script);
    picture.height = figure->height;
    picture.geometry = figure_geometry(figure);
    picture.case_name = gallery->named_case ? gallery->named_case->case_name : NULL;
    *APPEND(gallery->pictures, gallery->picture_count) = picture;
    text_free(&data);
    text_free(&script);
}

void gallery_add(Gallery *gallery, Figure *figure)
{
    figure_prune(figure);
    if (figure->panel_count && !gallery->spoiled)
        write_figure(gallery, figure);
    gallery->spoiled = false;
    figure_free(figure);
}

void gallery_spoil(Gallery *gallery, const char *message)
{
    if (!strstr(gallery->err->message, message))
        gallery->status = fail(gallery->err, FAILED, "%s", message);
    gallery->spoiled = true;
}

void gallery_free(Gallery *gallery)
{
    for (size_t i = 0; i < gallery->picture_count; i++) {
        free(gallery->pictures[i].name);
        free(gallery->pictures[i].title);
        free(gallery->pictures[i].caption);
        free(gallery->pictures[i].section);
        free(gallery->pictures[i].geometry);
    }
    free(gallery->pictures);
    free(gallery->closeup);
    standings_free(&gallery->standings);
    text_free(&gallery->omissions);
}

const ManifestQuantity *drawn_quantity(const Gallery *gallery)
{
    return &gallery->results->manifest.quantities[gallery->quantity];
}

const QuantityRecord *drawn_record(const Gallery *gallery, const Record *run)
{
    return &run->quantities[gallery->quantity];
}

Scale time_scale(const Gallery *gallery, const Record *run)
{
    return elapsed_scale(gallery->system->time_unit, record_timeline(run));
}

Scale symbol_scale(const Gallery *gallery, size_t symbol)
{
    const ManifestSymbol *named = &gallery->results->manifest.symbols[symbol];
    return linear_scale(named->name, named->unit);
}

Scale swept_scale(const Gallery *gallery, size_t symbol)
{
    const Manifest *manifest = &gallery->results->manifest;
    const ManifestSymbol *named = &manifest->symbols[symbol];
    return (Scale){
        .name = string_printf("%s%s", named->name, symbol < manifest->parameter_count ? "" : "(0)"),
        .unit = string_copy(named->unit)};
}

/* An error far beyond the size of the motion says only that the run is lost. */
static const double lost = 1e3;

static Scale state_error_scale(const Gallery *gallery, const char *name, Runs runs)
{
    const Manifest *manifest = &gallery->results->manifest;
    const ManifestSymbol *states = manifest->symbols + manifest->parameter_count;
    Text units = {0};
    size_t distinct = 0, bare = 0;
    for (size_t i = 0; i < manifest->dim; i++) {
        bool fresh = *states[i].unit;
        bare += !fresh;
        for (size_t j = 0; fresh && j < i; j++)
            fresh = strcmp(states[j].unit, states[i].unit) != 0;
        if (fresh)
            text_printf(&units, "%s%s", distinct++ ? ", " : "", states[i].unit);
    }
    Scale scale =
        log_scale(name, distinct > 2 || (distinct && bare) ? "state units" : text_get(&units));
    for (size_t i = 0; i < runs.count; i++)
        scale.ceiling = fmax(scale.ceiling, lost * runs.items[i]->state_range);
    text_free(&units);
    return scale;
}

static Scale quantity_error_scale(const Gallery *gallery, const char *name, Runs runs, int quantity)
{
    Scale scale = log_scale(name, gallery->results->manifest.quantities[quantity].unit);
    double least = NAN;
    for (size_t i = 0; i < runs.count; i++)
        least = fmin(least, runs.items[i]->quantities[quantity].scale);
    scale.ceiling = least > 0 ? lost * least : 0;
    return scale;
}

Scale error_scale(const Gallery *gallery, char *name, Runs runs, ErrorKind kind)
{
    Scale scale = kind == STATE_ERROR  ? state_error_scale(gallery, name, runs)
                  : kind == PATH_ERROR ? log_scale(name, "share of the range")
                                       : quantity_error_scale(gallery, name, runs, kind);
    if (kind == PATH_ERROR)
        scale.ceiling = lost;
    free(name);
    return scale;
}

Curve *name_by_run(Curve *curve, const Results *results, const Record *run, unsigned ways)
{
    curve->name = run_naming(results, run, BY_METHOD | BY_SETTING | ways);
    return curve;
}

void panel_add_trusted_share(Panel *panel)
{
    double low = NAN, high = NAN;
    for (const Curve *curve = panel->curves; curve < panel->curves + panel->curve_count; curve++)
        for (size_t i = 0; i < curve->count; i++) {
            low = fmin(low, curve->points[i].x);
            high = fmax(high, curve->points[i].x);
        }
    char *label = string_printf("%g%% of the range", 100 * TRUSTED_SHARE);
    Curve *line = panel_add_curve(panel, label, pen_guide, MARK_LINE);
    curve_add_point(line, low / 1.2, TRUSTED_SHARE);
    curve_add_point(line, high * 1.2, TRUSTED_SHARE);
    free(label);
}

static void note_left_out(Figure *figure, size_t count, const char *reason)
{
    if (count)
        text_printf(&figure->caption, " Left out: %zu %s %s.", count, count == 1 ? "run" : "runs",
                    reason);
}

void note_missing_errors(Figure *figure, Runs runs, ErrorKind kind)
{
    size_t unfinished = 0, unmeasured = 0, too_small = 0;
    for (size_t i = 0; i < runs.count; i++) {
        if (!run_is_ok(runs.items[i]))
            unfinished++;
        else if (isnan(run_error(runs.items[i], kind)))
            unmeasured++;
        else
            too_small += isnan(run_known_error(runs.items[i], kind));
    }
    note_left_out(figure, unfinished, "that did not finish");
    note_left_out(figure, unmeasured,
                  kind == STATE_ERROR ? "with no reference for the final state"
                                      : "for which this error could not be found");
    note_left_out(figure, too_small, "whose error is too small to measure");
}

void note_reference_end(Figure *figure, const Record *run)
{
    if (run_outlasts_reference(run))
        text_printf(&figure->caption,
                    " The reference ends at t = %s, and nothing is compared with it after that.",
                    record_time(run, run->reference_reach, 4).text);
}

void note_selection(Figure *figure, size_t shown, size_t count, const char *things)
{
    if (shown < count)
        text_printf(&figure->caption, " Of %zu %s, %zu %s shown.", count, things, shown,
                    shown == 1 ? "is" : "are");
}
