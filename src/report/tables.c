/* The report's tables. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/html.h"
#include "report/page.h"
#include "report/trace.h"

typedef enum {
    TEXT,
    NUMBER,
    COUNT,
    SECONDS,
    STATUS,
    FINAL_ERROR,
    LARGEST_ENERGY_ERROR,
} Content;

typedef struct {
    const char *heading;
    size_t offset;
    Content content;
    unsigned only_if_varied; /* in one of these ways; 0 for always */
} Column;

#define FIELD(name) offsetof(Record, name)

/* The swept symbols follow the first NAMING_COLUMNS. */
static const Column columns[] = {
    {"method", FIELD(method), TEXT, 0},
    {"precision", FIELD(precision), TEXT, BY_PRECISION},
    {"summation", FIELD(summation), TEXT, BY_SUMMATION},
    {"events", FIELD(events), TEXT, BY_EVENTS},
    {"dt", FIELD(dt), NUMBER, 0},
    {"tolerance", FIELD(tolerance), NUMBER, 0},
    {"status", 0, STATUS, 0},
    {"final error", FIELD(error), FINAL_ERROR, 0},
    {"energy error", FIELD(energy_error), LARGEST_ENERGY_ERROR, 0},
    {"median energy error", FIELD(energy_error_p50), LARGEST_ENERGY_ERROR, 0},
    {"members finished", FIELD(members_ok), COUNT, 0},
    {"energy trend", FIELD(energy_trend), TEXT, 0},
    {"trusted until", FIELD(trusted_until), NUMBER, 0},
    {"steps", FIELD(steps), COUNT, 0},
    {"evaluations", FIELD(evaluations), COUNT, 0},
    {"seconds", FIELD(seconds), SECONDS, 0},
    {"CPU", FIELD(cpu), TEXT, BY_CPU},
    {"warnings", FIELD(warnings), TEXT, 0},
};
enum { NAMING_COLUMNS = 6 };

static const char *text_in(const Record *record, const Column *column)
{
    if (column->content == STATUS)
        return run_status_name(record->status);
    return *(char *const *)((const char *)record + column->offset);
}

static double number_in(const Record *record, const Column *column)
{
    return *(const double *)((const char *)record + column->offset);
}

static bool is_text(const Column *column)
{
    return column->content == TEXT || column->content == STATUS;
}

static bool is_worth_showing(const Column *column, Runs runs, unsigned differences)
{
    if (column->only_if_varied && !(differences & column->only_if_varied))
        return false;
    for (size_t i = 0; i < runs.count; i++)
        if (is_text(column) ? *text_in(runs.items[i], column)
                            : !isnan(number_in(runs.items[i], column)))
            return true;
    return false;
}

static void write_number(Text *page, double value, int digits)
{
    if (isnan(value))
        text_add(page, "<td></td>");
    else
        text_printf(page, "<td>%.*g</td>", digits, value);
}

/* An error that is not known sorts before every known one, and shows no figure. */
static void write_cell(Text *page, const Record *record, const Column *column)
{
    if (is_text(column)) {
        html_element(page, "td", text_in(record, column));
        return;
    }
    double value = number_in(record, column);
    bool state = column->content == FINAL_ERROR;
    if (!isfinite(value) || column->content == NUMBER || column->content == COUNT)
        write_number(page, value, column->content == COUNT ? 15 : 4);
    else if (column->content == SECONDS ||
             error_is_known(record, state ? STATE_ERROR : ENERGY_ERROR, value))
        text_printf(page, "<td>%.2e</td>", value);
    else
        text_add(page, "<td data-value=\"0\">too small</td>");
}

static void write_heading(Text *page, const char *heading)
{
    text_add(page, "<th scope=\"col\">");
    html_element(page, "button", heading);
    text_add(page, "</th>");
}

