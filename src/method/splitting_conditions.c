/* Order conditions for a splitting of any two flows, A and B (Hairer, Lubich and Wanner, Geometric
 * Numerical Integration, section III.5). The exact flow is exp(h (A + B)), so in the product of the
 * drifts exp(a h A) and the kicks exp(b h B), every word of n letters must have the coefficient
 * 1/n!. */
#include "expr/multiprecision.h"
#include "method/conditions.h"

typedef struct {
    const Coefficients *splitting;
    OrderCheck check;
    size_t moves;                          /* drifts and kicks in turn */
    size_t letters[CONDITION_ORDER_LIMIT]; /* 0 for a drift, 1 for a kick */
    mpfr_ptr prefixes; /* by n and m: the coefficient of the first n letters in the first m moves */
} WordSearch;

static mpfr_ptr prefix(const WordSearch *search, int length, size_t moves)
{
    return search->prefixes + (size_t)length * (search->moves + 1) + moves;
}

/* A move of length w supplies a run of k of its own letter with the factor w^k / k!. */
static void add_letter(WordSearch *search, int length, size_t letter)
{
    MPFR_DECL_INIT(weight, WIDE_BITS);
    MPFR_DECL_INIT(factor, WIDE_BITS);
    search->letters[length - 1] = letter;
    for (size_t move = 0; move < search->moves; move++) {
        mpfr_ptr sum = prefix(search, length, move + 1);
        mpfr_set(sum, prefix(search, length, move), MPFR_RNDN);
        wide_to_mp(weight,
                   (move % 2 ? search->splitting->kick : search->splitting->drift)[move / 2]);
        mpfr_set_ui(factor, 1, MPFR_RNDN);
        for (int k = 1; k <= length && search->letters[length - k] == move % 2; k++) {
            mpfr_mul(factor, factor, weight, MPFR_RNDN);
            mpfr_div_si(factor, factor, k, MPFR_RNDN);
            mpfr_fma(sum, prefix(search, length - k, move), factor, sum, MPFR_RNDN);
        }
    }
}

/* Tries every word that goes on from the present one, which has `length` - 1 letters. */
static bool longer_words_hold(WordSearch *search, int length, double factorial)
{
    for (size_t letter = 0; letter < 2 && length <= search->check.limit; letter++) {
        add_letter(search, length, letter);
        if (!condition_holds(&search->check, prefix(search, length, search->moves), factorial,
                             1 / factorial) ||
            !longer_words_hold(search, length + 1, factorial * (length + 1)))
            return false;
    }
    return true;
}

bool splitting_is_general(const Coefficients *splitting, int order, double tolerance)
{
    WordSearch search = {
        splitting, {.limit = order, .tolerance = tolerance}, .moves = 2 * splitting->stages};
    size_t count = ((size_t)order + 1) * (search.moves + 1);
    search.prefixes = mp_array_new(count, WIDE_BITS);
    for (size_t move = 0; move <= search.moves; move++)
        mpfr_set_ui(prefix(&search, 0, move), 1, MPFR_RNDN);
    bool general = longer_words_hold(&search, 1, 1);
    mp_array_free(search.prefixes, count);
    return general;
}
