#include "experiment/describe.h"

#include "base/memory.h"

static void add_sweep(Manifest *manifest, const Experiment *experiment, const Sweep *sweep)
{
    ManifestSweep *added = APPEND(manifest->sweeps, manifest->sweep_count);
    added->name = string_copy(sweep->name);
    added->ensemble = sweep->ensemble;
    added->figure_each = sweep->figure_each;
    added->grid_back = sweep->ensemble ? (size_t)(sweep - first_on_grid(experiment, sweep)) : 0;
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const Axis *axis = &sweep->axes[i];
        *APPEND(added->axes, added->axis_count) = (ManifestAxis){axis->symbol, axis->count};
    }
}

void describe_names(Manifest *manifest, const Experiment *experiment)
{
    const System *system = experiment->system;
    manifest->parameter_count = system->parameter_count;
    manifest->dim = system->dim;
    manifest->symbols = allocate(system->parameter_count + system->dim, sizeof *manifest->symbols);
    for (size_t i = 0; i < system->parameter_count + system->dim; i++) {
        const Symbol *symbol = &system->symbols[i];
        manifest->symbols[i] = (ManifestSymbol){
            .name = string_copy(symbol->name),
            .column = symbol_column(symbol),
            .unit = string_copy(symbol->unit),
        };
    }
    for (size_t i = 0; i < experiment->sweep_count; i++) {
        const Sweep *sweep = &experiment->sweeps[i];
        for (size_t k = 0; !sweep->ensemble && k < sweep->axis_count; k++)
            manifest->symbols[sweep->axes[k].symbol].swept = true;
    }
    for (size_t i = 0; i < experiment->sweep_count; i++)
        add_sweep(manifest, experiment, &experiment->sweeps[i]);
    for (const Quantity *q = system->quantities; q < system->quantities + system->quantity_count;
         q++)
        *APPEND(manifest->quantities, manifest->quantity_count) = (ManifestQuantity){
            string_copy(q->name), string_copy(q->unit), q->defined, q->invariant, q->constraint};
    for (size_t i = 0; i < system->event_count; i++)
        if (!system->events[i].internal)
            APPEND(manifest->events, manifest->event_count)->name =
                string_copy(system->events[i].name);
}
