#include "verdict/statement.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

/* The report draws this many quantities beside the energy, and may alter a name that is longer or
 * has other characters. */
enum { QUANTITIES_DRAWN = 8, LONGEST_FIGURE_NAME = 180 };
static const char figure_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.+=";

void record_warn(Record *record, const char *code)
{
    char *codes = string_printf(" %s ", record->warnings), *word = string_printf(" %s ", code);
    if (!strstr(codes, word)) {
        free(codes);
        codes = string_printf("%s%s%s", record->warnings, record->warnings[0] ? " " : "", code);
        record_set(&record->warnings, codes);
    }
    free(codes);
    free(word);
}

Statement statement_new(Judge *judge, const char *kind, bool warning, const Record *subject)
{
    return (Statement){
        .judge = judge,
        .subject = subject,
        .finding = finding_new(kind, warning),
        .included = allocate(judge->results->record_count, sizeof(bool)),
    };
}

Statement statement_on(Judge *judge, size_t quantity, const char *kind, bool warning,
                       const Record *subject)
{
    Statement statement = statement_new(judge, kind, warning, subject);
    statement.quantity = quantity;
    record_set(&statement.finding.quantity, quantity_name(&statement));
    return statement;
}

void statement_code_by_quantity(Statement *statement)
{
    free(statement->finding.code);
    statement->finding.code =
        string_printf("%s-%s", quantity_name(statement), statement->finding.kind);
}

void statement_include(Statement *statement, const Record *run)
{
    statement->included[run - statement->judge->results->records] = true;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const FindingNumber *)left)->name, ((const FindingNumber *)right)->name);
}

/* Runs and numbers are sorted, since compilers evaluate a format's arguments in any order. */
void statement_finish(Statement *statement)
{
    Results *results = statement->judge->results;
    Finding *finding = &statement->finding;
    *APPEND(finding->runs, finding->run_count) = string_copy(statement->subject->run);
    for (size_t i = 0; i < results->record_count; i++)
        if (statement->included[i] && &results->records[i] != statement->subject)
            *APPEND(finding->runs, finding->run_count) = string_copy(results->records[i].run);
    if (finding->number_count > 0)
        qsort(finding->numbers, finding->number_count, sizeof *finding->numbers, by_name);
    text_add_char(&statement->text, '.');
    free(finding->sentence);
    finding->sentence = text_take(&statement->text);
    *APPEND(results->findings, results->finding_count) = *finding;
    free(statement->included);
}

void statement_abandon(Statement *statement)
{
    finding_free(&statement->finding);
    text_free(&statement->text);
    free(statement->included);
}

void say(Statement *statement, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&statement->text, format, arguments);
    va_end(arguments);
}

void say_others(Statement *statement, size_t total)
{
    if (total > 1)
        say(statement, ". The same goes for %s other run%s",
            cite_count(statement, NULL, "others", (double)total - 1).text, total > 2 ? "s" : "");
}

const char *quantity_name(const Statement *statement)
{
    return statement->judge->results->manifest.quantities[statement->quantity].name;
}

void show_in_figure(Statement *statement, const char *format, ...)
{
    const StepLists *lists = &statement->judge->lists;
    const Record *run = statement->subject;
    Text stem = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&stem, format, arguments);
    va_end(arguments);
    bool by_case = isnan(run->members) && lists->case_count > 1;
    if (by_case)
        text_printf(&stem, "-%s", run->case_name);
    bool drawn = !by_case || case_is_chosen(&lists->drawn, run->case_name);
    if (drawn && statement->quantity <= QUANTITIES_DRAWN && stem.length <= LONGEST_FIGURE_NAME &&
        strspn(text_get(&stem), figure_characters) == stem.length)
        record_set(&statement->finding.figure, text_get(&stem));
    text_free(&stem);
}

void show_in_error_figure(Statement *statement)
{
    if (record_quantity_error_known(statement->subject, statement->quantity))
        show_in_figure(statement, "%s-error", quantity_name(statement));
}

void cite_silently(Statement *statement, const Record *run, const char *name, double value)
{
    Finding *finding = &statement->finding;
    char *key = run && run != statement->subject ? string_printf("%s:%s", run->run, name)
                                                 : string_copy(name);
    for (size_t i = 0; i < finding->number_count; i++)
        if (strcmp(finding->numbers[i].name, key) == 0) {
            free(key);
            return;
        }
    *APPEND(finding->numbers, finding->number_count) = (FindingNumber){key, value};
}

NumberText cite_digits(Statement *statement, const Record *run, const char *name, double value,
                       int digits)
{
    cite_silently(statement, run, name, value);
    return to_digits(value, digits);
}

NumberText cite(Statement *statement, const Record *run, const char *name, double value)
{
    return cite_digits(statement, run, name, value, 2);
}

NumberText cite_closely(Statement *statement, const Record *run, const char *name, double value)
{
    return cite_digits(statement, run, name, value, 3);
}

