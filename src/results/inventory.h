/* checksums.csv: the files that make up a set of results, with their sizes and digests. It tells
 * damaged files from whole ones, and pendulab's files from the user's. */
#ifndef RESULTS_INVENTORY_H
#define RESULTS_INVENTORY_H

#include <stdbool.h>

#include "base/hash.h"
#include "base/status.h"

/* The folders of data files. */
enum { DATA_KIND_COUNT = 8 };
extern const char *const data_kinds[DATA_KIND_COUNT];

/* Whether a name has the form KIND/NAME.csv. */
bool is_data_file(const char *name);

/* The files that every set of results has, beside the manifest and the inventory. */
enum { TABLE_FILE_COUNT = 4 };
extern const char *const table_files[TABLE_FILE_COUNT];

typedef struct {
    char *name; /* relative to the results folder */
    double bytes;
    Digest digest;
} InventoryEntry;

/* Sorted by name. Start from {0}. */
typedef struct {
    InventoryEntry *entries;
    size_t count;
} Inventory;

/* Lists and digests the tables and data files that are in `folder`, and writes the list there. */
Status inventory_take(Inventory *inventory, const char *folder, Error *err);
/* On failure, *inventory holds the rows before the fault. The caller frees it either way. */
Status inventory_read(Inventory *inventory, const char *folder, Error *err);
void inventory_free(Inventory *inventory);
/* NULL if it is not listed. */
const InventoryEntry *inventory_find(const Inventory *inventory, const char *name);

/* BAD_INPUT says how the file differs from its entry. */
Status inventory_check(const InventoryEntry *entry, const char *folder, Error *err);

/* False, with errno set, if the file cannot be read. */
bool file_digest(const char *path, double *bytes, Digest *digest);

/* Whether a name from a list is relative and free of "..". */
bool name_stays_inside(const char *name);

#endif
