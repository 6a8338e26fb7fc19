/* Which method and setting to use: for an accuracy, at a given step, or for stability alone. */
#ifndef RECOMMEND_RECOMMEND_H
#define RECOMMEND_RECOMMEND_H

#include "base/progress.h"
#include "experiment/experiment.h"
#include "results/record.h"

/* docs/recommend.md states this. */
enum { RECOMMEND_START_LIMIT = 200 };

typedef enum {
    QUESTION_CHEAPEST,   /* the cheapest setting that safely meets the target */
    QUESTION_GIVEN_STEP, /* the least path error at `dt`; with a target, the cheapest to meet it */
    QUESTION_STABLE,     /* each method's largest stable step */
} Question;

typedef enum { EVENTS_AS_FILE, EVENTS_IGNORE, EVENTS_LOCATE } EventsChoice;

typedef enum { METRIC_PATH, METRIC_FINAL, METRIC_ENERGY } Metric;

typedef struct {
    Question question;
    Metric metric;
    double target; /* for that metric; 0 for none */
    Wide dt;
    bool all_starts;
    Precision precision; /* PRECISION_COUNT to follow the file */
    EventsChoice events;
    const Method *const *methods;
    size_t method_count;
    int jobs;
    Progress progress;
} RecommendRequest;

/* What sets a method's largest stable step. */
typedef enum {
    STEP_UNLIMITED,
    STEP_LIMITED_BY_MODE,   /* linear theory, for some mode of the linearised equations */
    STEP_LIMITED_BY_SOLVE,  /* a longer step's implicit equations go unsolved */
    STEP_LIMITED_BY_GROWTH, /* runs with a longer step blow up */
    STEP_LIMITED_BY_DRIFT,  /* they grow slowly, so a longer run needs a shorter step */
} StepLimitCause;

typedef struct {
    /* Over several starts, each error is the worst of any, and the cost that of the costliest.
     * For a stable step it is untimed, and holds only the setting if no run was made or if dt is
     * infinite. */
    Record record;
    size_t rank;          /* from 1; shared by candidates that tie */
    StepLimitCause cause; /* of a stable step */
} Candidate;

typedef enum {
    LEFT_UNSUPPORTED,
    LEFT_FAILED,
    LEFT_STALLED,
    LEFT_COSTLY,
    LEFT_OUT_OF_TIME,
    LEFT_MISSED,
    LEFT_NEVER_STABLE,
    LEFT_COUNT
} LeftOut;

typedef struct {
    /* One for each method that answers the question, the best first. */
    Candidate *candidates;
    size_t candidate_count;
    /* If they all stray: the run with the fewest evaluations that does not. */
    Record *follower;
    /* If events are located: the first candidate's setting with them ignored. */
    Record *without_events; /* both are untimed, and may be NULL */
    char *refusal;          /* why there is no answer, and what would give one; or NULL */

    bool searched;     /* false if the refusal came before any method was tried */
    LeftOut *left_out; /* by the request's methods; LEFT_COUNT for a candidate */
    double budget;     /* the evaluations that a run was allowed */

    Scheme scheme;       /* the options that every method ran with */
    size_t start_count;  /* that the answer holds for */
    bool times_vary;     /* their start or duration is not that of the defaults */
    char *hardest_start; /* of several, for the first candidate: "theta = 3.05"; or NULL */
    char **notes;        /* sentences on what the file asks for and the search left out */
    size_t note_count;

    bool linear;         /* for stable steps: the equations are, with constant coefficients */
    bool grows;          /* some mode of the true motion does */
    double fastest_rate; /* the largest size of an eigenvalue of their Jacobian on the motion */
    double known_until;  /* the elapsed time at which the true motion ends early; else NaN */
} Recommendation;

/* A question that has no answer is a result. The caller frees *out, on failure too. */
Status recommend(Recommendation *out, Experiment *experiment, const RecommendRequest *request,
                 Error *err);
void recommendation_free(Recommendation *recommendation);

/* The most that the run's error by this metric can be; NaN if it did not finish. */
double metric_bound(Metric metric, const Record *record);

#endif
