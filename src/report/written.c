#include "report/written.h"

#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "report/formats.h"
#include "results/folder.h"
#include "results/format.h"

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
    TableFiles tables;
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

static bool is_table(const char *name, TableFiles tables)
{
    for (size_t i = 0; i < tables.count; i++)
        if (strcmp(tables.items[i].name, name) == 0)
            return true;
    return false;
}

static bool keep_earlier_file(void *context, const char *name)
{
    const EarlierFiles *earlier = context;
    bool keep = !earlier->remove_stale ||
                (!starts_with(name, TABLES_FOLDER "/") && is_current(name, earlier->stems)) ||
                is_table(name, earlier->tables);
    if (keep && exists_in(earlier->folder, name))
        *APPEND(earlier->kept->items, earlier->kept->count) = string_copy(name);
    return keep;
}

static void carry_over(Names *files, const Gallery *gallery, TableFiles tables, bool remove_stale)
{
    EarlierFiles earlier = {gallery->results->folder, .tables = tables,
                            .remove_stale = remove_stale, .kept = files};
    for (size_t i = 0; i < gallery->picture_count; i++)
        *APPEND(earlier.stems.items, earlier.stems.count) = gallery->pictures[i].name;
    sort_names(earlier.stems);
    folder_prune_figures(earlier.folder, keep_earlier_file, &earlier);
    free(earlier.stems.items);
}

Status written_list_update(const Gallery *gallery, TableFiles tables, unsigned formats,
                           bool remove_stale, Error *err)
{
    char *path = path_join(gallery->results->folder, FIGURE_LIST_FILE);
    Names files = {0};
    carry_over(&files, gallery, tables, remove_stale);
    if (formats & FORMAT_SVG)
        *APPEND(files.items, files.count) = string_copy(REPORT_FILE);
    for (size_t i = 0; i < tables.count; i++)
        *APPEND(files.items, files.count) = string_copy(tables.items[i].name);
    for (size_t i = 0; i < gallery->picture_count; i++) {
        add_file(&files, gallery->pictures[i].name, "gp");
        add_file(&files, gallery->pictures[i].name, "csv");
        for (int f = 0; f < PICTURE_FORMAT_COUNT; f++)
            if (formats & report_formats[f].flag)
                add_file(&files, gallery->pictures[i].name, report_formats[f].ending);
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
