/* A question with the true motions that it is judged by, and the trial of one setting on them. */
#ifndef RECOMMEND_GOAL_H
#define RECOMMEND_GOAL_H

#include "backend/stepper_set.h"
#include "measure/run.h"
#include "recommend/conditions.h"

typedef struct {
    const Case *given;
    SolvedCase solved;
    Truth *unsolved; /* the truth without its reference, which is cheaper to measure by */
} Start;

typedef struct {
    const RecommendRequest *request;
    const Conditions *conditions;
    Start *starts; /* one for each of the conditions' cases */
    size_t start_count;
    double duration;   /* the longest, up to any event that stops the true motion */
    bool conservative; /* of energy, from every start */
    Steppers steppers;
} Goal;

/* Solves every start. Borrows both arguments. The caller frees *out, on failure too. */
Status goal_new(Goal *out, Conditions *conditions, const RecommendRequest *request, Error *err);
void goal_free(Goal *goal);

/* Whether the start's errors are measured against the reference, not against E(0). */
bool goal_needs_reference(const Goal *goal, const Start *start);
bool goal_is_met_by(const Goal *goal, const Record *record);

/* A method with the goal's options. */
typedef struct {
    Scheme scheme;
    const Stepper *stepper; /* NULL if the scheme does not apply */
} Entrant;

/* Load the goal's steppers before running these. One that is unlikely to be timed may be a draft,
 * and so is for one thread at a time. */
Entrant goal_enter(Goal *goal, Scheme scheme);
Entrant goal_enter_method(Goal *goal, const Method *method, bool adaptive);
Status goal_load_steppers(const Goal *goal, Error *err);
/* Makes sure that the stepper is the one that `run` would use. */
Status goal_tune(const Goal *goal, const Stepper *stepper, Error *err);

/* `setting` is the step or the tolerance, as its shortest decimal would be read from a file. */
Run goal_run(const Goal *goal, const Entrant *entrant, double setting);

typedef struct {
    Record record;    /* each error is the worst from any start; the counts are the costliest's */
    size_t hardest;   /* the start with the largest error by the goal's metric, or that failed */
    size_t costliest; /* in evaluations, or that failed */
    Run run;
    const Stepper *stepper;
} Trial;

typedef struct {
    uint64_t step_limit; /* 0 for none */
    bool target_only;    /* what the target does not need may go unmeasured */
    bool end_only;       /* nothing is watched on the way, which would cost more than the run */
    /* From a run like this one, or 0. If that floor is far under the target, these stand for the
     * run's own, and a conserved energy's change is all that is watched. */
    double energy_floor, energy_scale;
} TrialOptions;

/* Runs from every start, until one does not finish. The caller frees the record, on
 * failure too. */
Status trial_run(Trial *out, const Goal *goal, const Entrant *entrant, Run run,
                 TrialOptions options, Error *err);

/* The quickest way to learn whether a run meets the target from every start. Gives the evaluations
 * of the costliest if it does, and else 0. `energy_floor` is from a run like it. */
Status trial_meets_target(double *evaluations, const Goal *goal, const Entrant *entrant, Run run,
                          uint64_t step_limit, double energy_floor, Error *err);

/* Whether the run is seen to take longer than the rival, from the rival's costliest start. */
bool trial_is_slower(const Goal *goal, const Entrant *entrant, Run run, const Trial *rival);

#endif
