#include "study/merge.h"
#include "cli/answer.h"
#include "cli/figures.h"
#include "cli/terminal.h"

Status command_merge(const Options *options, Error *err)
{
    Results *results;
    Text warnings = {0};
    Status status = study_merge(&results, options->arguments, options->argument_count,
                                output_root(options), &warnings, err);
    print_message(STYLE_WARNING, text_get(&warnings));
    text_free(&warnings);
    if (status == OK && options->answer)
        json_object_set_new(options->answer, "experiments",
                            json_pack("[o]", answer_of_results(results)));
    if (status == OK)
        status = present_results(results, output_root(options), options, err);
    results_free(results);
    return status;
}
