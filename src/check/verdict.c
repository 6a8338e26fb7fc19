#include "check/verdict.h"

#include <math.h>

#include "verdict/order_fit.h"

static const char *cite_file(Statement *s, const Record *run)
{
    statement_include(s, run);
    return run->file;
}

static void say_errors(Statement *s, const Convergence *found)
{
    say(s, "up to t = %s, %s is off the true motion by %s of a state's range, and %s by %s",
        cite_time(s, found->fine, "until", found->until, 3).text, cite_file(s, found->coarse),
        cite(s, NULL, "coarse_error", found->coarse_error).text, cite_file(s, found->fine),
        cite(s, NULL, "fine_error", found->fine_error).text);
}

static const Method *claimed_by(const Check *check, const Record *run)
{
    return check->files[run - check->results->records].claimed;
}

static bool is_too_slow(const Check *check)
{
    const Convergence *found = &check->convergence;
    const Method *claimed = found->kind == LIMIT_TRUE ? claimed_by(check, found->fine) : NULL;
    return claimed && order_falls_short(found->order, claimed->order);
}

static void say_convergence(Statement *s, const Check *check)
{
    const Convergence *found = &check->convergence;
    const CheckedFile *fine = &check->files[found->fine - check->results->records];
    const double unsettled = 0.4;
    say(s, "The files converge to the true motion");
    if (!isnan(found->order))
        say(s, ", with order %s%s", cite_closely(s, NULL, "observed_order", found->order).text,
            found->fine->step_name[0] ? " in the spacing of their rows" : " over the path");
    say(s, ": ");
    say_errors(s, found);
    if (is_too_slow(check))
        say(s, ". That is too slow for %s, of order %s. %s", fine->claimed->name,
            cite_count(s, NULL, "stated_order", fine->claimed->order).text,
            !check->experiment->system->switch_count && !check->experiment->system->event_count &&
                    matched_method(&fine->match) != fine->claimed
                ? "Look for the fault in the stepper, and not in the equations"
                : "Kinks, events, stiffness or round-off can do that to a correct stepper");
    else if (!isnan(found->order) && fine->match.kind == MATCH_NONE)
        say(s, ". If the method should have a higher order, the fault is in the stepper");
    if (isnan(found->order) && isnan(fine->dt))
        say(s, ". The rows do not show the steps, so an order needs them from --dt");
    else if (fabs(found->order - found->coarser_order) > unsettled)
        say(s, ". The order has not settled: the next coarser pair of files gives %s",
            cite_closely(s, NULL, "coarser_order", found->coarser_order).text);
    else if (!isnan(found->order) && check->file_count == 2)
        say(s, ". A third file would confirm the order");
    if (!fine->match.every_row)
        say(s, ". A slip in the equations that matters less than the smaller error would not show");
}

static void say_other_system(Statement *s, const Check *check)
{
    const Convergence *found = &check->convergence;
    say(s, "The files converge to another motion, which smaller steps will not mend: ");
    statement_include(s, found->coarse);
    if (found->kind == LIMIT_OTHER) {
        say_errors(s, found);
        say(s, ", yet they differ from each other by only ");
    } else {
        say(s,
            "up to t = %s, their errors extrapolate to %s of a state's range at a step of zero, "
            "and two such extrapolations differ by only ",
            cite_time(s, found->fine, "until", found->until, 3).text,
            cite(s, NULL, "fine_error", found->fine_error).text);
    }
    say(s, "%s. ", cite(s, NULL, "difference", found->difference).text);
    if (check->files[found->fine - check->results->records].suspicion.kind != SLIP_NONE)
        say(s, "The likely cause is given above");
    else
        say(s, "Compare the program's equations and parameters with those of `pendulab show`, and "
               "see that the weights of its stepper add up to one");
}

void tell_verdict(Judge *judge, const Check *check)
{
    static const char *const reasons[] = {
        [LIMIT_WITHIN_ROUNDING] =
            "The files converge to the true motion, as far as their digits and "
            "rounding show, and the error is too small to give an order",
        [LIMIT_BY_METHOD] = "The files converge to the true motion, since a sound method on these "
                            "equations reproduces every row of the finest. Their errors do not "
                            "fall steadily, as happens at a switch, so they give no order",
        [LIMIT_NO_REFERENCE] = "Convergence cannot be judged without the true motion",
        [LIMIT_ONE_FILE] = "One file cannot show whether the program converges to the true motion. "
                           "Add two more, each with half the step of the last",
        [LIMIT_MIXED_METHODS] = "The files come from different methods, so together they show no "
                                "convergence. Check each method's files apart",
        [LIMIT_NO_OVERLAP] =
            "Convergence cannot be judged, since the files and the reference do not "
            "share a stretch of time and a state that moves",
        [LIMIT_SAME_STEP] =
            "Convergence cannot be judged, since the files have much the same step. "
            "Add one with half of it",
        [LIMIT_TOO_COARSE] =
            "It is unclear what the files converge to, since their steps may be too "
            "long for this motion. Add files with smaller ones",
        [LIMIT_STALLS] =
            "It is unclear what the files converge to: their errors do not fall "
            "steadily, nor do they agree on another motion. A small slip in the "
            "equations can do that, and so can round-off, a switch or long steps. Add a "
            "file with a smaller step",
    };
    const Convergence *found = &check->convergence;
    bool other = found->kind == LIMIT_OTHER || found->kind == LIMIT_OTHER_IN_THE_END;
    bool warning = other || found->kind == LIMIT_STALLS || is_too_slow(check);
    bool paired = found->kind < LIMIT_ONE_FILE || found->kind >= LIMIT_NO_OVERLAP;
    Statement s = statement_new(judge, convergence_verdict(found), warning,
                                paired ? found->fine : judge->results->records);
    if (found->kind == LIMIT_TRUE)
        say_convergence(&s, check);
    else if (other)
        say_other_system(&s, check);
    else
        say(&s, "%s", reasons[found->kind]);
    if (found->kind == LIMIT_STALLS || found->kind == LIMIT_TOO_COARSE ||
        found->kind == LIMIT_BY_METHOD) {
        say(&s, ". So far, ");
        say_errors(&s, found);
        if (found->kind == LIMIT_STALLS && found->coarse->dt == found->fine->dt)
            say(&s, ". The rows do not show the steps, so giving them with --dt may settle it");
    }
    statement_finish(&s);
}
