/* Waiting until what has been written would survive a power cut. */
#ifndef BASE_SYNC_H
#define BASE_SYNC_H

#include "base/status.h"

/* A file's contents, or the names in a folder. One that does not exist needs nothing. */
Status sync_path(const char *path, Error *err);
/* A folder and all that is in it, but for hidden files. */
Status sync_tree(const char *folder, Error *err);

#endif
