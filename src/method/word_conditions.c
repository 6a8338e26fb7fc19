/* Order conditions for compositions (Hairer, Lubich and Wanner, Geometric Numerical Integration,
 * section III.5). A symmetric step of length h is exp(h Y1 + h^3 Y3 + h^5 Y5 + ...), for operators
 * that do not commute, and the exact flow is exp(h Y1). So in the product of the substeps, the word
 * Y1^n must have the coefficient 1/n!, and every other word of weight n the coefficient 0. */
#include "expr/multiprecision.h"
#include "method/conditions.h"

typedef struct {
    int length;
    int letters[CONDITION_ORDER_LIMIT]; /* each is odd, and is its own weight */
} Word;

/* prefix[n] is the coefficient of the word's first n letters in the product so far. A substep of
 * length w supplies any run of k letters with the factor w^(their weight) / k!. */
static void word_coefficient(mpfr_ptr out, const Word *word, const Coefficients *composition)
{
    size_t count = (size_t)word->length + 1;
    mpfr_ptr prefix = mp_array_new(count, WIDE_BITS);
    mpfr_t substep, run, power;
    mpfr_inits2(WIDE_BITS, substep, run, power, NULL);
    mpfr_set_ui(prefix, 1, MPFR_RNDN);
    for (size_t i = 0; i < composition->stages; i++) {
        wide_to_mp(substep, composition->weight[i]);
        for (int end = word->length; end > 0; end--) {
            mpfr_set_ui(run, 1, MPFR_RNDN);
            for (int start = end - 1; start >= 0; start--) {
                mpfr_pow_si(power, substep, word->letters[start], MPFR_RNDN);
                mpfr_mul(run, run, power, MPFR_RNDN);
                mpfr_div_si(run, run, end - start, MPFR_RNDN);
                mpfr_fma(prefix + end, prefix + start, run, prefix + end, MPFR_RNDN);
            }
        }
    }
    mpfr_set(out, prefix + word->length, MPFR_RNDN);
    mpfr_clears(substep, run, power, NULL);
    mp_array_free(prefix, count);
}

static void describe_word(Text *text, const Word *word)
{
    text_add(text, word->length == 1 ? "the sum of weights" : "the coefficient of");
    if (word->length == 1 && word->letters[0] > 1)
        text_printf(text, "^%d", word->letters[0]);
    for (int i = 0; word->length > 1 && i < word->length; i++)
        text_printf(text, " Y%d", word->letters[i]);
}

static bool word_holds(OrderCheck *check, const Word *word, const Coefficients *composition)
{
    double factorial = 1;
    bool exact_flow_has_it = true;
    for (int i = 0; i < word->length; i++) {
        factorial *= i + 1;
        exact_flow_has_it = exact_flow_has_it && word->letters[i] == 1;
    }
    double denominator = exact_flow_has_it ? factorial : 0;

    mpfr_t value;
    mpfr_init2(value, WIDE_BITS);
    word_coefficient(value, word, composition);
    bool holds = condition_holds(check, value, denominator, 1 / factorial);
    if (!holds) {
        Text text = {0};
        describe_word(&text, word);
        condition_failed(check, text_get(&text), value, denominator);
        text_free(&text);
    }
    mpfr_clear(value);
    return holds;
}

/* Tries every way to add `weight` to the word, the highest letters first: their conditions are the
 * familiar sums of powers. */
static bool endings_hold(OrderCheck *check, Word word, int weight, const Coefficients *composition)
{
    if (weight == 0)
        return word_holds(check, &word, composition);
    word.length++;
    for (int letter = weight % 2 ? weight : weight - 1; letter >= 1; letter -= 2) {
        word.letters[word.length - 1] = letter;
        if (!endings_hold(check, word, weight - letter, composition))
            return false;
    }
    return true;
}

void check_composition(OrderCheck *check, const Coefficients *composition)
{
    for (; check->order < check->limit && check->order < CONDITION_ORDER_LIMIT; check->order++) {
        double residual = check->residual;
        if (!endings_hold(check, (Word){0}, check->order + 1, composition)) {
            check->residual = residual;
            return;
        }
    }
}
