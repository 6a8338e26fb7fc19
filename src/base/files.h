/* Files that are whole or absent, folders and paths. Returned strings are the caller's to free. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include <stdbool.h>
#include <stdio.h>

#include "base/status.h"
#include "base/text.h"

/* Appends the file to `out`. BAD_INPUT if it is missing, a folder, or over `limit` bytes. */
Status file_read(Text *out, const char *path, size_t limit, Error *err);

/* Written as PATH.XXXXXX.partial, and renamed to PATH only when every byte has been accepted. */
typedef struct {
    FILE *stream;
    char *path, *temporary;
} AtomicFile;

#define PARTIAL_SUFFIX ".partial"

Status atomic_open(AtomicFile *file, const char *path, Error *err);
/* Both release `file`. A failed commit leaves any earlier PATH as it was. */
Status atomic_commit(AtomicFile *file, Error *err);
void atomic_abandon(AtomicFile *file);
Status file_write(const char *path, const void *bytes, size_t count, Error *err);

bool path_exists(const char *path);
bool is_folder(const char *path);
/* Like mkdir -p. */
Status make_folders(const char *path, Error *err);
/* A new private folder under $TMPDIR. */
Status make_temporary_folder(char **path, Error *err);
/* Like rm -rf; follows no link. Only for folders that this program made. */
void remove_tree(const char *path);

/* `name` itself if it is absolute. */
char *path_join(const char *folder, const char *name);
/* For "a/b.ini": "a", and "b". */
char *path_folder(const char *path);
char *path_stem(const char *path);

/* $XDG_CACHE_HOME/pendulab, private to the user; where that cannot be had, a temporary folder
 * that is removed at exit. Borrowed; NULL if neither can be made. */
const char *cache_folder(void);

#endif
