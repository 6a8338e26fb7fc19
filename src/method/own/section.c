/* A [method NAME] section becomes a method whose order and traits follow from its coefficients. */
#include <math.h>

#include "base/memory.h"
#include "method/coefficients.h"
#include "method/conditions.h"
#include "method/own/coefficients.h"
#include "method/own/method.h"

static const double QUAD_ROUNDING = 1e-34;

static OrderCheck find_order(const TypedCoefficients *typed, const Wide *b)
{
    OrderCheck check = {.limit = CONDITION_ORDER_LIMIT, .tolerance = typed->tolerance};
    if (typed->engine == ENGINE_RUNGE_KUTTA)
        check_runge_kutta(&check, &typed->coefficients, b);
    else if (typed->engine == ENGINE_SPLITTING)
        check_splitting(&check, &typed->coefficients);
    else
        check_composition(&check, &typed->coefficients);
    return check;
}

/* Leaves *claim alone if there is none. */
static Status read_claim(int *claim, const ConfigEntry *entry, Error *err)
{
    if (entry && !order_from_text(claim, entry->value, CONDITION_ORDER_LIMIT))
        return fail_at(err, entry->place,
                       "order must be a whole number from 1 to %d, not '%s'; or leave it out, and "
                       "it is found",
                       CONDITION_ORDER_LIMIT, entry->value);
    return OK;
}

static Status check_claim(const OrderCheck *check, int claim, const ConfigSection *section,
                          Error *err)
{
    static const char remedy[] =
        "check the coefficients, and write each as a fraction or with all its digits";
    const ConfigEntry *entry = config_entry(section, "order");
    if (check->order == 0)
        return fail_at(err, section->place, "method '%s' does not converge: %s; %s", section->name,
                       check->failure, remedy);
    if (check->order < claim)
        return fail_at(err, entry->place, "method '%s' has order %d, not %d: %s; %s", section->name,
                       check->order, claim, check->failure, remedy);
    return OK;
}

/* Turns the typed bhat into an error estimate, which makes the method adaptive too. */
static Status add_estimate(Method *pattern, TypedCoefficients *typed, Place place, Error *err)
{
    Coefficients *tableau = &typed->coefficients;
    OrderCheck check = find_order(typed, tableau->e);
    if (check.order == 0)
        return fail_at(err, place,
                       "with bhat as b, %s; give the weights of the embedded solution, not their "
                       "difference from b",
                       check.failure);
    if (check.order == pattern->order)
        return fail_at(err, place,
                       "b and bhat both have order %d, so their difference does not estimate the "
                       "error; give a bhat of another order, or leave it out",
                       check.order);
    subtract_from_weights(tableau->e, tableau->b, tableau->stages);
    pattern->estimate_order = check.order < pattern->order ? check.order : pattern->order;
    pattern->traits |= METHOD_ADAPTIVE;
    return OK;
}

/* Zeros at either end do not count. */
static bool is_palindrome(const Wide *values, size_t count, double tolerance)
{
    size_t first = 0, end = count;
    while (first < end && values[first].hi == 0)
        first++;
    while (first < end && values[end - 1].hi == 0)
        end--;
    for (; first < end; first++, end--)
        if (fabs(wide_difference(values[first], values[end - 1])) > tolerance)
            return false;
    return true;
}

static bool splitting_is_symmetric(const TypedCoefficients *typed)
{
    const Coefficients *splitting = &typed->coefficients;
    Wide *moves = allocate(2 * splitting->stages, sizeof *moves);
    for (size_t i = 0; i < splitting->stages; i++) {
        moves[2 * i] = splitting->drift[i];
        moves[2 * i + 1] = splitting->kick[i];
    }
    bool starts_with_drift = splitting->drift[0].hi != 0;
    bool ends_with_drift = splitting->kick[splitting->stages - 1].hi == 0;
    bool symmetric = starts_with_drift == ends_with_drift &&
                     is_palindrome(moves, 2 * splitting->stages, typed->tolerance);
    free(moves);
    return symmetric;
}

static void describe(Method *pattern, const TypedCoefficients *typed)
{
    const Coefficients *own = &typed->coefficients;
    pattern->summary = "an explicit Runge-Kutta tableau";
    pattern->traits = METHOD_FIXED_STEP;
    if (typed->engine == ENGINE_RUNGE_KUTTA)
        return;
    bool splitting = typed->engine == ENGINE_SPLITTING;
    pattern->summary =
        splitting ? "a splitting into drifts and kicks" : "a composition of Verlet steps";
    pattern->traits |= METHOD_SYMPLECTIC | METHOD_NEEDS_PARTITION;
    if (splitting)
        pattern->traits |= METHOD_NEEDS_SEPARABLE;
    if (splitting ? splitting_is_symmetric(typed)
                  : is_palindrome(own->weight, own->stages, typed->tolerance))
        pattern->traits |= METHOD_SYMMETRIC;
}

static Status judge(Method *pattern, TypedCoefficients *typed, int claim,
                    const ConfigSection *section, Error *err)
{
    OrderCheck check = find_order(typed, typed->coefficients.b);
    if (check_claim(&check, claim, section, err) != OK)
        return BAD_INPUT;
    describe(pattern, typed);
    if (typed->engine == ENGINE_SPLITTING &&
        !splitting_is_general(&typed->coefficients, check.order, typed->tolerance))
        pattern->traits |= METHOD_NEEDS_LINEAR_SPEEDS;
    pattern->engine = typed->engine;
    pattern->order = check.order;
    pattern->digits = check.residual > QUAD_ROUNDING ? (int)floor(-log10(check.residual)) : 0;
    const ConfigEntry *bhat = config_entry(section, "bhat");
    return bhat ? add_estimate(pattern, typed, bhat->place, err) : OK;
}

Status method_from_section(Method **out, const ConfigSection *section, Error *err)
{
    *out = NULL;
    TypedCoefficients typed;
    Method pattern = {.name = section->name, .source = "the experiment file"};
    int claim = 0;
    Status name = own_method_check_name(section->name, section->place,
                                        "write a header such as [method my-method]", err);
    Status order = read_claim(&claim, config_entry(section, "order"), err);
    Status status = typed_coefficients_read(&typed, section, err);
    if (status == OK)
        status = judge(&pattern, &typed, claim, section, err);
    if (status != OK || name != OK || order != OK) {
        coefficients_free(&typed.coefficients);
        return BAD_INPUT;
    }
    pattern.own = &typed.coefficients;
    *out = own_method_new(&pattern);
    return OK;
}
