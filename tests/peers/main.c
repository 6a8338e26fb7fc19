/* Times pendulab beside other libraries, and prints the ratios as Markdown. Start it with ./run. */
#include <dlfcn.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/toolchain.h"
#include "base/files.h"
#include "base/parallel.h"
#include "search.h"
#include "subject.h"
#include "survey.h"

static const char USAGE[] =
    "usage: tests/peers/run build/tests/peers/peers [OPTION...] [ROW...]\n"
    "  ROW             a group (double), a variant (typed, 1e-7), one row (double/typed), or\n"
    "                  survey for those in the geometric means; default: all\n"
    "  --peers LIST    some of gsl,boost,arkode,heyoka,gsl_stiff,cvode\n"
    "  --methods LIST  pendulab's contenders; default: those that tend to win\n"
    "  --all           a line for every method that came near its library's best\n";

static const struct {
    const char *file, *title;
} known_peers[PEER_COUNT] = {
    [PEER_GSL] = {"gsl", "GSL"},
    [PEER_BOOST] = {"boost", "Boost.odeint"},
    [PEER_ARKODE] = {"arkode", "ARKODE"},
    [PEER_HEYOKA] = {"heyoka", "heyoka"},
    [PEER_GSL_STIFF] = {"gsl_stiff", "GSL, stiff"},
    [PEER_CVODE] = {"cvode", "CVODE"},
};

typedef struct {
    const char *peer_list, *method_list;
    bool all;
    Peer subject, two_cores;
    const Peer *peers[PEER_COUNT]; /* NULL if skipped */
    Survey surveys[PEER_COUNT];
    Text wrong;
    int targets, met;
} Benchmark;

/* heyoka goes first, as it brings a newer C++ library than the others would. */
static Status load_peers(Benchmark *benchmark, const char *program, Error *err)
{
    char *folder = path_folder(program);
    Status status = OK;
    for (int id = PEER_COUNT - 1; id >= 0; id--) {
        if (!list_has(benchmark->peer_list, known_peers[id].file))
            continue;
        char *path = string_printf("%s/%s.so", folder, known_peers[id].file);
        void *library = dlopen(path, RTLD_NOW);
        const Peer *peer = library ? dlsym(library, "pendulab_peer") : NULL;
        if (peer)
            printf("- %s %s\n", known_peers[id].title, peer->version);
        else if (path_exists(path))
            status = fail(err, FAILED, "%s", dlerror());
        else
            printf("- %s: skipped; scripts/install-peers installs it\n", known_peers[id].title);
        benchmark->peers[id] = peer;
        free(path);
    }
    free(folder);
    return status;
}

/* All but the target. `ours` is NULL for pendulab's own lines, or if it has no result. */
static void print_entry(const Contest *contest, const char *title, const Entry *entry,
                        const Entry *ours)
{
    printf("| %s | %s | %s | ", contest->row->name, title, entry->method->name);
    printf(entry->method->fixed_step ? "%.0f steps" : "tolerance %.1e", entry->setting);
    if (contest->row->stiff)
        printf(", absolute %.1e", entry->setting * entry->method->abs_share);
    printf(" | %.1e | ", entry->error);
    double seconds = entry->seconds / contest->count;
    if (contest->row->rk4_steps)
        printf("%.1f ns a step", 1e9 * seconds / contest->row->rk4_steps);
    else
        printf("%.1f µs%s", 1e6 * seconds, contest->work.ensemble ? " a member" : "");
    if (ours)
        printf(" | %.2f× | ", entry->seconds / ours->seconds);
    else
        printf(" | | ");
}

static void print_library(Benchmark *benchmark, const Contest *contest, const Entries *entries,
                          const Peer *peer, const char *title, const Entry *ours, double target)
{
    const Entry *best = fastest(entries, peer);
    if (!best) {
        printf("| %s | %s | no safe setting | | | | | |\n", contest->row->name, title);
        return;
    }
    print_entry(contest, title, best, ours);
    double ratio = ours ? best->seconds / ours->seconds : 0;
    if (target > 0) {
        printf("%g×: %s ", target, ratio >= target ? "met" : "**missed**");
        benchmark->targets++;
        benchmark->met += ratio >= target;
    }
    puts("|");
    for (size_t i = 0; benchmark->all && i < entries->count; i++)
        if (entries->items[i].peer == peer && &entries->items[i] != best) {
            print_entry(contest, title, &entries->items[i], ours);
            puts("|");
        }
}

/* A single run to a given error is open to all that suit it; the other rows name
 * their rivals. */
static bool takes_part(const Benchmark *benchmark, const Row *row, PeerId id)
{
    const Peer *peer = benchmark->peers[id];
    bool open = !(row->rk4_steps || row->members || row->stiff);
    return peer && (row->targets[id] > 0 || (open && peer->methods[0].abs_share == 0));
}

static void enter(Benchmark *benchmark, Entries *entries, const Contest *contest, const Peer *peer,
                  const char *title)
{
    char *prefix = string_printf("- %s: %s", contest->row->name, title);
    search(entries, contest, peer, prefix, &benchmark->wrong);
    free(prefix);
}

