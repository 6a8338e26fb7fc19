#include "report/ledger.h"

#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "report/report.h"

enum { LARGEST_LEDGER = 256 << 20 };

const Format figure_formats[FORMAT_COUNT] = {
    {FORMAT_SVG, "svg"}, {FORMAT_PNG, "png"}, {FORMAT_PDF, "pdf"}};

typedef struct {
    char **items;
    size_t count;
} Names;

static int by_name(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void sort_names(Names names)
{
    if (names.count)
        qsort(names.items, names.count, sizeof *names.items, by_name);
}

static void add_file(Names *names, const char *stem, const char *ending)
{
    *APPEND(names->items, names->count) = string_printf("plots/%s.%s", stem, ending);
}

/* Whatever the list says, only a file directly in plots/ is ever removed. */
static bool is_in_plots(const char *line)
{
    return starts_with(line, "plots/") && !strchr(line + strlen("plots/"), '/');
}

static bool is_current(const char *line, Names stems)
{
    char *stem = path_stem(line);
    bool found = stems.count && bsearch(&stem, stems.items, stems.count, sizeof stem, by_name);
    free(stem);
    return found;
}

static void carry_over(Names *files, const Gallery *gallery, const char *ledger, bool sweep)
{
    Names stems = {0};
    for (size_t i = 0; i < gallery->picture_count; i++)
        *APPEND(stems.items, stems.count) = gallery->pictures[i].name;
    sort_names(stems);
    Text old = {0};
    Error absent = {0};
    char *rest = file_read(&old, ledger, LARGEST_LEDGER, &absent) == OK ? old.data : NULL;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (!is_in_plots(line) || strcmp(line, "plots/.written") == 0)
            continue;
        char *path = path_join(gallery->results->folder, line);
        if (sweep && !is_current(line, stems))
            unlink(path);
        else if (path_exists(path))
            *APPEND(files->items, files->count) = string_copy(line);
        free(path);
    }
    text_free(&old);
    free(stems.items);
}

Status ledger_update(const Gallery *gallery, unsigned formats, bool sweep, Error *err)
{
    char *ledger = path_join(gallery->plots, ".written");
    Names files = {0};
    carry_over(&files, gallery, ledger, sweep);
    for (size_t i = 0; i < gallery->picture_count; i++) {
        add_file(&files, gallery->pictures[i].name, "gp");
        add_file(&files, gallery->pictures[i].name, "csv");
        for (int f = 0; f < FORMAT_COUNT; f++)
            if (formats & figure_formats[f].flag)
                add_file(&files, gallery->pictures[i].name, figure_formats[f].ending);
    }
    sort_names(files);
    Text list = {0};
    for (size_t i = 0; i < files.count; i++)
        if (i == 0 || strcmp(files.items[i], files.items[i - 1]) != 0)
            text_printf(&list, "%s\n", files.items[i]);
    text_add(&list, "report.html\n");
    Status status = file_write(ledger, list.data, list.length, err);
    text_free(&list);
    strings_free(files.items, files.count);
    free(ledger);
    return status;
}
