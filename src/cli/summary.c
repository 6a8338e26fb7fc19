#include "cli/summary.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "cli/text_table.h"
#include "verdict/cost.h"
#include "verdict/labels.h"
#include "verdict/verdicts.h"

enum { LONGEST_FULL_SWEEP = 24, MOST_ROWS = 48, MOST_NOTES = 3 };
/* Every warning is shown. Of the other findings, those on quantities must not crowd out the rest.
 */
enum { MOST_ON_QUANTITIES = 6, MOST_OTHER_FINDINGS = 4 };
enum {
    TABLE_WIDTH = 120,
    LEAST_ROOM_FOR_WARNINGS = 28,
    INVARIANTS_ABREAST = 4,
    MOST_INVARIANTS = 8
};

static const TextColumn columns[] = {
    {"method", false, STYLE_PLAIN},       {"setting", false, STYLE_PLAIN},
    {"evals", true, STYLE_PLAIN},         {"time", true, STYLE_PLAIN},
    {"error", true, STYLE_PLAIN},         {"path error", true, STYLE_PLAIN},
    {"energy error", false, STYLE_PLAIN}, {"trusted to", true, STYLE_PLAIN},
    {"warnings", false, STYLE_WARNING},
};
enum { NAMING_COLUMNS = 2, WARNINGS_COLUMN = COUNT_OF(columns) - 1 };

static void add_unless_default(Text *label, const char *value, const char *usual)
{
    if (value[0] && strcmp(value, usual) != 0)
        text_printf(label, " %s", value);
}

static void add_naming(TextTable *table, const RunLabels *labels, const Record *record)
{
    const Manifest *manifest = &labels->results->manifest;
    Text label = {0};
    if (isnan(record->dt))
        text_printf(&label, "tol %.*g", labels->tolerance_digits, record->tolerance);
    else
        text_printf(&label, "%s %.*g", record_step_name(record), labels->dt_digits, record->dt);
    if (label_needs_abs_tolerance(record))
        text_printf(&label, " abs %.*g", labels->abs_tolerance_digits, record->abs_tolerance);
    if (!isnan(record->max_step))
        text_printf(&label, " max %.*g", labels->max_step_digits, record->max_step);
    add_unless_default(&label, record->precision, "double");
    add_unless_default(&label, record->summation, "plain");
    add_unless_default(&label, record->events, "ignore");
    if (record_is_stabilised(record))
        text_printf(&label, " %s", record->stabilise);
    for (size_t i = 0; i < manifest->parameter_count + manifest->dim; i++)
        if (label_needs_value(labels, record, i))
            text_printf(&label, " %s=%.*g", manifest->symbols[i].name, labels->value_digits,
                        record->values[i]);
    if (!isnan(record->members))
        text_printf(&label, " x %.0f", record->members);
    if (label_needs_sweep(labels, record))
        text_printf(&label, " [%s]", record->sweep);
    text_table_add(table, "%s", record->method);
    text_table_add(table, "%s", text_get(&label));
    text_free(&label);
}

static NumberText formatted(const char *format_of_number, double value)
{
    NumberText out = {""};
    if (!isnan(value))
        strfromd(out.text, sizeof out.text, format_of_number, value);
    return out;
}

/* An error that is lost in the reference's own uncertainty is shown only as a bound. */
static NumberText error_text(const Record *record, double error, double uncertainty, bool known)
{
    if (record->status != RUN_OK || isnan(error))
        return (NumberText){""};
    if (known || !(uncertainty > 0))
        return formatted("%.1e", error);
    NumberText bound;
    snprintf(bound.text, sizeof bound.text, "<%.0e", pow(10, ceil(log10(error + uncertainty))));
    return bound;
}

static void add_quantity(TextTable *table, const Record *record, size_t q)
{
    const QuantityRecord *own = &record->quantities[q];
    NumberText error =
        error_text(record, own->error, own->floor, record_quantity_error_known(record, q));
    if (error.text[0])
        text_table_add(table, "%7s%s%s", error.text, own->trend[0] ? " " : "", own->trend);
    else
        text_table_add(table, "%s", "");
}

