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
    /* The equations are shown in t, as they were typed, and not in elapsed time. */
    const System *system = experiment->system;
    System *typed = NULL;
    if (system->shifted)
        status = system_from_text(&typed, system->name, system->text, err);
    if (status == OK)
        system_describe(&description, typed ? typed : system, options->latex);
    system_free(typed);
    print_styled(stdout, STYLE_PLAIN, text_get(&description));
    text_free(&description);
    experiment_free(experiment);
    return status;
}
