#ifndef STUDY_FIGURE_CHECK_H
#define STUDY_FIGURE_CHECK_H

#include "experiment/experiment.h"

/* BAD_INPUT if a [figure] would have none of the planned runs to draw. Nothing is run. */
Status study_check_figures(const Experiment *experiment, Error *err);

#endif
