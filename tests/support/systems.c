#include "support/systems.h"

#include "base/memory.h"
#include "expr/tape.h"
#include "model/values.h"
#include "support/check.h"

System *system_of(const char *source)
{
    Error err = {0};
    System *system = NULL;
    CHECK_OK(strchr(source, '[') ? system_from_text(&system, "typed", source, &err)
                                 : system_built_in(&system, source, NULL, &err),
             &err);
    return system;
}

double *defaults_of(const System *system)
{
    Error err = {0};
    double *values = allocate(system->parameter_count + system->dim, sizeof *values);
    CHECK_OK(values_default(values, system, &err), &err);
    return values;
}

void evaluate_at(const System *system, const Expr *exprs, size_t count, double t,
                 const double *values, double *out)
{
    Tape tape = tape_new(system->graph, exprs, count);
    double *work = allocate(tape.count, sizeof *work);
    tape_evaluate(&tape, t, values + system->parameter_count, values, work, out);
    free(work);
    tape_free(&tape);
}

char *chain_text(int links)
{
    Text text = {0};
    text_add(&text, "[definitions]\nx0 = 0\ny0 = 0\n");
    for (int i = 1; i <= links; i++)
        text_printf(&text, "x%d = x%d + l%d*sin(q%d)\ny%d = y%d - l%d*cos(q%d)\n", i, i - 1, i, i,
                    i, i - 1, i, i);
    text_add(&text, "[parameters]\ng = 9.81\n");
    for (int i = 1; i <= links; i++)
        text_printf(&text, "l%d = 1 + %d/10\nm%d = 1 + 1/%d\n", i, i, i, i);
    text_add(&text, "[initial]\n");
    for (int i = 1; i <= links; i++)
        text_printf(&text, "q%d = 1 + sin(%d)/2\nq%d' = cos(%d)\n", i, i, i, i);
    text_add(&text, "[lagrangian]\ncoordinates = q1");
    for (int i = 2; i <= links; i++)
        text_printf(&text, ", q%d", i);
    text_add(&text, "\nkinetic = 0");
    for (int i = 1; i <= links; i++)
        text_printf(&text, " + m%d*(d(x%d)^2 + d(y%d)^2)/2", i, i, i);
    text_add(&text, "\npotential = 0");
    for (int i = 1; i <= links; i++)
        text_printf(&text, " + m%d*g*y%d", i, i);
    text_add(&text, "\n");
    return text_take(&text);
}
