#include "results/format.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

const char *const trend_names[] = {"bounded", "drifting", "random-walk", "round-off", "unclear"};

#define COUNTER(member) .name = #member, .offset = offsetof(Record, counts.member)
#define TIME_SCALE(member) .name = #member, .offset = offsetof(Record, scales.member)
#define CHAOS(key, member) .name = (key), .offset = offsetof(Record, chaos.member)

/* The columns of summary.csv are in this order. */
const Field record_fields[] = {
    {MEMBER(Record, index), FIELD_NUMBER, FIELD_REQUIRED},
    {MEMBER(Record, run), FIELD_TEXT, COLUMN_KEY | FIELD_REQUIRED},
    {MEMBER(Record, sweep), FIELD_TEXT, COLUMN_KEY},
    {MEMBER(Record, method), FIELD_TEXT, COLUMN_KEY},
    {MEMBER(Record, precision), FIELD_TEXT, COLUMN_KEY},
    {MEMBER(Record, summation), FIELD_TEXT, COLUMN_KEY},
    {MEMBER(Record, events), FIELD_TEXT, COLUMN_KEY},
    {MEMBER(Record, dt), FIELD_NUMBER, COLUMN_KEY},
    {MEMBER(Record, tolerance), FIELD_NUMBER, COLUMN_KEY},
    {MEMBER(Record, abs_tolerance), FIELD_NUMBER, COLUMN_KEY},
    {MEMBER(Record, case_name), FIELD_TEXT, 0},

    {MEMBER(Record, status), FIELD_STATUS, COLUMN_OUTCOME | FIELD_REQUIRED},
    {MEMBER(Record, note), FIELD_TEXT, COLUMN_OUTCOME},
    {MEMBER(Record, lost_symplecticity), FIELD_FLAG, 0},
    {MEMBER(Record, t_reached), FIELD_NUMBER, COLUMN_OUTCOME | FIELD_INSTANT},
    {MEMBER(Record, warnings), FIELD_TEXT, COLUMN_OUTCOME},
    {COUNTER(steps), FIELD_NUMBER, COLUMN_OUTCOME},
    {COUNTER(rejected), FIELD_NUMBER, COLUMN_OUTCOME},
    {COUNTER(evaluations), FIELD_NUMBER, COLUMN_OUTCOME},
    {COUNTER(jacobians), FIELD_NUMBER, COLUMN_DETAIL},
    {COUNTER(crossings), FIELD_NUMBER, COLUMN_DETAIL},

    {MEMBER(Record, seconds), FIELD_NUMBER, COLUMN_OUTCOME},
    {MEMBER(Record, seconds_low), FIELD_NUMBER, COLUMN_OUTCOME},
    {MEMBER(Record, seconds_high), FIELD_NUMBER, COLUMN_OUTCOME},
    {MEMBER(Record, timings), FIELD_NUMBER, 0},
    {MEMBER(Record, cpu), FIELD_TEXT, 0},

    {MEMBER(Record, reference), FIELD_TEXT, COLUMN_SOURCE},
    {MEMBER(Record, reference_note), FIELD_TEXT, 0},
    {MEMBER(Record, error), FIELD_NUMBER, COLUMN_ACCURACY},
    {MEMBER(Record, reference_error), FIELD_NUMBER, COLUMN_ACCURACY},
    {MEMBER(Record, trusted_until), FIELD_NUMBER, COLUMN_ACCURACY | FIELD_INSTANT},
    {MEMBER(Record, state_range), FIELD_NUMBER, 0},
    {MEMBER(Record, members), FIELD_NUMBER, COLUMN_SOURCE},
    {MEMBER(Record, members_ok), FIELD_NUMBER, COLUMN_SOURCE},
    {MEMBER(Record, shared_note), FIELD_TEXT, 0},
    {MEMBER(Record, first_fault), FIELD_TEXT, 0},
    {MEMBER(Record, path_error), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(Record, path_floor), FIELD_NUMBER, 0},
    {MEMBER(Record, path_state), FIELD_TEXT, 0},
    {MEMBER(Record, path_range), FIELD_NUMBER, 0},
    {MEMBER(Record, growth), FIELD_NUMBER, 0},
    {MEMBER(Record, growing_state), FIELD_TEXT, 0},
    {MEMBER(Record, motion_kept), FIELD_NUMBER, 0},
    {MEMBER(Record, damped_state), FIELD_TEXT, 0},
    {MEMBER(Record, stable_dt), FIELD_NUMBER, 0},
    {MEMBER(Record, undamped_dt), FIELD_NUMBER, 0},
    {MEMBER(Record, trusted_dt), FIELD_NUMBER, 0},
    {MEMBER(Record, reference_reach), FIELD_NUMBER, COLUMN_ADDED | FIELD_INSTANT},
    {MEMBER(Record, reference_end), FIELD_TEXT, 0},
    {MEMBER(Record, reference_end_time), FIELD_NUMBER, FIELD_INSTANT},
    {MEMBER(Record, parting_rate), FIELD_NUMBER, 0},
    {MEMBER(Record, max_step), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(Record, trusted_max_step), FIELD_NUMBER, 0},
    {MEMBER(Record, step_formula), FIELD_TEXT, 0},
    {MEMBER(Record, file), FIELD_TEXT, 0},
    {MEMBER(Record, file_methods), FIELD_TEXT, 0},
    {MEMBER(Record, file_order), FIELD_NUMBER, 0},
    {MEMBER(Record, step_name), FIELD_TEXT, 0},
    {MEMBER(Record, resolution), FIELD_NUMBER, 0},
    {MEMBER(Record, path_resolution), FIELD_NUMBER, 0},
    {MEMBER(Record, start), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(Record, duration), FIELD_NUMBER, COLUMN_ADDED},
    {TIME_SCALE(motion_time), FIELD_NUMBER, 0},
    {TIME_SCALE(decay_rate), FIELD_NUMBER, 0},
    {TIME_SCALE(fastest_rate), FIELD_NUMBER, 0},
    {MEMBER(Record, shared_impact), FIELD_TEXT, 0},
    {MEMBER(Record, shared_impact_time), FIELD_NUMBER, FIELD_INSTANT},
    {MEMBER(Record, stabilise), FIELD_TEXT, COLUMN_ADDED},
    {MEMBER(Record, stop_time_error), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(Record, true_jumps), FIELD_NUMBER, 0},
    {MEMBER(Record, sticks_at), FIELD_NUMBER, FIELD_INSTANT},
    {MEMBER(Record, events_overrun), FIELD_NUMBER, 0},
    {CHAOS("motion", motion), FIELD_TEXT, 0},
    {CHAOS("lyapunov_from", from), FIELD_NUMBER, FIELD_INSTANT},
    {CHAOS("true_motion", true_motion), FIELD_TEXT, 0},
    {CHAOS("true_lyapunov", truth.value), FIELD_NUMBER, 0},
    {CHAOS("true_lyapunov_low", truth.low), FIELD_NUMBER, 0},
    {CHAOS("true_lyapunov_high", truth.high), FIELD_NUMBER, 0},
    {CHAOS("accurate_methods", accurate_methods), FIELD_TEXT, 0},
    {CHAOS("true_lyapunov_note", true_note), FIELD_TEXT, 0},
    {CHAOS("method_from_truth", method_from_truth), FIELD_TEXT, 0},
    {CHAOS("truth_from_run", truth_from_run), FIELD_TEXT, 0},
    {0},
};