static void add_row(TextTable *table, const RunLabels *labels, const Record *record)
{
    double evaluations = record->counts.evaluations, trusted = record->trusted_until;
    bool ok = record->status == RUN_OK;
    bool outlasts_reference = ok && !record_strays(record) && trusted < record->t_reached;
    add_naming(table, labels, record);
    text_table_add(table, "%s", formatted(evaluations < 1e8 ? "%.0f" : "%.2e", evaluations).text);
    text_table_add(table, "%s", duration_text(record->seconds).text);
    text_table_add(
        table, "%s",
        error_text(record, record->error, record_error_floor(record), record_error_known(record))
            .text);
    text_table_add(table, "%s",
                   error_text(record, record->path_error, record_path_floor(record),
                              record_path_error_known(record))
                       .text);
    add_quantity(table, record, ENERGY);
    int digits = trusted >= 1e3 && trusted <= 1e9 ? (int)log10(trusted + 0.5) + 1 : 3;
    text_table_add(table, "%s%s",
                   isnan(trusted) ? formatted("%g", trusted).text
                                  : record_time(record, trusted, digits).text,
                   outlasts_reference ? "+" : "");
    text_table_add(table, "%s%s%s", ok ? "" : run_status_name(record->status),
                   !ok && record->warnings[0] ? " " : "", record->warnings);
}

/* Keeps the gravest warnings that fit, and marks the loss of others. */
static bool shorten_warnings(TextTable *table)
{
    const size_t gap = 2, mark = strlen(" +");
    size_t used = 0;
    for (size_t column = 0; column < WARNINGS_COLUMN; column++) {
        size_t width = text_table_width(table, column);
        used += width ? width + gap : 0;
    }
    size_t room =
        used + LEAST_ROOM_FOR_WARNINGS < TABLE_WIDTH ? TABLE_WIDTH - used : LEAST_ROOM_FOR_WARNINGS;
    bool shortened = false;
    for (size_t i = WARNINGS_COLUMN; i < table->cell_count; i += table->column_count) {
        char *cell = table->cells[i];
        char *cut = strlen(cell) > room ? memrchr(cell, ' ', room - mark + 1) : NULL;
        if (cut)
            memcpy(cut, " +", mark + 1);
        shortened = shortened || cut;
    }
    return shortened;
}

static bool more_accurate(const Record *a, const Record *b)
{
    if ((a->status == RUN_OK) != (b->status == RUN_OK))
        return a->status == RUN_OK;
    if (run_is_troubled(a) != run_is_troubled(b))
        return run_is_troubled(b);
    if (!isnan(a->error) && !isnan(b->error) && !run_is_troubled(a))
        return a->error < b->error;
    if (!isnan(a->path_error) && !isnan(b->path_error))
        return a->path_error < b->path_error;
    return a->quantities[ENERGY].error < b->quantities[ENERGY].error;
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
    char *span = results_span(results);
    printf(": %zu run%s %s", results->record_count, results->record_count == 1 ? "" : "s", span);
    free(span);
    for (RunStatus status = RUN_OK + 1; status < RUN_STATUS_COUNT; status++)
        if (counts[status])
            printf(", %zu %s", counts[status], run_status_name(status));
    puts("\n");
}

/* The invariants beside the energy, a few to a table. */
static void print_invariants(const RunLabels *labels, const Selection *selection)
{
    const Manifest *manifest = &labels->results->manifest;
    size_t shown[MOST_INVARIANTS], count = 0, left = 0;
    for (size_t q = ENERGY + 1; q < manifest->quantity_count; q++) {
        bool measured = false;
        for (size_t i = 0; manifest->quantities[q].invariant && i < selection->count; i++)
            measured |= selection->records[i]->status == RUN_OK &&
                        !isnan(selection->records[i]->quantities[q].error);
        if (measured && count < MOST_INVARIANTS)
            shown[count++] = q;
        else
            left += measured;
    }
    for (size_t first = 0; first < count; first += INVARIANTS_ABREAST) {
        TextColumn own[NAMING_COLUMNS + INVARIANTS_ABREAST] = {columns[0], columns[1]};
        size_t abreast = count - first < INVARIANTS_ABREAST ? count - first : INVARIANTS_ABREAST;
        for (size_t k = 0; k < abreast; k++)
            own[NAMING_COLUMNS + k].heading = manifest->quantities[shown[first + k]].name;
        TextTable table = {.columns = own, .column_count = NAMING_COLUMNS + abreast};
        for (size_t i = 0; i < selection->count; i++) {
            add_naming(&table, labels, selection->records[i]);
            for (size_t k = 0; k < abreast; k++)
                add_quantity(&table, selection->records[i], shown[first + k]);
        }
        puts("\nErrors of the invariants:");
        text_table_print(&table);
    }
    if (left > 0)
        printf("(summary.csv has %zu more)\n", left);
}

