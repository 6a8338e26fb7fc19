#include "report/figures/kinds.h"

#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "report/figures/overview.h"

/* Which runs a kind is given. A case is one choice of parameters and start. Up to FEW_CASES cases
 * are each given in turn to the first two; these say what happens with more. */
typedef enum {
    MAIN_CASE,  /* those of the one with most runs, among the cases below */
    SOME_CASES, /* those of each of the cases that differ most, in turn; a finding may name these */
    EVERY_CASE, /* all but ensembles */
    ENSEMBLES,
} FigureScope;

enum { MOST_QUANTITIES = 8 /* besides the energy */ };

/* In the report's order. */
typedef enum {
    LONG_RUN,
    MANY_STARTS,
    COST,
    OVER_TIME,
    THE_MOTION,
    RUN_BY_RUN,
    SECTION_COUNT
} ReportSection;

/* A section with an `ending` is repeated for each quantity after the energy, and its heading is
 * then the quantity's name and that ending. */
static const struct {
    const char *heading, *ending;
} sections[SECTION_COUNT] = {
    [LONG_RUN] = {"The long run", NULL},  [MANY_STARTS] = {"Many starts", ", from many starts"},
    [COST] = {"Accuracy and cost", NULL}, [OVER_TIME] = {"Energy", ""},
    [THE_MOTION] = {"The motion", NULL},  [RUN_BY_RUN] = {"Energy, run by run", ", run by run"},
};

typedef struct {
    ReportSection section;
    FigureScope scope;
    Draw *draw;
} Kind;

static const Kind kinds[] = {
    {LONG_RUN, ENSEMBLES, draw_bifurcations},
    {LONG_RUN, EVERY_CASE, draw_firings_by_case},
    {LONG_RUN, SOME_CASES, draw_sections},
    {LONG_RUN, SOME_CASES, draw_lyapunov},
    {LONG_RUN, EVERY_CASE, draw_lyapunov_by_case},
    {MANY_STARTS, ENSEMBLES, draw_ensembles},
    {COST, SOME_CASES, draw_cost_in_time},
    {COST, SOME_CASES, draw_cost_in_evaluations},
    {COST, SOME_CASES, draw_events},
    {COST, SOME_CASES, draw_round_off},
    {COST, SOME_CASES, draw_order},
    {COST, SOME_CASES, draw_path_error},
    {COST, EVERY_CASE, draw_across_cases},
    {COST, SOME_CASES, draw_error_growth},
    {COST, SOME_CASES, draw_stability},
    {OVER_TIME, MAIN_CASE, draw_quantity_by_method},
    {OVER_TIME, MAIN_CASE, draw_quantity_by_step},
    {OVER_TIME, MAIN_CASE, draw_closeup},
    {OVER_TIME, SOME_CASES, draw_ripple},
    {OVER_TIME, EVERY_CASE, draw_quantity_comparison},
    {OVER_TIME, SOME_CASES, draw_quantity_error},
    {OVER_TIME, MAIN_CASE, draw_quantity_and_state},
    {THE_MOTION, EVERY_CASE, draw_comparisons},
    {THE_MOTION, SOME_CASES, draw_states},
    {THE_MOTION, MAIN_CASE, draw_elements},
    {THE_MOTION, MAIN_CASE, draw_phase_portraits},
    {THE_MOTION, MAIN_CASE, draw_paths},
    {THE_MOTION, MAIN_CASE, draw_energy_exchange},
    {THE_MOTION, MAIN_CASE, draw_step_sizes},
    {RUN_BY_RUN, EVERY_CASE, draw_each_run},
};

typedef struct {
    Runs singles, ensembles;
    Groups cases, drawn;
} ScopedRuns;

static ScopedRuns scoped_runs(const Results *results)
{
    ScopedRuns runs = {.singles.results = results, .ensembles.results = results};
    for (size_t i = 0; i < results->record_count; i++) {
        const Record *record = &results->records[i];
        const ManifestSweep *sweep = manifest_sweep(&results->manifest, record);
        if (record->status != RUN_UNSUPPORTED)
            runs_add(sweep && sweep->ensemble ? &runs.ensembles : &runs.singles, record);
    }
    runs.cases = runs_group(runs.singles, BY_CASE);
    runs.drawn = runs_group(runs.singles, BY_CASE);
    groups_keep_cases(&runs.drawn, cases_drawn(results));
    return runs;
}

