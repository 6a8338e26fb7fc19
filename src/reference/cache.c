#include "reference/cache.h"

#include <string.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "expr/subgraph.h"

/* Raise CACHE_FORMAT with any change to the layout, or to what the solvers give. */
enum { CACHE_FORMAT = 12, ENTRY_BYTE_LIMIT = 128 << 20 };

/* An entry is this, the final state, the uncertainties, the dense output's pieces, the firings
 * and their values, and a digest of all that. */
typedef struct {
    Digest key;
    Solution solution; /* without its pointers */
} Header;

/* The system's text says nothing of its start, which matters to more digits than a double has. */
static void add_timeline(Text *key, const Inputs *inputs)
{
    const System *system = inputs->system;
    Subgraph start = subgraph_of(system->graph, &system->start, 1);
    text_add(key, system->backward ? "backward from" : "from");
    for (size_t i = 0; i < start.count; i++) {
        const ExprNode *node = graph_node(system->graph, start.nodes[i]);
        text_printf(key, " %d", (int)node->op);
        if (node->op == OP_NUMBER)
            text_printf(key, "=%s", node->number);
        else
            text_printf(key, "#%u", (unsigned)node->index);
        for (int k = 0; k < op_arity(node->op); k++)
            text_printf(key, ",%zu", subgraph_index(&start, node->operand[k]));
    }
    text_add_char(key, '\n');
    free(start.nodes);
}

static Digest key_of(const Inputs *inputs)
{
    Text text = {0};
    text_printf(&text, "%s %d %d\n%s\n", PENDULAB_VERSION, CACHE_FORMAT, inputs->goal_bits,
                inputs->request->duration);
    if (inputs->system->shifted)
        add_timeline(&text, inputs);
    Overrides overrides = inputs->request->overrides;
    for (size_t i = 0; i < overrides.count; i++)
        text_printf(&text, "%zu=%s\n", overrides.items[i].symbol, overrides.items[i].text);
    text_add(&text, inputs->system->text);
    const LookupTable *table;
    for (size_t i = 0; (table = graph_table(inputs->system->graph, i)); i++)
        text_printf(&text, "\n%s %s", digest_of(table->x, table->count * sizeof(double)).hex,
                    digest_of(table->y, table->count * sizeof(double)).hex);
    Digest key = digest_of(text.data, text.length);
    text_free(&text);
    return key;
}

/* NULL without a cache. The caller frees it. */
static char *entry_path(const Digest *key)
{
    const char *root = cache_folder();
    return root ? string_printf("%s/references/%s", root, key->hex) : NULL;
}

static bool is_intact(const Text *entry)
{
    if (entry->length < sizeof(Header) + sizeof(Digest))
        return false;
    size_t length = entry->length - sizeof(Digest);
    Digest digest = digest_of(entry->data, length);
    return memcmp(digest.hex, entry->data + length, sizeof digest.hex) == 0;
}

static bool unpack(Solution *solution, const Text *entry, const Digest *key, size_t dim)
{
    Header header;
    memcpy(&header, entry->data, sizeof header);
    const DenseOutput *dense = &header.solution.dense;
    size_t doubles = dense->count * dense_piece_size(dense);
    const TrueFirings *firings = &header.solution.firings;
    size_t fired_doubles = firings->count * firings_width(firings);
    size_t bytes = dim * sizeof(Wide) + (dim + doubles + fired_doubles) * sizeof(double) +
                   firings->count * sizeof(TrueFiring);
    if (memcmp(header.key.hex, key->hex, sizeof key->hex) != 0 ||
        header.solution.solver >= SOLVED_COUNT ||
        entry->length != sizeof header + bytes + sizeof(Digest))
        return false;

    const char *final = entry->data + sizeof header, *uncertainties = final + dim * sizeof(Wide);
    solution_free(solution);
    *solution = header.solution;
    solution->note[sizeof solution->note - 1] = '\0';
    solution->final = duplicate(final, dim, sizeof(Wide));
    solution->uncertainties = duplicate(uncertainties, dim, sizeof(double));
    solution->dense.pieces =
        duplicate(uncertainties + dim * sizeof(double), doubles, sizeof(double));
    const char *items = uncertainties + (dim + doubles) * sizeof(double);
    solution->firings.items = duplicate(items, firings->count, sizeof(TrueFiring));
    solution->firings.values =
        duplicate(items + firings->count * sizeof(TrueFiring), fired_doubles, sizeof(double));
    return true;
}

bool solution_load(Solution *solution, const Inputs *inputs)
{
    Digest key = key_of(inputs);
    char *path = entry_path(&key);
    Text entry = {0};
    Error ignored = {0};
    bool loaded = path && file_read(&entry, path, ENTRY_BYTE_LIMIT, &ignored) == OK &&
                  is_intact(&entry) && unpack(solution, &entry, &key, inputs->system->dim);
    if (loaded)
        cache_mark_used(path);
    text_free(&entry);
    free(path);
    return loaded;
}

static Text pack(const Solution *solution, const Digest *key, size_t dim)
{
    const DenseOutput *dense = &solution->dense;
    Header header;
    memset(&header, 0, sizeof header); /* its padding too */
    header.key = *key;
    header.solution = *solution;
    header.solution.final = NULL;
    header.solution.uncertainties = header.solution.dense.pieces = NULL;
    header.solution.firings.items = NULL;
    header.solution.firings.values = NULL;

    Text entry = {0};
    text_add_bytes(&entry, &header, sizeof header);
    text_add_bytes(&entry, solution->final, dim * sizeof(Wide));
    text_add_bytes(&entry, solution->uncertainties, dim * sizeof(double));
    if (dense->count > 0)
        text_add_bytes(&entry, dense->pieces,
                       dense->count * dense_piece_size(dense) * sizeof(double));
    const TrueFirings *firings = &solution->firings;
    if (firings->count > 0) {
        text_add_bytes(&entry, firings->items, firings->count * sizeof(TrueFiring));
        text_add_bytes(&entry, firings->values,
                       firings->count * firings_width(firings) * sizeof(double));
    }
    Digest digest = digest_of(entry.data, entry.length);
    text_add_bytes(&entry, digest.hex, sizeof digest.hex);
    return entry;
}

void solution_save(const Solution *solution, const Inputs *inputs)
{
    Digest key = key_of(inputs);
    char *path = entry_path(&key);
    if (!path)
        return;
    char *folder = path_folder(path);
    Text entry = pack(solution, &key, inputs->system->dim);
    Error ignored = {0};
    if (make_folders(folder, &ignored) == OK)
        file_write(path, entry.data, entry.length, &ignored);
    text_free(&entry);
    free(folder);
    free(path);
}
