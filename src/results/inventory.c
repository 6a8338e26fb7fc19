#include "results/inventory.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include "base/memory.h"
#include "results/csv.h"
#include "results/format.h"

const char *const data_kinds[DATA_KIND_COUNT] = {"series", "closeups", "truth",     "ensembles",
                                                 "events", "lyapunov", "stability", "accurate"};
const char *const table_files[TABLE_FILE_COUNT] = {RECORDS_FILE, FINDINGS_FILE, SUMMARY_FILE,
                                                   ORDERS_FILE};
static const char *const columns[] = {"file", "bytes", "xxh128"};

bool file_digest(const char *path, double *bytes, Digest *digest)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    char block[65536];
    *bytes = 0;
    for (size_t count; (count = fread(block, 1, sizeof block, stream)) > 0; *bytes += count)
        XXH3_128bits_update(state, block, count);
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    snprintf(digest->hex, sizeof digest->hex, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    XXH3_freeState(state);
    int cause = ferror(stream) ? errno : 0;
    fclose(stream);
    errno = cause;
    return cause == 0;
}

bool name_stays_inside(const char *name)
{
    return name[0] && name[0] != '/' && strcmp(name, "..") != 0 && !starts_with(name, "../") &&
           !strstr(name, "/../") && !ends_with(name, "/..");
}

bool is_data_file(const char *name)
{
    for (size_t i = 0; i < DATA_KIND_COUNT; i++)
        if (starts_with(name, data_kinds[i]) && strrchr(name, '/') == name + strlen(data_kinds[i]))
            return ends_with(name, ".csv");
    return false;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const InventoryEntry *)a)->name, ((const InventoryEntry *)b)->name);
}

static void sort(Inventory *inventory)
{
    if (inventory->count)
        qsort(inventory->entries, inventory->count, sizeof *inventory->entries, by_name);
}

const InventoryEntry *inventory_find(const Inventory *inventory, const char *name)
{
    InventoryEntry key = {.name = (char *)name};
    if (!inventory->count)
        return NULL;
    return bsearch(&key, inventory->entries, inventory->count, sizeof key, by_name);
}

static void list_data_files(Inventory *inventory, const char *folder, const char *kind)
{
    char *path = path_join(folder, kind);
    DIR *listing = opendir(path);
    free(path);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (ends_with(entry->d_name, ".csv"))
            APPEND(inventory->entries, inventory->count)->name = path_join(kind, entry->d_name);
    closedir(listing);
}

static Status write_inventory(const Inventory *inventory, const char *folder, Error *err)
{
    char *path = path_join(folder, INVENTORY_FILE);
    CsvWriter csv;
    Status status = csv_open(&csv, path, err);
    free(path);
    if (status != OK)
        return status;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        csv_text(&csv, columns[i]);
    csv_end_row(&csv);
    for (size_t i = 0; i < inventory->count; i++) {
        csv_text(&csv, inventory->entries[i].name);
        csv_number(&csv, inventory->entries[i].bytes);
        csv_text(&csv, inventory->entries[i].digest.hex);
        csv_end_row(&csv);
    }
    return atomic_commit(&csv.file, err);
}

Status inventory_take(Inventory *inventory, const char *folder, Error *err)
{
    for (size_t i = 0; i < TABLE_FILE_COUNT; i++)
        APPEND(inventory->entries, inventory->count)->name = string_copy(table_files[i]);
    for (size_t i = 0; i < DATA_KIND_COUNT; i++)
        list_data_files(inventory, folder, data_kinds[i]);
    sort(inventory);
    Status status = OK;
    for (size_t i = 0; status == OK && i < inventory->count; i++) {
        InventoryEntry *entry = &inventory->entries[i];
        char *path = path_join(folder, entry->name);
        if (!file_digest(path, &entry->bytes, &entry->digest))
            status = fail(err, FAILED, "%s: cannot read: %s", path, strerror(errno));
        free(path);
    }
    return status == OK ? write_inventory(inventory, folder, err) : status;
}

static Status read_entries(Inventory *inventory, CsvReader *reader, const char *path, Error *err)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (csv_column(reader, columns[i]) != (int)i)
            return fail_at(err, ((Place){path, 1}), "damaged: no column \"%s\"", columns[i]);
    for (int line = 2;; line++) {
        bool more;
        Status status = csv_next_row(reader, &more, err);
        if (!more)
            return status;
        const char *name = csv_field(reader, 0);
        if (!name_stays_inside(name))
            return fail_at(err, ((Place){path, line}),
                           "damaged: \"%s\" is outside the results folder", name);
        InventoryEntry *entry = APPEND(inventory->entries, inventory->count);
        entry->name = string_copy(name);
        entry->bytes = strtod(csv_field(reader, 1), NULL);
        snprintf(entry->digest.hex, sizeof entry->digest.hex, "%s", csv_field(reader, 2));
    }
}

Status inventory_read(Inventory *inventory, const char *folder, Error *err)
{
    char *path = path_join(folder, INVENTORY_FILE);
    CsvReader *reader;
    Status status = csv_reader_open(&reader, path, err);
    if (status == OK)
        status = read_entries(inventory, reader, path, err);
    sort(inventory);
    for (size_t i = 0; status == OK && i < TABLE_FILE_COUNT; i++)
        if (!inventory_find(inventory, table_files[i]))
            status = fail_at(err, ((Place){path, 0}), "damaged: %s is not listed", table_files[i]);
    csv_reader_close(reader);
    free(path);
    return status;
}

void inventory_free(Inventory *inventory)
{
    for (size_t i = 0; i < inventory->count; i++)
        free(inventory->entries[i].name);
    free(inventory->entries);
    *inventory = (Inventory){0};
}

Status inventory_check(const InventoryEntry *entry, const char *folder, Error *err)
{
    char *path = path_join(folder, entry->name);
    Place place = {path, 0};
    double bytes;
    Digest digest;
    Status status = OK;
    if (!file_digest(path, &bytes, &digest))
        status = fail_at(err, place, "cannot read: %s", strerror(errno));
    else if (bytes < entry->bytes)
        status = fail_at(err, place, "damaged: cut off at %.0f of %.0f bytes", bytes, entry->bytes);
    else if (strcmp(digest.hex, entry->digest.hex) != 0)
        status = fail_at(err, place, "damaged: it has changed since it was written");
    free(path);
    return status;
}
