#include "support/check.h"

#include "base/memory.h"
#include "measure/envelope.h"

enum { ROW_ENERGY = ROW_VALUE(1, 0), ROW_ERROR = ROW_CHANGE(1, 0), WIDTH };

typedef double (*Curve)(double t);

static double fast_ripple(double t)
{
    return (1 + t) * sin(4000 * t);
}

static double slow_swing(double t)
{
    return sin(20 * t);
}

static double decay(double t)
{
    return exp(-t);
}

static double flat(double t)
{
    (void)t;
    return 9.81;
}

typedef struct {
    Curve energy, state, extra;
    size_t steps, limit;
    size_t steps_taken, block_rows; /* by default all, and 97 */
} Trial;

/* Thins a run of duration 1. The caller frees the result. */
static Envelope *thin(Trial trial)
{
    const EnvelopeKey keys[] = {{ROW_ENERGY, 1}, {ROW_ERROR, 2}, {ROW_STATE, 4}};
    Envelope *envelope = envelope_new(WIDTH, 1, trial.limit, keys, COUNT_OF(keys));
    size_t total = (trial.steps_taken ? trial.steps_taken : trial.steps) + 1;
    size_t block_rows = trial.block_rows ? trial.block_rows : 97;
    double *rows = allocate(block_rows * WIDTH, sizeof *rows);
    for (size_t first = 0; first < total; first += block_rows) {
        size_t count = total - first < block_rows ? total - first : block_rows;
        for (size_t i = 0; i < count; i++) {
            double t = (double)(first + i) / (double)trial.steps, *row = rows + i * WIDTH;
            row[ROW_TIME] = t;
            row[ROW_ENERGY] = trial.energy(t);
            row[ROW_STATE] = trial.state ? trial.state(t) : 0;
            row[ROW_ERROR] = trial.extra ? trial.extra(t) : NAN;
        }
        double before = first ? (double)(first - 1) / (double)trial.steps : NAN;
        envelope_see(envelope, &(RowBlock){rows, count, WIDTH, before});
    }
    free(rows);
    return envelope;
}

/* In each of `windows` parts of the run, the kept rows reach the ripple's crest and trough. */
static void check_envelope_of_fast_ripple(const KeptRows *kept, int windows)
{
    for (int w = 0; w < windows; w++) {
        double from = (double)w / windows, to = (double)(w + 1) / windows, low = 0, high = 0;
        for (size_t i = 0; i < kept->count; i++) {
            double t = kept_row(kept, i)[ROW_TIME];
            if (t >= from && t <= to) {
                low = fmin(low, fast_ripple(t));
                high = fmax(high, fast_ripple(t));
            }
        }
        CHECK(high > 0.999 * (1 + from) && low < -0.999 * (1 + from),
              "from t = %g the rows span only %g to %g", from, low, high);
    }
}

static double widest_gap(const KeptRows *kept)
{
    double widest = 0;
    for (size_t i = 1; i < kept->count; i++) {
        double gap = kept_row(kept, i)[ROW_TIME] - kept_row(kept, i - 1)[ROW_TIME];
        CHECK(gap > 0, "row %zu is out of order", i);
        widest = fmax(widest, gap);
    }
    return widest;
}

static void test_a_run_that_fits_keeps_every_row(void **state)
{
    (void)state;
    Envelope *envelope = thin((Trial){fast_ripple, .steps = 199, .limit = 200});
    assert_false(envelope_thinned(envelope));
    assert_int_equal(envelope_finish(envelope)->count, 200);
    envelope_free(envelope);
}

