#include "results/exponents.h"

#include <math.h>

#include "base/text.h"

const Field exponent_fields[] = {
    {MEMBER(Exponent, value), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(Exponent, low), FIELD_NUMBER, COLUMN_ADDED},
    {MEMBER(Exponent, high), FIELD_NUMBER, COLUMN_ADDED},
    {0},
};

bool exponents_differ(Exponent a, Exponent b)
{
    const double clearly = 1.5;
    if (isinf(a.value) || isinf(b.value))
        return islessgreater(a.value, b.value);
    Exponent lower = a.value < b.value ? a : b, upper = a.value < b.value ? b : a;
    return upper.value - lower.value >
           clearly * (lower.high - lower.value + upper.value - upper.low);
}

bool chaos_differs(const ChaosRecord *chaos)
{
    if (isnan(chaos->truth.value))
        return false;
    if (motion_is(chaos->true_motion, MOTION_CHAOTIC))
        return motion_ends_regular(chaos->motion);
    return motion_is(chaos->true_motion, MOTION_REGULAR) &&
           motion_is(chaos->motion, MOTION_CHAOTIC);
}

char *exponent_column(size_t index, const Field *field)
{
    Text name = {0};
    text_add(&name, "lyapunov");
    if (index > 0)
        text_printf(&name, "_%zu", index + 1);
    if (field && field->offset != offsetof(Exponent, value))
        text_printf(&name, "_%s", field->name);
    return text_take(&name);
}
