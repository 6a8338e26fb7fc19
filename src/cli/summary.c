#include "cli/summary.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "cli/grid.h"

enum { LONGEST_FULL_SWEEP = 24, MOST_ROWS = 48, MOST_FINDINGS = 6, MOST_NOTES = 4 };

static const GridColumn columns[] = {
    {"method", false, STYLE_PLAIN},     {"setting", false, STYLE_PLAIN},
    {"evals", true, STYLE_PLAIN},       {"time", true, STYLE_PLAIN},
    {"error", true, STYLE_PLAIN},       {"energy error", true, STYLE_PLAIN},
    {"energy", false, STYLE_PLAIN},     {"trusted to", true, STYLE_PLAIN},
    {"warnings", false, STYLE_WARNING},
};

static void add_unless_default(Text *label, const char *value, const char *usual)
{
    if (value[0] && strcmp(value, usual) != 0)
        text_printf(label, " %s", value);
}

static void add_setting(Grid *grid, const Manifest *manifest, const Record *record)
{
    Text label = {0};
    if (isnan(record->dt))
        text_printf(&label, "tol %.3g", record->tolerance);
    else
        text_printf(&label, "dt %.3g", record->dt);
    add_unless_default(&label, record->precision, "double");
    add_unless_default(&label, record->summation, "plain");
    add_unless_default(&label, record->events, "ignore");
    for (size_t i = 0; i < manifest->parameter_count + manifest->dim; i++)
        if (manifest->symbols[i].swept && !isnan(record->values[i]))
            text_printf(&label, " %s=%.4g", manifest->symbols[i].name, record->values[i]);
    if (!isnan(record->members))
        text_printf(&label, " x %.0f", record->members);
    grid_add(grid, "%s", text_get(&label));
    text_free(&label);
}

static void add_number(Grid *grid, const char *format_of_number, double value)
{
    char text[32] = "";
    if (!isnan(value))
        strfromd(text, sizeof text, format_of_number, value);
    grid_add(grid, "%s", text);
}

/* An error that is lost in the reference's own uncertainty is shown only as a bound. */
static void add_error(Grid *grid, const Record *record, double error, double uncertainty,
                      bool known)
{
    if (record->status != RUN_OK || isnan(error))
        grid_add(grid, "%s", "");
    else if (known || !(uncertainty > 0))
        grid_add(grid, "%.1e", error);
    else
        grid_add(grid, "<%.0e", pow(10, ceil(log10(error + uncertainty))));
}

static void add_row(Grid *grid, const Manifest *manifest, const Record *record)
{
    grid_add(grid, "%s", record->method);
    add_setting(grid, manifest, record);
    add_number(grid, record->evaluations < 1e8 ? "%.0f" : "%.2e", record->evaluations);
    grid_add(grid, "%s", duration_text(record->seconds).text);
    add_error(grid, record, record->error, record->reference_error, record_error_known(record));
    add_error(grid, record, record->energy_error, record->energy_floor,
              record_energy_error_known(record));
    grid_add(grid, "%s", record->energy_trend);
    add_number(grid, record->trusted_until < 1e3 ? "%.3g" : "%.0f", record->trusted_until);
    grid_add(grid, "%s",
             record->status == RUN_OK ? record->warnings : run_status_name(record->status));
}

static bool more_accurate(const Record *a, const Record *b)
{
    if ((a->status == RUN_OK) != (b->status == RUN_OK))
        return a->status == RUN_OK;
    if (!isnan(a->error) && !isnan(b->error))
        return a->error < b->error;
    return a->energy_error < b->energy_error;
}

typedef struct {
    const Record *records[MOST_ROWS];
    size_t count;
    bool thinned;     /* some sweep shows only each method's most accurate run */
    bool other_cases; /* and leaves out other parameters or starts */
} Selection;

/* Adds the `count` runs of one sweep, or the most accurate of each method if they are many.
 * Those all have the first parameters and start, or the easiest case would stand for the rest. */
