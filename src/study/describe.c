/* What is known of a run before it steps. */
#include <math.h>

#include "study/measure.h"

Problem run_problem(const Experiment *experiment, const Run *run)
{
    return (Problem){
        .values = experiment->cases[run->case_index].values,
        .duration = experiment->duration,
        .dt = run->dt,
        .tolerance = run->tolerance,
        .abs_tolerance = run->abs_tolerance,
        .time_limit = experiment->time_limit,
    };
}

void run_add_note(Record *record, const char *format, ...)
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

static void describe_setting(Record *record, const Run *run)
{
    const Scheme *scheme = &run->scheme;
    record_set(&record->run, run->name ? run->name : "");
    record_set(&record->sweep, run->sweep ? run->sweep->name : "");
    record_set(&record->method, scheme->method->name);
    record_set(&record->precision, precisions[scheme->precision].name);
    record_set(&record->summation, scheme->compensated ? "compensated" : "plain");
    record_set(&record->events, scheme->locate_events ? "locate" : "ignore");
    if (scheme->adaptive) {
        record->tolerance = run->tolerance;
        record->abs_tolerance = run->abs_tolerance;
    } else {
        record->dt = run->dt.hi;
    }
}

bool run_describe(Record *record, const Experiment *experiment, const Run *run)
{
    const System *system = experiment->system;
    const Case *start = &experiment->cases[run->case_index];
    size_t value_count = system->parameter_count + system->dim;
    record_init(record, value_count, system->dim);
    describe_setting(record, run);
    record_set(&record->case_name, start->name);
    record->conservative = start->conservative;
    for (size_t i = 0; i < value_count; i++)
        record->values[i] = start->values[i].hi;
    for (size_t i = 0; run->sweep && run->sweep->ensemble && i < run->sweep->axis_count; i++)
        record->values[run->sweep->axes[i].symbol] = NAN;

    Text note = {0};
    bool applies = scheme_applies(&run->scheme, system, start->conservative, &note);
    record->status = applies ? RUN_OK : RUN_UNSUPPORTED;
    record_set(&record->note, text_get(&note));
    text_free(&note);
    return applies;
}

Status case_reference(Reference **out, const Experiment *experiment, size_t case_index,
                      Precision finest, Error *err)
{
    ReferenceRequest request = {
        .overrides = experiment->cases[case_index].overrides,
        .duration = experiment->duration_text,
        .epsilon = precisions[finest].epsilon,
        .time_limit = experiment->time_limit,
    };
    return reference_new(out, experiment->system, &request, err);
}
