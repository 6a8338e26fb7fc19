/* Ctrl-C as a flag that long loops poll, so that they stop between whole files. */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

#include <stdbool.h>

enum { INTERRUPT_GRACE_SECONDS = 2 };

/* From now on, the first SIGINT or SIGTERM sets the flag. The process ends at a second one, or if
 * it is still there after the grace. */
void interrupt_catch(void);
bool interrupted(void);

#endif
