#include "report/written.h"

#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "report/report.h"
#include "results/folder.h"
#include "results/format.h"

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

typedef struct {
    const char *folder;
    Names stems; /* of the gallery's figures, sorted */
    bool remove_stale;
    Names *kept;
} EarlierFiles;

static bool is_current(const char *name, Names stems)
{
    char *stem = path_stem(name);
    bool found = stems.count && bsearch(&stem, stems.items, stems.count, sizeof stem, by_name);
    free(stem);
    return found || strcmp(name, REPORT_FILE) == 0;
}

static bool keep_earlier_file(void *context, const char *name)
{
    const EarlierFiles *earlier = context;
    bool keep = !earlier->remove_stale || is_current(name, earlier->stems);
    if (keep && exists_in(earlier->folder, name))
        *APPEND(earlier->kept->items, earlier->kept->count) = string_copy(name);
    return keep;
}

static void carry_over(Names *files, const Gallery *gallery, bool remove_stale)
{
    EarlierFiles earlier = {gallery->results->folder, .remove_stale = remove_stale, .kept = files};
    for (size_t i = 0; i < gallery->picture_count; i++)
        *APPEND(earlier.stems.items, earlier.stems.count) = gallery->pictures[i].name;
    sort_names(earlier.stems);
    folder_prune_figures(earlier.folder, keep_earlier_file, &earlier);
    free(earlier.stems.items);
}

Status written_list_update(const Gallery *gallery, unsigned formats, bool remove_stale, Error *err)
{
    char *path = path_join(gallery->results->folder, FIGURE_LIST_FILE);
    Names files = {0};
    carry_over(&files, gallery, remove_stale);
    *APPEND(files.items, files.count) = string_copy(REPORT_FILE);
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
    Status status = file_write(path, list.data, list.length, err);
    text_free(&list);
    strings_free(files.items, files.count);
    free(path);
    return status;
}
