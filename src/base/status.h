/* A failure is a status and a message. Only the command line prints or exits. */
#ifndef BASE_STATUS_H
#define BASE_STATUS_H

#include <stddef.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* The values are the program's exit codes. With UNMET the work was done, and an expectation or a
 * comparison failed. */
typedef enum { OK = 0, FAILED = 1, BAD_INPUT = 2, UNMET = 3, INTERRUPTED = 130 } Status;

/* Where input came from. `file` is borrowed; line 0 means the file or option as a whole. */
typedef struct {
    const char *file;
    int line;
} Place;

/* Start from {0}. Messages add up, a line each, so that all of a file's faults are reported at
 * once. */
typedef struct {
    size_t count;
    char message[16384];
} Error;

/* Adds a message, after "FILE:LINE: " unless place.file is NULL. */
void error_add(Error *err, Place place, const char *format, ...) PRINTF_LIKE(3, 4);
void error_clear(Error *err);

/* Macros, so that static analysis sees which status comes back. */
#define fail(err, status, ...) (error_add(err, (Place){0}, __VA_ARGS__), (status))
#define fail_at(err, place, ...) (error_add(err, place, __VA_ARGS__), BAD_INPUT)

#endif
