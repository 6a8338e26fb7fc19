#include <math.h>

#include "audit/audit.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/memory.h"
#include "cli/answer.h"
#include "cli/command.h"
#include "cli/text_table.h"
#include "experiment/method_choice.h"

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

static const char *const answer_words[] = {[ANSWER_NOT_MEASURED] = "",
                                           [ANSWER_YES] = "yes",
                                           [ANSWER_NO] = "no",
                                           [ANSWER_UNCLEAR] = "unclear"};

static void add_property(TextTable *table, Property property)
{
    if (property.answer == ANSWER_NOT_MEASURED || isnan(property.defect))
        text_table_add(table, "%s", answer_words[property.answer]);
    else
        text_table_add(table, "%-3s (%.0e)", answer_words[property.answer], property.defect);
}

static void add_row(TextTable *table, const AuditRow *row)
{
    bool measured = row->status == RUN_OK;
    text_table_add(table, "%s", row->method->name);
    text_table_add(table, "%s", measured ? precisions[row->precision].name : "");
    text_table_add(table, "%.0d", row->method->order); /* nothing for 0 */
    if (isnan(row->order))
        text_table_add(table, "%s", measured ? "unclear" : run_status_name(row->status));
    else
        text_table_add(table, "%.2f", row->order);
    add_property(table, row->reversible);
    add_property(table, row->symplectic);
    text_table_add(table, "%s", text_get(&row->note));
}

static void print_audit(const Audit *audit, const Experiment *experiment)
{
    static const TextColumn columns[] = {
        {.heading = "method"},
        {.heading = "precision"},
        {.heading = "stated", .right = true},
        {.heading = "order", .right = true},
        {.heading = "reversible"},
        {.heading = "symplectic"},
        {.heading = "note", .style = STYLE_WARNING},
    };
    print_wrapped("", STYLE_HEADING, experiment->title);
    TextTable table = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (size_t i = 0; i < audit->row_count; i++)
        add_row(&table, &audit->rows[i]);
    text_table_print(&table);

    Text legend = {0};
    char *span = timeline_span(audit->timeline, audit->time);
    text_printf(&legend, "Orders are measured %s%s. ",
                timeline_is_plain(audit->timeline) ? "from t = 0 " : "", span);
    free(span);
    if (audit_locates(experiment->system))
        text_add(&legend,
                 "They are for events = locate: a step across a kink or jump would lower them. ");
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

static json_t *property_to_json(Property property)
{
    if (property.answer == ANSWER_NOT_MEASURED)
        return json_null();
    return json_pack("{s:s, s:o, s:o}", "answer", answer_words[property.answer], "defect",
                     number_to_json(property.defect), "noise", number_to_json(property.noise));
}

static json_t *audit_to_json(const Audit *audit)
{
    json_t *rows = json_array();
    for (const AuditRow *row = audit->rows; row < audit->rows + audit->row_count; row++)
        json_array_append_new(
            rows, json_pack("{s:s, s:s, s:s, s:o, s:o, s:o, s:o, s:o}", "method", row->method->name,
                            "status", run_status_name(row->status), "precision",
                            precisions[row->precision].name, "stated_order",
                            row->method->order ? json_integer(row->method->order) : json_null(),
                            "observed_order", number_to_json(row->order), "reversible",
                            property_to_json(row->reversible), "symplectic",
                            property_to_json(row->symplectic), "note",
                            answer_text(text_get(&row->note))));
    return json_pack("{s:o, s:o, s:o, s:o}", "duration", number_to_json(audit->time), "variables",
                     answer_text(audit->variables), "remark", answer_text(audit->remark), "methods",
                     rows);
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
    if (status == OK && options->answer)
        json_object_update_new(options->answer, audit_to_json(&audit));
    else if (status == OK)
        print_audit(&audit, experiment);
    audit_free(&audit);
    free(choice.items);
    experiment_free(experiment);
    return status;
}
