#include "cli/table.h"

#include <stdlib.h>

#include "cli/terminal.h"

static void print_heading(const char *heading)
{
    putchar('\n');
    print_styled(stdout, STYLE_HEADING, heading);
    putchar('\n');
}

void print_overview(void)
{
    puts("Usage: pendulab COMMAND [OPTIONS] ARGUMENTS\n\n"
         "Compares ODE integrators on your system: which method and step to use, what it costs,\n"
         "and whether the result can be trusted.");
    print_heading("Commands:");
    for (const Command *command = commands; command->name; command++)
        printf("  %-11s%s\n", command->name, command->summary);
    print_heading("Examples:");
    for (const Command *command = commands; command->name; command++)
        printf("  pendulab %s\n", command->examples[0]);
    print_heading("Exit status:");
    for (const ExitStatus *exit = exit_statuses; exit->meaning; exit++)
        printf("  %-5d%s\n", exit->status, exit->meaning);
    puts("\n`pendulab COMMAND --help` gives a command's options, and `pendulab --version` the "
         "version.");
}

static void print_option(const OptionSpec *option)
{
    char letter[4] = "";
    if (option->letter)
        snprintf(letter, sizeof letter, "-%c,", option->letter);
    char *form =
        string_printf("--%s %s", option->name, option->placeholder ? option->placeholder : "");
    char *start = string_printf("  %-4s%-25s", letter, form);
    print_wrapped(start, STYLE_PLAIN, option->help);
    free(start);
    free(form);
}

void print_command_help(const Command *command)
{
    static const OptionSpec help = {.name = "help", .letter = 'h', .help = "show this help"};
    printf("Usage: pendulab %s %s%s\n\n", command->name, command->options[0] ? "[OPTIONS] " : "",
           command->arguments);
    print_wrapped("", STYLE_PLAIN, command->description);
    print_heading("Options:");
    for (const OptionSpec *option = option_specs; option->name; option++)
        if (command_takes(command, option))
            print_option(option);
    print_option(&help);
    print_heading("Examples:");
    for (size_t i = 0; i < MOST_EXAMPLES && command->examples[i]; i++)
        printf("  pendulab %s\n", command->examples[i]);
}
