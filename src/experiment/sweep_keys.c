#include "experiment/sweep_keys.h"

#include <string.h>
#include <strings.h>

#include "experiment/number_list.h"
#include "experiment/reader.h"
#include "results/columns.h"

static const char *const fixed_keys[KEY_COUNT] = {
    "methods", "dt",      "tolerance", "abs_tolerance", "precision", "summation",
    "events",  "figures", "max_step",  "stabilise",     "lyapunov",
};

static const char SYMBOL_PREFIX[] = "param.", OPTION_PREFIX[] = "option.";

static const char *without(const char *prefix, const char *key)
{
    size_t length = strlen(prefix);
    return strncasecmp(key, prefix, length) == 0 ? key + length : key;
}

static int fixed_key(const char *key)
{
    for (int i = 0; i < KEY_COUNT; i++)
        if (strcasecmp(key, fixed_keys[i]) == 0)
            return i;
    return -1;
}

static bool outranks_symbols(const char *key)
{
    return fixed_key(key) >= 0 && fixed_key(key) < KEY_MAX_STEP;
}

/* A symbol may also go by its name in --set. */
static const char *symbol_part(const char *key)
{
    return without(SYMBOL_PREFIX, without("parameters.", without("initial.", key)));
}

int sweep_key_meaning(const System *system, const char *key)
{
    int symbol =
        system && !outranks_symbols(key) ? system_find_symbol(system, symbol_part(key)) : -1;
    return symbol < 0 ? fixed_key(without(OPTION_PREFIX, key)) : KEY_COUNT + symbol;
}

void report_unknown_sweep_key(const System *system, const ConfigEntry *entry, Error *err)
{
    Suggestion suggestion = {.word = symbol_part(entry->key)};
    const Symbol *element = system ? system_first_element(system, suggestion.word) : NULL;
    if (element) {
        error_add(err, entry->place,
                  "'%s' is not one of the elements, such as %s; to vary them all, sweep a "
                  "parameter that they use",
                  entry->key, element->name);
        return;
    }
    for (size_t i = 0; i < KEY_COUNT; i++)
        suggestion_offer(&suggestion, fixed_keys[i]);
    for (size_t i = 0; system && i < system->parameter_count + system->dim; i++)
        if (!system->symbols[i].hidden)
            suggestion_offer(&suggestion, system->symbols[i].name);
    if (!suggestion.best && strcasecmp(entry->key, "tol") == 0)
        suggestion.best = fixed_keys[KEY_TOLERANCE];
    /* Without a system, the key may well be one of its symbols: then its list can be checked. */
    if (system || (suggestion.best && strlen(suggestion.best) > strlen("dt"))) {
        report_unknown(err, entry->place, "key", suggestion,
                       "a sweep takes methods, dt, tolerance, abs_tolerance, max_step, precision, "
                       "summation, events, stabilise, lyapunov, figures, and the system's "
                       "parameters and states");
        return;
    }
    NumberList list;
    number_list_read(&list, entry, UNIT_ANY, err);
    number_list_free(&list);
}

char *symbol_column(const Symbol *symbol)
{
    const char *name = symbol->name;
    bool clashes = outranks_symbols(name) || column_is_reserved(name);
    return string_printf("%s%s", clashes ? SYMBOL_PREFIX : "", name);
}
