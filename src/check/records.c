#include "check/records.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "check/row_times.h"
#include "experiment/names.h"
#include "study/manifest.h"

static const char *file_name(const CheckedFile *file)
{
    const char *slash = strrchr(file->trajectory.path, '/');
    return slash ? slash + 1 : file->trajectory.path;
}

const Method *claimed_method(const CheckedFile *file, const Experiment *experiment)
{
    const char *name = file_name(file);
    for (size_t length = strlen(name); length > 0; length--)
        for (const char *at = name; at[length - 1]; at++) {
            if ((at > name && isalnum((unsigned char)at[-1])) || isalnum((unsigned char)at[length]))
                continue;
            char *word = string_printf("%.*s", (int)length, at);
            const Method *method = method_find(word);
            free(word);
            if (method)
                return method;
        }
    for (size_t i = 1; i < experiment->run_count; i++)
        if (experiment->runs[i].scheme.method != experiment->runs->scheme.method)
            return NULL;
    return experiment->run_count ? experiment->runs->scheme.method : NULL;
}

bool mixes_methods(const Check *check)
{
    const Method *first = NULL;
    for (size_t i = 0; i < check->file_count; i++) {
        const Method *method = matched_method(&check->files[i].match);
        if (first && method && method != first)
            return true;
        first = first ? first : method;
    }
    return false;
}

bool spacing_follows_step(const Check *check)
{
    bool all_known = true;
    for (const CheckedFile *a = check->files; a < check->files + check->file_count; a++) {
        all_known = all_known && !isnan(a->dt);
        for (const CheckedFile *b = check->files; b < a; b++) {
            double ratio = row_spacing(&a->trajectory) / row_spacing(&b->trajectory);
            if (fabs(ratio - 1) < 0.01 || fabs(a->dt / b->dt / ratio - 1) > 0.01)
                return false;
        }
    }
    return !all_known;
}

/* Files are one program's at different steps, and so are drawn and fitted together, if their steps
 * can be compared and they end together. */
static bool is_one_series(const Check *check, double end)
{
    bool by_spacing = spacing_follows_step(check), series = check->file_count > 1;
    double widest = 0;
    for (size_t i = 0; i < check->file_count; i++)
        widest = fmax(widest, row_spacing(&check->files[i].trajectory));
    for (const CheckedFile *a = check->files; a < check->files + check->file_count; a++) {
        series = series && (by_spacing || !isnan(a->dt)) &&
                 (a->trajectory.broken_line || end - last_row_time(&a->trajectory) <= 1.5 * widest);
        for (const CheckedFile *b = check->files; b < a; b++)
            series = series && a->dt != b->dt;
    }
    return series && !mixes_methods(check);
}

/* What stands for a method in tables and sentences: a file's name, or a pattern such as sim-*.csv.
 * The caller frees it. */
static char *label_of(const Check *check, size_t index, bool series)
{
    const char *name = file_name(&check->files[index]);
    size_t shared = strlen(name);
    bool unique = true;
    for (size_t i = 0; i < check->file_count; i++) {
        const char *other = file_name(&check->files[i]);
        unique = unique && (i == index || strcmp(name, other) != 0);
        while (strncmp(name, other, shared) != 0)
            shared--;
    }
    if (!series)
        return string_copy(unique ? name : check->files[index].trajectory.path);
    /* A number is cut off whole. */
    size_t cut = shared;
    while (cut > 0 && strchr("0123456789.", name[cut - 1]))
        cut--;
    const char *ending = strrchr(file_name(check->files), '.');
    return unique ? string_printf("%.*s*%s", (int)utf8_prefix(name, cut), name,
                                  ending && isalpha((unsigned char)ending[1]) ? ending : "")
                  : string_printf("*/%s", file_name(check->files));
}

static void describe_file(Record *record, const Check *check, const CheckedFile *file,
                          bool by_spacing)
{
    const System *system = check->experiment->system;
    const Case *start = check->experiment->cases;
    const Trajectory *trajectory = &file->trajectory;
    size_t value_count = system->parameter_count + system->dim;
    record_init(record, value_count, system->dim, system->quantity_count);
    record_add_events(record, system->user_event_count);
    for (size_t i = 0; i < value_count; i++)
        record->values[i] = start->values[i].hi;
    record_set(&record->file, trajectory->path);
    record_set(&record->case_name, start->name);
    record_set(&record->note, text_get(&trajectory->notes));
    record_set(&record->precision, trajectory->is_float       ? "float"
                                   : trajectory->may_be_float ? ""
                                                              : "double");
    record->start = start->timeline.start;
    record->duration = (start->timeline.backward ? -1 : 1) * last_row_time(trajectory);
    record->dt = file->dt;
    if (isnan(file->dt) || (by_spacing && file->dt != row_spacing(trajectory))) {
        record->dt = row_spacing(trajectory);
        record_set(&record->step_name, trajectory->even.count ? "row spacing" : "mean spacing");
    }
}

Status describe_files(Check *check, double end, Error *err)
{
    Results *results = check->results;
    Manifest *manifest = &results->manifest;
    Experiment bare = *check->experiment;
    bare.run_count = bare.sweep_count = 0;
    Status status = manifest_of(manifest, &bare, (Shard){1, 1}, err);
    /* So that no run resumes from these results, or is merged with them. */
    record_set(&manifest->fingerprint, "check");
    manifest->run_count = check->file_count;
    manifest->duration = copysign(end, manifest->duration);
    APPEND(manifest->sweeps, manifest->sweep_count)->name = string_copy("");

    bool series = is_one_series(check, end), by_spacing = series && spacing_follows_step(check);
    KeyTable *names = key_table_new();
    results->records = allocate(check->file_count, sizeof *results->records);
    for (size_t i = 0; i < check->file_count; i++) {
        Record *record = &results->records[results->record_count++];
        describe_file(record, check, &check->files[i], by_spacing);
        record->index = (double)i;
        char *stem = path_stem(record->file), *identity = string_printf("%zu", i);
        free(record->run);
        free(record->method);
        record->run = unique_file_stem(names, stem, identity);
        record->method = label_of(check, series ? 0 : i, series);
        if (i == 0 || !series)
            *APPEND(manifest->methods, manifest->method_count) =
                (ManifestMethod){string_copy(record->method), string_copy("user"), 0};
        free(identity);
        free(stem);
    }
    key_table_free(names);
    return status;
}
