#include "report/report.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "plot/gnuplot.h"
#include "report/html/page.h"
#include "report/written.h"
#include "results/folder.h"

typedef struct {
    const Gallery *gallery;
    unsigned formats;
} Drawing;

static Status draw_picture(void *context, size_t index, Error *err)
{
    const Drawing *drawing = context;
    const char *plots = drawing->gallery->plots, *name = drawing->gallery->pictures[index].name;
    char *script = string_printf("%s.gp", name);
    Status status = OK;
    for (const Format *format = figure_formats;
         status == OK && format < figure_formats + FORMAT_COUNT; format++) {
        char *output = string_printf("%s/%s.%s", plots, name, format->ending);
        if (drawing->formats & format->flag)
            status = gnuplot_draw(plots, script, format->ending, output, err);
        free(output);
    }
    free(script);
    return status;
}

/* After a failure, an earlier report is better than one without figures. */
static Status write_page(const Gallery *gallery, bool drawn, Error *err)
{
    char *path = path_join(gallery->results->folder, REPORT_FILE);
    Text page = {0};
    Status status = OK;
    if (drawn || !path_exists(path)) {
        page_write(&page, gallery, drawn);
        status = file_write(path, page.data, page.length, err);
    }
    text_free(&page);
    free(path);
    return status;
}

static Status write_all(Gallery *gallery, const ReportOptions *options, Error *err)
{
    Drawing drawing = {gallery, options->formats | FORMAT_SVG}; /* the report shows the SVG */
    gallery_fill(gallery);
    bool whole = gallery->status == OK && !interrupted();
    Status status = written_list_update(gallery, drawing.formats, whole, err);
    if (status == OK)
        status = parallel_for(gallery->picture_count, options->jobs, draw_picture, &drawing, err);
    if (interrupted())
        return status == OK ? fail(err, INTERRUPTED, "interrupted") : INTERRUPTED;
    status = status == OK ? gallery->status : status;
    Status page = write_page(gallery, status == OK, err);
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

Status report_write(const char *folder, const ReportOptions *options, size_t *figures, Error *err)
{
    Results *results = NULL;
    System *system = NULL;
    char *plots = path_join(folder, "plots");
    *figures = 0;

    Status status = results_read(&results, folder, err);
    if (status == OK)
        status = rebuild_system(&system, results, err);
    if (status == OK)
        status = make_folders(plots, err);
    if (status == OK) {
        Gallery gallery = {.results = results, .system = system, .plots = plots, .err = err};
        status = write_all(&gallery, options, err);
        *figures = gallery.picture_count;
        gallery_free(&gallery);
    }
    free(plots);
    system_free(system);
    results_free(results);
    return status;
}