/* The row of `record`, or the headings if that is NULL. */
static void write_row(Text *page, const Manifest *manifest, const Record *record, const bool *shown)
{
    text_add(page, record && !run_is_ok(record) ? "<tr class=\"bad\">" : "<tr>");
    for (size_t c = 0; c < COUNT_OF(columns); c++) {
        size_t symbols = c == NAMING_COLUMNS ? manifest->parameter_count + manifest->dim : 0;
        for (size_t s = 0; s < symbols; s++) {
            if (manifest->symbols[s].swept && record)
                write_number(page, record->values[s], 6);
            else if (manifest->symbols[s].swept)
                write_heading(page, manifest->symbols[s].column);
        }
        if (shown[c] && record)
            write_cell(page, record, &columns[c]);
        else if (shown[c])
            write_heading(page, columns[c].heading);
    }
    text_add(page, "</tr>\n");
}

static void begin_table(Text *page, const char *id)
{
    text_printf(page, "<div class=\"table\" tabindex=\"0\"><table id=\"%s\"><thead>", id);
}

static void end_table(Text *page, size_t shown, size_t count, const char *file)
{
    text_add(page, "</tbody></table></div>\n");
    if (shown < count)
        text_printf(page,
                    "<p>These are the first %zu of %zu rows; <code>%s</code> has them all.</p>\n",
                    shown, count, file);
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

static bool was_timed(const Record *record)
{
    return *record->cpu;
}

void page_runs_table(Text *page, const Results *results, size_t budget)
{
    Runs runs = runs_all(results), timed = runs_where(runs, was_timed);
    unsigned differences = (runs_differences(runs) & ~BY_CPU) | (runs_differences(timed) & BY_CPU);
    bool shown[COUNT_OF(columns)];
    for (size_t c = 0; c < COUNT_OF(columns); c++)
        shown[c] = is_worth_showing(&columns[c], runs, differences);
    text_add(page, "<p class=\"soft\"><i>Final error</i> is the largest difference of the final "
                   "state from the reference, and <i>energy error</i> the largest from the true "
                   "energy. An error is <i>too small</i> where the reference cannot measure it. A "
                   "run is <i>trusted until</i> its error passes 1% of the motion's range."
                   "<span class=\"screen\"> Click a heading to sort.</span></p>\n");
    begin_table(page, "run-table");
    write_row(page, &results->manifest, NULL, shown);
    text_add(page, "</thead><tbody>\n");
    size_t limit = page->length + budget, rows = 0;
    for (; rows < runs.count && page->length < limit; rows++)
        write_row(page, &results->manifest, runs.items[rows], shown);
    end_table(page, rows, runs.count, "summary.csv");
    write_notes(page, runs);
    runs_free(&timed);
    runs_free(&runs);
}

void page_orders_table(Text *page, const Results *results, size_t budget)
{
    static const char *const headings[] = {
        "method",  "stated order", "observed order",    "verdict",
        "from dt", "to dt",        "round-off below dt"};
    if (!results->order_count)
        return;
    Runs runs = runs_all(results);
    unsigned named = BY_METHOD | (runs_differences(runs) & (BY_OPTIONS | BY_CASE));
    runs_free(&runs);
    text_add(page, "<h3>Orders of convergence</h3>\n");
    begin_table(page, "order-table");
    text_add(page, "<tr>");
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        write_heading(page, headings[i]);
    text_add(page, "</tr></thead><tbody>\n");
    size_t limit = page->length + budget, rows = 0;
    for (; rows < results->order_count && page->length < limit; rows++) {
        const OrderFit *fit = &results->orders[rows];
        char *label = run_naming(results, &results->records[fit->record], named);
        text_add(page, "<tr>");
        html_element(page, "td", label);
        write_number(page, fit->stated_order, 3);
        write_number(page, fit->observed_order, 3);
        html_element(page, "td", fit->verdict);
        write_number(page, fit->dt_min, 3);
        write_number(page, fit->dt_max, 3);
        write_number(page, fit->round_off_dt, 2);
        text_add(page, "</tr>\n");
        free(label);
    }
    end_table(page, rows, results->order_count, "orders.csv");
}
