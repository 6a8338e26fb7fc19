/* What a search's errors so far say of finer settings: that they will not help, or what they would
 * cost. */
#ifndef RECOMMEND_CONVERGENCE_H
#define RECOMMEND_CONVERGENCE_H

#include "recommend/search.h"

/* Takes in the trial of the search's present setting, which may end the search. */
void convergence_record(Search *search, const Goal *goal, const Trial *trial);

/* The evaluations that meeting the target would take, at a hopeful guess; 0 if not known. */
double convergence_forecast(const Search *search, const Goal *goal, SearchLimits limits);

/* Whether the end of a run at this setting is likely to tell all that is needed; and given the
 * record of that end, whether it does. */
bool convergence_may_skip_path(const Search *search, const Goal *goal, double setting);
bool convergence_needs_path(const Search *search, const Goal *goal, const Record *end);

#endif
