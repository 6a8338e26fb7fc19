#include "compare/pairs.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "experiment/names.h"
#include "verdict/reading.h"

static char *name_key(const Manifest *manifest, const Record *run)
{
    (void)manifest;
    return string_copy(run->run);
}

static char *settings_key(const Manifest *manifest, const Record *run)
{
    Text key = {0};
    text_printf(&key, "%s\n%s %s %s %s %a %a %a %a %a", run->method, run->precision, run->summation,
                run->events, run->stabilise, run->dt, run->tolerance, run->abs_tolerance,
                run->max_step, run->members);
    for (size_t i = 0; i < manifest->parameter_count + manifest->dim; i++)
        text_printf(&key, " %a", run->values[i]);
    return text_take(&key);
}

/* Pairs the runs that are still single and have the same key. */
static void pair_by(RunPairs *pairs, bool *taken, char *(*key_of)(const Manifest *, const Record *))
{
    const Results *new = pairs->new;
    KeyTable *table = key_table_new();
    for (size_t i = 0; i < new->record_count; i++) {
        char *key = key_of(&new->manifest, &new->records[i]);
        if (!taken[i])
            key_table_claim(table, key, i);
        free(key);
    }
    for (RunPair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        char *key = key_of(&pairs->old->manifest, pair->old);
        size_t found = key_table_claim(table, key, new->record_count);
        if (!pair->new &&found < new->record_count && !taken[found]) {
            taken[found] = true;
            pair->new = &new->records[found];
        }
        free(key);
    }
    key_table_free(table);
}

static size_t *match_symbols(const Manifest *old, const Manifest *new)
{
    size_t *places = allocate(old->parameter_count + old->dim, sizeof *places);
    for (size_t i = 0; i < old->parameter_count + old->dim; i++) {
        places[i] = SIZE_MAX;
        for (size_t k = 0; k < new->parameter_count + new->dim; k++)
            if ((i < old->parameter_count) == (k < new->parameter_count) &&
                strcmp(old->symbols[i].name, new->symbols[k].name) == 0)
                places[i] = k;
    }
    return places;
}

RunPairs run_pairs_new(const Results *old, const Results *new)
{
    RunPairs pairs = {old, new, .symbols = match_symbols(&old->manifest, &new->manifest)};
    const OrderFit **old_fits = fits_by_record(old), **new_fits = fits_by_record(new);
    bool *taken = allocate(new->record_count, sizeof *taken);
    for (size_t i = 0; i < old->record_count; i++)
        *APPEND(pairs.items, pairs.count) = (RunPair){&old->records[i], .old_fit = old_fits[i]};
    pair_by(&pairs, taken, name_key);
    pair_by(&pairs, taken, settings_key);
    for (size_t i = 0; i < new->record_count; i++)
        if (!taken[i])
            APPEND(pairs.items, pairs.count)->new = &new->records[i];
    for (size_t i = 0; i < pairs.count; i++)
        if (pairs.items[i].new)
            pairs.items[i].new_fit = new_fits[pairs.items[i].new - new->records];
    free(taken);
    free(old_fits);
    free(new_fits);
    return pairs;
}

void run_pairs_free(RunPairs *pairs)
{
    free(pairs->items);
    free(pairs->symbols);
}

double final_distance(const RunPairs *pairs, const RunPair *pair)
{
    const Manifest *old = &pairs->old->manifest, *new = &pairs->new->manifest;
    double distance = NAN;
    for (size_t i = 0; i < old->dim; i++) {
        size_t place = pairs->symbols[old->parameter_count + i];
        if (place == SIZE_MAX)
            return NAN;
        distance = fmax(distance,
                        fabs(pair->old->final[i] - pair->new->final[place - new->parameter_count]));
    }
    return distance;
}

double state_size(const Record *run, size_t dim)
{
    double size = fmax(run->state_range, 0);
    for (size_t i = 0; i < dim; i++)
        size = fmax(size, fabs(run->final[i]));
    return size;
}