static Status compare(Benchmark *benchmark, const Contest *contest, Error *err)
{
    const Row *row = contest->row;
    const Peer *subject = row->two_core_target ? &benchmark->two_cores : &benchmark->subject;
    Entries entries = {0};
    enter(benchmark, &entries, contest, subject, "pendulab");
    if (row->two_core_target)
        enter(benchmark, &entries, contest, &benchmark->subject, "pendulab");
    for (PeerId id = 0; id < PEER_COUNT; id++)
        if (takes_part(benchmark, row, id))
            enter(benchmark, &entries, contest, benchmark->peers[id], known_peers[id].title);

    Status status = time_entries(&entries, contest, err);
    if (status == OK) {
        const Entry *ours = fastest(&entries, subject);
        print_library(benchmark, contest, &entries, subject, "**pendulab**", NULL, 0);
        if (row->two_core_target)
            print_library(benchmark, contest, &entries, &benchmark->subject, "pendulab on one core",
                          ours, row->two_core_target);
        for (PeerId id = 0; id < PEER_COUNT; id++)
            if (takes_part(benchmark, row, id)) {
                const Peer *peer = benchmark->peers[id];
                print_library(benchmark, contest, &entries, peer, known_peers[id].title, ours,
                              row->targets[id]);
                survey_add(&benchmark->surveys[id], row, ours, fastest(&entries, peer));
            }
    }
    entries_free(&entries);
    return status;
}

static bool is_called(const Row *row, const char *word)
{
    const char *variant = strchr(row->name, '/') + 1;
    bool group = starts_with(row->name, word) && row->name + strlen(word) + 1 == variant;
    return group || strcmp(word, variant) == 0 || strcmp(word, row->name) == 0 ||
           (row->surveyed && strcmp(word, "survey") == 0);
}

static bool is_chosen(const Row *row, char *const *words)
{
    bool chosen = !*words;
    for (; *words; words++)
        chosen = chosen || is_called(row, *words);
    return chosen;
}

static Status run_rows(Benchmark *benchmark, char *const *words, Error *err)
{
    puts("\n| work | library | method | setting | error | time | pendulab's speed-up | target |\n"
         "|---|---|---|---|---|---|---|---|");
    Contest contest = {0};
    Status status = OK;
    for (const Row *row = rows; status == OK && row < rows + row_count; row++) {
        if (!is_chosen(row, words) || (row->two_core_target && available_cores() < 2))
            continue;
        if (!contest_serves(&contest, row)) {
            contest_free(&contest);
            status = contest_new(&contest, row, err);
        }
        contest.row = row;
        if (status == OK)
            status = compare(benchmark, &contest, err);
        fflush(stdout);
    }
    contest_free(&contest);
    if (status != OK)
        return status;
    if (benchmark->targets)
        printf("\n%d of these %d targets met.\n", benchmark->met, benchmark->targets);
    for (int id = 0, printed = 0; id < PEER_COUNT; id++)
        if (benchmark->surveys[id].count)
            survey_print(&benchmark->surveys[id], known_peers[id].title,
                         benchmark->peers[id]->version, survey_targets[id], printed++ == 0);
    if (benchmark->wrong.length)
        printf("\nLeft out as wrong:\n\n%s", text_get(&benchmark->wrong));
    return OK;
}

static Status read_options(Benchmark *benchmark, int argc, char **argv, Error *err)
{
    static const struct option options[] = {{"peers", required_argument, NULL, 'p'},
                                            {"methods", required_argument, NULL, 'm'},
                                            {"all", no_argument, NULL, 'a'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;)
        if (option == 'p')
            benchmark->peer_list = optarg;
        else if (option == 'm')
            benchmark->method_list = optarg;
        else if (option == 'a')
            benchmark->all = true;
        else
            return fail(err, BAD_INPUT, "%s", USAGE);
    for (int i = optind; i < argc; i++) {
        bool known = false;
        for (const Row *row = rows; row < rows + row_count; row++)
            known = known || is_called(row, argv[i]);
        if (!known)
            return fail(err, BAD_INPUT, "no row is called %s; see tests/peers/rows.c", argv[i]);
    }
    return OK;
}

int main(int argc, char **argv)
{
    Benchmark benchmark = {0};
    const Toolchain *toolchain = NULL;
    Error err = {0};
    Status status = read_options(&benchmark, argc, argv, &err);
    if (status == OK)
        status = subject_new(&benchmark.subject, benchmark.method_list, &err);
    if (status == OK)
        status = toolchain_get(&toolchain, &err);
    if (status == OK) {
        printf("- %s\n- pendulab %s, with %s\n", toolchain->cpu, PENDULAB_VERSION,
               toolchain->version);
        status = load_peers(&benchmark, argv[0], &err);
    }
    if (status == OK) {
        benchmark.two_cores = subject_on_two_cores(benchmark.subject);
        status = run_rows(&benchmark, argv + optind, &err);
    }
    if (status != OK)
        fprintf(stderr, "%s\n", err.message);
    for (PeerId id = 0; id < PEER_COUNT; id++)
        free(benchmark.surveys[id].items);
    text_free(&benchmark.wrong);
    return status;
}
