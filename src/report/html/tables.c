/* The report's tables. table.js sorts and filters them. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/html/html.h"
#include "report/html/parts.h"
#include "report/tables/table.h"

enum { MOST_ROWS = 3000, MOST_COLUMNS_UPRIGHT = 12 /* on a printed page */ };

/* A narrow screen shows only the columns that have a class. */
static const char *const role_classes[] = {[ROLE_DETAIL] = "",
                                           [ROLE_NAME] = " class=\"name\"",
                                           [ROLE_ERROR] = " class=\"error\"",
                                           [ROLE_COST] = " class=\"cost\""};

static bool has_term(const TableColumn *column, const char *term)
{
    return column->term && strcmp(column->term, term) == 0;
}

static void write_headings(Text *out, const Page *page, const ReportTable *table)
{
    text_add(out, "<thead><tr>");
    for (const TableColumn *column = table->columns; column < table->columns + table->column_count;
         column++) {
        text_printf(out, "<th scope=\"col\"%s%s>", role_classes[column->role],
                    column->numeric              ? " data-numeric"
                    : has_term(column, "method") ? " data-method"
                                                 : "");
        html_element(out, "button", column->heading);
        Text mark = {0};
        if (column->term && terms_link(&mark, page->terms, HEADING_SCOPE, column->term, "?"))
            text_add(out, text_get(&mark));
        text_free(&mark);
        text_add(out, "</th>");
    }
    text_add(out, "</tr></thead>");
}

static void write_cell(Text *out, const Page *page, const ReportTable *table, size_t row,
                       size_t index)
{
    const TableColumn *column = &table->columns[index];
    const char *cell = table_cell(table, row, index);
    text_printf(out, "<td%s", role_classes[column->role]);
    if (column->numeric && strcmp(cell, TOO_SMALL) == 0) {
        text_printf(out, " data-most=\"%.2g\">", table->limits[row * table->column_count + index]);
        terms_link(out, page->terms, "", cell, cell);
    } else if (has_term(column, "warnings")) {
        text_add(out, ">");
        char *codes = string_copy(cell), *rest = codes;
        for (char *code; (code = strsep(&rest, " "));) {
            terms_link(out, page->terms, column->term, code, code);
            text_add(out, rest ? " " : "");
        }
        free(codes);
    } else {
        text_add(out, ">");
        terms_link(out, page->terms, column->term ? column->term : "?", cell, cell);
    }
    text_add(out, "</td>");
}

/* Gives the number of rows that fit. `runs` is NULL unless the rows are those records. */
static size_t write_table(Text *out, const Page *page, const ReportTable *table, const char *id,
                          const Record *runs, size_t room)
{
    text_printf(out, "<div class=\"table%s\" tabindex=\"0\"><table id=\"%s\">",
                table->column_count > MOST_COLUMNS_UPRIGHT ? " wide" : "", id);
    write_headings(out, page, table);
    text_add(out, "<tbody>\n");
    size_t limit = out->length + room, row = 0;
    for (; row < table->row_count && out->length < limit; row++) {
        text_add(out, "<tr");
        if (runs)
            text_printf(out, " id=\"run-%zu\"", row);
        if (runs && !run_is_whole(&runs[row]))
            text_printf(out, " class=\"bad\" style=\"--status:'%s'\"",
                        run_is_ok(&runs[row]) ? "in part" : run_status_name(runs[row].status));
        text_add(out, ">");
        for (size_t c = 0; c < table->column_count; c++)
            write_cell(out, page, table, row, c);
        text_add(out, "</tr>\n");
    }
    text_add(out, "</tbody></table></div>\n");
    if (row < table->all_rows)
        text_printf(out,
                    "<p>These are the first %zu of %zu rows; <code>%s</code> has them all.</p>\n",
                    row, table->all_rows, runs ? "summary.csv" : "orders.csv");
    return row;
}

/* Each different note once, with the methods that it is about. */
static void write_notes(Text *out, Runs runs)
{
    enum { MOST_NOTES = 20 };
    const char *seen[MOST_NOTES];
    size_t count = 0;
    for (size_t i = 0; i < runs.count && count < MOST_NOTES; i++) {
        const Record *run = runs.items[i];
        bool fresh = *run->note;
        for (size_t j = 0; fresh && j < count; j++)
            fresh = strcmp(seen[j], run->note) != 0;
        if (!fresh)
            continue;
        text_add(out, count ? "<li>" : "<h3>Notes on the runs</h3>\n<ul>\n<li>");
        seen[count++] = run->note;
        size_t others = 0;
        for (size_t j = i + 1; j < runs.count; j++)
            others += strcmp(runs.items[j]->note, run->note) == 0;
        html_element(out, "code", run->run);
        if (others)
            text_printf(out, " and %zu more", others);
        text_add(out, ": ");
        html_text(out, run->note);
        text_add(out, "</li>\n");
    }
    text_add(out, count ? "</ul>\n" : "");
}

void write_runs_table(Text *out, Page *page, size_t room)
{
    Runs runs = runs_all(page->results), outlasting = runs_where(runs, run_outlasts_reference);
    ReportTable table = table_of_runs(page->results, MOST_ROWS);
    if (outlasting.count)
        text_add(
            out,
            "<p>Where the reference ends early there is no final error, and the other errors go "
            "only as far as it does, but for those of conserved quantities.</p>\n");
    text_add(out, "<input type=\"checkbox\" id=\"all-columns\"><label for=\"all-columns\">Show all "
                  "columns</label>\n");
    page->rows_shown = write_table(out, page, &table, "run-table", page->results->records, room);
    write_notes(out, runs);
    report_table_free(&table);
    runs_free(&outlasting);
    runs_free(&runs);
}

void write_orders_table(Text *out, const Page *page, size_t room)
{
    ReportTable table = table_of_orders(page->results, MOST_ROWS);
    write_table(out, page, &table, "order-table", NULL, room);
    report_table_free(&table);
}
