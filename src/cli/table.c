#include "cli/table.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define AT(member) .offset = offsetof(Options, member)

const OptionSpec option_specs[] = {
    {"output", 'o', VALUE_FOLDER, "ROOT", AT(output), "the folder for results (default: results)"},
    {"output", 'o', VALUE_FILE, "ROOT|FILE.gif", AT(output),
     "a folder (default: results), or the file itself", .listed_as = "gif"},
    {"set", 0, VALUE_SETTING, "SECTION.KEY=VALUE", AT(edits),
     "replace or add a key; a sweep goes by its name; may be repeated"},
    {"stepper", 0, VALUE_STEPPER, "FILE.c", AT(edits),
     "add your own C stepper as a method; may be repeated"},
    {"system", 0, VALUE_SYSTEM, "NAME", AT(system), "the built-in system to start from"},
    {"methods", 0, VALUE_METHODS, "A,B", AT(methods), "only these methods"},
    {"path-error", 0, VALUE_POSITIVE, "E", AT(path_error),
     "the largest error on the way, as a share of a state's range"},
    {"error", 0, VALUE_POSITIVE, "E", AT(error), "the largest error of the final state"},
    {"energy-error", 0, VALUE_POSITIVE, "E", AT(energy_error), "the largest error of the energy"},
    {"columns", 0, VALUE_TEXT, "STATE=COLUMN,...", AT(columns),
     "the columns of t and the states, by name or number"},
    {"dt", 0, VALUE_TEXT, "H,...", AT(steps), "each file's step, where its rows do not show it",
     .listed_as = "steps"},
    {"dt", 0, VALUE_TEXT, "H", AT(dt), "the fixed step, such as 0.01, 1/60 or '5 ms'"},
    {"stable", 0, VALUE_NONE, NULL, AT(stable), "find each method's largest stable step"},
    {"all-starts", 0, VALUE_NONE, NULL, AT(all_starts),
     "take the worst case of the file's starts and parameters"},
    {"events", 0, VALUE_TEXT, "MODE", AT(events), "ignore or locate switches and events"},
    {"precision", 0, VALUE_TEXT, "P", AT(precision), "float, double, long-double or quad"},
    {"error-factor", 0, VALUE_FACTOR, "F", AT(thresholds.error_factor),
     "an error may grow F times (default: 2)"},
    {"evaluations-factor", 0, VALUE_FACTOR, "F", AT(thresholds.evaluations_factor),
     "the evaluations may grow F times (default: 1.1)"},
    {"time-factor", 0, VALUE_FACTOR, "F", AT(thresholds.time_factor),
     "a time may grow F times, beyond its interval (default: 2)"},
    {"order-drop", 0, VALUE_POSITIVE, "D", AT(thresholds.order_drop),
     "an observed order may fall by D (default: 0.4)"},
    {"no-timing", 0, VALUE_NONE, NULL, AT(no_timing), "do not compare times",
     .listed_as = "no-times"},
    {"output", 'o', VALUE_FOLDER, "DIR", AT(output), "the folder for the code (default: exported)",
     .listed_as = "code"},
    {"method", 0, VALUE_METHODS, "M", AT(method), "the method to export"},
    {"tolerance", 0, VALUE_POSITIVE, "T", AT(tolerance), "the tolerance, for adaptive steps"},
    {"precision", 0, VALUE_TEXT, "P", AT(precision), "float or double", .listed_as = "c-type"},
    {"lang", 0, VALUE_TEXT, "c|python", AT(language), "the language to write (default: c)"},
    {"force", 0, VALUE_NONE, NULL, AT(force), "replace files even if they have been edited"},
    {"jobs", 'j', VALUE_JOBS, "N", AT(jobs), "threads to use (default: all available cores)"},
    {"format", 0, VALUE_FORMATS, "LIST", AT(formats),
     "figures as svg (the default), png, pdf; tables as md, tex"},
    {"figures", 0, VALUE_FILE, "FILE", AT(figures), "also draw this file's [figure] sections"},
    {"no-timing", 0, VALUE_NONE, NULL, AT(no_timing), "leave out the timing pass"},
    {"no-plots", 0, VALUE_NONE, NULL, AT(no_plots), "write no figures and no report"},
    {"dry-run", 0, VALUE_NONE, NULL, AT(dry_run), "list the runs and their steps; write nothing"},
    {"resume", 0, VALUE_NONE, NULL, AT(resume), "keep finished runs, and do only what is missing"},
    {"shard", 0, VALUE_SHARD, "I/N", AT(shard), "do only part I of N, counting from 1"},
    {"json", 0, VALUE_NONE, NULL, AT(json), "print the answer as JSON"},
    {"latex", 0, VALUE_NONE, NULL, AT(latex), "print the equations as LaTeX"},
    {"overlay", 0, VALUE_NONE, NULL, AT(overlay), "draw the methods over each other"},
    {"quiet", 'q', VALUE_NONE, NULL, AT(quiet), "no progress or summary; warnings still show"},
    {0},
};

