#include "base/embedded.h"

#include <string.h>

const char *embedded_text(const char *folder, const char *name)
{
    for (const EmbeddedFile *file = embedded_files; file < embedded_files + embedded_file_count;
         file++)
        if (strcmp(file->folder, folder) == 0 && strcmp(file->name, name) == 0)
            return file->text;
    return NULL;
}
