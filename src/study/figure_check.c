#include "study/figure_check.h"

#include "base/memory.h"
#include "experiment/figures/check.h"
#include "measure/run.h"

Status study_check_figures(const Experiment *experiment, Error *err)
{
    if (!config_section(experiment->config, "figure"))
        return OK;
    Record *planned = allocate(experiment->run_count, sizeof *planned);
    for (size_t i = 0; i < experiment->run_count; i++)
        run_describe(&planned[i], experiment, &experiment->runs[i]);
    Status status = check_figure_sections(experiment, planned, err);
    for (size_t i = 0; i < experiment->run_count; i++)
        record_free(&planned[i]);
    free(planned);
    return status;
}
