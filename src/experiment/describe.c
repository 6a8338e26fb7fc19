#include "experiment/describe.h"

#include "base/memory.h"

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
    for (const Quantity *q = system->quantities; q < system->quantities + system->quantity_count;
         q++)
        *APPEND(manifest->quantities, manifest->quantity_count) = (ManifestQuantity){
            string_copy(q->name), string_copy(q->unit), q->defined, q->invariant, q->constraint};
    for (size_t i = 0; i < system->event_count; i++)
        if (!system->events[i].internal)
            APPEND(manifest->events, manifest->event_count)->name =
                string_copy(system->events[i].name);
}