static void select_from_sweep(Selection *selection, const Record *runs, size_t count)
{
    size_t first = selection->count;
    bool thin = count > LONGEST_FULL_SWEEP;
    selection->thinned |= thin;
    for (const Record *run = runs; run < runs + count; run++) {
        if (thin && strcmp(run->case_name, runs->case_name) != 0) {
            selection->other_cases = true;
            continue;
        }
        size_t row = thin ? first : selection->count;
        while (row < selection->count && strcmp(selection->records[row]->method, run->method) != 0)
            row++;
        if (row == selection->count && row < MOST_ROWS)
            selection->records[selection->count++] = run;
        else if (row < selection->count && more_accurate(run, selection->records[row]))
            selection->records[row] = run;
    }
}

static Selection select_rows(const Results *results)
{
    Selection selection = {0};
    const Record *records = results->records;
    for (size_t first = 0, end = 0; first < results->record_count; first = end) {
        while (end < results->record_count && strcmp(records[end].sweep, records[first].sweep) == 0)
            end++;
        select_from_sweep(&selection, records + first, end - first);
    }
    return selection;
}

static void print_title(const Results *results)
{
    size_t counts[RUN_STATUS_COUNT] = {0};
    for (size_t i = 0; i < results->record_count; i++)
        counts[results->records[i].status]++;
    const Manifest *manifest = &results->manifest;
    print_styled(stdout, STYLE_HEADING, manifest->title[0] ? manifest->title : manifest->name);
    printf(": %zu run%s to t = %g", results->record_count, results->record_count == 1 ? "" : "s",
           manifest->duration);
    for (RunStatus status = RUN_OK + 1; status < RUN_STATUS_COUNT; status++)
        if (counts[status])
            printf(", %zu %s", counts[status], run_status_name(status));
    puts("\n");
}

static void print_table(const Results *results)
{
    Selection selection = select_rows(results);
    Grid grid = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (size_t i = 0; i < selection.count; i++)
        add_row(&grid, &results->manifest, selection.records[i]);
    grid_print(&grid);
    if (selection.count < results->record_count)
        printf("(%zu of %zu runs%s%s; summary.csv has them all)\n", selection.count,
               results->record_count,
               selection.thinned ? ": of a long sweep, each method's most accurate" : "",
               selection.other_cases ? " in the first case" : "");
    if (results_mix_cpus(results))
        puts("(the times come from different CPUs; summary.csv names each run's)");
}

/* Why runs did not end well: the first few different reasons. */
static void print_notes(const Results *results)
{
    const char *shown[MOST_NOTES];
    size_t count = 0;
    for (size_t i = 0; i < results->record_count && count < MOST_NOTES; i++) {
        const Record *record = &results->records[i];
        bool wanted = record->status != RUN_OK;
        for (size_t j = 0; wanted && j < count; j++)
            wanted = strcmp(shown[j], record->note) != 0;
        if (!wanted)
            continue;
        shown[count++] = record->note;
        char *line =
            string_printf("%s %s: %s", record->run, run_status_name(record->status), record->note);
        print_wrapped("  ", STYLE_PLAIN, line);
        free(line);
    }
}

static void print_findings(const Results *results)
{
    if (results->finding_count)
        putchar('\n');
    for (size_t i = 0; i < results->finding_count && i < MOST_FINDINGS; i++) {
        const Finding *finding = &results->findings[i];
        print_wrapped(finding->warning ? "! " : "- ",
                      finding->warning ? STYLE_WARNING : STYLE_PLAIN, finding->sentence);
    }
    if (results->finding_count > MOST_FINDINGS)
        printf("(%zu more in the report, and in findings.json)\n",
               results->finding_count - MOST_FINDINGS);
}

void print_summary(const Results *results)
{
    print_title(results);
    print_table(results);
    print_notes(results);
    print_findings(results);
    putchar('\n');
}
