#include "reference/trigger.h"

#include <math.h>

#include "reference/step_size.h"

/* A state's size hereabouts, so that a motion that has died down is still followed through 0. */
static double local_size(const SidedJet *expansion, size_t state)
{
    mpfr_srcptr series = jet_state(&expansion->jet, state);
    double log_moved = fmax(log_size(series + 1) + expansion->log_step,
                            log_size(series + 2) + 2 * expansion->log_step);
    return fmax(log_size(series), fmin(log_moved, expansion->log_scales[state]));
}

/* What the errors of an item's operands do to it, to first order. */
static double inherited_scale(const Jet *jet, const Recurrence *item, const double *log_scales)
{
    const ExprNode *node = &item->node;
    if (op_is_branch(node->op))
        return log_scales[node->operand[op_side(node->op, jet->sides[item->a]) > 0 ? 1 : 2]];
    Expr b = item->b == EXPR_NONE ? item->a : item->b;
    double log_a = log_size(jet_item(jet, item->a)), log_b = log_size(jet_item(jet, b));
    switch (item->rule) {
    case RULE_MUL:
        return fmax(log_scales[item->a] + log_b, log_scales[b] + log_a);
    case RULE_DIV:
        return fmax(log_scales[item->a], log_scales[b] + log_a - log_b) - log_b;
    case RULE_CHAIN:
        return item->slope[0] == EXPR_NONE
                   ? NAN
                   : log_scales[item->a] + log_size(jet_item(jet, item->slope[0]));
    case RULE_SQRT:
    case RULE_POWER:
    case RULE_LEVEL:
        return NAN;
    default:
        return fmax(log_scales[item->a], log_scales[b]);
    }
}

void trigger_scales(double *log_scales, const SidedJet *expansion)
{
    const Jet *jet = &expansion->jet;
    for (Expr i = 0; i < jet->list->count; i++) {
        const Recurrence *item = &jet->list->items[i];
        log_scales[i] = log_size(jet_item(jet, i));
        if (item->rule == RULE_STATE)
            log_scales[i] = jet->resting[i] ? expansion->log_scales[item->node.index]
                                            : local_size(expansion, item->node.index);
        else if (op_arity(item->node.op) > 0)
            log_scales[i] = fmax(log_scales[i], inherited_scale(jet, item, log_scales));
    }
}

/* The term that is the first to take a series further than `log_band` from where it starts, within
 * a step; order + 1 if none does. */
static size_t first_term_out(const Jet *jet, mpfr_srcptr series, double log_band, double log_step)
{
    size_t first = jet->order + 1;
    for (size_t k = 1; k <= jet->order; k++) {
        double log_time = (log_band - log_size(series + k)) / k;
        if (log_time < log_step) {
            log_step = log_time;
            first = k;
        }
    }
    return first;
}

static bool is_constant(const Jet *jet, mpfr_srcptr series)
{
    for (size_t k = 1; k <= jet->order; k++)
        if (mpfr_regular_p(series + k))
            return false;
    return true;
}

void trigger_read(TriggerReading *reading, SidedJet *expansion, Expr item, double log_scale,
                  bool at_instant)
{
    const Jet *jet = &expansion->jet;
    mpfr_srcptr series = jet_item(jet, item);
    Switch *root = &reading->root;
    root->leading = jet->order + 1;
    reading->is_near_root = false;
    reading->log_lost_time = INFINITY;
    if (!mpfr_number_p(series)) {
        reading->side = 0;
        return;
    }
    root->log_scale = fmax(root->log_scale, fmax(log_size(series), log_scale - CANCELLED_BITS));
    bool has_series = mpfr_number_p(series + jet->order);
    if (has_series && isfinite(root->log_scale))
        expansion->log_step =
            fmin(expansion->log_step, convergent_step(jet, series, root->log_scale));
    /* The rate counts too, for a trigger that is made of nothing but states that are 0 here. */
    log_scale = fmax(log_scale, log_size(series + 1) + expansion->log_step - CANCELLED_BITS);
    root->log_noise = log_scale - jet->bits;

    double log_band = log_scale - sure_share * jet->bits;
    reading->is_near_root = log_size(series) <= log_band;
    bool is_on_root = log_size(series) <= root->log_noise ||
                      (reading->is_near_root && (at_instant || mpfr_sgn(series) != reading->side));
    if (!is_on_root) {
        root->leading = has_series ? 0 : root->leading;
        reading->side = mpfr_sgn(series);
        return;
    }
    if (!has_series || is_constant(jet, series)) {
        reading->side = 0;
        return;
    }
    root->leading = first_term_out(jet, series, log_band, expansion->log_step);
    if (root->leading > jet->order)
        return;
    mpfr_srcptr lead = series + root->leading;
    reading->side = mpfr_sgn(lead);
    if (mpfr_sgn(series + 1) == -reading->side &&
        log_size(series + 1) + expansion->log_step > log_band)
        reading->log_lost_time =
            (log_size(series + 1) - log_size(lead)) / (double)(root->leading - 1);
}