const Field quantity_fields[] = {
    {MEMBER(QuantityRecord, conserved), FIELD_FLAG, 0},
    {MEMBER(QuantityRecord, initial), FIELD_NUMBER, COLUMN_OUTCOME},
    {MEMBER(QuantityRecord, final), FIELD_NUMBER, COLUMN_OUTCOME},
    {MEMBER(QuantityRecord, min), FIELD_NUMBER, COLUMN_OUTCOME},
    {MEMBER(QuantityRecord, max), FIELD_NUMBER, COLUMN_OUTCOME},
    {MEMBER(QuantityRecord, error), FIELD_NUMBER, COLUMN_OUTCOME},
    {MEMBER(QuantityRecord, drift), FIELD_NUMBER, COLUMN_OUTCOME},
    {MEMBER(QuantityRecord, trend), FIELD_TEXT, COLUMN_OUTCOME},
    {MEMBER(QuantityRecord, band), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(QuantityRecord, band_uncertainty), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(QuantityRecord, steady_drift), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(QuantityRecord, steady_drift_uncertainty), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(QuantityRecord, scale), FIELD_NUMBER, 0},
    {MEMBER(QuantityRecord, floor), FIELD_NUMBER, COLUMN_DETAIL},
    {MEMBER(QuantityRecord, true_change), FIELD_NUMBER, 0},
    {MEMBER(QuantityRecord, ripple), FIELD_NUMBER, 0},
    {MEMBER(QuantityRecord, true_ripple), FIELD_NUMBER, 0},
    {MEMBER(QuantityRecord, error_p05), FIELD_NUMBER, COLUMN_SOURCE},
    {MEMBER(QuantityRecord, error_p50), FIELD_NUMBER, COLUMN_SOURCE},
    {MEMBER(QuantityRecord, error_p95), FIELD_NUMBER, COLUMN_SOURCE},
    {0},
};

