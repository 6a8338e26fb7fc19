/* A finding while it is written. A number or a run gets into the sentence only through a `cite`
 * function, which also puts it into the finding's data. They give text by value, so that a sentence
 * is one format string. */
#ifndef VERDICT_STATEMENT_H
#define VERDICT_STATEMENT_H

#include "verdict/judge.h"
#include "verdict/wording.h"

typedef struct {
    Judge *judge;
    const Record *subject;
    size_t quantity;
    Finding finding;
    Text text;
    bool *included; /* by record */
} Statement;

typedef struct {
    char text[256];
} Label;

/* Adds a code to the run's warnings, unless it is there. */
void record_warn(Record *record, const char *code);

Statement statement_new(Judge *judge, const char *kind, bool warning, const Record *subject);
/* One that is about a quantity. */
Statement statement_on(Judge *judge, size_t quantity, const char *kind, bool warning,
                       const Record *subject);
/* Makes the code "NAME-KIND", such as "energy-bounded". */
void statement_code_by_quantity(Statement *statement);
/* Counts a run among those that the finding is about. */
void statement_include(Statement *statement, const Record *run);
/* Ends the sentence with a full stop. Findings keep the order they are finished in. */
void statement_finish(Statement *statement);
/* Releases one that is not wanted after all. */
void statement_abandon(Statement *statement);

void say(Statement *statement, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds ". The same goes for N other runs", if `total` is more than one. */
void say_others(Statement *statement, size_t total);
const char *quantity_name(const Statement *statement);

/* Names the figure that the report draws for the subject's case, if it draws one for that case. */
void show_in_figure(Statement *statement, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same for the figure of the quantity's error. */
void show_in_error_figure(Statement *statement);

/* A number's key is `name` if it belongs to the subject or to no run, and else "RUN:name". */
void cite_silently(Statement *statement, const Record *run, const char *name, double value);
NumberText cite_digits(Statement *statement, const Record *run, const char *name, double value,
                       int digits);
/* To two digits, to three, and in full. */
NumberText cite(Statement *statement, const Record *run, const char *name, double value);
NumberText cite_closely(Statement *statement, const Record *run, const char *name, double value);
NumberText cite_count(Statement *statement, const Record *run, const char *name, double count);
/* The user's own t at an elapsed time of the run, which it places to so many digits. */
NumberText cite_time(Statement *statement, const Record *run, const char *name, double elapsed,
                     int digits);
/* The size of a value, in the quantity's unit: "0.17 J". */
Label cite_amount(Statement *statement, const Record *run, const char *name, double value);
/* "35% of its range". */
Label cite_path_error(Statement *statement, const Record *run);
/* "1%". */
Label cite_trusted_share(Statement *statement);

/* "rk4", with whatever tells it from the study's other runs: "rk4 (float, l = 0.5)". */
Label cite_method(Statement *statement, const Record *run);
/* The same for a list, whose runs are all included. */
Label cite_list(Statement *statement, const StepList *list);
/* "dt = 0.01" or "tolerance 1e-9". Alone among these, it does not include the run. */
Label cite_setting(Statement *statement, const Record *run);
/* Both: "rk4 at dt = 0.01". */
Label cite_run(Statement *statement, const Record *run);

#endif