static void print_exponents(const RunLabels *labels, const Selection *selection)
{
    enum { MOST_OTHERS = 5 };
    const TextColumn own[] = {
        columns[0],
        columns[1],
        {"largest", true, STYLE_PLAIN},
        {"95% interval", false, STYLE_PLAIN},
        {"motion", false, STYLE_PLAIN},
        {"others", false, STYLE_PLAIN},
    };
    TextTable table = {.columns = own, .column_count = COUNT_OF(own)};
    for (size_t i = 0; i < selection->count; i++) {
        const Record *record = selection->records[i];
        const Exponent *largest = record->exponents;
        if (record->exponent_count == 0 || isnan(largest->value))
            continue;
        Text others = {0};
        for (size_t j = 1; j < record->exponent_count && j <= MOST_OTHERS; j++) {
            text_separate(&others, ", ");
            text_printf(&others, "%.3g", record->exponents[j].value);
        }
        add_naming(&table, labels, record);
        text_table_add(&table, "%.4g", largest->value);
        text_table_add(&table, "%.4g to %.4g", largest->low, largest->high);
        text_table_add(&table, "%s", record->chaos.motion);
        text_table_add(&table, "%s%s", text_get(&others),
                       record->exponent_count > MOST_OTHERS + 1 ? ", ..." : "");
        text_free(&others);
    }
    if (table.cell_count == 0)
        return;
    puts("\nLyapunov exponents:");
    text_table_print(&table);
}

static void print_tables(const Results *results)
{
    Selection selection = select_rows(results);
    RunLabels labels = run_labels_new(results);
    TextTable table = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (size_t i = 0; i < selection.count; i++)
        add_row(&table, &labels, selection.records[i]);
    bool shortened = shorten_warnings(&table);
    text_table_print(&table);
    if (shortened)
        puts("(after a + in the warnings, summary.csv has more)");
    if (selection.count < results->record_count)
        printf("(%zu of %zu runs%s%s; summary.csv has them all)\n", selection.count,
               results->record_count,
               selection.thinned ? ": of a long sweep, each method's most accurate" : "",
               selection.other_cases ? " in the first case" : "");
    if (results_mix_cpus(results))
        puts("(the times come from different CPUs; summary.csv names each run's)");
    print_invariants(&labels, &selection);
    print_exponents(&labels, &selection);
    run_labels_free(&labels);
}

static bool is_in_a_warning(const Results *results, const char *note)
{
    for (size_t i = 0; i < results->finding_count; i++)
        if (results->findings[i].warning && strstr(results->findings[i].sentence, note))
            return true;
    return false;
}

static bool ends_alike(const Record *a, const Record *b)
{
    return strcmp(a->note, b->note) == 0 ||
           (a->status == b->status && strcmp(a->method, b->method) == 0 &&
            strcmp(a->case_name, b->case_name) == 0);
}

/* Why runs did not end well: a few reasons that no warning gives, one for each method and case. */
static void print_notes(const Results *results)
{
    const Record *seen[MOST_NOTES + RUN_STATUS_COUNT];
    size_t count = 0, printed = 0;
    for (size_t i = 0; i < results->record_count && printed < MOST_NOTES && count < COUNT_OF(seen);
         i++) {
        const Record *record = &results->records[i];
        bool wanted = record->status != RUN_OK;
        for (size_t j = 0; wanted && j < count; j++)
            wanted = !ends_alike(seen[j], record);
        if (!wanted)
            continue;
        seen[count++] = record;
        if (is_in_a_warning(results, record->note))
            continue;
        char *line =
            string_printf("%s %s: %s", record->run, run_status_name(record->status), record->note);
        print_wrapped("  ", STYLE_PLAIN, line);
        free(line);
        printed++;
    }
}

static void print_findings(const Results *results)
{
    if (results->finding_count)
        putchar('\n');
    size_t on_quantities = 0, others = 0, left = 0;
    for (size_t i = 0; i < results->finding_count; i++) {
        const Finding *finding = &results->findings[i];
        if (finding_is_unmet(finding)) /* it comes last, on standard error */
            continue;
        if (finding->warning || (finding->quantity[0] ? ++on_quantities <= MOST_ON_QUANTITIES
                                                      : ++others <= MOST_OTHER_FINDINGS))
            print_wrapped(finding->warning ? "! " : "- ",
                          finding->warning ? STYLE_WARNING : STYLE_PLAIN, finding->sentence);
        else
            left++;
    }
    if (left > 0)
        printf("(%zu more in the report, and in findings.json)\n", left);
}

void print_summary(const Results *results)
{
    print_title(results);
    print_tables(results);
    print_notes(results);
    print_findings(results);
    putchar('\n');
}
