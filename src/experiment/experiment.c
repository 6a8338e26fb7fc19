#include "experiment/experiment.h"

#include "base/memory.h"

size_t sweep_position(const Sweep *sweep, size_t member, size_t axis)
{
    for (size_t i = sweep->axis_count - 1; i > axis; i--)
        member /= sweep->axes[i].count;
    return member % sweep->axes[axis].count;
}

Overrides member_overrides(const Sweep *sweep, size_t member)
{
    Override *items = allocate(sweep->axis_count, sizeof(Override) + sizeof(NumberText));
    NumberText *numbers = (NumberText *)(items + sweep->axis_count);
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const Axis *axis = &sweep->axes[i];
        numbers[i] = number_text(axis->values[sweep_position(sweep, member, i)]);
        items[i] = (Override){axis->symbol, numbers[i].text, axis->place};
    }
    return (Overrides){items, sweep->axis_count};
}

Status member_values(Wide *out, const System *system, const Sweep *sweep, size_t member, Error *err)
{
    Overrides overrides = member_overrides(sweep, member);
    Status status = values_wide(out, system, overrides, err);
    free((Override *)overrides.items);
    return status;
}

static bool same_members(const Sweep *a, const Sweep *b)
{
    bool same = a->ensemble && b->ensemble && a->axis_count == b->axis_count;
    for (size_t i = 0; same && a != b && i < a->axis_count; i++) {
        const Axis *left = &a->axes[i], *right = &b->axes[i];
        same = left->symbol == right->symbol && left->count == right->count;
        for (size_t k = 0; same && k < left->count; k++)
            same = left->values[k] == right->values[k];
    }
    return same;
}

const Sweep *first_on_grid(const Experiment *experiment, const Sweep *sweep)
{
    for (const Sweep *other = experiment->sweeps; other <= sweep; other++)
        if (same_members(other, sweep))
            return other;
    return NULL;
}

static void sweep_free(Sweep *sweep)
{
    for (size_t i = 0; i < sweep->axis_count; i++) {
        strings_free(sweep->axes[i].texts, sweep->axes[i].count);
        free(sweep->axes[i].values);
    }
    free(sweep->axes);
    free(sweep->name);
}

void experiment_free(Experiment *experiment)
{
    if (!experiment)
        return;
    for (size_t i = 0; i < experiment->run_count; i++) {
        free(experiment->runs[i].name);
        free(experiment->runs[i].step_formula);
    }
    for (size_t i = 0; i < experiment->case_count; i++) {
        free(experiment->cases[i].name);
        free((Override *)experiment->cases[i].overrides.items);
        free(experiment->cases[i].values);
    }
    for (size_t i = 0; i < experiment->sweep_count; i++)
        sweep_free(&experiment->sweeps[i]);
    for (size_t i = 0; i < experiment->own_method_count; i++)
        method_free(experiment->own_methods[i]);
    expectations_free(experiment->expectations, experiment->expectation_count);
    free(experiment->runs);
    free(experiment->cases);
    free(experiment->sweeps);
    free(experiment->own_methods);
    system_free(experiment->system);
    config_free(experiment->config);
    free(experiment->name);
    free(experiment->title);
    free(experiment->text);
    free(experiment->fingerprint);
    free(experiment->warnings);
    free(experiment->duration_text);
    free(experiment);
}
