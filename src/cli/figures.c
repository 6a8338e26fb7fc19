#include "cli/figures.h"

#include <stdlib.h>

#include "base/files.h"
#include "cli/answer.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "report/report.h"
#include "results/folder.h"

const char *output_root(const Options *options)
{
    return options->output ? options->output : "results";
}

static void print_location(const char *label, const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    printf("%-9s", label);
    print_styled(stdout, STYLE_PLAIN, path);
    putchar('\n');
    free(path);
}

static void print_outcome(const char *folder, const Options *options, const ReportOutcome *outcome)
{
    enum { MOST_NAMED = 8 };
    if (!options->no_plots) {
        char *plots = string_printf("plots/ (%zu)", outcome->figure_count);
        print_location("Figures:", folder, plots);
        free(plots);
    }
    for (size_t i = 0; i < outcome->own_count && i < MOST_NAMED; i++) {
        char *name = string_printf("plots/%s.svg", outcome->own_figures[i]);
        print_location(i ? "" : "Yours:", folder, name);
        free(name);
    }
    if (outcome->own_count > MOST_NAMED)
        printf("%9sand %zu more\n", "", outcome->own_count - MOST_NAMED);
    for (size_t i = 0; i < outcome->table_count; i++)
        print_location(i ? "" : "Tables:", folder, outcome->tables[i]);
    if (!options->no_plots)
        print_location("Report:", folder, REPORT_FILE);
}

static Status draw(const char *folder, bool indexed, const Options *options, Error *err)
{
    fflush(stdout);
    progress_tell(progress_bar(options->quiet), "drawing", 0, 1);
    ReportOptions wanted = {options->formats, options->jobs, options->figures, options->no_plots,
                            indexed};
    ReportOutcome outcome;
    Status status = report_write(folder, &wanted, &outcome, err);
    progress_bar_clear();
    print_message(STYLE_WARNING, text_get(&outcome.warnings));
    if (status == OK && !options->quiet && !options->answer)
        print_outcome(folder, options, &outcome);
    report_outcome_free(&outcome);
    return status;
}

Status update_figures(const char *folder, bool indexed, const Options *options, Error *err)
{
    FolderLock *lock;
    Status status = folder_lock(&lock, folder, err);
    if (status == OK && options->no_plots)
        folder_remove_figures(folder);
    if (status == OK && (!options->no_plots || options->formats & TABLE_FORMATS))
        status = draw(folder, indexed, options, err);
    folder_unlock(lock);
    return status;
}

Status update_index(const char *root, const Options *options, Error *err)
{
    if (options->no_plots && !exists_in(root, "index.html"))
        return OK;
    return report_write_index(root, err);
}

Status present_results(const Results *results, const char *root, const Options *options, Error *err)
{
    if (!options->quiet && !options->answer) {
        print_summary(results);
        print_location("Data:", results->folder, "summary.csv");
    }
    Status status = update_figures(results->folder, true, options, err);
    Status indexed = status == INTERRUPTED ? OK : update_index(root, options, err);
    return graver(status == OK ? indexed : status, report_expectations(results, err));
}