const Field event_fields[] = {
    {MEMBER(EventRecord, count), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(EventRecord, period), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(EventRecord, period_error), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(EventRecord, cycle), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(EventRecord, section_distance), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(EventRecord, section_scatter), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(EventRecord, section_points), FIELD_NUMBER, 0},
    {MEMBER(EventRecord, true_section_points), FIELD_NUMBER, 0},
    {MEMBER(EventRecord, attracts), FIELD_FLAG, 0},
    {MEMBER(EventRecord, other_attractor), FIELD_FLAG, 0},
    {MEMBER(EventRecord, true_cycle), FIELD_NUMBER, 0},
    {MEMBER(EventRecord, last), FIELD_NUMBER, 0},
    {MEMBER(EventRecord, true_count), FIELD_NUMBER, 0},
    {MEMBER(EventRecord, miscounted), FIELD_FLAG, 0},
    {0},
};

static double *empty_numbers(size_t count)
{
    double *numbers = allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = NAN;
    return numbers;
}

void record_init(Record *record, size_t value_count, size_t dim, size_t quantity_count)
{
    *record = (Record){.values = empty_numbers(value_count), .final = empty_numbers(dim)};
    fields_init(record_fields, record);
    record->quantities = allocate(quantity_count, sizeof *record->quantities);
    for (; record->quantity_count < quantity_count; record->quantity_count++)
        fields_init(quantity_fields, &record->quantities[record->quantity_count]);
}

void record_add_events(Record *record, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fields_init(event_fields, APPEND(record->firings, record->event_count));
}

void record_add_exponents(Record *record, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fields_init(exponent_fields, APPEND(record->exponents, record->exponent_count));
}

void record_copy(Record *to, const Record *from, size_t value_count, size_t dim)
{
    *to = (Record){.values = duplicate(from->values, value_count, sizeof *from->values),
                   .final = duplicate(from->final, dim, sizeof *from->final)};
    fields_copy(record_fields, to, from);
    to->quantities = allocate(from->quantity_count, sizeof *to->quantities);
    to->quantity_count = from->quantity_count;
    to->firings = duplicate(from->firings, from->event_count, sizeof *from->firings);
    to->event_count = from->event_count;
    to->exponents = duplicate(from->exponents, from->exponent_count, sizeof *from->exponents);
    to->exponent_count = from->exponent_count;
    for (size_t i = 0; i < from->quantity_count; i++)
        fields_copy(quantity_fields, &to->quantities[i], &from->quantities[i]);
}

