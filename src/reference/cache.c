#include "reference/cache.h"

#include <string.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"

/* Raise CACHE_FORMAT with any change to the layout, or to what the solvers give. */
enum { CACHE_FORMAT = 3, ENTRY_BYTE_LIMIT = 128 << 20 };

/* An entry is this, the final state, the curve's pieces, and a digest of all three. */
typedef struct {
    Digest key;
    char note[sizeof(Solution){0}.note];
    size_t solver, terms, pieces;
    double error, energy_error;
} Header;

static Digest key_of(const Inputs *inputs)
{
    Text text = {0};
    text_printf(&text, "%s %d %d\n%s\n", PENDULAB_VERSION, CACHE_FORMAT, inputs->goal_bits,
                inputs->request->duration);
    Overrides overrides = inputs->request->overrides;
    for (size_t i = 0; i < overrides.count; i++)
        text_printf(&text, "%zu=%s\n", overrides.items[i].symbol, overrides.items[i].text);
    text_add(&text, inputs->system->text);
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
    Curve curve = {.dim = dim, .terms = header.terms, .count = header.pieces};
    size_t final_bytes = dim * sizeof(Wide), doubles = curve.count * curve_piece_size(&curve);
    if (memcmp(header.key.hex, key->hex, sizeof key->hex) != 0 || header.solver >= SOLVED_COUNT ||
        entry->length != sizeof header + final_bytes + doubles * sizeof(double) + sizeof(Digest))
        return false;

    solution->solver = (Solver)header.solver;
    memcpy(solution->note, header.note, sizeof header.note - 1);
    solution->error = header.error;
    solution->energy_error = header.energy_error;
    memcpy(solution->final, entry->data + sizeof header, final_bytes);
    curve.pieces = duplicate(entry->data + sizeof header + final_bytes, doubles, sizeof(double));
    solution->curve = curve;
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
    text_free(&entry);
    free(path);
    return loaded;
}

static Text pack(const Solution *solution, const Digest *key, size_t dim)
{
    const Curve *curve = &solution->curve;
    Header header;
    memset(&header, 0, sizeof header); /* its padding too */
    header.key = *key;
    memcpy(header.note, solution->note, sizeof header.note);
    header.solver = solution->solver;
    header.terms = curve->terms;
    header.pieces = curve->count;
    header.error = solution->error;
    header.energy_error = solution->energy_error;

    Text entry = {0};
    text_add_bytes(&entry, &header, sizeof header);
    text_add_bytes(&entry, solution->final, dim * sizeof(Wide));
    if (curve->count > 0)
        text_add_bytes(&entry, curve->pieces,
                       curve->count * curve_piece_size(curve) * sizeof(double));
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
