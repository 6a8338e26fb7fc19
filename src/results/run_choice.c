#include "results/run_choice.h"

#include <string.h>

#include "base/memory.h"
#include "results/expectation.h"

static bool lists_share_word(const char *list, const char *other)
{
    char *words = string_copy(other), *rest = words;
    bool shared = false;
    for (char *word; !shared && (word = strsep(&rest, "\n"));)
        shared = word_list_has(list, word);
    free(words);
    return shared;
}

/* Another program's file is in no sweep, and is not left out for that. */
bool run_is_chosen(RunChoice choice, const Record *run)
{
    return (!*choice.sweeps || *run->file || word_list_has(choice.sweeps, run->sweep)) &&
           (!*choice.methods || word_list_has(choice.methods, run->method) ||
            lists_share_word(choice.methods, run->file_methods));
}
