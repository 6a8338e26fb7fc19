#include "study/merge.h"

#include <string.h>

#include "base/files.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "results/store.h"
#include "study/attractor/attractor.h"
#include "study/ensemble/ensemble.h"
#include "verdict/verdicts.h"

enum { MOST_MISSING_NAMED = 20 };

typedef struct {
    Results **all; /* by shard number, once checked */
    size_t count;
} Shards;

static Status read_shards(Shards *shards, const char *const *folders, Error *err)
{
    Status worst = OK;
    for (size_t i = 0; i < shards->count; i++) {
        Status status = results_read(&shards->all[i], folders[i], err);
        worst = status > worst ? status : worst;
    }
    return worst;
}

static bool same_division(const Manifest *a, const Manifest *b)
{
    return manifest_same_experiment(a, b) && a->shard_count == b->shard_count;
}

/* The first shard of the most common kind, so that the odd one out is the one that gets named. */
static const Results *typical_shard(const Shards *shards)
{
    size_t best = 0, best_votes = 0;
    for (size_t i = 0; i < shards->count && 2 * best_votes <= shards->count; i++) {
        size_t votes = 0;
        for (size_t j = 0; j < shards->count; j++)
            votes += same_division(&shards->all[i]->manifest, &shards->all[j]->manifest);
        if (votes > best_votes) {
            best = i;
            best_votes = votes;
        }
    }
    return shards->all[best];
}

static Status check_none_foreign(const Shards *shards, Error *err)
{
    const Results *typical = typical_shard(shards);
    Status status = OK;
    for (size_t i = 0; i < shards->count; i++) {
        const Manifest *manifest = &shards->all[i]->manifest;
        Place place = {shards->all[i]->folder, 0};
        if (!manifest_same_experiment(manifest, &typical->manifest))
            status = fail_at(err, place, "foreign shard: its experiment differs from that of %s",
                             typical->folder);
        else if (!same_division(manifest, &typical->manifest))
            status = fail_at(err, place, "foreign shard: it is %d/%d, but %s is one of %d",
                             manifest->shard, manifest->shard_count, typical->folder,
                             typical->manifest.shard_count);
        else if (!expectations_equal(manifest->expectations, manifest->expectation_count,
                                     typical->manifest.expectations,
                                     typical->manifest.expectation_count))
            status = fail_at(err, place,
                             "its [expect] sections differ from those of %s\n"
                             "  Run the outdated shard again with --resume, which keeps its runs.",
                             typical->folder);
    }
    return status;
}

static int by_shard_number(const void *a, const void *b)
{
    return (*(Results *const *)a)->manifest.shard - (*(Results *const *)b)->manifest.shard;
}

/* The shards are sorted. */
static Status check_none_missing(const Shards *shards, Error *err)
{
    int total = shards->all[0]->manifest.shard_count, missing = 0;
    Text names = {0};
    size_t next = 0;
    for (int number = 1; number <= total && missing <= MOST_MISSING_NAMED; number++) {
        while (next < shards->count && shards->all[next]->manifest.shard < number)
            next++;
        if (next < shards->count && shards->all[next]->manifest.shard == number)
            continue;
        text_separate(&names, ", ");
        if (++missing <= MOST_MISSING_NAMED)
            text_printf(&names, "%d/%d", number, total);
        else
            text_add(&names, "and more");
    }
    if (missing)
        error_add(err, (Place){shards->all[0]->manifest.name, 0},
                  "missing shard%s %s\n  Name every shard's folder; `pendulab run --shard I/N "
                  "--resume` makes or finishes one.",
                  missing > 1 ? "s" : "", text_get(&names));
    text_free(&names);
    return missing ? BAD_INPUT : OK;
}

