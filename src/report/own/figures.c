#include "report/own/figures.h"

#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "experiment/figures/check.h"
#include "experiment/names.h"
#include "report/own/kinds.h"
#include "verdict/reading.h"

typedef struct {
    Gallery *gallery;
    FigureNames names;
    const OrderFit **fits;
    KeyTable *stems;
    Text *warnings;
} OwnGallery;

/* `words` begin with a space. */
static void warn(OwnGallery *all, const ConfigSection *section, const char *state,
                 const char *words)
{
    char *line =
        string_printf("[figure%s%s] %s.%s", *section->name ? " " : "", section->name, state, words);
    text_printf(all->warnings, "%s: warning: %s\n", all->gallery->results->folder, line);
    text_separate(&all->gallery->omissions, " ");
    text_add(&all->gallery->omissions, line);
    free(line);
}

static bool is_wrapped(const FigureAxis *axis)
{
    bool wrapped = false;
    for (size_t i = 0; i < axis->count; i++)
        wrapped |= axis->items[i].wrapped;
    return wrapped;
}

/* The user's label stands as it is, without a unit. */
static Scale scale_of(const FigureRequest *request, int which)
{
    const FigureAxis *axis = &request->axes[which];
    const char *unit = axis->label ? "" : figure_unit(request->names, axis->items->expr);
    for (size_t i = 1; i < axis->count; i++)
        unit = strcmp(figure_unit(request->names, axis->items[i].expr), unit) == 0 ? unit : "";
    char *words = axis_words(axis);
    bool fits = axis->count == 1 || strlen(words) < 40;
    Scale scale = (axis->log ? log_scale : linear_scale)(axis->label ? axis->label
                                                         : fits      ? words
                                                                     : "as in the legend",
                                                         unit);
    free(words);
    return scale;
}

static void note_axis(OwnFigure *own, int which)
{
    const FigureAxis *axis = &own->request->axes[which];
    Scale *scale = which == AXIS_X ? &own->panel->x : &own->panel->y;
    const char *side = which == AXIS_X ? "horizontal" : "vertical";
    if (own->negative[which])
        text_printf(&own->figure.caption,
                    " Some values are negative, so the %s axis shows their size.", side);
    if (is_wrapped(axis))
        text_printf(&own->figure.caption, " Angles on the %s axis are wrapped into −π to π.", side);
    if (axis->label || !(own->negative[which] || is_wrapped(axis)))
        return;
    char *name = string_printf(own->negative[which] ? "|%s|" : "%s, wrapped", scale->name);
    free(scale->name);
    scale->name = name;
}

static void note_times(OwnFigure *own)
{
    const ConfigEntry *from = config_entry(own->request->section, "from");
    const ConfigEntry *to = config_entry(own->request->section, "to");
    if (from || to)
        text_printf(&own->figure.caption, " Only the time%s%s%s%s is shown.",
                    from ? " from t = " : "", from ? from->value : "",
                    to ? from ? " to " : " up to t = " : "", to ? to->value : "");
}

static void note_lost_points(OwnFigure *own, size_t undrawable)
{
    Text *notes = own->shown ? &own->figure.caption : &own->omitted;
    if (!own->shown && own->unknown + own->zeros)
        text_free(notes);
    if (own->unknown)
        text_printf(notes, " Left out: %zu point%s with no value, as where %s.", own->unknown,
                    own->unknown == 1 ? "" : "s",
                    own->request->kind == POINT_BY_RUN
                        ? "a column is empty, a run did not finish, or an error is too small to "
                          "measure"
                    : figure_request_inputs(own->request) & (INPUT_ERROR | INPUT_STATE_ERROR)
                        ? "an error is too small to measure or has no reference"
                        : "a number is not stored or an expression is not defined");
    if (own->zeros)
        text_printf(notes, " Left out: %zu point%s at 0, which a log axis cannot show.", own->zeros,
                    own->zeros == 1 ? "" : "s");
    if (undrawable)
        text_printf(notes, " Left out: %zu run%s that store%s nothing of this kind.", undrawable,
                    undrawable == 1 ? "" : "s", undrawable == 1 ? "s" : "");
}

