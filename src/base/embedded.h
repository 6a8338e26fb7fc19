/* Source files built into the program; src/meson.build names their folders. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *folder; /* such as "experiments/systems" */
    const char *name;   /* such as "simple.ini"; sorted within a folder */
    const char *text;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[];
extern const size_t embedded_file_count;

/* NULL if there is no such file. */
const char *embedded_text(const char *folder, const char *name);

#endif
