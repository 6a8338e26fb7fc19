#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "export/export.h"
#include "verdict/wording.h"

/* Lines that are indented stay as they are. */
static void print_lines(Style style, const char *text)
{
    for (const char *at = text; *at; at += strcspn(at, "\n") + 1) {
        char *line = string_printf("%.*s%s", (int)strcspn(at, "\n"), at, *at == ' ' ? "\n" : "");
        if (*at == ' ')
            print_styled(stdout, style, line);
        else
            print_wrapped("", style, line);
        free(line);
    }
}

static void print_exported(const Exported *exported, const char *folder, bool quiet)
{
    if (quiet) {
        print_message(STYLE_WARNING, text_get(&exported->warnings));
        return;
    }
    print_lines(STYLE_PLAIN, text_get(&exported->summary));
    print_lines(STYLE_WARNING, text_get(&exported->warnings));
    Text written = {0};
    for (size_t i = 0; i < exported->count; i++)
        text_printf(&written, "%s%s", i ? list_joint(i, exported->count) : "Wrote ",
                    exported->names[i]);
    text_printf(&written, " in %s\n", folder);
    print_styled(stdout, STYLE_HEADING, written.data);
    text_free(&written);
}

Status command_export(const Options *options, Error *err)
{
    const char *language = options->language ? options->language : "c";
    bool python = strcmp(language, "python") == 0;
    if (!python && strcmp(language, "c") != 0)
        return fail(err, BAD_INPUT, "pendulab export: --lang needs c or python, not \"%s\"",
                    language);
    Experiment *experiment = NULL;
    Status status = experiment_load(&experiment, options->arguments[0], &options->edits, err);
    if (status != OK)
        return status;
    print_message(STYLE_WARNING, experiment->warnings);
    if (python && (options->method || options->dt || options->precision || options->events))
        print_message(STYLE_WARNING, "--method, --dt, --precision and --events are for C: in "
                                     "Python, solve_ivp does the stepping.");
    ExportRequest request = {options->method, options->dt,        options->precision,
                             options->events, options->tolerance, progress_bar(options->quiet)};
    Exported exported = {0};
    status = python ? export_python(&exported, experiment, options->tolerance, err)
                    : export_c(&exported, experiment, &request, err);
    progress_bar_clear();
    const char *folder = options->output ? options->output : "exported";
    if (status == OK)
        status = exported_write(&exported, folder, options->force, err);
    if (status == OK)
        print_exported(&exported, folder, options->quiet);
    exported_free(&exported);
    experiment_free(experiment);
    return status;
}
