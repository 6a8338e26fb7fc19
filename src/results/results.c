#include "results/format.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "results/folder.h"
#include "results/inventory.h"

enum { MOST_FAULTS_SHOWN = 5 };

static const Field order_fields[] = {
    {MEMBER(OrderFit, record), FIELD_SIZE, FIELD_REQUIRED},
    {MEMBER(OrderFit, stated_order), FIELD_NUMBER, 0},
    {MEMBER(OrderFit, observed_order), FIELD_NUMBER, 0},
    {MEMBER(OrderFit, dt_min), FIELD_NUMBER, 0},
    {MEMBER(OrderFit, dt_max), FIELD_NUMBER, 0},
    {MEMBER(OrderFit, constant), FIELD_NUMBER, 0},
    {MEMBER(OrderFit, round_off_dt), FIELD_NUMBER, 0},
    {MEMBER(OrderFit, path_order), FIELD_NUMBER, 0},
    {MEMBER(OrderFit, verdict), FIELD_TEXT, 0},
    {0},
};

static const Field threshold_fields[] = {
    {MEMBER(Threshold, record), FIELD_SIZE, FIELD_REQUIRED},
    {MEMBER(Threshold, event), FIELD_SIZE, FIELD_REQUIRED},
    {MEMBER(Threshold, symbol), FIELD_SIZE, FIELD_REQUIRED},
    {MEMBER(Threshold, accurate), FIELD_FLAG, 0},
    {MEMBER(Threshold, cycle_below), FIELD_INT, 0},
    {MEMBER(Threshold, cycle_above), FIELD_INT, 0},
    {MEMBER(Threshold, low), FIELD_NUMBER, FIELD_REQUIRED},
    {MEMBER(Threshold, high), FIELD_NUMBER, FIELD_REQUIRED},
    {0},
};

int threshold_cycle(const Threshold *threshold)
{
    int below = threshold->cycle_below, above = threshold->cycle_above;
    return above == NO_CYCLE || (below != NO_CYCLE && below < above) ? below : above;
}

bool threshold_doubles(const Threshold *threshold)
{
    return (double)threshold->cycle_below + threshold->cycle_above ==
           3.0 * threshold_cycle(threshold);
}

static const Field finding_fields[] = {
    {MEMBER(Finding, code), FIELD_TEXT, 0},
    {MEMBER(Finding, kind), FIELD_TEXT, 0},
    {MEMBER(Finding, quantity), FIELD_TEXT, 0},
    {MEMBER(Finding, sentence), FIELD_TEXT, FIELD_REQUIRED},
    {MEMBER(Finding, warning), FIELD_FLAG, 0},
    {0},
};

Finding finding_new(const char *kind, bool warning)
{
    Finding finding = {.figure = string_copy("")};
    fields_init(finding_fields, &finding);
    record_set(&finding.code, kind);
    record_set(&finding.kind, kind);
    finding.warning = warning;
    return finding;
}

void finding_free(Finding *finding)
{
    fields_free(finding_fields, finding);
    strings_free(finding->runs, finding->run_count);
    for (size_t i = 0; i < finding->number_count; i++)
        free(finding->numbers[i].name);
    free(finding->numbers);
    free(finding->figure);
}

static json_t *finding_to_json(const Finding *finding)
{
    json_t *json = fields_to_json(finding_fields, finding, json_object());
    json_t *runs = json_array(), *numbers = json_object();
    for (size_t i = 0; i < finding->run_count; i++)
        json_array_append_new(runs, json_string(finding->runs[i]));
    for (size_t i = 0; i < finding->number_count; i++)
        json_object_set_new(numbers, finding->numbers[i].name,
                            number_to_json(finding->numbers[i].value));
    json_object_set_new(json, "runs", runs);
    json_object_set_new(json, "numbers", numbers);
    json_object_set_new(json, "figure",
                        finding->figure[0] ? json_string(finding->figure) : json_null());
    return json;
}

static Status finding_from_json(Finding *finding, const json_t *json, Place place, Error *err)
{
    *finding = finding_new("", false);
    bool sound = true;
    size_t index;
    const char *name;
    json_t *item;
    json_array_foreach(json_object_get(json, "runs"), index, item)
    {
        sound = sound && json_is_string(item);
        *APPEND(finding->runs, finding->run_count) = string_copy(json_string_value(item));
    }
    json_object_foreach(json_object_get(json, "numbers"), name, item)
    {
        FindingNumber *number = APPEND(finding->numbers, finding->number_count);
        number->name = string_copy(name);
        sound = sound && number_from_json(&number->value, item);
    }
    record_set(&finding->figure, json_string_value(json_object_get(json, "figure")));
    if (!sound)
        return fail_at(err, place, "damaged: a finding's runs or numbers are of the wrong type");
    return fields_from_json(finding_fields, finding, json, place, err);
}

