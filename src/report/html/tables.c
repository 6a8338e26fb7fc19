/* The report's tables. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/html/html.h"
#include "report/html/page.h"

typedef enum {
    TEXT,
    COUNT,
    SECONDS,
    STATUS,
    KEY,
    INSTANT,
    ERROR,
    EXPONENT, /* a member of the largest */
} Content;

/* Ways in which runs can differ, beyond those of runs.h. */
enum { BY_OWN_ABS_TOLERANCE = BY_CPU << 1, BY_SWEEP_ALONE = BY_CPU << 2 };

typedef struct {
    const char *heading;
    size_t offset; /* in the record, or in a quantity's if `quantity` is set */
    Content content;
    unsigned only_if_varied; /* in one of these ways; 0 for always */
    int which;               /* a RunKey, an ErrorKind, or the index of the quantity */
    const char *quantity;    /* the name of the one that it is about, or NULL */
} Column;

#define FIELD(name) .offset = offsetof(Record, name)
#define QUANTITY_FIELD(name) .offset = offsetof(QuantityRecord, name)

/* A row has these, the swept symbols, the outcome, each quantity's columns, and the work. */
static const Column naming_columns[] = {
    {"sweep", FIELD(sweep), TEXT, .only_if_varied = BY_SWEEP_ALONE},
    {"method", FIELD(method), .content = TEXT},
    {"precision", FIELD(precision), TEXT, .only_if_varied = BY_PRECISION},
    {"summation", FIELD(summation), TEXT, .only_if_varied = BY_SUMMATION},
    {"events", FIELD(events), TEXT, .only_if_varied = BY_EVENTS},
    {"stabilise", FIELD(stabilise), TEXT, .only_if_varied = BY_STABILISE},
    {"dt", .content = KEY, .which = KEY_OF_DT},
    {"tolerance", .content = KEY, .which = KEY_OF_TOLERANCE},
    {"absolute tolerance", .content = KEY, BY_OWN_ABS_TOLERANCE, .which = KEY_OF_ABS_TOLERANCE},
    {"max_step", .content = KEY, .which = KEY_OF_MAX_STEP},
};
static const Column outcome_columns[] = {
    {"status", .content = STATUS},
    {"members finished", FIELD(members_ok), .content = COUNT},
    {"final error", FIELD(error), ERROR, .which = STATE_ERROR},
    {"path error", FIELD(path_error), ERROR, .which = PATH_ERROR},
    {"trusted until", FIELD(trusted_until), .content = INSTANT},
};
static const Column columns_of_a_quantity[] = {
    {"error", QUANTITY_FIELD(error), .content = ERROR},
    {"median error", QUANTITY_FIELD(error_p50), .content = ERROR},
    {"trend", QUANTITY_FIELD(trend), .content = TEXT},
};
static const Column exponent_columns[] = {
    {"largest exponent", offsetof(Exponent, value), .content = EXPONENT},
    {"at least", offsetof(Exponent, low), .content = EXPONENT},
    {"at most", offsetof(Exponent, high), .content = EXPONENT},
    {"motion", FIELD(chaos.motion), .content = TEXT},
};
static const Column work_columns[] = {
    {"steps", FIELD(counts.steps), .content = COUNT},
    {"evaluations", FIELD(counts.evaluations), .content = COUNT},
    {"seconds", FIELD(seconds), .content = SECONDS},
    {"CPU", FIELD(cpu), TEXT, .only_if_varied = BY_CPU},
    {"warnings", FIELD(warnings), .content = TEXT},
};

typedef struct {
    Runs runs;
    unsigned differences;
    Column *columns;
    size_t column_count;
} RunTable;

static const void *member_in(const Record *record, const Column *column)
{
    if (column->content == EXPONENT)
        return (const char *)record->exponents + column->offset;
    if (column->quantity)
        return (const char *)&record->quantities[column->which] + column->offset;
    return (const char *)record + column->offset;
}

static const char *text_in(const Record *record, const Column *column)
{
    if (column->content == STATUS)
        return run_status_name(record->status);
    return *(char *const *)member_in(record, column);
}