NumberText cite_time(Statement *statement, const Record *run, const char *name, double elapsed,
                     int digits)
{
    Timeline timeline = record_timeline(run);
    return cite_digits(statement, run, name, timeline_time(timeline, elapsed),
                       timeline_digits(timeline, elapsed, digits));
}

NumberText cite_count(Statement *statement, const Record *run, const char *name, double count)
{
    cite_silently(statement, run, name, count);
    NumberText out;
    snprintf(out.text, sizeof out.text, "%.15g", count);
    return out;
}

/* Releases the text. */
static Label label_of(Text *text)
{
    Label label = {0};
    memcpy(label.text, text_get(text), utf8_prefix(text_get(text), sizeof label.text - 1));
    text_free(text);
    return label;
}

Label cite_amount(Statement *statement, const Record *run, const char *name, double value)
{
    const char *unit = statement->judge->results->manifest.quantities[statement->quantity].unit;
    cite_silently(statement, run, name, value);
    Text text = {0};
    text_printf(&text, "%s%s%s", roughly(fabs(value)).text, unit[0] ? " " : "", unit);
    return label_of(&text);
}

Label cite_trusted_share(Statement *statement)
{
    Text text = {0};
    text_printf(&text, "%s%%", cite(statement, NULL, "trusted_percent", 100 * TRUSTED_SHARE).text);
    return label_of(&text);
}

Label cite_path_error(Statement *statement, const Record *run)
{
    const double most_in_percent = 2;
    Text text = {0};
    cite_silently(statement, run, "path_error", run->path_error);
    if (run->path_error < most_in_percent)
        text_printf(&text, "%s%% of its range", roughly(100 * run->path_error).text);
    else
        text_printf(&text, "%s times its range", roughly(run->path_error).text);
    return label_of(&text);
}

static void add_detail(Text *details, bool wanted, const char *detail)
{
    if (wanted) {
        text_separate(details, ", ");
        text_add(details, detail);
    }
}

static Label method_label(Statement *statement, const Record *run, bool with_sweep)
{
    const RunLabels *labels = &statement->judge->labels;
    const Manifest *manifest = &labels->results->manifest;
    bool located = strcmp(run->events, "locate") == 0;
    Text details = {0}, text = {0};
    add_detail(&details, labels->several_precisions, run->precision);
    add_detail(&details, labels->several_summations && strcmp(run->summation, "plain") != 0,
               run->summation);
    add_detail(&details, record_is_stabilised(run), run->stabilise);
    add_detail(&details, labels->several_events, located ? "events located" : "events ignored");
    for (size_t i = 0; labels->several_cases && i < manifest->parameter_count + manifest->dim; i++)
        if (label_needs_value(labels, run, i)) {
            char *key = string_printf("value.%s", manifest->symbols[i].name);
            add_detail(&details, true, manifest->symbols[i].name);
            text_printf(
                &details, " = %s",
                cite_digits(statement, run, key, run->values[i], labels->value_digits).text);
            free(key);
        }
    if (with_sweep && run->sweep[0]) {
        add_detail(&details, true, "sweep ");
        text_add(&details, run->sweep);
    }
    text_add(&text, run->method);
    if (details.length)
        text_printf(&text, " (%s)", details.data);
    text_free(&details);
    statement_include(statement, run);
    return label_of(&text);
}

Label cite_method(Statement *statement, const Record *run)
{
    return method_label(statement, run, false);
}

Label cite_list(Statement *statement, const StepList *list)
{
    for (size_t i = 0; i < list->count; i++)
        statement_include(statement, list->runs[i]);
    return method_label(statement, list->runs[0], list->needs_sweep);
}

Label cite_setting(Statement *statement, const Record *run)
{
    const RunLabels *labels = &statement->judge->labels;
    Text text = {0};
    if (isnan(run->dt))
        text_printf(
            &text, "tolerance %s",
            cite_digits(statement, run, "tolerance", run->tolerance, labels->tolerance_digits)
                .text);
    else
        text_printf(&text, "%s = %s", record_step_name(run),
                    cite_digits(statement, run, "dt", run->dt, labels->dt_digits).text);
    if (label_needs_abs_tolerance(run))
        text_printf(&text, " (absolute %s)",
                    cite_digits(statement, run, "abs_tolerance", run->abs_tolerance,
                                labels->abs_tolerance_digits)
                        .text);
    if (!isnan(run->max_step))
        text_printf(
            &text, " with max_step = %s",
            cite_digits(statement, run, "max_step", run->max_step, labels->max_step_digits).text);
    return label_of(&text);
}

Label cite_run(Statement *statement, const Record *run)
{
    Text text = {0};
    text_printf(
        &text, "%s at %s",
        method_label(statement, run, label_needs_sweep(&statement->judge->labels, run)).text,
        cite_setting(statement, run).text);
    return label_of(&text);
}
