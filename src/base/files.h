/* Files that are whole or absent, folders and paths. Returned strings are the caller's to free. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include <stdbool.h>
#include <stdio.h>

#include "base/status.h"
#include "base/text.h"

/* Appends the file to `out`. BAD_INPUT if it is missing, a folder, or over `limit` bytes. */
Status file_read(Text *out, const char *path, size_t limit, Error *err);

/* Written as a hidden .partial file beside PATH, and renamed only when every byte has been
 * accepted. A process's first write in a folder removes those that killed processes left there. */
typedef struct {
    FILE *stream;
    char *path, *temporary;
} AtomicFile;

Status atomic_open(AtomicFile *file, const char *path, Error *err);
/* Both release `file`. A failed commit leaves any earlier PATH as it was. */
Status atomic_commit(AtomicFile *file, Error *err);
void atomic_abandon(AtomicFile *file);
Status file_write(const char *path, const void *bytes, size_t count, Error *err);

/* A file without a name, beside the path `neighbour`: for what is too large for memory, which the
 * temporary folder may itself be. NULL, with errno, if it cannot be made. */
FILE *file_open_unnamed(const char *neighbour);

/* Locks an open file until it is closed, which marks it as in use: the lock ends with its process,
 * however that ends. False if another has it (errno is EAGAIN), or there are no locks. */
bool file_claim(int descriptor);
/* Whether the file exists, and could be claimed. */
bool file_is_unclaimed(const char *path);
/* Remove the .partial files in a folder, and the temporary folders, of killed processes. */
void remove_abandoned_files(const char *folder);
void remove_abandoned_folders(void);

bool path_exists(const char *path);
bool is_folder(const char *path);
/* Like mkdir -p. */
Status make_folders(const char *path, Error *err);
/* A new private folder under $TMPDIR, which is removed at exit if it is still there. */
Status make_temporary_folder(char **path, Error *err);
/* Visits the path of each entry whose name matches a shell pattern; none if there is no folder. */
typedef void (*Visitor)(const char *path, void *context);
void folder_visit(const char *folder, const char *pattern, Visitor visit, void *context);
/* Like rm -rf; follows no link. Only for folders that this program made. */
void remove_tree(const char *path);

/* `name` itself if it is absolute. */
char *path_join(const char *folder, const char *name);
/* For "a/b.ini": "a", and "b". */
char *path_folder(const char *path);
char *path_stem(const char *path);

/* $XDG_CACHE_HOME/pendulab, private to the user; where that cannot be had, a temporary folder
 * that is removed at exit. Borrowed; NULL if neither can be made. Entries are files KIND/DIGEST or
 * KIND/DIGEST.ENDING. Past 1 GB the least recently used go, now and then and at exit. */
const char *cache_folder(void);
/* Call after reading an entry: file systems record a read once a day at most. */
void cache_mark_used(const char *path);

#endif
