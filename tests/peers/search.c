#include "search.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <time.h>

#include "base/clock.h"
#include "base/memory.h"

enum { FEWEST_STEPS = 16, MOST_STEPS = 200000, PROBE_MEMBERS = 64, ROUGH_REPEATS = 3 };

/* The settings and the test of safety are those of `recommend` (docs/recommend.md). */
static const double STEPS_PER_DECADE = 20, TOLERANCES_PER_DECADE = 5;
static const double SAFE_STEP_RATIO = 2, SAFE_TOLERANCE_RATIO = 10;
static const double NEARBY[] = {0.99, 0.95, 0.9, 0.8, 0.7};

static const double LOOSEST_TOLERANCE = 0.1, LOOSEST_OVER_TARGET = 1e4, TIGHTEST_TOLERANCE = 1e-18;
static const double NEAR_BEST = 1.6; /* beyond the noise of a rough time */
static const double ROUND_SECONDS = 0.01;
/* An error is wrong, not merely large, if it is over both of these. */
static const double WRONG_ERROR = 1e-2, WRONG_OVER_TOLERANCE = 1e8;

typedef struct {
    const Contest *contest;
    const Peer *peer;
    const char *prefix;
    Text *wrong;
    double best_seconds;
} Search;

/* Other processes do not disturb it much, so a busy machine prunes the same methods. */
static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static size_t probe_count(const Contest *contest)
{
    return contest->count < PROBE_MEMBERS ? contest->count : PROBE_MEMBERS;
}

static double rough_seconds(const Contest *contest, const Entry *entry, int repeats)
{
    double least = INFINITY;
    for (int i = 0; i < repeats; i++) {
        double start = processor_seconds();
        contest_run(contest, entry->peer, entry->prepared, probe_count(contest));
        least = fmin(least, processor_seconds() - start);
    }
    return least;
}

static double error_of(const Contest *contest, const Entry *entry, size_t count)
{
    return contest_run(contest, entry->peer, entry->prepared, count) ? contest_error(contest, count)
                                                                     : NAN;
}

/* `prepared` is NULL if the method does not apply, and `error` NaN if the peer reports a failure.
 * An ensemble's hardest members go first, which settles most settings. */
static Entry try_setting(const Search *search, const PeerMethod *method, double setting)
{
    const Contest *contest = search->contest;
    const Peer *peer = search->peer;
    Entry entry = {peer, method, setting, .error = NAN,
                   .prepared = peer->prepare(&contest->work, method - peer->methods, setting)};
    if (!entry.prepared)
        return entry;
    entry.error = error_of(contest, &entry, probe_count(contest));
    if (entry.error <= contest->row->error && probe_count(contest) < contest->count)
        entry.error = error_of(contest, &entry, contest->count);
    return entry;
}

static void release(const Entry *entry)
{
    if (entry->prepared)
        entry->peer->release(entry->prepared);
}

static bool report_if_wrong(const Search *search, const Entry *entry)
{
    if (entry->method->fixed_step || search->contest->row->stiff ||
        !(entry->error > fmax(WRONG_ERROR, WRONG_OVER_TOLERANCE * entry->setting)))
        return false;
    text_printf(search->wrong, "%s %s at tolerance %.2g reports success with an error of %.2g\n",
                search->prefix, entry->method->name, entry->setting, entry->error);
    return true;
}

static double rung_ratio(const PeerMethod *method)
{
    return method->tolerance_ratio
               ? method->tolerance_ratio
               : pow(10, 1 / (method->fixed_step ? STEPS_PER_DECADE : TOLERANCES_PER_DECADE));
}

/* The settings in order, from the loosest; 0 past the last. */
static double setting_at(const Row *row, const PeerMethod *method, int rung)
{
    double tightening = pow(rung_ratio(method), rung);
    if (method->fixed_step)
        return FEWEST_STEPS * tightening < MOST_STEPS ? round(FEWEST_STEPS * tightening) : 0;
    /* On stiff work, extrapolation can be far better than its tolerance. */
    double loosest = row->stiff ? 1 : fmin(LOOSEST_TOLERANCE, LOOSEST_OVER_TARGET * row->error);
    return loosest / tightening > TIGHTEST_TOLERANCE ? loosest / tightening : 0;
}

typedef enum { TRIAL_MEETS, TRIAL_MISSES, TRIAL_HOPELESS } TrialResult;

/* A wrong answer is reported apart, and is not held against the settings around it. A miss is
 * hopeless if it already costs clearly more than the peer's best. */
static TrialResult judge_setting(const Search *search, const PeerMethod *method, double setting)
{
    Entry entry = setting > 0 ? try_setting(search, method, setting) : (Entry){0};
    if (!entry.prepared)
        return TRIAL_HOPELESS;
    const Contest *contest = search->contest;
    double limit = NEAR_BEST * search->best_seconds;
    TrialResult result = TRIAL_MISSES;
    if (entry.error <= contest->row->error || report_if_wrong(search, &entry))
        result = TRIAL_MEETS;
    /* Far from the answer, an implicit method may be slow for want of convergence. */
    else if (entry.error < WRONG_ERROR && rough_seconds(contest, &entry, 1) > limit &&
             rough_seconds(contest, &entry, ROUGH_REPEATS) > limit)
        result = TRIAL_HOPELESS;
    release(&entry);
    return result;
}