char *results_span(const Results *results)
{
    const Record *first = results->records;
    if (results->record_count == 0)
        return string_printf("lasting %g", fabs(results->manifest.duration));
    for (const Record *run = first + 1; run < first + results->record_count; run++)
        if (run->start != first->start || run->duration != first->duration)
            return string_printf("%sover times that %s", first->duration < 0 ? "backward " : "",
                                 first->file[0] ? "differ" : "follow the sweep");
    bool stopped = false;
    for (const Record *run = first; run < first + results->record_count; run++)
        stopped |= record_is_stopped(run);
    char *span = timeline_span(record_timeline(first), fabs(first->duration));
    char *whole = string_printf("%s%s", span, stopped ? " or until stopped by an event" : "");
    free(span);
    return whole;
}

const ManifestSweep *results_grid(const Results *results, const Record *run)
{
    const ManifestSweep *sweep = manifest_ensemble(&results->manifest, run);
    if (!sweep)
        return NULL;
    size_t index = (size_t)(sweep - results->manifest.sweeps);
    return sweep->grid_back <= index ? sweep - sweep->grid_back : sweep;
}

void results_free(Results *results)
{
    if (!results)
        return;
    for (size_t i = 0; i < results->record_count; i++)
        record_free(&results->records[i]);
    free(results->records);
    items_free(order_fields, results->orders, results->order_count, sizeof *results->orders);
    for (size_t i = 0; i < results->finding_count; i++)
        finding_free(&results->findings[i]);
    free(results->findings);
    free(results->thresholds);
    manifest_free(&results->manifest);
    free(results->folder);
    free(results);
}

static Status records_write(const Results *results, const char *path, Error *err)
{
    AtomicFile file;
    Status status = atomic_open(&file, path, err);
    if (status != OK)
        return status;
    for (size_t i = 0; i < results->record_count; i++) {
        json_t *json = record_to_json(&results->records[i], &results->manifest);
        json_dumpf(json, file.stream, JSON_COMPACT);
        fputc('\n', file.stream);
        json_decref(json);
    }
    return atomic_commit(&file, err);
}

static json_t *verdicts_to_json(const Results *results)
{
    json_t *findings = json_array();
    for (size_t i = 0; i < results->finding_count; i++)
        json_array_append_new(findings, finding_to_json(&results->findings[i]));
    json_t *orders =
        items_to_json(order_fields, results->orders, results->order_count, sizeof *results->orders);
    json_t *json = json_pack("{s:o, s:o}", "findings", findings, "orders", orders);
    if (results->threshold_count)
        json_object_set_new(json, "thresholds",
                            items_to_json(threshold_fields, results->thresholds,
                                          results->threshold_count, sizeof *results->thresholds));
    return json;
}

static Status findings_write(const Results *results, const char *path, Error *err)
{
    return json_write_file(path, verdicts_to_json(results), err);
}

json_t *results_to_json(const Results *results)
{
    json_t *json = verdicts_to_json(results), *runs = json_array();
    for (size_t i = 0; i < results->record_count; i++)
        json_array_append_new(runs, record_to_json(&results->records[i], &results->manifest));
    json_object_set_new(json, "runs", runs);
    return json;
}

Status results_write(const Results *results, const char *folder, Error *err)
{
    static const struct {
        const char *name;
        Status (*write)(const Results *results, const char *path, Error *err);
    } files[] = {
        {RECORDS_FILE, records_write},
        {FINDINGS_FILE, findings_write},
        {SUMMARY_FILE, summary_write},
        {ORDERS_FILE, orders_write},
    };
    Status status = OK;
    for (size_t i = 0; status == OK && i < COUNT_OF(files); i++) {
        char *path = path_join(folder, files[i].name);
        status = files[i].write(results, path, err);
        free(path);
    }
    return status;
}

static Status add_record(Results *results, const char *line, size_t length, Place place, Error *err)
{
    json_t *json;
    Record record;
    Status status = json_parse_object(&json, line, length, place, err);
    if (status == OK)
        status = record_from_json(&record, json, &results->manifest, place, err);
    if (status == OK)
        *APPEND(results->records, results->record_count) = record;
    json_decref(json);
    return status;
}

