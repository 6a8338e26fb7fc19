/* The static and thread-local variables of a loaded kernel. Putting them back as they were loaded
 * makes a user's stepper forget its history, as a fresh process would. */
#ifndef BACKEND_STATICS_H
#define BACKEND_STATICS_H

#include <stdbool.h>

typedef struct Statics Statics;

/* Call it before any of the library has run. Borrows `library`, a handle from dlopen. */
Statics *statics_new(void *library);
void statics_free(Statics *statics); /* Accepts NULL. */

/* Gives whether any had changed. No other thread may be in the library. */
bool statics_reset(const Statics *statics);
/* Whether that takes longer than reading the clock. */
bool statics_are_large(const Statics *statics);

#endif
