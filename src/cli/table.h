/* The commands and options as data: parsing, --help, the man page and completion all read it. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "cli/command.h"

/* What an option's value, or a command's argument, is. */
typedef enum {
    VALUE_NONE,
    VALUE_TEXT,
    VALUE_FILE,
    VALUE_FOLDER,
    VALUE_EXPERIMENT, /* a file, or the name of a shipped experiment */
    VALUE_SYSTEM,     /* a file, or the name of a built-in system */
    VALUE_METHODS,
    VALUE_LIST_TOPIC,
    VALUE_SETTING,
    VALUE_STEPPER,
    VALUE_JOBS,
    VALUE_POSITIVE,
    VALUE_FACTOR,
    VALUE_FORMATS,
    VALUE_SHARD,
    VALUE_KIND_COUNT
} ValueKind;

typedef struct {
    const char *name; /* after "--" */
    char letter;      /* after "-", or 0 */
    ValueKind kind;
    const char *placeholder; /* for its value in help; NULL with VALUE_NONE */
    size_t offset;           /* of its member in Options */
    const char *help;
    const char *listed_as; /* in Command.options, for a second meaning of a name; else NULL */
} OptionSpec;

enum { MOST_EXAMPLES = 5 };

typedef struct {
    const char *name;
    Status (*run)(const Options *options, Error *err);
    const char *arguments; /* as in a usage line; "..." at the end allows several */
    const char *options;   /* their names, separated by spaces */
    const char *summary;   /* a phrase */
    const char *description;
    const char *examples[MOST_EXAMPLES]; /* each without the leading "pendulab " */
    ValueKind argument_kind;
    bool fills_answer; /* under --json: see answer.h */
} Command;

/* Both end with {0}. */
extern const OptionSpec option_specs[];
extern const Command commands[];

typedef struct {
    Status status;
    const char *meaning;
} ExitStatus;

extern const ExitStatus exit_statuses[]; /* ends with a NULL meaning */

/* NULL if there is none. */
const Command *command_find(const char *name);
bool command_takes(const Command *command, const OptionSpec *option);

/* Parses the words after the command's name, which it borrows. The caller frees `options`, on
 * failure too. */
Status options_parse(Options *options, const Command *command, char *const *words, size_t count,
                     Error *err);
void options_free(Options *options);

void print_overview(void);
void print_command_help(const Command *command);

#endif
