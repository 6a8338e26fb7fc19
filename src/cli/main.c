#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#include <gsl/gsl_errno.h>

#include "base/interrupt.h"
#include "cli/table.h"
#include "cli/terminal.h"

static bool is_help_option(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool asks_for_help(char *const *words, size_t count)
{
    for (size_t i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (is_help_option(words[i]))
            return true;
    return false;
}

static Status unknown_command(const char *name, Error *err)
{
    Suggestion suggestion = {.word = name};
    for (const Command *command = commands; command->name; command++)
        suggestion_offer(&suggestion, command->name);
    if (suggestion.best)
        return fail(err, BAD_INPUT, "pendulab: unknown command \"%s\"; did you mean \"%s\"?", name,
                    suggestion.best);
    return fail(err, BAD_INPUT,
                "pendulab: unknown command \"%s\"\n"
                "  The command comes first; `pendulab --help` lists them.",
                name);
}

/* `words` follow the program's name. */
static Status dispatch(char *const *words, size_t count, Error *err)
{
    if (count == 0)
        return fail(err, BAD_INPUT,
                    "Usage: pendulab COMMAND [OPTIONS] ARGUMENTS\n"
                    "  Try `pendulab run simple`; `pendulab --help` lists the commands.");
    if (strcmp(words[0], "--version") == 0) {
        puts("pendulab " PENDULAB_VERSION);
        return OK;
    }
    bool help_first = is_help_option(words[0]) || strcmp(words[0], "help") == 0;
    if (help_first && count == 1) {
        print_overview();
        return OK;
    }
    const char *name = words[help_first ? 1 : 0];
    const Command *command = command_find(name);
    if (!command)
        return unknown_command(name, err);
    if (help_first || asks_for_help(words, count)) {
        print_command_help(command);
        return OK;
    }
    Options options;
    Status status = options_parse(&options, command, words + 1, count - 1, err);
    if (status == OK)
        status = command->run(&options, err);
    options_free(&options);
    return status;
}

/* A reader that closes its pipe early, as `head` does, has lost nothing that it wanted. */
static bool output_was_lost(void)
{
    struct stat info;
    bool piped = fstat(fileno(stdout), &info) == 0 && S_ISFIFO(info.st_mode);
    return (fflush(stdout) != 0 || ferror(stdout)) && !piped;
}

int main(int argc, char **argv)
{
    gsl_set_error_handler_off();
    interrupt_catch();
    /* A closed pipe or a limit on file size is then a failed write, not the end of the work. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    Error err = {0};
    Status status = dispatch(argv + 1, argc > 0 ? (size_t)argc - 1 : 0, &err);
    progress_bar_clear();
    if (output_was_lost() && status == OK)
        status = fail(&err, FAILED, "pendulab: cannot write the output");
    if (status != OK && interrupted())
        status = INTERRUPTED;
    if (status != OK)
        print_message(STYLE_ERROR,
                      err.count || status != INTERRUPTED ? err.message : "Interrupted.");
    return status;
}
