/* Choosing, grouping and naming runs. */
#ifndef REPORT_RUNS_H
#define REPORT_RUNS_H

#include "report/pen.h"
#include "results/results.h"

/* Owns its array, and borrows the rest. */
typedef struct {
    const Results *results;
    const Record **items;
    size_t count;
} Runs;

typedef struct {
    Runs *items; /* none is empty */
    size_t count;
} Groups;

/* The ways in which runs can differ. */
enum {
    BY_FAMILY = 1 << 0,
    BY_METHOD = 1 << 1,
    BY_CONTROL = 1 << 2, /* fixed steps or adaptive */
    BY_SETTING = 1 << 3, /* the step or tolerance */
    BY_PRECISION = 1 << 4,
    BY_SUMMATION = 1 << 5,
    BY_EVENTS = 1 << 6,
    BY_CASE = 1 << 7,
    BY_CPU = 1 << 8,
    BY_OPTIONS = BY_PRECISION | BY_SUMMATION | BY_EVENTS,
    BY_SCHEME = BY_METHOD | BY_CONTROL | BY_OPTIONS,
};

Runs runs_all(const Results *results);
Runs runs_where(Runs runs, bool (*wanted)(const Record *));
/* Those that agree with `like` in the given ways. */
Runs runs_like(Runs runs, const Record *like, unsigned ways);
void runs_add(Runs *runs, const Record *record);
/* Keeps at most `limit`, evenly spread, the first and last among them. */
void runs_spread(Runs *runs, size_t limit);
/* From the largest step or tolerance to the smallest, fixed steps first. */
void runs_sort_by_setting(Runs runs);
void runs_free(Runs *runs);
/* The ways in which some of these runs differ. */
unsigned runs_differences(Runs runs);

/* Groups, and the runs in each, keep the order of `runs`. */
Groups runs_group(Runs runs, unsigned ways);
void groups_spread(Groups *groups, size_t limit);
/* The first of those with most runs. There must be a group. */
Runs groups_largest(Groups groups);
void groups_free(Groups *groups);

bool run_is_ok(const Record *record);
bool run_is_adaptive(const Record *record);
bool run_has_fixed_steps(const Record *record);
/* NULL if the manifest does not list it. */
const ManifestSweep *run_sweep(const Results *results, const Record *record);
const ManifestMethod *run_method(const Results *results, const Record *record);
/* The method's pen, dashed if the run locates events or compensates its sums. */
Pen run_pen(const Results *results, const Record *record);
/* The same in a shade that is darker for a finer precision. */
Pen run_pen_by_precision(const Results *results, const Record *record);
/* Names the run in the given ways, such as "rk4, dt = 0.01, float". The caller frees it. */
char *run_naming(const Results *results, const Record *record, unsigned ways);

#endif
