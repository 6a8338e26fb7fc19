/* What a search takes from the experiment file: the options of its runs, and their starts. */
#ifndef RECOMMEND_CONDITIONS_H
#define RECOMMEND_CONDITIONS_H

#include "recommend/recommend.h"

typedef struct {
    Scheme scheme;   /* without a method */
    double max_step; /* of adaptive runs; 0 for none */
    /* The file's experiment, borrowed, but for its cases: they are the starts to be searched. */
    Experiment experiment;
    size_t first_member; /* the cases from here on are ensembles' members, and are owned */
} Conditions;

/* Adds a note to the answer for each thing that the file asks for and the search leaves out.
 * BAD_INPUT for too many starts. The caller frees *out, on failure too. */
Status conditions_new(Conditions *out, Recommendation *answer, const Experiment *experiment,
                      const RecommendRequest *request, Error *err);
void conditions_free(Conditions *conditions);

/* Whether locating events can change a run. */
bool has_events_to_locate(const System *system);

/* Such as "theta = 3.05, l = 2". The caller frees it. */
char *describe_start(const System *system, const Case *start);

#endif
