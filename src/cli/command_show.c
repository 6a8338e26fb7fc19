#include "cli/command.h"
#include "cli/terminal.h"

Status command_show(const Options *options, Error *err)
{
    Experiment *experiment = NULL;
    Status status = experiment_load(&experiment, options->arguments[0], &options->edits, err);
    if (status != OK)
        return status;
    print_message(STYLE_WARNING, experiment->warnings);
    Text description = {0};
    system_describe(&description, experiment->system, options->latex);
    print_styled(stdout, STYLE_PLAIN, text_get(&description));
    text_free(&description);
    experiment_free(experiment);
    return OK;
}
