#include "report/html/system.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "model/facts.h"
#include "model/values.h"
#include "report/html/html.h"
#include "report/html/system/equations.h"
#include "report/html/system/values.h"

enum { LIST_BUDGET = 4000 }; /* in bytes */
enum { MOST_ITEMS = 16, MOST_PROBED_CASES = 16 };

/* Takes `items`. */
static void write_list(Text *page, const char *heading, char **items, size_t count)
{
    size_t shown = 0, start = page->length;
    html_element(page, "h3", heading);
    text_add(page, "\n<ul>\n");
    while (shown < count && shown < MOST_ITEMS &&
           page->length - start + strlen(items[shown]) < LIST_BUDGET)
        html_element(page, "li", items[shown++]);
    if (shown < count)
        text_printf(page, "<li>%zu more, which <code>pendulab show</code> lists</li>",
                    count - shown);
    text_add(page, "\n</ul>\n");
    strings_free(items, count);
}

static void write_tables(Text *page, const System *system)
{
    char **items = allocate(system->table_count, sizeof *items);
    for (size_t i = 0; i < system->table_count; i++) {
        Text words = {0};
        text_printf(&words, "Table %s", system->tables[i].name);
        table_describe(&words, &system->tables[i], "; ");
        items[i] = text_take(&words);
    }
    write_list(page, "Tables", items, system->table_count);
}

/* What is said of each fact of the structure, over the cases seen so far. */
typedef struct {
    char **phrases;
    size_t count;
} StructureFacts;

static void add_facts(StructureFacts *all, const System *system, const double *values)
{
    size_t count;
    char **facts = structure_facts(system, values, &count);
    if (!all->phrases) {
        *all = (StructureFacts){facts, count};
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (!strstr(all->phrases[i], facts[i])) {
            char *both = string_printf("%s; in other cases, %s", all->phrases[i], facts[i]);
            free(all->phrases[i]);
            all->phrases[i] = both;
        }
    strings_free(facts, count);
}

/* The values of an ensemble's member that lies `step` steps of `steps` along every axis. */
static bool member_at(double *values, const System *system, const SweepCases *group, size_t step,
                      size_t steps)
{
    const ManifestSweep *sweep = group->sweep;
    Override *items = allocate(sweep->axis_count, sizeof *items);
    NumberText *texts = allocate(sweep->axis_count, sizeof *texts);
    for (size_t k = 0; k < sweep->axis_count; k++) {
        size_t symbol = sweep->axes[k].symbol;
        const ValueSet *set = &group->values[symbol];
        texts[k] = number_text(set->count ? set->items[(set->count - 1) * step / steps] : NAN);
        items[k] = (Override){symbol, texts[k].text, system->symbols[symbol].place};
    }
    bool sound =
        values_typed(values, system, (Overrides){items, sweep->axis_count}, &(Error){0}) == OK;
    free(texts);
    free(items);
    return sound;
}

/* Whether a quantity is conserved depends on the parameters, so it is asked at those of the runs:
 * of a long sweep, at cases spread from its first to its last. */
static void write_structure(Text *page, const System *system, const RunCases *cases)
{
    StructureFacts facts = {0};
    double *values = allocate(cases->symbol_count, sizeof *values);
    bool parameters_vary = false;
    for (size_t i = 0; i < system->parameter_count; i++)
        parameters_vary = parameters_vary || value_set_varies(&cases->values[i]);
    for (size_t k = 0; k < cases->sweep_count; k++) {
        const SweepCases *group = &cases->sweeps[k];
        size_t count = group->sweep->ensemble ? group->members : group->case_count;
        size_t probes = count < MOST_PROBED_CASES ? count : MOST_PROBED_CASES;
        size_t steps = probes > 1 ? probes - 1 : 1;
        for (size_t step = 0; step < probes && (parameters_vary || !facts.phrases); step++)
            if (!group->sweep->ensemble)
                add_facts(&facts, system, group->cases[(count - 1) * step / steps]);
            else if (member_at(values, system, group, step, steps))
                add_facts(&facts, system, values);
    }
    bool at_defaults = !facts.phrases;
    if (at_defaults) {
        values_default(values, system, &(Error){0}); /* they were checked when it was built */
        add_facts(&facts, system, values);
    }
    write_list(page, at_defaults ? "Structure, at the default parameters" : "Structure",
               facts.phrases, facts.count);
    free(values);
}

void page_system(Text *page, const Results *results, const System *system)
{
    Description description = description_of(system, MARKUP_MATHML);
    RunCases cases = run_cases_of(results);
    text_add(page, "<div class=\"system\">\n");
    page_equations(page, &description);
    if (system->table_count)
        write_tables(page, system);
    page_values(page, results, &description, &cases);
    write_structure(page, system, &cases);
    text_add(page, "</div>\n");
    run_cases_free(&cases);
    description_free(&description);
}