static void draw_case(Gallery *gallery, const Kind *kind, Runs runs, bool named)
{
    gallery->named_case = named ? runs.items[0] : NULL;
    kind->draw(gallery, runs);
    gallery->named_case = NULL;
}

static void draw_kind(Gallery *gallery, const Kind *kind, const ScopedRuns *runs)
{
    if (kind->scope == ENSEMBLES)
        kind->draw(gallery, runs->ensembles);
    else if (kind->scope == EVERY_CASE && runs->singles.count)
        kind->draw(gallery, runs->singles);
    else if (kind->scope == MAIN_CASE && runs->drawn.count && runs->cases.count > FEW_CASES)
        draw_case(gallery, kind, groups_largest(runs->drawn), true);
    else
        for (size_t i = 0; i < runs->drawn.count; i++)
            draw_case(gallery, kind, runs->drawn.items[i], runs->cases.count > 1);
}

void move_pictures(Gallery *gallery, size_t first, size_t place)
{
    for (; first < gallery->picture_count; first++, place++) {
        Picture moved = gallery->pictures[first];
        memmove(gallery->pictures + place + 1, gallery->pictures + place,
                (first - place) * sizeof moved);
        gallery->pictures[place] = moved;
    }
}

static char *heading_of(const Gallery *gallery, ReportSection section)
{
    const ManifestQuantity *quantity = drawn_quantity(gallery);
    if (gallery->quantity != ENERGY)
        return string_printf("The %s %s%s", quantity->invariant ? "invariant" : "observable",
                             quantity->name, sections[section].ending);
    /* Without an energy, only the state's error is left in its section. */
    return string_copy(section == OVER_TIME && !quantity->defined ? "The error over time"
                                                                  : sections[section].heading);
}

/* `sizes` counts each section's pictures so far. */
static void draw_section(Gallery *gallery, ReportSection section, const ScopedRuns *runs,
                         size_t *sizes)
{
    char *heading = heading_of(gallery, section);
    size_t first = gallery->picture_count, place = 0;
    gallery->section = heading;
    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds) && !interrupted(); kind++)
        if (kind->section == section)
            draw_kind(gallery, kind, runs);
    gallery->section = NULL;
    for (size_t i = first; i < gallery->picture_count; i++)
        gallery->pictures[i].minor = section == RUN_BY_RUN;
    for (ReportSection earlier = 0; earlier <= section; earlier++)
        place += sizes[earlier];
    sizes[section] += gallery->picture_count - first;
    move_pictures(gallery, first, place);
    free(heading);
}

static void note_omissions(Text *omissions, size_t quantities, size_t cases)
{
    if (quantities > MOST_QUANTITIES)
        text_printf(omissions,
                    "Of %zu invariants and observables, the first %d are drawn; the table of runs "
                    "has them all.",
                    quantities, MOST_QUANTITIES);
    if (cases > FEW_CASES) {
        text_separate(omissions, " ");
        text_printf(omissions,
                    "Of %zu cases, the %d that differ most are drawn, and one of those in full; a "
                    "title names its case.",
                    cases, DRAWN_CASES);
    }
}

/* The energy's turn comes first and draws every section, so that no figure's name depends on what a
 * later quantity is called. */
void gallery_fill(Gallery *gallery)
{
    ScopedRuns runs = scoped_runs(gallery->results);
    size_t others = gallery->results->manifest.quantity_count - 1, sizes[SECTION_COUNT] = {0};
    for (size_t q = ENERGY; q <= others && q <= MOST_QUANTITIES; q++) {
        gallery->quantity = (int)q;
        for (ReportSection section = 0; section < SECTION_COUNT; section++)
            if (q == ENERGY || sections[section].ending)
                draw_section(gallery, section, &runs, sizes);
    }
    gallery->standings = standings_of(gallery->results);
    draw_overview(gallery);
    note_omissions(&gallery->omissions, others, runs.cases.count);
    groups_free(&runs.drawn);
    groups_free(&runs.cases);
    runs_free(&runs.ensembles);
    runs_free(&runs.singles);
}
