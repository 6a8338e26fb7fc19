/* Gaussian elimination with row exchanges. Included once for each kind of matrix, with LU(name)
 * (its functions' names), LU_ORDER, ENTRY (the entries' type) and E(name) (their arithmetic). */

#if LU_ORDER <= 8
#define LU_LINKAGE INLINE
#define LU_FOR UNROLLED_FOR
#else
#define LU_LINKAGE OUTLINE
#define LU_FOR(clauses) for (clauses) /* NOLINT(*-macro-parentheses) */
#endif

/* The matrix, and then its factors: L below the diagonal, U above it, and 1/U on it. */
typedef struct {
    ENTRY m[LU_ORDER][LU_ORDER];
    int pivots[LU_ORDER];
} LU(Factors);

/* The largest entry of a column depends on the states' units. So row i takes the place of row k
 * only if, of the four entries that they have in columns i and k, the crossed pair has much the
 * larger product, which no unit changes; or if the diagonal entry is 0. */
INLINE int LU(pivot)(const LU(Factors) * lu, int k)
{
    int pivot = k;
    double best = 2 * E(size)(lu->m[k][k]);
    LU_FOR(int i = k + 1; i < LU_ORDER; i++) {
        double below = E(size)(lu->m[i][k]), own = E(size)(lu->m[i][i]);
        double crossed = below * E(size)(lu->m[k][i]);
        if (crossed > best * own) {
            best = crossed / own;
            pivot = i;
        } else if (best == 0 && below > 0) {
            pivot = i;
        }
    }
    return pivot;
}

/* A singular matrix gives solutions that are not finite. */
LU_LINKAGE void LU(factor)(LU(Factors) * lu)
{
    LU_FOR(int k = 0; k < LU_ORDER; k++) {
        int pivot = lu->pivots[k] = LU(pivot)(lu, k);
        if (pivot != k)
            LU_FOR(int j = k; j < LU_ORDER; j++) {
                ENTRY held = lu->m[k][j];
                lu->m[k][j] = lu->m[pivot][j];
                lu->m[pivot][j] = held;
            }
        lu->m[k][k] = E(reciprocal)(lu->m[k][k]);
        LU_FOR(int i = k + 1; i < LU_ORDER; i++) {
            if (E(is_zero)(lu->m[i][k])) /* which spares most of the work on a banded matrix */
                continue;
            ENTRY multiple = lu->m[i][k] = E(product)(lu->m[i][k], lu->m[k][k]);
            LU_FOR(int j = k + 1; j < LU_ORDER; j++)
                lu->m[i][j] = E(less_product)(lu->m[i][j], multiple, lu->m[k][j]);
        }
    }
}

/* Replaces the right-hand side x with the solution. */
LU_LINKAGE void LU(solve)(const LU(Factors) * lu, ENTRY x[LU_ORDER])
{
    LU_FOR(int k = 0; k < LU_ORDER; k++) {
        if (lu->pivots[k] != k)
            LU_FOR(int i = k + 1; i < LU_ORDER; i++) /* constant indices keep x in registers */
                if (lu->pivots[k] == i) {
                    ENTRY held = x[k];
                    x[k] = x[i];
                    x[i] = held;
                }
        LU_FOR(int i = k + 1; i < LU_ORDER; i++)
            x[i] = E(less_product)(x[i], lu->m[i][k], x[k]);
    }
    LU_FOR(int k = LU_ORDER - 1; k >= 0; k--) {
        LU_FOR(int j = LU_ORDER - 1; j > k; j--)
            x[k] = E(less_product)(x[k], lu->m[k][j], x[j]);
        x[k] = E(product)(x[k], lu->m[k][k]);
    }
}

#undef LU_LINKAGE
#undef LU_FOR
#undef LU
#undef LU_ORDER
#undef ENTRY
#undef E
