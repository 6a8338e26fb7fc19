#include <math.h>

#include "base/embedded.h"
#include "base/files.h"
#include "base/memory.h"
#include "cli/command.h"
#include "cli/grid.h"
#include "cli/method_choice.h"
#include "study/audit.h"

static bool names_a_system(const char *source)
{
    char *file = string_printf("%s.ini", source);
    bool built_in = embedded_text("experiments/systems", file);
    free(file);
    return built_in && (!path_exists(source) || is_folder(source));
}

static void choose_from_file(MethodChoice *choice, const Experiment *experiment, const char *source)
{
    if (experiment->run_count == 0 || names_a_system(source))
        choose_all_methods(choice, experiment);
    for (size_t i = 0; i < experiment->run_count; i++)
        choose_method(choice, experiment->runs[i].scheme.method);
    for (size_t i = 0; i < experiment->own_method_count; i++)
        choose_method(choice, experiment->own_methods[i]);
}

static void add_property(Grid *grid, Property property)
{
    static const char *const words[] = {[ANSWER_NOT_MEASURED] = "",
                                        [ANSWER_YES] = "yes",
                                        [ANSWER_NO] = "no",
                                        [ANSWER_UNCLEAR] = "unclear"};
    if (property.answer == ANSWER_NOT_MEASURED || isnan(property.defect))
        grid_add(grid, "%s", words[property.answer]);
    else
        grid_add(grid, "%-3s (%.0e)", words[property.answer], property.defect);
}

static void add_row(Grid *grid, const AuditRow *row)
{
    bool measured = row->status == RUN_OK;
    grid_add(grid, "%s", row->method->name);
    grid_add(grid, "%s", measured ? precisions[row->precision].name : "");
    grid_add(grid, "%.0d", row->method->order); /* nothing for 0 */
    if (isnan(row->order))
        grid_add(grid, "%s", measured ? "unclear" : run_status_name(row->status));
    else
        grid_add(grid, "%.2f", row->order);
    add_property(grid, row->reversible);
    add_property(grid, row->symplectic);
    grid_add(grid, "%s", text_get(&row->note));
}

static void print_audit(const Audit *audit, const Experiment *experiment)
{
    static const GridColumn columns[] = {
        {.heading = "method"},
        {.heading = "precision"},
        {.heading = "stated", .right = true},
        {.heading = "order", .right = true},
        {.heading = "reversible"},
        {.heading = "symplectic"},
        {.heading = "note", .style = STYLE_WARNING},
    };
    print_wrapped("", STYLE_HEADING, experiment->title);
    Grid grid = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (size_t i = 0; i < audit->row_count; i++)
        add_row(&grid, &audit->rows[i]);
    grid_print(&grid);

    Text legend = {0};
    text_printf(&legend, "Orders are measured from t = 0 to %g. ", audit->time);
    if (experiment->system->switch_count > 0)
        text_add(&legend, "A kink or jump, stepped across at any time, lowers them. ");
    if (audit->variables)
        text_printf(&legend, "Symplecticity is measured in %s. ", audit->variables);
    else
        text_printf(&legend, "Symplecticity is not measured: %s. ", audit->remark);
    text_add(&legend, "In brackets is the relative defect of two long steps; \"yes\" means that it "
                      "is lost in numerical noise, which is far below the steps' error.");
    putchar('\n');
    print_wrapped("", STYLE_PLAIN, text_get(&legend));
    text_free(&legend);
}

Status command_audit(const Options *options, Error *err)
{
    const char *source = options->arguments[0];
    Experiment *experiment = NULL;
    MethodChoice choice = {0};
    Audit audit = {0};
    Status status = experiment_load(&experiment, source, &options->edits, err);
    if (status != OK)
        return status;
    print_message(STYLE_WARNING, experiment->warnings);
    if (options->methods)
        status = choose_listed_methods(&choice, experiment, options->methods, err);
    else
        choose_from_file(&choice, experiment, source);
    if (status == OK) {
        AuditRequest request = {choice.items, choice.count, options->jobs,
                                progress_bar(options->quiet)};
        status = audit_run(&audit, experiment, &request, err);
        progress_bar_clear();
    }
    if (status == OK)
        print_audit(&audit, experiment);
    audit_free(&audit);
    free(choice.items);
    experiment_free(experiment);
    return status;
}