static double number_in(const Record *record, const Column *column)
{
    if (column->content == KEY)
        return run_key(record, column->which);
    if (column->content == EXPONENT && record->exponent_count == 0)
        return NAN;
    return *(const double *)member_in(record, column);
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

static void add_columns(RunTable *table, const Column *columns, size_t count)
{
    for (size_t c = 0; c < count; c++)
        if (is_worth_showing(&columns[c], table->runs, table->differences))
            *APPEND(table->columns, table->column_count) = columns[c];
}

static void choose_columns(RunTable *table)
{
    const Manifest *manifest = &table->runs.results->manifest;
    add_columns(table, naming_columns, COUNT_OF(naming_columns));
    for (size_t s = 0; s < manifest->parameter_count + manifest->dim; s++)
        if (manifest->symbols[s].swept)
            add_columns(table,
                        &(Column){manifest->symbols[s].column, .content = KEY, .which = (RunKey)s},
                        1);
    add_columns(table, outcome_columns, COUNT_OF(outcome_columns));
    for (size_t q = 0; q < manifest->quantity_count; q++)
        for (size_t c = 0; c < COUNT_OF(columns_of_a_quantity); c++) {
            Column column = columns_of_a_quantity[c];
            column.which = (int)q;
            column.quantity = manifest->quantities[q].name;
            add_columns(table, &column, 1);
        }
    add_columns(table, exponent_columns, COUNT_OF(exponent_columns));
    add_columns(table, work_columns, COUNT_OF(work_columns));
}

static void write_number(Text *page, double value, int digits)
{
    if (isnan(value))
        text_add(page, "<td></td>");
    else
        text_printf(page, "<td>%.*g</td>", digits, value);
}

/* An error that is not known sorts before every known one, and shows no figure. */
static void write_cell(Text *page, const Results *results, const Record *record,
                       const Column *column)
{
    if (is_text(column)) {
        html_element(page, "td", text_in(record, column));
        return;
    }
    double value = number_in(record, column);
    if (column->content == KEY)
        write_number(page, value,
                     run_key_digits(results, record, column->which, column->which < 0 ? 4 : 6));
    else if (column->content == INSTANT && isfinite(value))
        text_printf(page, "<td>%s</td>", record_time(record, value, 4).text);
    else if (!isfinite(value) || column->content == COUNT || column->content == EXPONENT)
        write_number(page, value, column->content == COUNT ? 15 : 4);
    else if (column->content == SECONDS || error_is_known(record, column->which, value))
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

static void write_headings(Text *page, const RunTable *table)
{
    text_add(page, "<tr>");
    for (const Column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        char *heading = column->quantity ? string_printf("%s %s", column->quantity, column->heading)
                                         : string_copy(column->heading);
        write_heading(page, heading);
        free(heading);
    }
    text_add(page, "</tr>\n");
}

static void write_row(Text *page, const RunTable *table, const Record *record)
{
    text_add(page, run_is_ok(record) ? "<tr>" : "<tr class=\"bad\">");
    for (size_t c = 0; c < table->column_count; c++)
        write_cell(page, table->runs.results, record, &table->columns[c]);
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

static unsigned differences_of(Runs runs)
{
    Runs timed = runs_where(runs, was_timed);
    unsigned ways = (runs_differences(runs) & ~BY_CPU) | (runs_differences(timed) & BY_CPU);
    for (size_t i = 0; i < runs.count; i++)
        ways |= run_has_own_abs_tolerance(runs.items[i]) ? BY_OWN_ABS_TOLERANCE : 0;
    Groups distinct = runs_group(runs, BY_SCHEME | BY_SETTING | BY_CASE);
    ways |= distinct.count < runs.count ? BY_SWEEP_ALONE : 0;
    groups_free(&distinct);
    runs_free(&timed);
    return ways;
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
    if (is_worth_showing(exponent_columns, runs, 0))
        text_add(page, " The <i>largest exponent</i> is the Lyapunov exponent of the run's own "
                       "steps, per unit of time, with its 95% interval.");
    text_add(page, "<span class=\"screen\"> Click a heading to sort.</span></p>\n");
}

void page_runs_table(Text *page, const Results *results, size_t budget)
{
    Runs runs = runs_all(results);
    RunTable table = {.runs = runs, .differences = differences_of(runs)};
    choose_columns(&table);
    explain_columns(page, runs);
    begin_table(page, "run-table");
    write_headings(page, &table);
    text_add(page, "</thead><tbody>\n");
    size_t limit = page->length + budget, rows = 0;
    for (; rows < runs.count && page->length < limit; rows++)
        write_row(page, &table, runs.items[rows]);
    end_table(page, rows, runs.count, "summary.csv");
    write_notes(page, runs);
    free(table.columns);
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
