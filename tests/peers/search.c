#include "search.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <time.h>

#include "base/clock.h"
#include "base/memory.h"

enum { FEWEST_STEPS = 16, MOST_STEPS = 100000, PROBE_MEMBERS = 64, ROUGH_REPEATS = 3 };

static const double STEP_RATIO = 1.02, TOLERANCE_RATIO = 1.154781984689458; /* 16 a decade */
static const double LOOSEST_OVER_TARGET = 1e4, TIGHTEST_TOLERANCE = 1e-18;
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

/* 0 after the last. */
static double tighter(const PeerMethod *method, double setting)
{
    if (method->fixed_step)
        return setting < MOST_STEPS ? ceil(setting * STEP_RATIO) : 0;
    double ratio = method->tolerance_ratio ? method->tolerance_ratio : TOLERANCE_RATIO;
    return setting > TIGHTEST_TOLERANCE ? setting / ratio : 0;
}

static bool is_lucky(const Search *search, const Entry *entry)
{
    double setting = tighter(entry->method, entry->setting);
    if (search->contest->row->rk4_steps || setting == 0)
        return false;
    Entry next = try_setting(search, entry->method, setting);
    release(&next);
    return !report_if_wrong(search, &next) && !(next.error <= search->contest->row->error);
}

/* Whether every setting down to a tenfold tighter tolerance meets the error too. */
static bool is_safe(const Search *search, const Entry *entry)
{
    bool safe = true;
    for (double setting = tighter(entry->method, entry->setting);
         safe && setting > entry->setting / 10; setting = tighter(entry->method, setting)) {
        Entry next = try_setting(search, entry->method, setting);
        safe = next.error <= search->contest->row->error;
        release(&next);
    }
    return safe;
}

/* Tightens the setting until it meets the error, or costs clearly more than the peer's best. */
static bool find_setting(Entry *out, const Search *search, const PeerMethod *method)
{
    const Row *row = search->contest->row;
    double setting = method->fixed_step ? FEWEST_STEPS : LOOSEST_OVER_TARGET * row->error;
    if (row->stiff) /* extrapolation can be far better than its tolerance */
        setting = 1;
    if (row->rk4_steps)
        setting = row->rk4_steps;
    while (setting > 0) {
        Entry entry = try_setting(search, method, setting);
        if (!entry.prepared)
            return false;
        if (entry.error <= row->error && (!row->stiff || is_safe(search, &entry))) {
            *out = entry;
            out->rough_seconds = rough_seconds(search->contest, out, ROUGH_REPEATS);
            out->lucky = is_lucky(search, out);
            return true;
        }
        /* Far from the answer, an implicit method may be slow for want of convergence. */
        double limit = NEAR_BEST * search->best_seconds;
        bool too_slow = !report_if_wrong(search, &entry) && entry.error < WRONG_ERROR &&
                        rough_seconds(search->contest, &entry, 1) > limit &&
                        rough_seconds(search->contest, &entry, ROUGH_REPEATS) > limit;
        release(&entry);
        setting = too_slow || row->rk4_steps ? 0 : tighter(method, setting);
    }
    return false;
}

void search(Entries *entries, const Contest *contest, const Peer *peer, const char *prefix,
            Text *wrong)
{
    Search state = {contest, peer, prefix, wrong, INFINITY};
    Entries found = {0};
    for (const PeerMethod *method = peer->methods; method < peer->methods + peer->method_count;
         method++) {
        Entry entry;
        if (method->rk4 != (contest->row->rk4_steps > 0) ||
            (method->abs_share > 0) != contest->row->stiff)
            continue;
        if (find_setting(&entry, &state, method)) {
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