const Command commands[] = {
    {
        .name = "run",
        .run = command_run,
        .arguments = "FILE...",
        .argument_kind = VALUE_EXPERIMENT,
        .options = "output set stepper jobs format no-timing no-plots dry-run resume shard json "
                   "quiet",
        .fills_answer = true,
        .summary = "run experiments, and draw their figures and reports",
        .description = "Runs each experiment into ROOT/<file stem>/, once all of the files have "
                       "been checked. A bare name, such as simple, is a shipped experiment. "
                       "Earlier results stay in place until the new ones are whole. Each [figure "
                       "NAME] section is drawn as plots/NAME.svg. Exits with 3 if a run fails an "
                       "[expect] section.",
        .examples = {"run simple", "run damped --set parameters.b=0.1 -o heavier",
                     "run driven --dry-run", "run driven --shard 1/4 -o shards/1 --resume"},
    },
    {
        .name = "plot",
        .run = command_plot,
        .arguments = "DIR...",
        .argument_kind = VALUE_FOLDER,
        .options = "figures format jobs quiet",
        .summary = "redraw figures and reports from stored results",
        .description =
            "Rewrites the gnuplot scripts, figures and report of each results folder "
            "from its stored data. Nothing is integrated again. --figures adds your own "
            "figures, from an experiment or a file of [figure NAME] sections with keys "
            "such as x = t and y = energy; the folder keeps them. --format md,tex writes "
            "the tables of runs and of orders into DIR/tables/.",
        .examples = {"plot results/simple", "plot results/simple --format svg,png,pdf",
                     "plot results/simple --format md,tex",
                     "plot results/simple --figures mine.ini"},
    },
    {
        .name = "show",
        .run = command_show,
        .arguments = "SYSTEM|FILE",
        .argument_kind = VALUE_EXPERIMENT,
        .options = "latex set",
        .summary = "print a system's equations, energy, defaults and structure",
        .description = "Prints the equations of motion, derived if the system is a Lagrangian, and "
                       "the structure that decides which methods apply. FILE is an experiment or "
                       "a system's own file.",
        .examples = {"show spring", "show double --latex", "show damped --set parameters.b=0"},
    },
    {
        .name = "init",
        .run = command_init,
        .arguments = "FILE",
        .argument_kind = VALUE_FILE,
        .options = "system quiet",
        .summary = "write a commented experiment to start from",
        .description = "Writes an experiment that runs as it is, with the system's parameters and "
                       "start ready to edit. An existing file is never overwritten.",
        .examples = {"init mine.ini", "init chaos.ini --system double"},
    },
    {
        .name = "list",
        .run = command_list,
        .arguments = "methods|systems|experiments",
        .argument_kind = VALUE_LIST_TOPIC,
        .options = "",
        .summary = "list the methods, built-in systems or shipped experiments",
        .description = "Prints one to a line, with the name first.",
        .examples = {"list methods", "list experiments"},
    },
    {
        .name = "audit",
        .run = command_audit,
        .arguments = "FILE",
        .argument_kind = VALUE_EXPERIMENT,
        .options = "methods stepper set jobs json quiet",
        .fills_answer = true,
        .summary = "measure each method's order, reversibility and symplecticity",
        .description = "Tries the file's methods on its system, over a short time and in quad "
                       "precision where they allow it. The name of a built-in system, or a file "
                       "with no sweeps, tries every method.",
        .examples = {"audit simple", "audit double --methods verlet,gauss4,rk4",
                     "audit own-method --stepper wrong-rk4.c"},
    },
    {
        .name = "check",
        .run = command_check,
        .arguments = "FILE DATA...",
        .argument_kind = VALUE_FILE,
        .options = "output columns steps json set jobs format no-plots quiet",
        .fills_answer = true,
        .summary = "judge trajectories that another program wrote",
        .description =
            "Holds each DATA file, with columns for t and some or all of the states, "
            "against the true motion of FILE's system, and writes results as run does. "
            "Names the method where one of pendulab's reproduces the rows. Files at "
            "several steps show the order, and whether the program converges to the true "
            "motion or to another. The exit status is 3 if an [expect] section is not met.",
        .examples = {"check simple mine.csv",
                     "check mine.ini coarse.csv medium.csv fine.csv --json",
                     "check simple log.txt --columns t=2,theta=angle"},
    },
    {
        .name = "compare",
        .run = command_compare,
        .arguments = "OLD NEW",
        .argument_kind = VALUE_FOLDER,
        .options = "error-factor evaluations-factor time-factor order-drop no-times json quiet",
        .fills_answer = true,
        .summary = "find the regressions between two results folders",
        .description = "Compares status, errors, orders, verdicts, evaluations and, on the same "
                       "CPU, times, run by run. Exits with 3 if one is worse by more than its "
                       "threshold and round-off, if a run is missing, or if the problems differ.",
        .examples = {"compare baseline/simple results/simple",
                     "compare baseline/simple results/simple --error-factor 1.1 --json"},
    },
    {
        .name = "animate",
        .run = command_animate,
        .arguments = "FILE",
        .argument_kind = VALUE_EXPERIMENT,
        .options = "gif set stepper methods overlay quiet",
        .summary = "show the motion as a GIF",
        .description = "Writes ROOT/<file stem>.gif, or the file that -o names if that ends in "
                       ".gif. It shows the experiment's first two methods, or those of --methods, "
                       "in real time, with their energies beneath. It stops after 20 s, unless "
                       "--set gives the duration.",
        .examples = {"animate double", "animate simple --methods euler,rk4 --overlay -o both.gif",
                     "animate slack-spring --set experiment.duration=40"},
    },
    {
        .name = "recommend",
        .run = command_recommend,
        .arguments = "FILE",
        .argument_kind = VALUE_EXPERIMENT,
        .options = "path-error error energy-error dt stable all-starts events precision methods "
                   "json set stepper jobs quiet",
        .summary = "find the method and setting to use",
        .description = "Searches every method that applies for its cheapest step or tolerance "
                       "that meets --path-error, --error or --energy-error, as finer settings must "
                       "too, and ranks them by time. --dt ranks them at a step that is given, and "
                       "--stable finds their largest stable steps. If a target cannot be met, says "
                       "why and what would meet it, and exits with 1.",
        .examples = {"recommend damped --path-error 1e-4",
                     "recommend simple --energy-error 1e-6 --methods verlet,rk4 --json",
                     "recommend damped --error 1e-6 --set experiment.duration=20",
                     "recommend simple --dt 1/60 --precision float --methods verlet,rk4",
                     "recommend damped --stable --methods euler,rk4,trapezoid"},
    },
    {
        .name = "export",
        .run = command_export,
        .arguments = "FILE",
        .argument_kind = VALUE_EXPERIMENT,
        .options = "method dt tolerance c-type events lang code force set stepper quiet",
        .summary = "write a system and a method as C, or a system as Python",
        .description = "Writes <file stem>.h, <file stem>.c and example.c: C11 that needs only "
                       "libm, with the measured error in a comment. Options that are not given "
                       "follow the file's sweeps. With --lang python, writes <file stem>.py for "
                       "SciPy's solve_ivp.",
        .examples = {"export simple --method verlet --dt 0.01 -o code",
                     "export driven --method dopri5 --tolerance 1e-5 --precision float -o code",
                     "export double --lang python -o code"},
    },
    {
        .name = "merge",
        .run = command_merge,
        .arguments = "DIR...",
        .argument_kind = VALUE_FOLDER,
        .options = "output jobs format no-plots json quiet",
        .fills_answer = true,
        .summary = "join the shards of one experiment",
        .description = "Joins the folders that run --shard wrote into ROOT/<file stem>/, with the "
                       "results of an unsharded run. Each DIR is a shard's <file stem> folder, "
                       "and is left as it is.",
        .examples = {"merge shards/*/driven -o results"},
    },
    {0},
};

const ExitStatus exit_statuses[] = {
    {OK, "done; a run that diverges is a result"},
    {FAILED, "any other failure"},
    {BAD_INPUT, "bad input or usage"},
    {UNMET, "done, and an expectation or a comparison failed"},
    {INTERRUPTED, "interrupted"},
    {OK, NULL},
};

const Command *command_find(const char *name)
{
    for (const Command *command = commands; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}

bool command_takes(const Command *command, const OptionSpec *option)
{
    char *list = string_printf(" %s ", command->options);
    char *word = string_printf(" %s ", option->listed_as ? option->listed_as : option->name);
    bool listed = strstr(list, word) != NULL;
    free(word);
    free(list);
    return listed;
}
