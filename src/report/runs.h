/* Choosing, grouping and naming runs. */
#ifndef REPORT_RUNS_H
#define REPORT_RUNS_H

#include "plot/pen.h"
#include "verdict/cases.h"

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
    BY_ABS_TOLERANCE = 1 << 8, /* alone; it is also part of the setting */
    BY_MAX_STEP = 1 << 9,      /* the same */
    /* The setting, but a step that follows the parameters is one setting in every case. */
    BY_TYPED_SETTING = 1 << 10,
    BY_STABILISE = 1 << 11,
    BY_CPU = 1 << 12,
    BY_OPTIONS = BY_PRECISION | BY_SUMMATION | BY_EVENTS | BY_STABILISE,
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
/* How many values a symbol takes among these single runs. */
size_t runs_distinct_values(Runs runs, size_t symbol);

/* Groups, and the runs in each, keep the order of `runs`. */
Groups runs_group(Runs runs, unsigned ways);
size_t runs_count_groups(Runs runs, unsigned ways);
/* Cuts each group of more than `most` schemes into even parts, by the methods' stated order. */
void groups_split_by_order(Groups *groups, size_t most);
void groups_spread(Groups *groups, size_t limit);
/* For groups that are cases. */
void groups_keep_cases(Groups *groups, CaseChoice choice);
/* The first of those with most runs. There must be a group. */
Runs groups_largest(Groups groups);
void groups_free(Groups *groups);

bool run_is_ok(const Record *record);
/* The same, and so did all of its members if it is an ensemble. */
bool run_is_whole(const Record *record);
bool run_is_adaptive(const Record *record);
bool run_has_fixed_steps(const Record *record);
bool run_has_own_abs_tolerance(const Record *record); /* one that is not its tolerance */
/* Whether there is a true solution for the run's case: at all, and for only part of the duration.
 */
bool run_has_reference(const Record *record);
bool run_outlasts_reference(const Record *record);
/* NULL if the manifest does not list it. */
const ManifestMethod *run_method(const Results *results, const Record *record);
/* "" and 0 if it states none. */
const char *run_family(const Results *results, const Record *record);
int run_stated_order(const Results *results, const Record *record);
/* The method's pen, dashed if the run locates events or compensates its sums. */
Pen run_pen(const Results *results, const Record *record);
/* The same in a shade that is darker for a finer precision. */
Pen run_pen_by_precision(const Results *results, const Record *record);
/* Names the run in the given ways, such as "rk4, dt = 0.01, float". The caller frees it. */
char *run_naming(const Results *results, const Record *record, unsigned ways);

/* The same for runs that are alike in those ways, with the range of their orders if `all` has
 * others that are alike too. */
char *runs_naming_part(Runs part, Runs all, unsigned ways);

/* A number that tells runs apart: the index of a symbol, or one of these. */
typedef int RunKey;
enum { KEY_OF_DT = -1, KEY_OF_TOLERANCE = -2, KEY_OF_ABS_TOLERANCE = -3, KEY_OF_MAX_STEP = -4 };

double run_key(const Record *record, RunKey key);
/* The digits, `least` or more, at which the run's value differs from every other value of the key.
 */
int run_key_digits(const Results *results, const Record *record, RunKey key, int least);

/* The index of a quantity, for its largest error, or one of these. */
typedef int ErrorKind;
enum { STATE_ERROR = -1, PATH_ERROR = -2 };

/* For STATE_ERROR, that of the final state. NaN if there was nothing to measure it against. */
double run_error(const Record *record, ErrorKind kind);
/* The same, but NaN too if the run did not finish or the error is too small to measure. */
double run_known_error(const Record *record, ErrorKind kind);
/* The error, or the least that could be measured if it is smaller. */
double error_at_most(const Record *run, ErrorKind kind);
/* The uncertainty of the truth, and whether an error of some size stands clear of it. */
double run_error_floor(const Record *record, ErrorKind kind);
bool error_is_known(const Record *record, ErrorKind kind, double size);

#endif
