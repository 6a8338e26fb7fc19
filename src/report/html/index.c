/* index.html, over the results folders in one root. */
#include <dirent.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "report/html/html.h"
#include "report/html/page.h"
#include "report/report.h"

enum { MOST_FINDINGS = 3, LARGEST_INDEX = 64 << 20 };

static void write_findings(Text *page, const Results *results)
{
    text_add(page, "<p class=\"soft\">");
    page_summary(page, results);
    text_add(page, "</p>\n<ul class=\"findings\">\n");
    for (size_t i = 0; i < results->finding_count && i < MOST_FINDINGS; i++)
        page_finding(page, &results->findings[i]);
    text_add(page, "</ul>\n");
}

/* A folder that cannot be read is listed with the reason, and does not hide the others. */
static void write_entry(Text *page, const char *root, const char *name)
{
    char *folder = path_join(root, name), *manifest = path_join(folder, "manifest.json");
    char *report = path_join(folder, "report.html");
    Results *results = NULL;
    Error err = {0};
    if (name[0] != '.' && path_exists(manifest) && path_exists(report)) {
        bool read = results_peek(&results, folder, &err) == OK;
        text_add(page, "<h2><a href=\"");
        html_path(page, name);
        text_add(page, "/report.html\">");
        html_text(page, read ? results->manifest.title : name);
        text_add(page, "</a></h2>\n");
        if (read)
            write_findings(page, results);
        else
            html_element(page, "p", err.message);
    }
    results_free(results);
    free(report);
    free(manifest);
    free(folder);
}

static bool is_someone_elses(const char *path)
{
    Text old = {0};
    Error err = {0};
    bool ours = !path_exists(path) || (file_read(&old, path, LARGEST_INDEX, &err) == OK &&
                                       strstr(text_get(&old), HTML_GENERATOR));
    text_free(&old);
    return !ours;
}

Status report_write_index(const char *root, Error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(root, &entries, NULL, alphasort);
    if (count < 0)
        return fail(err, FAILED, "%s: cannot list this folder", root);
    Text page = {0};
    html_begin(&page, "pendulab results");
    for (int i = 0; i < count; i++) {
        write_entry(&page, root, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    html_end(&page);
    char *path = path_join(root, "index.html");
    Status status = is_someone_elses(path) ? OK : file_write(path, page.data, page.length, err);
    free(path);
    text_free(&page);
    return status;
}
