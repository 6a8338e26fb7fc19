#include "report/html/system/values.h"

#include <string.h>

#include "base/memory.h"
#include "model/values.h"
#include "report/html/html.h"

enum { TABLE_BUDGET = 11 * 1000, LONGEST_WORDS = 200 }; /* in bytes */
enum { OPEN_ROWS = 8, FEWEST_FOLDED_ROWS = 4 };
enum { MOST_LISTED = 8 }; /* values of a symbol, symbols of a case, or cases of a sweep */

typedef struct {
    const System *system;
    char *const *names;
    const RunCases *cases;
    double *defaults;
    bool at_default_parameters;
} ValueTables;

static void write_words(Text *page, const char *tag, const char *words)
{
    size_t length = utf8_prefix(words, LONGEST_WORDS);
    char *shown = string_printf("%.*s%s", (int)length, words, words[length] ? "…" : "");
    html_element(page, tag, shown);
    free(shown);
}

/* With ten digits, as `show` has, or all of them if it would look like another of the set. */
static void write_number(Text *page, double value, const ValueSet *set)
{
    char *text = string_printf("%.10g", value);
    bool alike = false;
    for (size_t k = 0; k < set->count && !alike; k++)
        if (set->items[k] == value)
            for (size_t j = k ? k - 1 : 0; j <= k + 1 && j < set->count; j++) {
                char *other = string_printf("%.10g", set->items[j]);
                alike = alike || (j != k && strcmp(text, other) == 0);
                free(other);
            }
    html_element(page, "span class=\"number\"", alike ? number_text(value).text : text);
    free(text);
}

static void write_set(Text *page, const ValueTables *tables, const ValueSet *set, size_t symbol,
                      const char *unit)
{
    bool as_range = set->count > MOST_LISTED;
    if (as_range)
        text_printf(page, "%zu values from ", set->count);
    for (size_t k = 0; k < set->count; k += as_range ? set->count - 1 : 1) {
        text_add(page, k == 0 ? "" : as_range ? " to " : ", ");
        write_number(page, set->items[k], &tables->cases->values[symbol]);
    }
    if (!set->count)
        text_add(page, *unit ? "follows the ensemble's axes, in" : "follows the ensemble's axes");
    if (*unit) {
        text_add(page, "\u00a0");
        write_words(page, "span", unit);
    }
    if (set->count && set->unrecorded)
        text_add(page, ", or follows the ensemble's axes");
}

/* The formula that a value was typed as, such as pi/2, if it holds for every run. */
static void write_formula(Text *page, const ValueTables *tables, size_t index)
{
    const Symbol *symbol = &tables->system->symbols[index];
    const ValueSet *set = &tables->cases->values[index];
    char *end;
    if (value_set_varies(set) || *set->items != tables->defaults[index] ||
        (strtod(symbol->value, &end) == *set->items && !*end) ||
        (!tables->at_default_parameters &&
         values_are_needed(symbol->value, symbol_unit_kind(symbol))))
        return;
    text_add(page, " <span class=\"soft\">typed as ");
    write_words(page, "code", symbol->value);
    text_add(page, "</span>");
}

static void write_row(Text *page, const ValueTables *tables, size_t index)
{
    const Symbol *symbol = &tables->system->symbols[index];
    text_printf(page, "<tr><th scope=\"row\"><math>%s</math></th><td>", tables->names[index]);
    write_set(page, tables, &tables->cases->values[index], index, symbol->unit);
    write_formula(page, tables, index);
    text_add(page, symbol->held ? ", until an event sets it</td></tr>\n" : "</td></tr>\n");
}

/* Of the symbols from `first` up to `end`. In a long table those that vary come first. */
static void write_table(Text *page, const ValueTables *tables, const char *heading, size_t first,
                        size_t end)
{
    size_t total = 0, shown = 0, start = page->length;
    for (size_t i = first; i < end; i++)
        total += !tables->system->symbols[i].hidden;
    if (!total)
        return;
    bool folds = total >= OPEN_ROWS + FEWEST_FOLDED_ROWS;
    Text folded = {0};
    text_printf(page, "<div><h3>%s</h3>\n<table>\n", heading);
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = first; i < end && page->length - start + folded.length < TABLE_BUDGET;
             i++) {
            bool early = !folds || value_set_varies(&tables->cases->values[i]);
            if (!tables->system->symbols[i].hidden && early == (pass == 0))
                write_row(shown++ < OPEN_ROWS || !folds ? page : &folded, tables, i);
        }
    text_add(page, "</table>\n");
    if (folded.length)
        text_printf(page, "<details><summary>%zu more</summary><table>\n%s</table></details>\n",
                    shown - OPEN_ROWS, folded.data);
    if (shown < total)
        text_printf(page,
                    "<p class=\"soft\">This page has %zu of %zu. All are among each run's "
                    "<code>values</code> in <code>records.jsonl</code>.</p>\n",
                    shown, total);
    text_add(page, "</div>\n");
    text_free(&folded);
}

static bool is_axis(const ManifestSweep *sweep, size_t symbol)
{
    for (size_t k = 0; k < sweep->axis_count; k++)
        if (sweep->axes[k].symbol == symbol)
            return true;
    return false;
}

static bool differs_among_runs(const ValueTables *tables, size_t symbol)
{
    return !tables->system->symbols[symbol].hidden &&
           value_set_varies(&tables->cases->values[symbol]);
}

