#include "support/sample_results.h"

#include "base/files.h"
#include "base/memory.h"

static void add_symbol(Manifest *manifest, size_t index, const char *name, bool swept)
{
    manifest->symbols[index] =
        (ManifestSymbol){string_copy(name), string_copy(name), string_copy("m"), swept};
}

Results *sample_results(const char *fingerprint, size_t count)
{
    Results *results = allocate(1, sizeof *results);
    results->manifest = (Manifest){
        .name = string_copy("sample"),
        .fingerprint = string_copy(fingerprint),
        .run_count = count,
        .shard = 1,
        .shard_count = 1,
        .symbols = allocate(2, sizeof(ManifestSymbol)),
        .parameter_count = 1,
        .dim = 1,
    };
    *APPEND(results->manifest.quantities, results->manifest.quantity_count) =
        (ManifestQuantity){string_copy("energy"), string_copy("J"), .defined = false};
    add_symbol(&results->manifest, 0, "l", true);
    add_symbol(&results->manifest, 1, "x", false);
    for (size_t i = 0; i < count; i++) {
        Record *record = APPEND(results->records, results->record_count);
        record_init(record, 2, 1, 1);
        free(record->run);
        record->run = string_printf("%s%zu", fingerprint, i);
        record->index = (double)i;
        record->values[0] = 0.5 + (double)i;
    }
    return results;
}

Status sample_put(Store *store, const Results *results, size_t index, Error *err)
{
    const Record *record = &results->records[index];
    char *path = store_data_path(store, "series", record->run);
    Text series = {0};
    text_printf(&series, "%s\n1\n", record->run);
    Status status = file_write(path, series.data, series.length, err);
    text_free(&series);
    free(path);
    return status == OK ? store_put(store, record, err) : status;
}

Status sample_write(const char *folder, const Results *results, Error *err)
{
    Store *store;
    Status status = store_open(&store, folder, &results->manifest, false, err);
    for (size_t i = 0; status == OK && i < results->record_count; i++)
        status = sample_put(store, results, i, err);
    if (status == OK)
        status = store_finish(store, results, err);
    store_close(store);
    return status;
}
