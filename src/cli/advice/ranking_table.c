/* The methods that answer the question, as a table, and those that do not. */
#include <math.h>

#include "base/memory.h"
#include "cli/advice/parts.h"
#include "cli/text_table.h"
#include "verdict/cost.h"
#include "verdict/wording.h"

static void add_error_cell(TextTable *table, bool known, double error, double uncertainty)
{
    if (known || isnan(error) || error + uncertainty == 0)
        text_table_add(table, "%s", isnan(error) ? "" : roughly(error).text);
    else
        text_table_add(table, "< %s", roughly(fmax(error + uncertainty, 10 * uncertainty)).text);
}

static void add_run_cells(TextTable *table, const Record *record)
{
    add_error_cell(table, record_error_known(record), record->error, record->reference_error);
    add_error_cell(table, record_path_error_known(record), record->path_error, record->path_floor);
    add_error_cell(table, record_quantity_error_known(record, ENERGY),
                   record->quantities[ENERGY].error, record->quantities[ENERGY].floor);
    if (isnan(record->counts.evaluations))
        text_table_add(table, "not run");
    else
        text_table_add(table, "%.0f", record->counts.evaluations);
    text_table_add(table, "%s", duration_text(record->seconds).text);
    text_table_add(table, "%s%s%s", duration_text(record->seconds_low).text,
                   isnan(record->seconds) ? "" : " to ", duration_text(record->seconds_high).text);
    text_table_add(table, "%s", gravest_trouble(record));
}

void print_ranking(const Advice *advice)
{
    static const char *const causes[] = {
        [STEP_UNLIMITED] = "",
        [STEP_LIMITED_BY_MODE] = "linear theory",
        [STEP_LIMITED_BY_SOLVE] = "failed steps",
        [STEP_LIMITED_BY_GROWTH] = "runs",
        [STEP_LIMITED_BY_DRIFT] = "slow growth",
    };
    static const TextColumn columns[] = {
        {.heading = "rank", .right = true},
        {.heading = "method"},
        {.heading = "setting"},
        {.heading = "limited by"},
        {.heading = "error", .right = true},
        {.heading = "path error", .right = true},
        {.heading = "energy error", .right = true},
        {.heading = "evaluations", .right = true},
        {.heading = "time", .right = true},
        {.heading = "95% interval"},
        {.heading = "warning", .style = STYLE_WARNING},
    };
    const Recommendation *answer = advice->answer;
    TextTable table = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (size_t i = 0; i < answer->candidate_count; i++) {
        const Candidate *candidate = &answer->candidates[i];
        Text setting = {0};
        if (isinf(candidate->record.dt))
            text_add(&setting, "no limit");
        else if (advice->request->question != QUESTION_GIVEN_STEP)
            add_setting(&setting, &candidate->record);
        text_table_add(&table, "%zu%s", candidate->rank,
                       candidate_is_tied(answer, i) ? " tie" : "    ");
        text_table_add(&table, "%s", candidate->record.method);
        text_table_add(&table, "%s", text_get(&setting));
        text_table_add(&table, "%s", causes[candidate->cause]);
        if (isinf(candidate->record.dt))
            while (table.cell_count % table.column_count)
                text_table_add(&table, "%s", "");
        else
            add_run_cells(&table, &candidate->record);
        text_free(&setting);
    }
    text_table_print(&table);
}

void print_left_out(const Advice *advice)
{
    static const char *const reasons[LEFT_COUNT] = {
        [LEFT_UNSUPPORTED] = "Do not apply",
        [LEFT_FAILED] = "Failed",
        [LEFT_STALLED] = "Stop improving short of the target",
        [LEFT_COSTLY] = "Too costly",
        [LEFT_OUT_OF_TIME] = "Reached the time_limit",
        [LEFT_MISSED] = "Miss the target at this step",
        [LEFT_NEVER_STABLE] =
            "No stable range of steps (even the shortest let an oscillation grow slowly)",
    };
    const RecommendRequest *request = advice->request;
    for (LeftOut reason = 0; reason < LEFT_COUNT; reason++) {
        Text names = {0}, line = {0};
        for (size_t i = 0; i < request->method_count; i++)
            if (advice->answer->left_out[i] == reason) {
                text_separate(&names, ", ");
                text_add(&names, request->methods[i]->name);
            }
        text_add(&line, reasons[reason]);
        if (reason == LEFT_COSTLY)
            text_printf(&line, " (over %s evaluations)", roughly(advice->answer->budget).text);
        text_printf(&line, ": %s.", text_get(&names));
        if (names.length > 0)
            print_wrapped("", STYLE_PLAIN, line.data);
        text_free(&names);
        text_free(&line);
    }
}
