/* The limits on a run's steps: their number, their pace and their length. */
#ifndef KERNEL_DRIVER_BUDGET_H
#define KERNEL_DRIVER_BUDGET_H

/* Decides, now and then, whether a run may go on. Only the host's poll looks at the clock. */
typedef struct {
    uint64_t next_check, next_poll, next_review;
    double reviewed_t;
} Budget;

/* An adaptive run is crawling if, at the pace of its last REVIEW_STEPS, it needs HOPELESS_STEPS. */
#define REVIEW_STEPS 1000000
#define HOPELESS_STEPS 1e10

OUTLINE Ending check_budget(Budget *budget, const Job *job, uint64_t attempts, double t)
{
    if (job->step_limit && attempts > job->step_limit)
        return END_STEP_LIMIT;
    if (attempts >= budget->next_review) {
        if (ADAPTIVE &&
            (job->end[0] - t) * REVIEW_STEPS > (t - budget->reviewed_t) * HOPELESS_STEPS)
            return END_CRAWLING;
        budget->reviewed_t = t;
        budget->next_review = attempts + REVIEW_STEPS;
    }
    if (attempts >= budget->next_poll) {
        uint64_t granted = job->poll(job->host);
        if (granted == 0)
            return END_STOPPED;
        budget->next_poll = attempts + granted;
    }
    budget->next_check =
        budget->next_poll < budget->next_review ? budget->next_poll : budget->next_review;
    if (job->step_limit && job->step_limit < budget->next_check)
        budget->next_check = job->step_limit + 1;
    return END_DONE;
}

/* No adaptive stepper steps past the end that it is given, so that is how max_step binds them all.
 * A rest that is longer only by the rounding of the times is taken whole. */
INLINE real furthest_end(const Job *job, real t, real end)
{
    scalar limit = (scalar)job->max_step;
    if (!(limit > 0))
        return end;
    return WHERE(end - t > limit * (scalar)(1 + 1e-9), t + limit, end);
}

#endif