static char *title_of(const FigureRequest *request)
{
    if (request->title)
        return string_copy(request->title);
    char *x = axis_words(&request->axes[AXIS_X]), *y = axis_words(&request->axes[AXIS_Y]);
    char *title = string_printf("%s against %s", strlen(y) < 80 ? y : "several expressions", x);
    free(x);
    free(y);
    return title;
}

static void tell_outcome(OwnGallery *all, const ConfigSection *section, const Picture *picture,
                         const char *omitted)
{
    if (!picture) {
        warn(all, section, "has nothing to draw", omitted);
        return;
    }
    if (*omitted)
        warn(all, section, "is not drawn in full", omitted);
    if (*section->name && strcmp(picture->name, section->name) != 0)
        text_printf(all->warnings,
                    "%s: warning: [figure %s] is plots/%s.svg, since its name is taken or cannot "
                    "be a file's\n",
                    all->gallery->results->folder, section->name, picture->name);
}

static void draw_request(OwnGallery *all, const FigureRequest *request)
{
    static void (*const draw[])(OwnFigure * own) = {[POINT_BY_ROW] = draw_own_rows,
                                                    [POINT_BY_FIRING] = draw_own_firings,
                                                    [POINT_BY_RUN] = draw_own_summary};
    Gallery *gallery = all->gallery;
    const Results *results = gallery->results;
    const char *name = *request->section->name ? request->section->name : "figure";
    OwnFigure own = {
        gallery, request, all->fits, .runs.results = results,
        .figure = {.name = unique_file_stem(all->stems, name, name), .title = title_of(request)}};
    size_t undrawable = 0, before = gallery->picture_count;
    for (const Record *run = results->records; run < results->records + results->record_count;
         run++)
        if (figure_draws(request, run))
            runs_add(&own.runs, run);
        else
            undrawable += figure_chooses(request, run);
    own.panel =
        figure_add_panel(&own.figure, NULL, scale_of(request, AXIS_X), scale_of(request, AXIS_Y));
    draw[request->kind](&own);
    note_times(&own);
    note_axis(&own, AXIS_X);
    note_axis(&own, AXIS_Y);
    note_lost_points(&own, undrawable);
    text_add(&own.figure.caption, text_get(&own.omitted));
    bool spoiled = gallery->spoiled;
    char first_letter = *own.figure.title;
    gallery_add(gallery, &own.figure);
    Picture *picture = gallery->picture_count > before ? &gallery->pictures[before] : NULL;
    if (picture) /* a capital would change a symbol's name */
        *picture->title = first_letter;
    if (!spoiled && !interrupted())
        tell_outcome(all, request->section, picture, text_get(&own.omitted));
    text_free(&own.omitted);
    groups_free(&own.layers);
    runs_free(&own.runs);
}

/* A section was sound when it was given, but the study may have changed since, or be `check`'s. */
static void draw_section(OwnGallery *all, const ConfigSection *section)
{
    const Results *results = all->gallery->results;
    FigureRequest request;
    Error faults = {0};
    if (figure_request_read(&request, section, &all->names, NULL, &faults) == OK &&
        figure_check_runs(&request, results->records, results->record_count, &faults) == OK) {
        draw_request(all, &request);
    } else {
        const char *cause = faults.message + strlen(section->place.file);
        cause += strspn(cause, ":0123456789");
        char *words = string_printf(" The cause:%.*s.", (int)strcspn(cause, "?\n"), cause);
        warn(all, section, "does not fit these results, and is not drawn", words);
        free(words);
    }
    figure_request_free(&request);
}

void draw_own_figures(Gallery *gallery, const Config *sections, Text *warnings)
{
    if (sections->section_count == 0)
        return;
    OwnGallery all = {gallery, figure_names_new(gallery->system, &gallery->results->manifest),
                      fits_by_record(gallery->results), key_table_new(), warnings};
    gallery->section = OWN_SECTION;
    gallery->quantity = ENERGY;
    for (size_t i = 0; i < sections->section_count && !interrupted(); i++)
        draw_section(&all, &sections->sections[i]);
    gallery->section = NULL;
    key_table_free(all.stems);
    free(all.fits);
    figure_names_free(&all.names);
}