static bool meets_nearby(const Search *search, const PeerMethod *method, double setting)
{
    for (size_t i = 0; !method->tolerance_ratio && i < COUNT_OF(NEARBY); i++) {
        double nearby = method->fixed_step ? ceil(setting / NEARBY[i]) : setting * NEARBY[i];
        if (judge_setting(search, method, nearby) != TRIAL_MEETS)
            return false;
    }
    return true;
}

static bool take_setting(Entry *out, const Search *search, const PeerMethod *method, double setting)
{
    *out = try_setting(search, method, setting);
    if (!(out->error <= search->contest->row->error)) {
        release(out);
        return false;
    }
    out->rough_seconds = rough_seconds(search->contest, out, ROUGH_REPEATS);
    return true;
}

/* Finds the loosest safe setting from rung `first` on, and gives its rung, or -1. Each candidate is
 * tried from the tight end of its range, since a miss there rules out all the rungs before it. */
static int find_setting(Entry *out, const Search *search, const PeerMethod *method, int first)
{
    const Row *row = search->contest->row;
    double range = method->fixed_step ? SAFE_STEP_RATIO : SAFE_TOLERANCE_RATIO;
    int further = (int)lround(log(range) / log(rung_ratio(method)));
    for (int untried = first;;) {
        int rung = first + further;
        TrialResult result = TRIAL_MEETS;
        while (rung >= untried &&
               (result = judge_setting(search, method, setting_at(row, method, rung))) ==
                   TRIAL_MEETS)
            rung--;
        if (result == TRIAL_HOPELESS)
            return -1;
        double setting = setting_at(row, method, first);
        if (result == TRIAL_MEETS && meets_nearby(search, method, setting) &&
            take_setting(out, search, method, setting))
            return first;
        untried = first + further + 1;
        first = (result == TRIAL_MEETS ? first : rung) + 1;
    }
}

/* `rung` is that of the last method that was searched, or -1. */
static bool enter_method(Entry *out, const Search *search, const PeerMethod *method, int *rung)
{
    const Row *row = search->contest->row;
    if (row->rk4_steps)
        return take_setting(out, search, method, row->rk4_steps);
    if (!method->same_steps)
        return (*rung = find_setting(out, search, method, 0)) >= 0;
    return *rung >= 0 && (take_setting(out, search, method, setting_at(row, method, *rung)) ||
                          find_setting(out, search, method, *rung + 1) >= 0);
}

void search(Entries *entries, const Contest *contest, const Peer *peer, const char *prefix,
            Text *wrong)
{
    Search state = {contest, peer, prefix, wrong, INFINITY};
    Entries found = {0};
    int rung = -1;
    for (const PeerMethod *method = peer->methods; method < peer->methods + peer->method_count;
         method++) {
        Entry entry;
        if (method->rk4 != (contest->row->rk4_steps > 0) ||
            (method->abs_share > 0) != contest->row->stiff)
            continue;
        if (enter_method(&entry, &state, method, &rung)) {
            *APPEND(found.items, found.count) = entry;
            state.best_seconds = fmin(state.best_seconds, entry.rough_seconds);
        }
        if (method->default_tolerance) {
            entry = try_setting(&state, method, method->default_tolerance);
            report_if_wrong(&state, &entry);
            release(&entry);
        }
    }
    for (const Entry *entry = found.items; entry < found.items + found.count; entry++)
        if (entry->rough_seconds <= NEAR_BEST * state.best_seconds)
            *APPEND(entries->items, entries->count) = *entry;
        else
            release(entry);
    free(found.items);
}

/* Seconds for one run; NaN if its answer is not good. */
static double time_round(const Contest *contest, const Entry *entry)
{
    double repeats =
        ceil(ROUND_SECONDS * probe_count(contest) / contest->count / entry->rough_seconds);
    bool succeeded = true;
    double start = clock_seconds();
    for (long i = 0; i < (long)repeats; i++)
        succeeded = contest_run(contest, entry->peer, entry->prepared, contest->count) && succeeded;
    double seconds = (clock_seconds() - start) / repeats;
    return succeeded && contest_error(contest, contest->count) <= contest->row->error ? seconds
                                                                                      : NAN;
}

Status time_entries(const Entries *entries, const Contest *contest, Error *err)
{
    Entry *end = entries->items + entries->count;
    for (int round = 0; round < ROUNDS; round++)
        for (Entry *entry = entries->items; entry < end; entry++) {
            entry->rounds[round] = time_round(contest, entry);
            if (isnan(entry->rounds[round]))
                return fail(err, FAILED, "%s: %s gave another answer when it was timed",
                            contest->row->name, entry->method->name);
        }
    for (Entry *entry = entries->items; entry < end; entry++)
        entry->seconds = gsl_stats_median(entry->rounds, 1, ROUNDS);
    return OK;
}

const Entry *fastest(const Entries *entries, const Peer *peer)
{
    const Entry *best = NULL;
    for (size_t i = 0; i < entries->count; i++) {
        const Entry *entry = &entries->items[i];
        if (entry->peer == peer && (!best || entry->seconds < best->seconds))
            best = entry;
    }
    return best;
}

void entries_free(Entries *entries)
{
    for (size_t i = 0; i < entries->count; i++)
        release(&entries->items[i]);
    free(entries->items);
}
