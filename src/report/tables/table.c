#include "report/tables/table.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/runs.h"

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
    bool symbol;             /* its heading is a name of the user's */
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
    size_t naming_count; /* the first columns, which tell runs apart */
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
                        &(Column){manifest->symbols[s].column, .content = KEY, .which = (RunKey)s,
                                  .symbol = true},
                        1);
    table->naming_count = table->column_count;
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

static char *number_cell(double value, int digits)
{
    return isnan(value) ? string_copy("") : string_printf("%.*g", digits, value);
}

static char *run_cell(const Results *results, const Record *record, const Column *column)
{
    if (is_text(column))
        return string_copy(text_in(record, column));
    double value = number_in(record, column);
    if (column->content == KEY)
        return number_cell(
            value, run_key_digits(results, record, column->which, column->which < 0 ? 4 : 6));
    if (column->content == INSTANT && isfinite(value))
        return string_copy(record_time(record, value, 4).text);
    if (!isfinite(value) || column->content == COUNT || column->content == EXPONENT)
        return number_cell(value, column->content == COUNT ? 15 : 4);
    if (column->content == SECONDS || error_is_known(record, column->which, value))
        return string_printf("%.2e", value);
    return string_copy(TOO_SMALL);
}

/* Gives the role to the column of the first of these terms that the table has. */
static void assign_role(ReportTable *table, ColumnRole role, const char *const *terms)
{
    for (; *terms; terms++)
        for (TableColumn *column = table->columns; column < table->columns + table->column_count;
             column++)
            if (column->term && strcmp(column->term, *terms) == 0) {
                column->role = role;
                return;
            }
}

ReportTable table_of_runs(const Results *results, size_t most_rows)
{
    Runs runs = runs_all(results);
    RunTable chosen = {.runs = runs, .differences = differences_of(runs)};
    choose_columns(&chosen);
    ReportTable table = {.all_rows = runs.count};
    for (size_t c = 0; c < chosen.column_count; c++) {
        const Column *column = &chosen.columns[c];
        *APPEND(table.columns, table.column_count) = (TableColumn){
            column->quantity ? string_printf("%s %s", column->quantity, column->heading)
                             : string_copy(column->heading),
            column->symbol ? NULL : column->heading, !is_text(column),
            c < chosen.naming_count ? ROLE_NAME : ROLE_DETAIL};
    }
    assign_role(&table, ROLE_ERROR,
                (const char *const[]){"path error", "final error", "error", NULL});
    assign_role(&table, ROLE_COST, (const char *const[]){"seconds", "evaluations", NULL});
    size_t cells = 0, limits = 0;
    for (; table.row_count < runs.count && table.row_count < most_rows; table.row_count++)
        for (size_t c = 0; c < chosen.column_count; c++) {
            const Record *run = runs.items[table.row_count];
            const Column *column = &chosen.columns[c];
            *APPEND(table.limits, limits) =
                column->content == ERROR ? error_at_most(run, column->which) : NAN;
            *APPEND(table.cells, cells) = run_cell(results, run, column);
        }
    free(chosen.columns);
    runs_free(&runs);
    return table;
}

ReportTable table_of_orders(const Results *results, size_t most_rows)
{
    static const struct {
        const char *heading;
        size_t offset;
        int digits; /* 0 for text */
    } columns[] = {
        {"stated order", offsetof(OrderFit, stated_order), 3},
        {"observed order", offsetof(OrderFit, observed_order), 3},
        {"verdict", offsetof(OrderFit, verdict), 0},
        {"from dt", offsetof(OrderFit, dt_min), 3},
        {"to dt", offsetof(OrderFit, dt_max), 3},
        {"round-off below dt", offsetof(OrderFit, round_off_dt), 2},
    };
    Runs runs = runs_all(results);
    unsigned named = BY_METHOD | (runs_differences(runs) & (BY_OPTIONS | BY_CASE));
    runs_free(&runs);
    ReportTable table = {.all_rows = results->order_count};
    *APPEND(table.columns, table.column_count) =
        (TableColumn){string_copy("method"), "method", false, ROLE_NAME};
    for (size_t c = 0; c < COUNT_OF(columns); c++)
        *APPEND(table.columns, table.column_count) =
            (TableColumn){string_copy(columns[c].heading), columns[c].heading,
                          columns[c].digits > 0, ROLE_DETAIL};
    size_t cells = 0;
    for (; table.row_count < table.all_rows && table.row_count < most_rows; table.row_count++) {
        const OrderFit *fit = &results->orders[table.row_count];
        *APPEND(table.cells, cells) = run_naming(results, &results->records[fit->record], named);
        for (size_t c = 0; c < COUNT_OF(columns); c++) {
            const void *member = (const char *)fit + columns[c].offset;
            *APPEND(table.cells, cells) =
                columns[c].digits ? number_cell(*(const double *)member, columns[c].digits)
                                  : string_copy(*(char *const *)member);
        }
    }
    return table;
}

void report_table_free(ReportTable *table)
{
    for (size_t c = 0; c < table->column_count; c++)
        free(table->columns[c].heading);
    free(table->columns);
    free(table->limits);
    strings_free(table->cells, table->row_count * table->column_count);
    *table = (ReportTable){0};
}
