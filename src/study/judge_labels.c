#include "study/judge_labels.h"

#include <math.h>
#include <string.h>

static Label label_printf(const char *format, ...) PRINTF_LIKE(1, 2);

static Label label_printf(const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    Label label = {0};
    memcpy(label.text, text_get(&text), utf8_prefix(text_get(&text), sizeof label.text - 1));
    text_free(&text);
    return label;
}

static void add_detail(Text *details, bool wanted, const char *detail)
{
    if (wanted) {
        text_separate(details, ", ");
        text_add(details, detail);
    }
}

Label method_label(const Judge *judge, const Record *record)
{
    const Manifest *manifest = &judge->results->manifest;
    bool located = strcmp(record->events, "locate") == 0;
    Text details = {0};
    add_detail(&details, judge->several_precisions, record->precision);
    add_detail(&details, judge->several_summations && strcmp(record->summation, "plain") != 0,
               record->summation);
    add_detail(&details, judge->several_events, located ? "events located" : "events ignored");
    for (size_t i = 0; judge->case_count > 1 && i < manifest->parameter_count + manifest->dim; i++)
        if (manifest->symbols[i].swept && !isnan(record->values[i]))
            add_detail(&details, true,
                       label_printf("%s = %g", manifest->symbols[i].name, record->values[i]).text);
    Label label = details.length ? label_printf("%s (%s)", record->method, details.data)
                                 : label_printf("%s", record->method);
    text_free(&details);
    return label;
}

Label setting_label(const Record *record)
{
    if (isnan(record->dt))
        return label_printf("tolerance %s", closely(record->tolerance).text);
    return label_printf("dt = %s", closely(record->dt).text);
}

Label run_label(const Judge *judge, const Record *record)
{
    return label_printf("%s at %s", method_label(judge, record).text, setting_label(record).text);
}

Label energy_label(const Judge *judge, double energy)
{
    const char *unit = judge->results->manifest.energy_unit;
    return label_printf("%s%s%s", roughly(energy).text, unit[0] ? " " : "", unit);
}

Label power_label(double coarse_dt, double coarse_size, double fine_dt, double fine_size)
{
    double power = log(coarse_size / fine_size) / log(coarse_dt / fine_dt), whole = round(power);
    if (!(whole >= 1 && fabs(power - whole) <= 0.05 + 0.03 * whole))
        return (Label){0};
    return whole == 1 ? label_printf("in proportion to dt") : label_printf("as dt^%g", whole);
}

void add_others(Text *sentence, size_t total)
{
    if (total == 2)
        text_add(sentence, ". The same goes for one other run");
    else if (total > 2)
        text_printf(sentence, ". The same goes for %zu other runs", total - 1);
}
