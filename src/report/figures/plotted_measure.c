#include "report/figures/plotted_measure.h"

#include <math.h>

#include "base/memory.h"

double plotted_cost(const Record *run, PlottedMeasure measure)
{
    return measure.timed ? run->seconds : run->counts.evaluations;
}

double plotted_error(const Record *run, PlottedMeasure measure)
{
    return run_known_error(run, measure.error);
}

/* Whether some run has this error over its whole duration. */
static bool covers_a_run(Runs runs, ErrorKind kind)
{
    for (size_t i = 0; i < runs.count; i++)
        if (!isnan(run_error(runs.items[i], kind)) &&
            (kind == STATE_ERROR || runs.items[i]->quantities[kind].conserved))
            return true;
    return false;
}

PlottedMeasure measure_for(Runs runs, bool timed)
{
    for (ErrorKind kind = STATE_ERROR; kind < (int)runs.results->manifest.quantity_count; kind++)
        if (covers_a_run(runs, kind))
            return (PlottedMeasure){timed, kind};
    return (PlottedMeasure){timed, PATH_ERROR};
}

Scale measure_scale(const Gallery *gallery, Runs runs, PlottedMeasure measure)
{
    const ManifestQuantity *quantities = runs.results->manifest.quantities;
    char *name = measure.error >= ENERGY
                     ? string_printf("largest %s error", quantities[measure.error].name)
                     : string_copy(measure.error == PATH_ERROR ? "path error" : "final error");
    return error_scale(gallery, name, runs, measure.error);
}

void describe_measure(Figure *figure, const Gallery *gallery, PlottedMeasure measure)
{
    if (measure.error == STATE_ERROR)
        text_add(&figure->caption, "The largest difference of the final state from the reference");
    else if (measure.error == PATH_ERROR)
        text_add(&figure->caption, "The largest error of any state as a share of its range, only "
                                   "as far as the reference goes");
    else
        text_printf(&figure->caption, "With no reference for the final state, the largest %s error",
                    gallery->results->manifest.quantities[measure.error].name);
}
