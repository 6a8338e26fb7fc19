#include "verdict/cases.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Distances are in powers of ten of an error. A run that fails counts as a hundred times worse than
 * one that is lost, and errors below the last are all rounding. */
static const double failed_level = 2, lost_level = 0, least_level = -12;
/* Between true motions of different kinds: chaotic or not, or repeating after other counts. */
static const double other_kind = 3;
/* Between the first case and the last, so that cases which are all alike are taken evenly. */
static const double whole_plan = 0.1;
/* A case must be farther by this much to displace an earlier one, so that rounding cannot. */
static const double clearly = 1e-4;

/* A case's runs, sorted by their settings. */
typedef struct {
    const Record **runs;
    size_t count;
    const Record *first; /* in the plan */
    double place;        /* from 0 to 1 */
    double nearest;      /* the distance to a chosen case; negative if it is one */
} CaseRuns;

static int compare_values(double a, double b)
{
    return (a > b) - (a < b);
}

/* A step that follows the parameters is one setting in every case. */
static int compare_typed(const Record *a, const Record *b)
{
    const char *const texts[][2] = {
        {a->method, b->method}, {a->precision, b->precision}, {a->summation, b->summation},
        {a->events, b->events}, {a->stabilise, b->stabilise}, {a->step_formula, b->step_formula},
    };
    int order = compare_values(fmax(a->tolerance, 0), fmax(b->tolerance, 0));
    for (size_t i = 0; !order && i < COUNT_OF(texts); i++)
        order = strcmp(texts[i][0], texts[i][1]);
    return order || a->step_formula[0]
               ? order
               : compare_values(record_longest_step(a), record_longest_step(b));
}

static int by_case_then_setting(const void *left, const void *right)
{
    const Record *a = *(const Record *const *)left, *b = *(const Record *const *)right;
    int order = strcmp(a->case_name, b->case_name);
    order = order ? order : compare_typed(a, b);
    return order ? order : (a > b) - (a < b);
}

static int by_first_run(const void *left, const void *right)
{
    const CaseRuns *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

/* Of its path error, or without a reference of its relative energy error; else NaN. */
static double error_level(const Record *run)
{
    if (run->status != RUN_OK)
        return failed_level;
    const QuantityRecord *energy = &run->quantities[ENERGY];
    double share = isnan(run->path_error) ? energy->error / fabs(energy->initial)
                                          : fmax(run->path_error, run->path_floor);
    return isnan(share) ? NAN : fmin(fmax(log10(share), least_level), lost_level);
}

/* The root mean square over the settings that both cases have. */
static double error_distance(const CaseRuns *a, const CaseRuns *b)
{
    double sum = 0, count = 0;
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        int order = compare_typed(a->runs[i], b->runs[j]);
        double gap = order ? NAN : error_level(a->runs[i]) - error_level(b->runs[j]);
        sum += isnan(gap) ? 0 : gap * gap;
        count += !isnan(gap);
        i += order <= 0;
        j += order >= 0;
    }
    return count ? sqrt(sum / count) : 0;
}

/* In powers of ten; 0 unless both are known and positive. */
static double ratio_distance(double a, double b)
{
    double gap = fabs(log10(a / b));
    return isfinite(gap) ? fmin(gap, other_kind) : 0;
}

/* How much the motion does in the time, how much energy it moves, and what kind it is of. */
static double motion_distance(const Record *a, const Record *b)
{
    double distance = ratio_distance(a->reference_reach / a->scales.motion_time,
                                     b->reference_reach / b->scales.motion_time) +
                      ratio_distance(a->quantities[ENERGY].scale, b->quantities[ENERGY].scale) / 2;
    bool differ = (a->parting_rate > 0) != (b->parting_rate > 0) ||
                  isnan(a->reference_end_time) != isnan(b->reference_end_time) ||
                  isnan(a->sticks_at) != isnan(b->sticks_at);
    for (size_t e = 0; e < a->event_count && e < b->event_count; e++) {
        distance += ratio_distance(a->firings[e].true_count + 1, b->firings[e].true_count + 1);
        differ |= islessgreater(a->firings[e].true_cycle, b->firings[e].true_cycle);
    }
    return distance + (differ ? other_kind : 0);
}

static double case_distance(const CaseRuns *a, const CaseRuns *b)
{
    return error_distance(a, b) + motion_distance(a->first, b->first) +
           whole_plan * fabs(a->place - b->place);
}

/* In the plan's order. `sorted` has room for every record. The caller frees the array. */
static CaseRuns *list_cases(const Results *results, const Record **sorted, size_t *count)
{
    size_t run_count = 0;
    for (size_t i = 0; i < results->record_count; i++)
        if (isnan(results->records[i].members) && results->records[i].status != RUN_UNSUPPORTED)
            sorted[run_count++] = &results->records[i];
    qsort(sorted, run_count, sizeof *sorted, by_case_then_setting);
    CaseRuns *cases = allocate(run_count, sizeof *cases);
    *count = 0;
    for (size_t i = 0; i < run_count; i++) {
        if (i == 0 || strcmp(sorted[i]->case_name, sorted[i - 1]->case_name) != 0)
            cases[(*count)++] = (CaseRuns){sorted + i, .first = sorted[i], .nearest = INFINITY};
        CaseRuns *own = &cases[*count - 1];
        own->count++;
        own->first = sorted[i] < own->first ? sorted[i] : own->first;
    }
    qsort(cases, *count, sizeof *cases, by_first_run);
    for (size_t i = 0; i < *count; i++)
        cases[i].place = (double)i / (double)*count;
    return cases;
}

/* Of those with most runs, which some figures need, the one that is least like the plan's first. */
static CaseRuns *first_choice(CaseRuns *cases, size_t count)
{
    CaseRuns *best = cases;
    double farthest = 0;
    for (CaseRuns *other = cases; other < cases + count; other++) {
        double distance = case_distance(cases, other);
        if (other->count > best->count ||
            (other->count == best->count && distance > farthest + clearly)) {
            best = other;
            farthest = distance;
        }
    }
    return best;
}

/* Marks one as chosen, and gives the case that is then farthest from every chosen one. */
static CaseRuns *choice_after(CaseRuns *chosen, CaseRuns *cases, size_t count)
{
    chosen->nearest = -1;
    CaseRuns *best = chosen;
    for (CaseRuns *other = cases; other < cases + count; other++) {
        other->nearest = fmin(other->nearest, case_distance(chosen, other));
        best = other->nearest > best->nearest + clearly ? other : best;
    }
    return best;
}

/* All of them, if there are at most `few`. */
static CaseChoice choose_cases(const Results *results, size_t limit, size_t few)
{
    const Record **sorted = allocate(results->record_count, sizeof *sorted);
    size_t count = 0;
    CaseRuns *cases = list_cases(results, sorted, &count);
    CaseChoice choice = {.count = count <= few ? count : limit};
    CaseRuns *next = first_choice(cases, count);
    for (size_t i = 0; i < choice.count; i++) {
        choice.names[i] = next->first->case_name;
        next = choice_after(next, cases, count);
    }
    free(cases);
    free(sorted);
    return choice;
}

CaseChoice cases_differing_most(const Results *results, size_t limit)
{
    return choose_cases(results, limit, limit);
}

CaseChoice cases_drawn(const Results *results)
{
    return choose_cases(results, DRAWN_CASES, FEW_CASES);
}

bool case_is_chosen(const CaseChoice *choice, const char *name)
{
    for (size_t i = 0; i < choice->count; i++)
        if (strcmp(choice->names[i], name) == 0)
            return true;
    return false;
}
