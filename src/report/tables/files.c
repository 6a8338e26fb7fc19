#include "report/tables/files.h"

#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "experiment/names.h"
#include "report/formats.h"
#include "results/folder.h"

enum { MOST_ROWS = 2000 };

static const struct {
    const char *name, *words;
    ReportTable (*make)(const Results *results, size_t most_rows);
} tables[] = {{"runs", "Runs", table_of_runs}, {"orders", "Observed orders", table_of_orders}};

static char *caption_of(const ReportTable *table, const char *words, const Results *results)
{
    enum { LONGEST_TITLE = 300 };
    const char *title = results->manifest.title;
    int shown = (int)utf8_prefix(title, LONGEST_TITLE);
    char *span = results_span(results);
    Text caption = {0};
    text_printf(&caption, "%s (%s): %.*s%s", words, span, shown, title, title[shown] ? "..." : "");
    text_add(&caption, strchr(".?!", caption.data[caption.length - 1]) ? "" : ".");
    for (size_t i = 0; i < table->row_count * table->column_count; i++)
        if (strcmp(table->cells[i], TOO_SMALL) == 0) {
            text_add(&caption, " An error that is too small is lost in rounding, or in the "
                               "reference's own error.");
            break;
        }
    if (table->row_count < table->all_rows)
        text_printf(&caption, " These are the first %zu of %zu rows; the CSV file has them all.",
                    table->row_count, table->all_rows);
    free(span);
    return text_take(&caption);
}

static void add_table(TableFiles *files, const Results *results, size_t which, const char *stem,
                      unsigned formats)
{
    ReportTable table = {0};
    for (size_t f = PICTURE_FORMAT_COUNT; f < FORMAT_COUNT; f++) {
        char *name = string_printf("%s/%s.%s", TABLES_FOLDER, stem, report_formats[f].ending);
        bool wanted = formats & report_formats[f].flag || folder_has_figure(results->folder, name);
        if (wanted && !table.columns)
            table = tables[which].make(results, MOST_ROWS);
        if (!wanted || table.row_count == 0) {
            free(name);
            continue;
        }
        TableFile *file = APPEND(files->items, files->count);
        char *caption = caption_of(&table, tables[which].words, results);
        file->name = name;
        report_formats[f].write_table(&file->text, &table, stem, caption);
        free(caption);
    }
    report_table_free(&table);
}

TableFiles table_files_new(const Results *results, unsigned formats)
{
    TableFiles files = {0};
    KeyTable *taken = key_table_new();
    char *study = unique_file_stem(taken, results->manifest.name, results->manifest.name);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        char *stem = string_printf("%s-%s", study, tables[i].name);
        add_table(&files, results, i, stem, formats);
        free(stem);
    }
    free(study);
    key_table_free(taken);
    return files;
}

Status table_files_write(TableFiles files, const char *folder, Error *err)
{
    char *tables_folder = path_join(folder, TABLES_FOLDER);
    Status status = files.count ? make_folders(tables_folder, err) : OK;
    for (size_t i = 0; status == OK && i < files.count; i++) {
        const TableFile *file = &files.items[i];
        char *path = path_join(folder, file->name);
        status = file_write(path, file->text.data, file->text.length, err);
        free(path);
    }
    free(tables_folder);
    return status;
}

void table_files_free(TableFiles *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].name);
        text_free(&files->items[i].text);
    }
    free(files->items);
    *files = (TableFiles){0};
}
