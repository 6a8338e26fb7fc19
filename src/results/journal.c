#include "results/journal.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "results/format.h"
#include "results/inventory.h"

#define JOURNAL_FILE "journal.jsonl"

struct Journal {
    const char *folder;
    const Manifest *manifest;
    char *path;
    pthread_mutex_t mutex; /* guards the rest */
    FILE *stream;          /* lines are added through its descriptor, unbuffered */
    off_t end;             /* of the last whole line */
    json_t *offsets;       /* of each run's last line, by the run's name */
};

/* NULL for a line that is damaged; *whole is false if there is no line, or a cut-off one. */
static json_t *read_line(FILE *stream, bool *whole)
{
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, stream);
    *whole = length > 0 && line[length - 1] == '\n';
    json_t *json = *whole ? json_loadb(line, (size_t)length, JSON_DECODE_INT_AS_REAL, NULL) : NULL;
    free(line);
    return json;
}

static void index_lines(Journal *journal)
{
    for (bool whole = true; whole;) {
        json_t *json = read_line(journal->stream, &whole);
        const char *run = json_string_value(json_object_get(json, "run"));
        if (run)
            json_object_set_new(journal->offsets, run, json_integer(journal->end));
        json_decref(json);
        if (whole)
            journal->end = ftello(journal->stream);
    }
}

Status journal_open(Journal **out, const char *folder, const Manifest *manifest, Error *err)
{
    Journal *journal = allocate(1, sizeof *journal);
    *journal = (Journal){.folder = folder,
                         .manifest = manifest,
                         .path = path_join(folder, JOURNAL_FILE),
                         .offsets = json_object()};
    pthread_mutex_init(&journal->mutex, NULL);
    journal->stream = fopen(journal->path, "a+be");
    if (journal->stream)
        index_lines(journal);
    if (!journal->stream || ftruncate(fileno(journal->stream), journal->end) != 0) {
        error_add(err, (Place){journal->path, 0}, "cannot write: %s", strerror(errno));
        journal_close(journal);
        *out = NULL;
        return FAILED;
    }
    *out = journal;
    return OK;
}

void journal_close(Journal *journal)
{
    if (!journal)
        return;
    if (journal->stream)
        fclose(journal->stream);
    pthread_mutex_destroy(&journal->mutex);
    json_decref(journal->offsets);
    free(journal->path);
    free(journal);
}

bool journal_is_empty(const char *folder)
{
    char *path = path_join(folder, JOURNAL_FILE);
    struct stat info;
    bool empty = stat(path, &info) != 0 || info.st_size == 0;
    free(path);
    return empty;
}

/* The digest of each data file that bears the run's name, by kind. */
static json_t *digest_files(const Journal *journal, const char *run)
{
    json_t *digests = json_object();
    for (size_t i = 0; i < DATA_KIND_COUNT; i++) {
        char *path = string_printf("%s/%s/%s.csv", journal->folder, data_kinds[i], run);
        double bytes;
        Digest digest;
        if (file_digest(path, &bytes, &digest))
            json_object_set_new(digests, data_kinds[i], json_string(digest.hex));
        free(path);
    }
    return digests;
}

static Status append(Journal *journal, const Text *line, Error *err)
{
    int descriptor = fileno(journal->stream);
    for (size_t done = 0; done < line->length;) {
        ssize_t count = write(descriptor, line->data + done, line->length - done);
        if (count < 0) {
            error_add(err, (Place){journal->path, 0}, "cannot write: %s", strerror(errno));
            if (ftruncate(descriptor, journal->end) != 0)
                journal->end += (off_t)done;
            return FAILED;
        }
        done += (size_t)count;
    }
    journal->end += (off_t)line->length;
    return OK;
}

static int add_to_text(const char *bytes, size_t count, void *text)
{
    text_add_bytes(text, bytes, count);
    return 0;
}

Status journal_put(Journal *journal, const Record *record, Error *err)
{
    json_t *json = record_to_json(record, journal->manifest);
    json_object_set_new(json, "files", digest_files(journal, record->run));
    Text line = {0};
    json_dump_callback(json, add_to_text, &line, JSON_COMPACT);
    text_add_char(&line, '\n');
    json_decref(json);

    pthread_mutex_lock(&journal->mutex);
    off_t start = journal->end;
    Status status = append(journal, &line, err);
    if (status == OK)
        json_object_set_new(journal->offsets, record->run, json_integer(start));
    pthread_mutex_unlock(&journal->mutex);
    text_free(&line);
    return status;
}

static json_t *last_line_of(Journal *journal, const char *run)
{
    pthread_mutex_lock(&journal->mutex);
    const json_t *offset = json_object_get(journal->offsets, run);
    off_t start = offset ? json_integer_value(offset) : -1;
    pthread_mutex_unlock(&journal->mutex);
    FILE *stream = start < 0 ? NULL : fopen(journal->path, "rbe");
    if (!stream)
        return NULL;
    bool whole;
    json_t *json = fseeko(stream, start, SEEK_SET) == 0 ? read_line(stream, &whole) : NULL;
    fclose(stream);
    return json;
}

bool journal_get(Journal *journal, const char *run, Record *record)
{
    json_t *json = last_line_of(journal, run);
    if (!json)
        return false;
    json_t *digests = digest_files(journal, run);
    Error ignored = {0};
    bool stored = json_equal(digests, json_object_get(json, "files")) &&
                  record_from_json(record, json, journal->manifest, (Place){0}, &ignored) == OK;
    json_decref(digests);
    json_decref(json);
    return stored;
}
