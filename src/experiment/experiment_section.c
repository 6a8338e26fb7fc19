#include "experiment/experiment_section.h"

#include <strings.h>

#include "base/memory.h"
#include "experiment/number_list.h"
#include "experiment/reader.h"
#include "experiment/sweep_keys.h"

enum { DEFAULT_SAMPLES = 2000, DEFAULT_TIME_LIMIT = 60 };

static void read_title(Experiment *experiment, const ConfigEntry *entry, Error *err)
{
    (void)err;
    experiment->title = *entry->value ? string_copy(entry->value) : NULL;
}

static void read_samples(Experiment *experiment, const ConfigEntry *entry, Error *err)
{
    read_count(&experiment->samples, entry->value, "samples", 2, EXPERIMENT_SAMPLE_LIMIT,
               entry->place, err);
}

static void read_time_limit(Experiment *experiment, const ConfigEntry *entry, Error *err)
{
    Wide limit;
    if (constant_wide(&limit, entry->value, UNIT_TIME, entry->place, err) != OK)
        return;
    if (limit.hi > 0)
        experiment->time_limit = limit.hi;
    else
        error_add(err, entry->place, "%s must be positive, got %s", entry->key,
                  number_text(limit.hi).text);
}

static void read_math(Experiment *experiment, const ConfigEntry *entry, Error *err)
{
    experiment->libm = strcasecmp(entry->value, "libm") == 0;
    if (!experiment->libm && strcasecmp(entry->value, "inline") != 0)
        report_unknown(err, entry->place, "math", (Suggestion){.word = entry->value},
                       "write inline or libm");
}

static void read_reference(Experiment *experiment, const ConfigEntry *entry, Error *err)
{
    experiment->skips_references = strcasecmp(entry->value, "none") == 0;
    if (!experiment->skips_references && strcasecmp(entry->value, "auto") != 0)
        report_unknown(err, entry->place, "reference", (Suggestion){.word = entry->value},
                       "write auto or none");
}

/* Those with no function are read once there is a system. */
static const struct {
    const char *key;
    void (*read)(Experiment *experiment, const ConfigEntry *entry, Error *err);
} experiment_keys[] = {
    {"title", read_title},     {"system", NULL},
    {"start", NULL},           {"duration", NULL},
    {"samples", read_samples}, {"time_limit", read_time_limit},
    {"math", read_math},       {"reference", read_reference},
};

static void read_experiment_entry(Experiment *experiment, const ConfigEntry *entry, Error *err)
{
    Suggestion suggestion = {.word = entry->key};
    for (size_t i = 0; i < COUNT_OF(experiment_keys); i++) {
        if (strcasecmp(entry->key, experiment_keys[i].key) == 0) {
            if (experiment_keys[i].read)
                experiment_keys[i].read(experiment, entry, err);
            return;
        }
        suggestion_offer(&suggestion, experiment_keys[i].key);
    }
    report_unknown(err, entry->place, "key", suggestion,
                   sweep_key_meaning(NULL, entry->key) >= 0
                       ? "it belongs under [sweep NAME]"
                       : "[experiment] takes title, system, start, duration, samples, time_limit, "
                         "math and reference");
}

void read_experiment_section(Experiment *experiment, Error *err)
{
    const ConfigSection *section = config_section(experiment->config, "experiment");
    experiment->samples = DEFAULT_SAMPLES;
    experiment->time_limit = DEFAULT_TIME_LIMIT;
    for (size_t i = 0; section && i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i], *first = config_entry(section, entry->key);
        if (first == entry)
            read_experiment_entry(experiment, entry, err);
        else
            report_duplicate(err, entry, first);
    }
    if (!experiment->title)
        experiment->title = string_copy(experiment->name);
}
