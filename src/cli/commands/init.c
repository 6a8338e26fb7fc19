/* pendulab init: a commented experiment that runs as it is. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/command.h"
#include "experiment/experiment.h"

static const char HEAD[] =
    "; Run this file with `pendulab run FILE`, and see its equations with `pendulab show FILE`.\n"
    "; A value may be any constant expression, such as pi/4, 90 deg or 5 ms.\n"
    "\n"
    "[experiment]\n"
    "title = My study of the %s system\n"
    "system = %s ; `pendulab list systems` names the others\n"
    "duration = 10 ; seconds\n";

static const char TAIL[] =
    "\n"
    "; A sweep runs every combination of its lists. `pendulab list methods` names the methods.\n"
    "[sweep fixed]\n"
    "methods = euler-cromer, rk4\n"
    "dt = 0.005, 0.002, 0.001, 0.0005 ; or geomspace(1e-2, 1e-4, 9)\n"
    "; figures = each ; an energy figure for every run\n"
    "; precision = double, float\n"
    "\n"
    "[sweep adaptive]\n"
    "methods = gsl-rkf45, gsl-rk8pd\n"
    "tolerance = 1e-6, 1e-9\n"
    "\n"
    "; A figure of your own: plots/mine.svg, and in the report. x and y are "
    "expressions.\n"
    "[figure mine]\n"
    "x = t\n"
    "y = state_error ; or %s, energy and so on; a list gives several curves\n"
    "log = y\n"
    "; methods = rk4 ; also sweep, from, to, event, wrap, title, xlabel and ylabel\n"
    "\n"
    "; An ensemble runs a whole table of starts or parameters at once.\n"
    "; [ensemble starts]\n"
    "; methods = rk4\n"
    "; dt = 0.01\n"
    "; %s = linspace(0.1, 1, 100)\n"
    "\n"
    "; For a system of your own, delete the `system` line, and put your own symbols under\n"
    "; [parameters] and [initial]. Then give its energies, as for this mass on a spring:\n"
    ";\n"
    "; [lagrangian]\n"
    "; coordinates = x\n"
    "; kinetic = m*x'^2/2\n"
    "; potential = k*x^2/2\n"
    ";\n"
    "; or its equations:\n"
    ";\n"
    "; [equations]\n"
    "; x'' = -k/m*x\n"
    "; energy = m*x_dot^2/2 + k*x^2/2\n";

static void add_defaults(Text *out, const char *section, const Symbol *symbols, size_t count)
{
    text_printf(out, "\n[%s]\n", section);
    for (size_t i = 0; i < count; i++)
        text_printf(out, "%s = %s%s%s\n", symbols[i].name, symbols[i].value,
                    *symbols[i].unit ? " ; " : "", symbols[i].unit);
}

static Status compose(Text *out, const char *name, Error *err)
{
    System *system;
    Status status = built_in_system_new(&system, name, (Place){"--system", 0}, err);
    if (status != OK)
        return status;
    text_printf(out, HEAD, system->name, system->name);
    add_defaults(out, "parameters", system->symbols, system->parameter_count);
    add_defaults(out, "initial", system->states, system->dim);
    text_printf(out, TAIL, system->states[0].name, system->states[0].name);
    system_free(system);
    return OK;
}

/* Making the file and checking that it is new are one step, so nothing can be overwritten. */
static Status write_new_file(const char *path, const Text *text, Error *err)
{
    FILE *stream = fopen(path, "wxe");
    if (!stream && errno == EEXIST)
        return fail_at(err, ((Place){path, 0}), "it already exists; choose another name");
    if (!stream)
        return fail(err, FAILED, "%s: cannot write: %s", path, strerror(errno));
    bool whole = fputs(text_get(text), stream) != EOF;
    whole &= fclose(stream) == 0;
    if (whole)
        return OK;
    Status status = fail(err, FAILED, "%s: cannot write: %s", path, strerror(errno));
    unlink(path);
    return status;
}

Status command_init(const Options *options, Error *err)
{
    const char *path = options->arguments[0];
    char *folder = path_folder(path);
    Text text = {0};
    Status status = compose(&text, options->system ? options->system : "simple", err);
    if (status == OK)
        status = make_folders(folder, err);
    if (status == OK)
        status = write_new_file(path, &text, err);
    if (status == OK && !options->quiet)
        fprintf(stderr, "Wrote %s. Edit it, and run it with `pendulab run`.\n", path);
    text_free(&text);
    free(folder);
    return status;
}
