#include "report/kinds.h"

#include "base/interrupt.h"
#include "base/memory.h"

/* Which runs a kind is given. A case is one choice of parameters and start. */
typedef enum {
    MAIN_CASE,  /* those of the case with most runs */
    FEW_CASES,  /* those of each of a few cases, in turn */
    EVERY_CASE, /* all but ensembles */
    ENSEMBLES,
} Scope;

typedef struct {
    const char *section;
    Scope scope;
    Draw *draw;
} Kind;

/* In the report's order. */
static const Kind kinds[] = {
    {"Many starts", ENSEMBLES, draw_ensembles},
    {"Accuracy and cost", FEW_CASES, draw_cost_in_time},
    {"Accuracy and cost", FEW_CASES, draw_cost_in_evaluations},
    {"Accuracy and cost", FEW_CASES, draw_events},
    {"Accuracy and cost", FEW_CASES, draw_round_off},
    {"Accuracy and cost", FEW_CASES, draw_order},
    {"Accuracy and cost", EVERY_CASE, draw_across_cases},
    {"Energy", MAIN_CASE, draw_energy_by_method},
    {"Energy", MAIN_CASE, draw_energy_by_step},
    {"Energy", MAIN_CASE, draw_closeup},
    {"Energy", MAIN_CASE, draw_ripple},
    {"Energy", FEW_CASES, draw_energy_error},
    {"Energy", MAIN_CASE, draw_energy_and_state},
    {"The motion", EVERY_CASE, draw_comparisons},
    {"The motion", MAIN_CASE, draw_states},
    {"The motion", MAIN_CASE, draw_phase_portraits},
    {"The motion", MAIN_CASE, draw_paths},
    {"The motion", MAIN_CASE, draw_energy_exchange},
    {"The motion", MAIN_CASE, draw_step_sizes},
    {"Energy, run by run", EVERY_CASE, draw_each_energy},
};

enum { MOST_CASES = 3 };

static void draw_case(Gallery *gallery, const Kind *kind, Runs runs, bool named)
{
    gallery->named_case = named ? runs.items[0] : NULL;
    kind->draw(gallery, runs);
    gallery->named_case = NULL;
}

void gallery_fill(Gallery *gallery)
{
    const Results *results = gallery->results;
    Runs singles = {.results = results}, ensembles = {.results = results};
    for (size_t i = 0; i < results->record_count; i++) {
        const Record *record = &results->records[i];
        const ManifestSweep *sweep = run_sweep(results, record);
        if (record->status != RUN_UNSUPPORTED)
            runs_add(sweep && sweep->ensemble ? &ensembles : &singles, record);
    }
    Groups cases = runs_group(singles, BY_CASE), few = runs_group(singles, BY_CASE);
    groups_spread(&few, MOST_CASES);

    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds) && !interrupted(); kind++) {
        gallery->section = kind->section;
        if (kind->scope == ENSEMBLES)
            kind->draw(gallery, ensembles);
        else if (kind->scope == EVERY_CASE && singles.count)
            kind->draw(gallery, singles);
        else if (kind->scope == MAIN_CASE && singles.count)
            draw_case(gallery, kind, groups_largest(cases), cases.count > 1);
        for (size_t i = 0; kind->scope == FEW_CASES && i < few.count; i++)
            draw_case(gallery, kind, few.items[i], cases.count > 1);
    }
    groups_free(&few);
    groups_free(&cases);
    runs_free(&ensembles);
    runs_free(&singles);
}

void note_missing_errors(Figure *figure, Runs runs, bool (*known)(const Record *))
{
    size_t unfinished = 0, unknown = 0;
    for (size_t i = 0; i < runs.count; i++) {
        unfinished += !run_is_ok(runs.items[i]);
        unknown += run_is_ok(runs.items[i]) && !known(runs.items[i]);
    }
    if (unfinished)
        text_printf(&figure->caption, " Left out: %zu %s that did not finish.", unfinished,
                    unfinished == 1 ? "run" : "runs");
    if (unknown)
        text_printf(&figure->caption, " Left out: %zu %s whose error is too small to measure.",
                    unknown, unknown == 1 ? "run" : "runs");
}

void note_selection(Figure *figure, size_t shown, size_t count, const char *things)
{
    if (shown < count)
        text_printf(&figure->caption, " Of %zu %s, %zu %s shown.", count, things, shown,
                    shown == 1 ? "is" : "are");
}