static Status records_read(Results *results, const char *path, Error *err)
{
    Place place = {path, 0};
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return fail_at(err, place, "cannot read: %s", strerror(errno));
    char *line = NULL;
    size_t capacity = 0;
    Status status = OK;
    for (ssize_t length; status == OK && (length = getline(&line, &capacity, stream)) > 0;) {
        place.line++;
        status = add_record(results, line, (size_t)length, place, err);
    }
    if (status == OK && ferror(stream))
        status = fail_at(err, place, "cannot read: %s", strerror(errno));
    free(line);
    fclose(stream);
    return status;
}

static Status thresholds_read(Results *results, const json_t *json, Place place, Error *err)
{
    const Manifest *manifest = &results->manifest;
    void *items = NULL;
    Status status = items_from_json(threshold_fields, &items, &results->threshold_count,
                                    sizeof *results->thresholds, json, "thresholds", place, err);
    results->thresholds = items;
    for (size_t i = 0; status == OK && i < results->threshold_count; i++) {
        const Threshold *threshold = &results->thresholds[i];
        if (threshold->record >= results->record_count ||
            threshold->event >= manifest->event_count ||
            threshold->symbol >= manifest->parameter_count + manifest->dim)
            status = fail_at(err, place, "damaged: a threshold belongs to no run or event");
    }
    return status;
}

static Status findings_read(Results *results, const char *path, Error *err)
{
    Place place = {path, 0};
    json_t *json;
    void *orders = NULL;
    Status status = json_read_file(&json, path, err);
    const json_t *findings = json_object_get(json, "findings");
    if (status == OK && !json_is_array(findings))
        status = fail_at(err, place, "damaged: the list \"findings\" is missing");
    for (size_t i = 0; status == OK && i < json_array_size(findings); i++)
        status = finding_from_json(APPEND(results->findings, results->finding_count),
                                   json_array_get(findings, i), place, err);
    if (status == OK)
        status = items_from_json(order_fields, &orders, &results->order_count,
                                 sizeof *results->orders, json, "orders", place, err);
    results->orders = orders;
    for (size_t i = 0; status == OK && i < results->order_count; i++)
        if (results->orders[i].record >= results->record_count)
            status = fail_at(err, place, "damaged: an order belongs to no run in " RECORDS_FILE);
    if (status == OK && json_object_get(json, "thresholds"))
        status = thresholds_read(results, json, place, err);
    json_decref(json);
    return status;
}

static Status check_files(const char *folder, Error *err)
{
    Inventory inventory = {0};
    size_t faults = inventory_read(&inventory, folder, err) != OK;
    for (size_t i = 0; i < inventory.count && faults < MOST_FAULTS_SHOWN; i++)
        faults += inventory_check(&inventory.entries[i], folder, err) != OK;
    inventory_free(&inventory);
    if (faults)
        return fail(err, BAD_INPUT,
                    "  Run the experiment again with --resume, which redoes what is damaged.");
    return OK;
}

/* Finishes an interrupted swap, and says what a folder without a manifest is. */
static Status check_finished(const char *folder, Error *err)
{
    Place place = {folder, 0};
    if (!is_folder(folder))
        return fail_at(err, place, "%s",
                       path_exists(folder) ? "not a results folder, but a file" : "no such folder");
    Status status = OK;
    if (exists_in(folder, INCOMING_FOLDER)) {
        FolderLock *lock;
        status = folder_lock(&lock, folder, err);
        folder_unlock(lock);
    }
    if (status != OK || exists_in(folder, MANIFEST_FILE))
        return status;
    if (exists_in(folder, STAGING_FOLDER))
        return fail_at(err, place,
                       "the run has not finished, so there is no " MANIFEST_FILE "\n"
                       "  If it was stopped, repeat its command with --resume.");
    return fail_at(err, place,
                   "not a results folder: it has no " MANIFEST_FILE "\n"
                   "  Name a folder that `pendulab run` wrote, such as results/simple.");
}

static Status read_folder(Results **out, const char *folder, bool verify, Error *err)
{
    Results *results = allocate(1, sizeof *results);
    results->folder = string_copy(folder);
    char *records = path_join(folder, RECORDS_FILE), *findings = path_join(folder, FINDINGS_FILE);
    Status status = check_finished(folder, err);
    if (status == OK)
        status = manifest_read(&results->manifest, folder, err);
    if (status == OK && verify)
        status = check_files(folder, err);
    if (status == OK)
        status = records_read(results, records, err);
    if (status == OK)
        status = findings_read(results, findings, err);
    free(records);
    free(findings);
    if (status != OK)
        results_free(results);
    *out = status == OK ? results : NULL;
    return status;
}

Status results_read(Results **out, const char *folder, Error *err)
{
    return read_folder(out, folder, true, err);
}

Status results_peek(Results **out, const char *folder, Error *err)
{
    return read_folder(out, folder, false, err);
}
