#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <gsl/gsl_errno.h>

#include "base/files.h"
#include "base/interrupt.h"
#include "cli/answer.h"
#include "cli/table.h"
#include "cli/terminal.h"

static bool is_help_option(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool has_option(char *const *words, size_t count, const char *option)
{
    for (size_t i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (strcmp(words[i], option) == 0)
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

static void say_still_working(const char *what)
{
    char *message = string_printf("Still %s ...", what);
    print_message(STYLE_PLAIN, message);
    free(message);
}

static Status run_command(const Command *command, const Options *options, Error *err)
{
    if (!options->quiet)
        waits_listen(say_still_working);
    remove_abandoned_folders();
    return command->run(options, err);
}

/* `words` follow the program's name. Sets *answer if they ask for one. */
static Status dispatch(char *const *words, size_t count, json_t **answer, Error *err)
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
    if (help_first || has_option(words, count, "--help") || has_option(words, count, "-h")) {
        print_command_help(command);
        return OK;
    }
    /* Before parsing, so that a usage error is a document too. */
    if (command->fills_answer && has_option(words, count, "--json"))
        *answer = answer_begin();
    Options options;
    Status status = options_parse(&options, command, words + 1, count - 1, err);
    options.answer = *answer;
    if (status == OK)
        status = run_command(command, &options, err);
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
    signal(SIGCHLD, SIG_DFL); /* if it is inherited as ignored, no child has an exit status */

    Error err = {0};
    json_t *answer = NULL;
    Status status = dispatch(argv + 1, argc > 0 ? (size_t)argc - 1 : 0, &answer, &err);
    progress_bar_clear();
    if (status != OK && interrupted())
        status = INTERRUPTED;
    if (status == INTERRUPTED && !err.count)
        error_add(&err, (Place){0}, "Interrupted.");
    bool lost = answer ? !answer_finish(answer, status, err.message) : output_was_lost();
    if (lost && (status == OK || status == UNMET))
        status = fail(&err, FAILED, "pendulab: cannot write the output");
    if (status != OK)
        print_message(STYLE_ERROR, err.message);
    return status;
}
