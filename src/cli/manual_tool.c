/* A build tool: prints the man page or the bash completion from the table of commands. */
#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "cli/table.h"

static void print_roff(const char *text)
{
    fputs("\\&", stdout); /* so that a leading dot is text */
    for (const char *c = text; *c; c++) {
        if (*c == '-' || *c == '\\')
            putchar('\\');
        putchar(*c == '\\' ? 'e' : *c);
    }
}

static void print_roff_line(const char *text)
{
    print_roff(text);
    putchar('\n');
}

static void print_man_option(const OptionSpec *option)
{
    fputs(".TP\n", stdout);
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    fputs("\\fB\\-\\-", stdout);
    print_roff(option->name);
    printf("\\fR \\fI%s\\fR\n", option->placeholder ? option->placeholder : "");
    print_roff_line(option->help);
}

static void print_man_command(const Command *command)
{
    printf(".SS \"pendulab %s %s\"\n", command->name, command->arguments);
    print_roff_line(command->description);
    for (const OptionSpec *option = option_specs; option->name; option++)
        if (command_takes(command, option))
            print_man_option(option);
    puts(".PP\nExamples:\n.RS\n.nf");
    for (size_t i = 0; i < MOST_EXAMPLES && command->examples[i]; i++) {
        fputs("pendulab ", stdout);
        print_roff_line(command->examples[i]);
    }
    puts(".fi\n.RE");
}

static void print_man_page(void)
{
    puts(".TH PENDULAB 1 \"\" \"pendulab " PENDULAB_VERSION "\" \"User Commands\"");
    fputs(embedded_text("src/cli/assets", "head.roff"), stdout);
    puts(".SH COMMANDS");
    for (const Command *command = commands; command->name; command++)
        print_man_command(command);
    puts(".SH EXIT STATUS");
    for (const ExitStatus *exit = exit_statuses; exit->meaning; exit++)
        printf(".TP\n.B %d\n%s\n", exit->status, exit->meaning);
    fputs(embedded_text("src/cli/assets", "tail.roff"), stdout);
}

/* The names that _pendulab_offer knows. */
static const char *completer(ValueKind kind)
{
    static const char *const names[VALUE_KIND_COUNT] = {
        [VALUE_FILE] = "file",
        [VALUE_FOLDER] = "folder",
        [VALUE_EXPERIMENT] = "experiments",
        [VALUE_SYSTEM] = "systems",
        [VALUE_METHODS] = "methods",
        [VALUE_LIST_TOPIC] = "topic",
        [VALUE_STEPPER] = "stepper",
        [VALUE_FORMATS] = "format",
    };
    return names[kind] ? names[kind] : "nothing";
}

static void print_completion_options(const Command *command)
{
    printf("    [%s]='--help", command->name);
    for (const OptionSpec *option = option_specs; option->name; option++)
        if (command_takes(command, option))
            printf(" --%s", option->name);
    puts("'");
}

static void print_completion_values(const Command *command)
{
    printf("    [%s]=%s\n", command->name, completer(command->argument_kind));
    for (const OptionSpec *option = option_specs; option->name; option++) {
        if (option->kind == VALUE_NONE || !command_takes(command, option))
            continue;
        printf("    ['%s --%s']=%s\n", command->name, option->name, completer(option->kind));
        if (option->letter)
            printf("    ['%s -%c']=%s\n", command->name, option->letter, completer(option->kind));
    }
}

static void print_completion(void)
{
    puts("# bash completion for pendulab\n# shellcheck shell=bash\n");
    puts("declare -gA _pendulab_options=(");
    for (const Command *command = commands; command->name; command++)
        print_completion_options(command);
    puts(")\n\n# What follows each command, and each option that takes a value.");
    puts("declare -gA _pendulab_values=(");
    for (const Command *command = commands; command->name; command++)
        print_completion_values(command);
    puts(")\n");
    fputs(embedded_text("src/cli/assets", "completion.bash"), stdout);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "man") == 0)
        print_man_page();
    else if (argc == 2 && strcmp(argv[1], "completion") == 0)
        print_completion();
    else
        return BAD_INPUT;
    return fflush(stdout) == 0 ? OK : FAILED;
}
