/* The report's tables. */
#include <string.h>

#include "report/html/html.h"
#include "report/html/page.h"
#include "report/tables/table.h"

enum { MOST_ROWS = 5000 };

static void write_table(Text *page, ReportTable table, const char *id, const char *file,
                        size_t budget)
{
    text_printf(page, "<div class=\"table\" tabindex=\"0\"><table id=\"%s\"><thead><tr>", id);
    for (size_t c = 0; c < table.column_count; c++) {
        text_add(page, "<th scope=\"col\">");
        html_element(page, "button", table.columns[c].heading);
        text_add(page, "</th>");
    }
    text_add(page, "</tr></thead><tbody>\n");
    size_t limit = page->length + budget, row = 0;
    for (; row < table.row_count && page->length < limit; row++) {
        text_add(page, "<tr>");
        for (size_t c = 0; c < table.column_count; c++) {
            const char *cell = table_cell(&table, row, c);
            html_element(page, strcmp(cell, TOO_SMALL) == 0 ? "td data-value=\"0\"" : "td", cell);
        }
        text_add(page, "</tr>\n");
    }
    text_add(page, "</tbody></table></div>\n");
    if (row < table.all_rows)
        text_printf(page,
                    "<p>These are the first %zu of %zu rows; <code>%s</code> has them all.</p>\n",
                    row, table.all_rows, file);
    report_table_free(&table);
}

/* Each different note once, with the methods that it is about. */
static void write_notes(Text *page, Runs runs)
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
        text_add(page, count ? "<li>" : "<h3>Notes on the runs</h3>\n<ul>\n<li>");
        seen[count++] = run->note;
        size_t others = 0;
        for (size_t j = i + 1; j < runs.count; j++)
            others += strcmp(runs.items[j]->note, run->note) == 0;
        html_element(page, "code", run->run);
        if (others)
            text_printf(page, " and %zu more", others);
        text_add(page, ": ");
        html_text(page, run->note);
        text_add(page, "</li>\n");
    }
    text_add(page, count ? "</ul>\n" : "");
}

static void explain_columns(Text *page, Runs runs)
{
    text_printf(
        page,
        "<p class=\"soft\"><i>Final error</i> is the largest difference of the final state "
        "from the reference. <i>Path error</i> is the largest error of any state at any "
        "time, as a share of that state's own range, and a run is <i>trusted until</i> that "
        "passes %g%%. A quantity's <i>error</i> is its largest difference from its true "
        "value, and its <i>trend</i> is how that difference develops. An error is <i>too "
        "small</i> where it is lost in rounding or in the reference's own.",
        100 * TRUSTED_SHARE);
    Runs outlasting = runs_where(runs, run_outlasts_reference);
    if (outlasting.count)
        text_add(page,
                 " Where the reference ends early there is no final error, and the other errors "
                 "go only as far as it does, but for those of conserved quantities.");
    runs_free(&outlasting);
    if (runs.count && runs.items[0]->exponent_count)
        text_add(page, " The <i>largest exponent</i> is the Lyapunov exponent of the run's own "
                       "steps, per unit of time, with its 95% interval.");
    text_add(page, "<span class=\"screen\"> Click a heading to sort.</span></p>\n");
}

void page_runs_table(Text *page, const Results *results, size_t budget)
{
    Runs runs = runs_all(results);
    explain_columns(page, runs);
    write_table(page, table_of_runs(results, MOST_ROWS), "run-table", "summary.csv", budget);
    write_notes(page, runs);
    runs_free(&runs);
}

void page_orders_table(Text *page, const Results *results, size_t budget)
{
    if (!results->order_count)
        return;
    text_add(page, "<h3>Orders of convergence</h3>\n");
    write_table(page, table_of_orders(results, MOST_ROWS), "order-table", "orders.csv", budget);
}
