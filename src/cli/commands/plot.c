#include <stdlib.h>

#include "base/files.h"
#include "cli/figures.h"
#include "results/folder.h"

/* An index is kept up to date, but none is started: the folder may have been moved anywhere. */
static Status refresh_index(const char *folder, const Options *options, Error *err)
{
    char *root = path_join(folder, "..");
    Status status = exists_in(root, "index.html") ? update_index(root, options, err) : OK;
    free(root);
    return status;
}

static Status plot_folder(const char *folder, const Options *options, Error *err)
{
    /* Before the lock, which would write into a folder that holds no results. */
    Results *results;
    Status status = results_peek(&results, folder, err);
    results_free(results);
    if (status == OK)
        status = update_figures(folder, options, err);
    return status == OK ? refresh_index(folder, options, err) : status;
}

Status command_plot(const Options *options, Error *err)
{
    Status worst = OK;
    for (size_t i = 0; i < options->argument_count && worst != INTERRUPTED; i++) {
        Status status = plot_folder(options->arguments[i], options, err);
        worst = status > worst ? status : worst;
    }
    return worst;
}
