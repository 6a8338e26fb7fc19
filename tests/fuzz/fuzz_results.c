/* The input is the files of a results folder, in the order of FILES, separated by form feeds. */
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "fuzz/fuzz.h"
#include "results/csv.h"
#include "results/format.h"
#include "results/journal.h"
#include "verdict/verdicts.h"

static const char *const FILES[] = {
    MANIFEST_FILE, RECORDS_FILE, FINDINGS_FILE, INVENTORY_FILE, "series.csv", "journal.jsonl",
};

static char *folder;

static void remove_folder(void)
{
    remove_tree(folder);
    free(folder);
}

static void unpack(const char *bytes, size_t count)
{
    Error err = {0};
    if (!folder) {
        require(make_temporary_folder(&folder, &err) == OK, "a scratch folder", err.message);
        atexit(remove_folder);
    }
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        const char *end = memchr(bytes, '\f', count);
        size_t length = end ? (size_t)(end - bytes) : count;
        char *path = path_join(folder, FILES[i]);
        require(file_write(path, bytes, length, &err) == OK, "a scratch file", err.message);
        free(path);
        bytes += length + (end != NULL);
        count -= length + (end != NULL);
    }
}

static void read_journal(const Results *results)
{
    Error err = {0};
    Journal *journal;
    Status status = journal_open(&journal, folder, &results->manifest, &err);
    require_explained(status, &err);
    for (size_t i = 0; status == OK && i < results->record_count; i++) {
        Record record;
        if (journal_get(journal, results->records[i].run, &record))
            record_free(&record);
    }
    journal_close(journal);
}

/* Whatever is accepted must be safe to judge and to write again, as merging does. */
static void use(Results *results)
{
    Error err = {0};
    read_journal(results);
    require(results_write(results, folder, &err) == OK, "results can be written", err.message);
    judge_results(results);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    unpack((const char *)data, size);
    Error err = {0};
    Results *results;
    require_explained(results_read(&results, folder, &err), &err);
    results_free(results);
    /* No mutation passes the checksums, so the readers behind them are reached without. */
    require_explained(results_peek(&results, folder, &err), &err);
    if (results)
        use(results);
    results_free(results);

    NumberTable table;
    char *path = path_join(folder, "series.csv");
    require_explained(number_table_read(&table, path, &err), &err);
    number_table_free(&table);
    free(path);
    return 0;
}
