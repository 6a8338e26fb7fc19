/* Ctrl-C as a flag that long loops poll, so that they stop between whole files. */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

#include <stdbool.h>

/* From now on, the first SIGINT or SIGTERM sets the flag; a second one ends the process. */
void interrupt_catch(void);
bool interrupted(void);

#endif
