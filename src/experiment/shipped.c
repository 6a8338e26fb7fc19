#include "experiment/shipped.h"

#include <ctype.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"

static const char EXPERIMENTS_FOLDER[] = "experiments", SYSTEMS_FOLDER[] = "experiments/systems";

static const EmbeddedFile *find_shipped(const char *folder, const char *name)
{
    char *file = string_printf("%s.ini", name);
    for (char *c = file; *c; c++)
        *c = (char)(*c == '_' || *c == ' ' ? '-' : tolower((unsigned char)*c));
    const EmbeddedFile *found = NULL;
    for (size_t i = 0; i < embedded_file_count; i++)
        if (strcmp(embedded_files[i].folder, folder) == 0 &&
            strcmp(embedded_files[i].name, file) == 0)
            found = &embedded_files[i];
    free(file);
    return found;
}

const EmbeddedFile *find_shipped_experiment(const char *name)
{
    return find_shipped(EXPERIMENTS_FOLDER, name);
}

const EmbeddedFile *find_built_in_system(const char *name)
{
    return find_shipped(SYSTEMS_FOLDER, name);
}

static char *nearest_shipped(const char *folder, const char *word)
{
    char *nearest = NULL;
    Suggestion suggestion = {.word = word};
    for (size_t i = 0; i < embedded_file_count; i++) {
        if (strcmp(embedded_files[i].folder, folder) != 0)
            continue;
        char *stem = path_stem(embedded_files[i].name);
        suggestion_offer(&suggestion, stem);
        if (suggestion.best != stem) {
            free(stem);
            continue;
        }
        free(nearest);
        nearest = stem;
    }
    return nearest;
}

char *nearest_shipped_experiment(const char *word)
{
    return nearest_shipped(EXPERIMENTS_FOLDER, word);
}

char *nearest_built_in_system(const char *word)
{
    return nearest_shipped(SYSTEMS_FOLDER, word);
}
