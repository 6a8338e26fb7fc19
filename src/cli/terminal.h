/* Messages, colour and the progress bar. Tables go to stdout, and all of this to stderr. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

#include "base/progress.h"
#include "base/status.h"

typedef enum { STYLE_PLAIN, STYLE_HEADING, STYLE_WARNING, STYLE_ERROR } Style;

/* Styled only on a terminal, and not under NO_COLOR. Control characters in `text`, other than
 * newlines and tabs, are replaced, since it may come from a user's file. */
void print_styled(FILE *stream, Style style, const char *text);

/* Prints to stdout, after `first` and wrapped beneath its end. */
void print_wrapped(const char *first, Style style, const char *text);

/* Whole lines on stderr, clear of the progress bar. Empty text prints nothing. */
void print_message(Style style, const char *text);

/* A bar with the time left. It shows only if stderr is a terminal, and not if `quiet`. */
Progress progress_bar(bool quiet);
/* Call before printing anything else. */
void progress_bar_clear(void);

/* The columns that UTF-8 text takes. */
size_t display_width(const char *text);

/* Such as "48.2 µs" or "3.1 min", or "" for NaN. */
typedef struct {
    char text[24];
} DurationText;

DurationText duration_text(double seconds);

#endif