static Status sort_and_check(Shards *shards, Error *err)
{
    Status status = check_none_foreign(shards, err);
    if (status != OK)
        return status;
    qsort(shards->all, shards->count, sizeof *shards->all, by_shard_number);
    for (size_t i = 1; i < shards->count; i++) {
        const Results *shard = shards->all[i], *previous = shards->all[i - 1];
        if (shard->manifest.shard == previous->manifest.shard)
            status =
                fail_at(err, ((Place){shard->folder, 0}), "shard %d/%d is given twice, also as %s",
                        shard->manifest.shard, shard->manifest.shard_count, previous->folder);
    }
    const char *name = shards->all[0]->manifest.name;
    if (!name[0] || strchr(name, '/') || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        status = fail(err, BAD_INPUT, "%s/manifest.json: damaged: \"%s\" cannot name a folder",
                      shards->all[0]->folder, name);
    return check_none_missing(shards, err) == OK ? status : BAD_INPUT;
}

/* Adds `other` to a list of different texts, and says whether it was new. */
static bool add_different(char **list, const char *other)
{
    char *padded = string_printf("; %s; ", *list), *item = string_printf("; %s; ", other);
    bool different = other[0] && !strstr(padded, item);
    free(item);
    free(padded);
    if (different) {
        char *longer = string_printf("%s%s%s", *list, (*list)[0] ? "; " : "", other);
        free(*list);
        *list = longer;
    }
    return different;
}

/* Takes over the first shard's manifest, and makes it name all that is behind the numbers. */
static Manifest join_manifests(const Shards *shards, Text *warnings)
{
    Manifest joined = shards->all[0]->manifest;
    shards->all[0]->manifest = (Manifest){.fma = joined.fma, .shard = 1};
    joined.shard = joined.shard_count = 1;
    bool cpus_differ = false, tools_differ = false, figures_differ = false;
    for (size_t i = 1; i < shards->count; i++) {
        const Manifest *other = &shards->all[i]->manifest;
        figures_differ |= strcmp(joined.experiment, other->experiment) != 0;
        cpus_differ |= add_different(&joined.cpu, other->cpu);
        tools_differ |= add_different(&joined.version, other->version);
        tools_differ |= add_different(&joined.compiler, other->compiler);
        tools_differ |= add_different(&joined.flags, other->flags);
        tools_differ |= add_different(&joined.gsl, other->gsl);
        tools_differ |= add_different(&joined.mpfr, other->mpfr);
    }
    if (cpus_differ)
        text_printf(warnings,
                    "warning: the shards ran on different CPUs (%s); times from different CPUs "
                    "are not ranked against each other\n",
                    joined.cpu);
    if (tools_differ)
        text_add(warnings, "warning: the shards ran with different versions, compilers or flags, "
                           "which manifest.json lists; their times may not be comparable\n");
    if (figures_differ)
        text_add(warnings, "warning: the shards' files differ in sections that decide no result; "
                           "the [figure] sections of shard 1 are drawn\n");
    return joined;
}

/* A finding, so that it reaches the report too. */
static void warn_if_fma_differs(Results *merged, const Shards *shards, Text *warnings)
{
    const Results *first = shards->all[0], *other = NULL;
    for (size_t i = 1; i < shards->count && !other; i++)
        if (shards->all[i]->manifest.fma != first->manifest.fma)
            other = shards->all[i];
    if (!other)
        return;
    const Results *with = first->manifest.fma ? first : other;
    const Results *without = first->manifest.fma ? other : first;
    char *sentence = string_printf(
        "The shards differ in FMA support (shard %d has it, and shard %d does not), so their runs "
        "round differently from those of one machine.",
        with->manifest.shard, without->manifest.shard);
    text_printf(warnings, "warning: %s\n", sentence);
    APPEND(merged->findings, merged->finding_count)->sentence = NULL;
    memmove(merged->findings + 1, merged->findings,
            (merged->finding_count - 1) * sizeof *merged->findings);
    merged->findings[0] = finding_new("mixed-fma", true);
    Finding *finding = merged->findings;
    record_set(&finding->sentence, sentence);
    *APPEND(finding->numbers, finding->number_count) =
        (FindingNumber){string_copy("shard_with"), with->manifest.shard};
    *APPEND(finding->numbers, finding->number_count) =
        (FindingNumber){string_copy("shard_without"), without->manifest.shard};
    free(sentence);
}

/* One run's records, from the shards that took part in it. */
typedef struct {
    const Record **records;
    const char **folders;
    size_t count;
} RunParts;

/* Each shard's records are in the plan's order; next[i] is the first of shard i not yet taken. */
static RunParts take_parts(const Shards *shards, size_t *next, size_t index)
{
    RunParts parts = {0};
    size_t folder_count = 0;
    for (size_t i = 0; i < shards->count; i++) {
        const Results *shard = shards->all[i];
        if (next[i] == shard->record_count || shard->records[next[i]].index != (double)index)
            continue;
        const Record *record = &shard->records[next[i]++];
        *APPEND(parts.records, parts.count) = record;
        *APPEND(parts.folders, folder_count) = shard->folder;
    }
    return parts;
}

static Status join_ensemble(Record *joined, const Manifest *manifest, const RunParts *parts,
                            Store *store, Error *err)
{
    EnsembleFiles *all = allocate(parts->count + 1, sizeof *all), *whole = all + parts->count;
    for (size_t i = 0; i < parts->count; i++)
        all[i] =
            (EnsembleFiles){string_printf("%s/ensembles/%s.csv", parts->folders[i], joined->run),
                            string_printf("%s/events/%s.csv", parts->folders[i], joined->run)};
    whole->members = store_data_path(store, "ensembles", joined->run);
    whole->events = manifest->event_count ? store_data_path(store, "events", joined->run) : NULL;
    Status status = ensemble_join(joined, manifest, *whole, parts->records, all, parts->count, err);
    for (size_t i = 0; i <= parts->count; i++) {
        free(all[i].members);
        free(all[i].events);
    }
    free(all);
    return status;
}

static Status join_run(Results *merged, const RunParts *parts, size_t shard_count, Store *store,
                       Error *err)
{
    const Manifest *manifest = &merged->manifest;
    bool ensemble = parts->count && manifest_ensemble(manifest, parts->records[0]);
    if (parts->count == 0 || parts->count != (ensemble ? shard_count : 1))
        return fail_at(err, ((Place){manifest->name, 0}),
                       "the shards do not fit together: run %zu is in %zu of them\n"
                       "  Run them all with one version of pendulab.",
                       merged->record_count + 1, parts->count);
    Record *joined = APPEND(merged->records, merged->record_count);
    record_copy(joined, parts->records[0], manifest->parameter_count + manifest->dim,
                manifest->dim);
    return ensemble ? join_ensemble(joined, manifest, parts, store, err) : OK;
}

static Status join_runs(Results *merged, const Shards *shards, Store *store, Error *err)
{
    size_t *next = allocate(shards->count, sizeof *next);
    Status status = OK;
    for (size_t index = 0; status == OK && index < merged->manifest.run_count; index++) {
        RunParts parts = take_parts(shards, next, index);
        status = join_run(merged, &parts, shards->count, store, err);
        free(parts.folders);
        free(parts.records);
    }
    free(next);
    return status;
}

static Status write_merged(Results *merged, const Shards *shards, Text *warnings, Error *err)
{
    Store *store;
    Status status = store_open(&store, merged->folder, &merged->manifest, false, err);
    if (status == OK)
        status = join_runs(merged, shards, store, err);
    /* The joined ensembles are in place by now, so no shard's part of one is taken. */
    for (size_t i = 0; status == OK && i < shards->count; i++)
        status = interrupted() ? INTERRUPTED : store_take_files(store, shards->all[i]->folder, err);
    if (status == OK)
        status = read_thresholds(merged, store, err);
    if (status == OK) {
        judge_results(merged);
        warn_if_fma_differs(merged, shards, warnings);
        status = store_finish(store, merged, err);
    }
    store_close(store);
    return status;
}

Status study_merge(Results **out, const char *const *folders, size_t count, const char *root,
                   Text *warnings, Error *err)
{
    Shards shards = {allocate(count, sizeof *shards.all), count};
    Results *merged = allocate(1, sizeof *merged);
    Status status = read_shards(&shards, folders, err);
    if (status == OK)
        status = sort_and_check(&shards, err);
    if (status == OK) {
        merged->manifest = join_manifests(&shards, warnings);
        merged->folder = path_join(root, merged->manifest.name);
        status = write_merged(merged, &shards, warnings, err);
    }
    for (size_t i = 0; i < count; i++)
        results_free(shards.all[i]);
    free(shards.all);
    if (status != OK)
        results_free(merged);
    *out = status == OK ? merged : NULL;
    return status;
}
