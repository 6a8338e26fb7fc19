/* A results folder on disk: its lock, and how new results replace earlier ones.
 *
 * New results grow in STAGING_FOLDER. Once whole, that is renamed to INCOMING_FOLDER, and from then
 * on they count: the earlier files are removed and the new ones moved in, the manifest last. Every
 * step of that can be repeated, so whoever next takes the lock finishes an interrupted swap. */
#ifndef RESULTS_FOLDER_H
#define RESULTS_FOLDER_H

#include <stdbool.h>

#include "base/status.h"

#define LOCK_FILE ".lock"
#define STAGING_FOLDER ".unfinished"
#define INCOMING_FOLDER ".incoming"
#define REPORT_FILE "report.html"
#define TABLES_FOLDER "tables"

bool exists_in(const char *folder, const char *name);

typedef struct FolderLock FolderLock;

/* Keeps other processes out of an existing folder, or says which one has it. The lock ends with its
 * process, however that ends. */
Status folder_lock(FolderLock **out, const char *folder, Error *err);
void folder_unlock(FolderLock *lock); /* Accepts NULL. */

/* The rest need the lock. */

/* Replaces the folder's results with the staged ones, which must be whole and on the disk. */
Status folder_swap_in(const char *folder, Error *err);

/* Removes each of the figures, scripts, tables and report that pendulab listed as written, unless
 * `keep` (may be NULL) wants it. Names are relative to the folder. False if there is no list. */
bool folder_prune_figures(const char *folder, bool (*keep)(void *context, const char *name),
                          void *context);
/* Whether this one is listed, and is there. */
bool folder_has_figure(const char *folder, const char *name);
/* Removes them all, and their list. */
void folder_remove_figures(const char *folder);

#endif