void record_free(Record *record)
{
    fields_free(record_fields, record);
    items_free(quantity_fields, record->quantities, record->quantity_count,
               sizeof *record->quantities);
    free(record->firings);
    free(record->exponents);
    free(record->values);
    free(record->final);
    *record = (Record){0};
}

void record_set(char **field, const char *text)
{
    char *copy = string_copy(text ? text : "");
    free(*field);
    *field = copy;
}

double record_longest_step(const Record *record)
{
    return fmin(fmin(record->dt, record->max_step), INFINITY);
}

const char *record_step_name(const Record *record)
{
    return record->step_name[0] ? record->step_name : "dt";
}

Timeline record_timeline(const Record *record)
{
    return (Timeline){isnan(record->start) ? 0 : record->start, record->duration < 0};
}

NumberText record_time(const Record *record, double elapsed, int digits)
{
    return timeline_text(record_timeline(record), elapsed, digits);
}

void record_add_note(Record *record, const char *format, ...)
{
    Text note = {0};
    text_add(&note, record->note);
    text_separate(&note, "; ");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&note, format, arguments);
    va_end(arguments);
    record_set(&record->note, text_get(&note));
    text_free(&note);
}

void record_lead_note(Record *record, const char *clause)
{
    char *note =
        string_printf("%s%s%s", clause, *clause && *record->note ? "; " : "", record->note);
    free(record->note);
    record->note = note;
}

static bool stands_clear(double error, double uncertainty)
{
    return isfinite(error) && error > 0 && error > KNOWN_MARGIN * uncertainty;
}

double record_error_floor(const Record *record)
{
    return record->resolution > record->reference_error ? record->resolution
                                                        : record->reference_error;
}

double record_path_floor(const Record *record)
{
    return record->path_resolution > record->path_floor ? record->path_resolution
                                                        : record->path_floor;
}

bool record_error_known(const Record *record)
{
    return record->status == RUN_OK && stands_clear(record->error, record_error_floor(record));
}

bool record_path_error_known(const Record *record)
{
    return stands_clear(record->path_error, record_path_floor(record));
}

bool record_quantity_error_known(const Record *record, size_t quantity)
{
    const QuantityRecord *own = &record->quantities[quantity];
    return record->status == RUN_OK && stands_clear(own->error, fmax(own->floor, 0));
}

bool record_is_stabilised(const Record *record)
{
    return record->stabilise[0] && strcmp(record->stabilise, "none") != 0;
}

/* One that rests exactly on the switch, where sign(0) is 0, has no error and does not. */
bool record_chatters(const Record *record)
{
    return strcmp(record->events, "locate") != 0 && record->sticks_at < fabs(record->duration) &&
           record->status != RUN_UNSUPPORTED &&
           !(record->status == RUN_OK && record->path_error == 0);
}

bool record_overruns_events(const Record *record)
{
    return record->events_overrun > 0 || record_chatters(record);
}

bool record_is_stopped(const Record *record)
{
    return record->status == RUN_OK && !record->file[0] &&
           record->t_reached < fabs(record->duration) * (1 - 1e-9);
}

bool record_strays(const Record *record)
{
    if (isnan(record->path_error)) /* the first release did not measure it */
        return record->trusted_until < record->t_reached;
    return record->path_error > TRUSTED_SHARE;
}

bool record_follows_truth(const Record *record)
{
    return !record_strays(record) && record->reference_reach >= record->t_reached;
}

bool record_smoother_than_truth(const Record *record, size_t quantity)
{
    /* Under 70% of the rms is under half of the power. */
    const double least_share = 0.7;
    /* A curve that does not swing has a ripple too, which is nothing beside the run's error. */
    const double least_of_error = 1e-3;
    const QuantityRecord *own = &record->quantities[quantity];
    return record_quantity_error_known(record, quantity) &&
           own->true_ripple > KNOWN_MARGIN * KNOWN_MARGIN * own->floor &&
           own->true_ripple > least_of_error * own->error &&
           own->ripple < least_share * own->true_ripple;
}