/* "l = 0.5, 1; x = 2", for the symbols that differ among the runs, the sweep's own first. They are
 * one case's `values`, or if that is NULL, all of the sweep's. */
static void write_settings(Text *page, const ValueTables *tables, const SweepCases *group,
                           const double *values)
{
    size_t count = 0;
    text_add(page, "<div>");
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < tables->cases->symbol_count; i++) {
            if (!differs_among_runs(tables, i) || is_axis(group->sweep, i) != (pass == 0) ||
                ++count > MOST_LISTED)
                continue;
            double value = values ? values[i] : 0;
            const ValueSet *set = values ? &(ValueSet){&value, .count = 1} : &group->values[i];
            text_printf(page, "%s<math>%s</math>%s", count > 1 ? "; " : "", tables->names[i],
                        !set->count                   ? " "
                        : pass == 1 && set->count > 1 ? " follows, with "
                        : set->count > MOST_LISTED    ? " has "
                                                      : "\u00a0=\u00a0");
            write_set(page, tables, set, i, tables->system->symbols[i].unit);
        }
    if (count > MOST_LISTED)
        text_printf(page, "; and %zu more", count - MOST_LISTED);
    text_add(page, "</div>");
}

static void write_sweep(Text *page, const ValueTables *tables, const SweepCases *group)
{
    const ManifestSweep *sweep = group->sweep;
    size_t count = sweep->ensemble ? group->members : group->case_count, long_axes = 0;
    double grid = 1; /* a shard may have only part of it */
    for (const ManifestAxis *axis = sweep->axes; axis < sweep->axes + sweep->axis_count; axis++) {
        size_t length = sweep->ensemble ? axis->count : group->values[axis->symbol].count;
        grid *= (double)length;
        long_axes += length > 1;
    }
    bool every = (double)count >= grid, followed = false;
    for (size_t i = 0; i < tables->cases->symbol_count; i++)
        followed = followed || (!is_axis(sweep, i) && group->values[i].count > 1);
    bool one_by_one = !sweep->ensemble && count <= MOST_LISTED && (followed || !every);

    text_add(page, "<li>");
    write_words(page, "b", text_get(&group->names));
    if (sweep->ensemble && !every)
        text_printf(page, ": %zu of the ensemble's %.0f members, which are among", count, grid);
    else
        text_printf(page, ": %zu %s%s%s", count, sweep->ensemble ? "member" : "case",
                    count == 1 ? "" : "s",
                    one_by_one ? ", in just these combinations"
                    : !every   ? ", in only some combinations (see <code>summary.csv</code>) of"
                    : long_axes > 1 ? ", in every combination of"
                                    : "");
    if (!one_by_one)
        write_settings(page, tables, group, NULL);
    else
        for (size_t k = 0; k < count; k++)
            write_settings(page, tables, group, group->cases[k]);
    text_add(page, "</li>\n");
}

/* Which values went together, unless the tables before it say all there is. */
static void write_cases(Text *page, const ValueTables *tables)
{
    const RunCases *cases = tables->cases;
    size_t varying = 0, shown = 0, start = page->length;
    for (size_t i = 0; i < cases->symbol_count; i++)
        varying += differs_among_runs(tables, i);
    if (!varying || (varying == 1 && cases->sweep_count == 1 && !cases->sweeps->sweep->ensemble))
        return;
    text_add(page, "<h3>What each sweep ran</h3>\n<ul class=\"cases\">\n");
    for (bool fits = true; fits && shown < cases->sweep_count && shown < OPEN_ROWS; shown += fits) {
        Text item = {0};
        write_sweep(&item, tables, &cases->sweeps[shown]);
        fits = page->length - start + item.length < TABLE_BUDGET * 2 / 3;
        text_add(page, fits ? item.data : "");
        text_free(&item);
    }
    text_add(page, "</ul>\n");
    if (shown < cases->sweep_count)
        text_add(page, "<p class=\"soft\">The values of the other sweeps are in "
                       "<code>summary.csv</code>.</p>\n");
}

void page_values(Text *page, const Results *results, const Description *description,
                 const RunCases *cases)
{
    const System *system = description->system;
    if (!cases->sweep_count) {
        text_add(page, "<p>No run was started, so no parameters or starts were used.</p>\n");
        return;
    }
    ValueTables tables = {system, description->names, cases,
                          allocate(cases->symbol_count, sizeof(double)), true};
    values_default(tables.defaults, system, &(Error){0}); /* they were checked when it was built */
    for (size_t i = 0; i < system->parameter_count; i++)
        if (!system->symbols[i].hidden &&
            (value_set_varies(&cases->values[i]) || *cases->values[i].items != tables.defaults[i]))
            tables.at_default_parameters = false;

    text_add(page, "<div class=\"values\">\n");
    write_table(page, &tables, "Parameters", 0, system->parameter_count);
    write_table(page, &tables, "Initial state", system->parameter_count, cases->symbol_count);
    text_add(page, "</div>\n");
    if (results->records->file[0])
        text_add(page,
                 "<p class=\"soft\">The files were checked against the true motion from these "
                 "values.</p>\n");
    else if (results->manifest.shard_count > 1)
        text_add(page, "<p class=\"soft\">These are the values in this shard alone.</p>\n");
    write_cases(page, &tables);
    free(tables.defaults);
}
