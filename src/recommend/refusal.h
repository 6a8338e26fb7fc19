/* Why a question has no answer, and what would give it one. The caller frees each text. */
#ifndef RECOMMEND_REFUSAL_H
#define RECOMMEND_REFUSAL_H

#include "recommend/search.h"

/* Why the references cannot judge the runs; NULL if they can. */
char *explain_unmeasurable(const Goal *goal);
/* Why none of these, of which there is at least one, met the target. */
char *explain_refusal(const Goal *goal, const Search *searches, size_t count, double budget);

#endif
