/* index.html, over the results folders in one root. */
#include <dirent.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "report/html/html.h"
#include "report/html/parts.h"
#include "report/report.h"
#include "results/folder.h"

enum { LARGEST_INDEX = 64 << 20 };

typedef struct {
    Text list, entries;
    TermSet terms;
} IndexPage;

static void write_report_link(Text *out, const char *name, const char *text)
{
    text_add(out, "<a href=\"");
    html_path(out, name);
    text_add(out, "/report.html\">");
    html_text(out, text);
    text_add(out, "</a>");
}

static void write_answer(IndexPage *index, const char *name, const Results *results)
{
    Text *out = &index->entries;
    Page page = {results, .terms = &index->terms};
    Standings standings = standings_of(results);
    text_add(out, "<p class=\"soft\">");
    write_summary(out, results);
    text_add(out, " ");
    write_care_link(out, results, name);
    text_add(out, "</p>\n");
    write_alerts(out, &page);
    text_add(out, "<ul class=\"leaders\">\n");
    write_leaders(out, &page, &standings);
    text_add(out, "</ul>\n");
    standings_free(&standings);
}

/* A folder that cannot be read is listed with the reason, and does not hide the others. */
static void add_study(IndexPage *index, const char *root, const char *name)
{
    char *folder = path_join(root, name);
    Results *results = NULL;
    Error err = {0};
    if (name[0] != '.' && exists_in(folder, "manifest.json") && exists_in(folder, REPORT_FILE)) {
        bool read = results_peek(&results, folder, &err) == OK;
        text_add(&index->list, "<dt>");
        write_report_link(&index->list, name, name);
        text_add(&index->list, "</dt>");
        html_element(&index->list, "dd", read ? results->manifest.title : "");
        text_add(&index->list, "\n");
        text_add(&index->entries, "<h2>");
        write_report_link(&index->entries, name, read ? results->manifest.title : name);
        text_add(&index->entries, " ");
        html_element(&index->entries, "small", name);
        text_add(&index->entries, "</h2>\n");
        if (read)
            write_answer(index, name, results);
        else
            html_element(&index->entries, "p", err.message);
    }
    results_free(results);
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
    IndexPage index = {0};
    for (int i = 0; i < count; i++) {
        add_study(&index, root, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    Text page = {0};
    html_begin(&page, "pendulab results", NULL);
    text_printf(&page, "<dl class=\"studies\">\n%s</dl>\n%s<h2>Terms</h2>\n", text_get(&index.list),
                text_get(&index.entries));
    terms_list(&page, &index.terms);
    html_end(&page);
    text_free(&index.entries);
    text_free(&index.list);
    char *path = path_join(root, "index.html");
    Status status = is_someone_elses(path) ? OK : file_write(path, page.data, page.length, err);
    free(path);
    text_free(&page);
    return status;
}
