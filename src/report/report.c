#include "report/report.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "plot/gnuplot.h"
#include "report/figures/kinds.h"
#include "report/html/page.h"
#include "report/own/added.h"
#include "report/own/figures.h"
#include "report/written.h"
#include "results/folder.h"

typedef struct {
    const Gallery *gallery;
    unsigned formats;
    size_t own_count; /* the first pictures are the user's */
} Drawing;

static Status draw_picture(void *context, size_t index, Error *err)
{
    const Drawing *drawing = context;
    const char *plots = drawing->gallery->plots, *name = drawing->gallery->pictures[index].name;
    char *script = string_printf("%s.gp", name);
    Status status = OK;
    for (const Format *format = report_formats;
         status == OK && format < report_formats + PICTURE_FORMAT_COUNT; format++) {
        char *output = string_printf("%s/%s.%s", plots, name, format->ending);
        char *listed = string_printf("plots/%s.%s", name, format->ending);
        /* The user's figure may have been edited since it was last drawn in another format. */
        if (drawing->formats & format->flag ||
            (index < drawing->own_count &&
             folder_has_figure(drawing->gallery->results->folder, listed)))
            status = gnuplot_draw(plots, script, format->ending, output, err);
        free(listed);
        free(output);
    }
    free(script);
    return status;
}

/* After a failure, an earlier report is better than one without figures. */
static Status write_page(const Gallery *gallery, bool drawn, bool indexed, Error *err)
{
    char *path = path_join(gallery->results->folder, REPORT_FILE);
    Text page = {0};
    Status status = OK;
    if (drawn || !path_exists(path)) {
        page_write(&page, gallery, drawn, indexed);
        status = file_write(path, page.data, page.length, err);
    }
    text_free(&page);
    free(path);
    return status;
}

static Status write_tables(const Gallery *gallery, unsigned formats, ReportOutcome *out, Error *err)
{
    TableFiles tables = table_files_new(gallery->results, formats);
    bool whole = gallery->status == OK && !interrupted();
    Status status = written_list_update(gallery, tables, formats, whole, err);
    if (status == OK)
        status = table_files_write(tables, gallery->results->folder, err);
    for (size_t i = 0; status == OK && i < tables.count; i++)
        *APPEND(out->tables, out->table_count) = string_copy(tables.items[i].name);
    table_files_free(&tables);
    return status;
}

/* The user's figures are made last, so that none takes a name that a finding points to. */
static void add_own_figures(Gallery *gallery, ReportOutcome *out)
{
    Config *sections;
    size_t first = gallery->picture_count;
    if (figure_sections_read(&sections, gallery->results, gallery->err) == OK)
        draw_own_figures(gallery, sections, &out->warnings);
    else
        gallery->status = BAD_INPUT;
    config_free(sections);
    for (size_t i = first; i < gallery->picture_count; i++)
        *APPEND(out->own_figures, out->own_count) = string_copy(gallery->pictures[i].name);
    move_pictures(gallery, first, 0);
}

static Status write_all(Gallery *gallery, const ReportOptions *options, ReportOutcome *out,
                        Error *err)
{
    gallery_fill(gallery);
    add_own_figures(gallery, out);
    out->figure_count = gallery->picture_count;
    /* The report shows the SVG. */
    Drawing drawing = {gallery, options->formats | FORMAT_SVG, out->own_count};
    Status status = write_tables(gallery, drawing.formats, out, err);
    if (status == OK)
        status = parallel_for(gallery->picture_count, options->jobs, draw_picture, &drawing, err);
    if (interrupted())
        return status == OK ? fail(err, INTERRUPTED, "interrupted") : INTERRUPTED;
    status = status == OK ? gallery->status : status;
    Status page = write_page(gallery, status == OK, options->indexed, err);
    return status == OK ? page : status;
}

static Status rebuild_system(System **out, const Results *results, Error *err)
{
    const Manifest *manifest = &results->manifest;
    Error cause = {0};
    if (system_from_text(out, manifest->system_name, manifest->system_text, &cause) != OK)
        return fail(err, BAD_INPUT, "%s/manifest.json: its system is damaged: %s", results->folder,
                    cause.message);
    if ((*out)->dim != manifest->dim || (*out)->parameter_count != manifest->parameter_count)
        return fail(err, BAD_INPUT, "%s/manifest.json: its symbols are not those of its system",
                    results->folder);
    return OK;
}

Status report_check_figures(const Results *results, const char *file, Error *err)
{
    System *system = NULL;
    Config *config = NULL;
    Status status = rebuild_system(&system, results, err);
    if (status == OK)
        status = figure_file_read(&config, file, results, system, err);
    config_free(config);
    system_free(system);
    return status;
}

Status report_write(const char *folder, const ReportOptions *options, ReportOutcome *out,
                    Error *err)
{
    Results *results = NULL;
    System *system = NULL;
    char *plots = path_join(folder, "plots");
    *out = (ReportOutcome){0};

    Status status = results_read(&results, folder, err);
    if (status == OK)
        status = rebuild_system(&system, results, err);
    if (status == OK && options->figures_file)
        status = figure_sections_add(options->figures_file, results, system, err);
    if (status == OK)
        status = make_folders(plots, err);
    if (status == OK) {
        Gallery gallery = {.results = results, .system = system, .plots = plots, .err = err};
        status = options->tables_only
                     ? write_tables(&gallery, options->formats & TABLE_FORMATS, out, err)
                     : write_all(&gallery, options, out, err);
        gallery_free(&gallery);
    }
    free(plots);
    system_free(system);
    results_free(results);
    return status;
}

void report_outcome_free(ReportOutcome *outcome)
{
    strings_free(outcome->own_figures, outcome->own_count);
    strings_free(outcome->tables, outcome->table_count);
    text_free(&outcome->warnings);
}