static void test_any_limit_holds_and_keeps_the_ends_and_the_extremes(void **state)
{
    (void)state;
    const size_t limits[] = {2, 3, 4, 5, 9, 50, 333, 4999, 5000}, steps = 5000;
    double low = 0, high = 0;
    for (size_t i = 0; i <= steps; i++) {
        low = fmin(low, fast_ripple((double)i / (double)steps));
        high = fmax(high, fast_ripple((double)i / (double)steps));
    }
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        Envelope *envelope =
            thin((Trial){fast_ripple, slow_swing, decay, .steps = steps, .limit = limits[i]});
        const KeptRows *kept = envelope_finish(envelope);
        CHECK(kept->count <= limits[i], "%zu rows for a limit of %zu", kept->count, limits[i]);
        CHECK_NEAR(kept_row(kept, 0)[ROW_TIME], 0, 0);
        CHECK_NEAR(kept_row(kept, kept->count - 1)[ROW_TIME], 1, 0);
        int extremes = 0;
        for (size_t r = 1; r < kept->count; r++) {
            const double *row = kept_row(kept, r);
            extremes += row[ROW_ENERGY] == low || row[ROW_ENERGY] == high;
            CHECK_NEAR(row[WIDTH], 1.0 / (double)steps, 1e-15);
        }
        CHECK(limits[i] < 4 || extremes == 2, "a limit of %zu loses an extreme", limits[i]);
        envelope_free(envelope);
    }
}

static void test_a_fast_ripple_in_any_key_is_kept_as_its_envelope(void **state)
{
    (void)state;
    const struct {
        Trial trial;
        int windows;
    } cases[] = {
        {{fast_ripple, .steps = 200000, .limit = 400}, 80},
        {{decay, .extra = fast_ripple, .steps = 200000, .limit = 400}, 40},
        {{decay, .state = fast_ripple, .steps = 200000, .limit = 400}, 25},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Envelope *envelope = thin(cases[i].trial);
        check_envelope_of_fast_ripple(envelope_finish(envelope), cases[i].windows);
        envelope_free(envelope);
    }
}

static void test_smooth_and_flat_curves_are_sampled_evenly_and_fully(void **state)
{
    (void)state;
    const Curve curves[] = {decay, flat};
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        Envelope *envelope = thin((Trial){curves[i], slow_swing, .steps = 100000, .limit = 400});
        const KeptRows *kept = envelope_finish(envelope);
        CHECK(kept->count > 360, "only %zu rows", kept->count);
        CHECK(widest_gap(kept) < 2.01 / 400, "a gap of %g", widest_gap(kept));
        envelope_free(envelope);
    }
}

static void test_a_run_that_ends_early_keeps_its_resolution(void **state)
{
    (void)state;
    Envelope *envelope = thin((Trial){decay, .steps = 10000000, .limit = 400, .steps_taken = 9000});
    const KeptRows *kept = envelope_finish(envelope);
    CHECK(kept->count >= 200 && kept->count <= 400, "%zu rows", kept->count);
    CHECK_NEAR(kept_row(kept, kept->count - 1)[ROW_TIME], 9e-4, 0);
    envelope_free(envelope);
}

static void test_the_size_of_blocks_changes_nothing(void **state)
{
    (void)state;
    Trial trial = {fast_ripple, slow_swing, decay, .steps = 30000, .limit = 300, .block_rows = 1};
    Envelope *single = thin(trial);
    trial.block_rows = 4096;
    Envelope *bulk = thin(trial);
    const KeptRows *a = envelope_finish(single), *b = envelope_finish(bulk);
    assert_int_equal(a->count, b->count);
    for (size_t i = 0; i < a->count; i++)
        CHECK_NEAR(kept_row(a, i)[ROW_TIME], kept_row(b, i)[ROW_TIME], 0);
    envelope_free(single);
    envelope_free(bulk);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_run_that_fits_keeps_every_row),
        cmocka_unit_test(test_any_limit_holds_and_keeps_the_ends_and_the_extremes),
        cmocka_unit_test(test_a_fast_ripple_in_any_key_is_kept_as_its_envelope),
        cmocka_unit_test(test_smooth_and_flat_curves_are_sampled_evenly_and_fully),
        cmocka_unit_test(test_a_run_that_ends_early_keeps_its_resolution),
        cmocka_unit_test(test_the_size_of_blocks_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
