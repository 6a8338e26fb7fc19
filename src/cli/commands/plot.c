#include <stdlib.h>

#include "base/files.h"
#include "cli/figures.h"
#include "report/report.h"
#include "results/folder.h"

static Status plot_folder(const char *folder, const Options *options, Error *err)
{
    /* Before the lock, which would write into a folder that holds no results. */
    Results *results;
    Status status = results_peek(&results, folder, err);
    results_free(results);
    /* An index is kept up to date, but none is started: the folder may have been moved anywhere. */
    char *root = path_join(folder, "..");
    bool indexed = exists_in(root, "index.html");
    if (status == OK)
        status = update_figures(folder, indexed, options, err);
    if (status == OK && indexed)
        status = update_index(root, options, err);
    free(root);
    return status;
}

/* In every folder, before any is changed. One that cannot be read is reported in its turn. */
static Status check_figures(const Options *options, Error *err)
{
    Status status = OK;
    for (size_t i = 0; status == OK && i < options->argument_count; i++) {
        Results *results;
        Error later = {0};
        if (results_peek(&results, options->arguments[i], &later) == OK)
            status = report_check_figures(results, options->figures, err);
        if (status != OK && options->argument_count > 1)
            error_add(err, (Place){0}, "  That is for the results in %s.", options->arguments[i]);
        results_free(results);
    }
    return status;
}

Status command_plot(const Options *options, Error *err)
{
    if (options->figures && check_figures(options, err) != OK)
        return BAD_INPUT;
    Status worst = OK;
    for (size_t i = 0; i < options->argument_count && worst != INTERRUPTED; i++) {
        Status status = plot_folder(options->arguments[i], options, err);
        worst = status > worst ? status : worst;
    }
    return worst;
}
