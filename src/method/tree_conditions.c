/* Order conditions by rooted trees (Hairer, Norsett and Wanner, Solving Ordinary Differential
 * Equations I, sections II.2 and II.14).
 *
 * A tree stands for a product of stage vectors, its branches: each is c, or A times a smaller
 * tree. The exact solution has x^(size - 1) / denominator in place of that product, with x in
 * [0, 1], and a condition asks that the weights integrate it as calculus does. A integrates once
 * in a Runge-Kutta method and twice in a Nystrom method; nothing else differs. */
#include <assert.h>

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "method/conditions.h"

typedef struct {
    int size; /* what it adds to a tree's size */
    double denominator;
    size_t tree; /* A times this tree; branch 0 is c */
    mpfr_ptr stages;
} Branch;

/* Tree 0 is the bare root. Every other is `trunk` with one more branch, its highest. */
typedef struct {
    int size;
    double denominator;
    size_t trunk, branch;
    mpfr_ptr stages;
} Tree;

typedef struct {
    const char *name;
    mpfr_ptr values; /* NULL if there is nothing to check */
} Weights;

typedef struct {
    OrderCheck *check;
    size_t stages;
    int integrations; /* by A */
    mpfr_ptr a;
    Weights once, twice; /* the weights that integrate once, and a Nystrom method's for positions */
    Tree *trees;
    Branch *branches;
    size_t tree_count, branch_count;
} Forest;

static mpfr_ptr vector_of(const Wide *values, size_t count)
{
    mpfr_ptr vector = mp_array_new(count, WIDE_BITS);
    for (size_t i = 0; i < count; i++)
        wide_to_mp(vector + i, values[i]);
    return vector;
}

static void dot_product(mpfr_ptr sum, mpfr_srcptr left, mpfr_srcptr right, size_t count)
{
    mpfr_set_zero(sum, 1);
    for (size_t i = 0; i < count; i++)
        if (!mpfr_zero_p(left + i))
            mpfr_fma(sum, left + i, right + i, sum, MPFR_RNDN);
}

static double integrated_denominator(const Tree *tree, int integrations)
{
    return tree->denominator * tree->size * (integrations == 2 ? tree->size + 1 : 1);
}

/* Writes a product such as " c^2 (A c)". */
static void describe_tree(Text *text, const Forest *forest, size_t index)
{
    if (index == 0)
        return;
    size_t branch = forest->trees[index].branch;
    int power = 0;
    for (; index != 0 && forest->trees[index].branch == branch; index = forest->trees[index].trunk)
        power++;
    describe_tree(text, forest, index);
    text_add(text, branch == 0 ? " c" : " (A");
    if (branch != 0) {
        describe_tree(text, forest, forest->branches[branch].tree);
        text_add(text, forest->branches[branch].tree == 0 ? " 1)" : ")");
    }
    if (power > 1)
        text_printf(text, "^%d", power);
}

static bool tree_holds(const Forest *forest, size_t index, Weights weights, int integrations)
{
    const Tree *tree = &forest->trees[index];
    double denominator = integrated_denominator(tree, integrations);
    mpfr_t sum;
    mpfr_init2(sum, WIDE_BITS);
    dot_product(sum, weights.values, tree->stages, forest->stages);
    bool holds = condition_holds(forest->check, sum, denominator, 1 / denominator);
    if (!holds) {
        Text text = {0};
        text_printf(&text, "the sum of %s", weights.name);
        describe_tree(&text, forest, index);
        condition_failed(forest->check, text_get(&text), sum, denominator);
        text_free(&text);
    }
    mpfr_clear(sum);
    return holds;
}

static void add_branch(Forest *forest, size_t tree_index)
{
    const Tree *tree = &forest->trees[tree_index];
    size_t stages = forest->stages;
    Branch branch = {.size = tree->size + forest->integrations - 1,
                     .denominator = integrated_denominator(tree, forest->integrations),
                     .tree = tree_index,
                     .stages = mp_array_new(stages, WIDE_BITS)};
    for (size_t i = 0; i < stages; i++)
        dot_product(branch.stages + i, forest->a + i * stages, tree->stages, stages);
    *APPEND(forest->branches, forest->branch_count) = branch;
}

static void add_tree(Forest *forest, size_t trunk_index, size_t branch_index)
{
    const Tree *trunk = &forest->trees[trunk_index];
    const Branch *branch = &forest->branches[branch_index];
    Tree tree = {.size = trunk->size + branch->size,
                 .denominator = trunk->denominator * branch->denominator,
                 .trunk = trunk_index,
                 .branch = branch_index,
                 .stages = mp_array_new(forest->stages, WIDE_BITS)};
    for (size_t i = 0; i < forest->stages; i++)
        mpfr_mul(tree.stages + i, trunk->stages + i, branch->stages + i, MPFR_RNDN);
    *APPEND(forest->trees, forest->tree_count) = tree;
}

/* Grows the trees of this size from the smaller ones, and stops at the first that fails. */
static bool order_holds(Forest *forest, int order)
{
    size_t smaller = forest->tree_count;
    for (size_t i = 0; i < smaller; i++) {
        int size = forest->trees[i].size;
        if (forest->twice.values && size == order - 1 && !tree_holds(forest, i, forest->twice, 2))
            return false;
        /* A Runge-Kutta method's A times the bare root is c, which is there already. */
        if (size + forest->integrations == order && order > 2)
            add_branch(forest, i);
    }
    for (size_t branch = 0; branch < forest->branch_count; branch++) {
        int trunk_size = order - forest->branches[branch].size;
        for (size_t trunk = 0; trunk < smaller && forest->trees[trunk].size <= trunk_size;
             trunk++) {
            if (forest->trees[trunk].size < trunk_size || forest->trees[trunk].branch > branch)
                continue;
            add_tree(forest, trunk, branch);
            if (!tree_holds(forest, forest->tree_count - 1, forest->once, 1))
                return false;
        }
    }
    return order > 1 || tree_holds(forest, 0, forest->once, 1);
}

/* Takes over `c` and the forest's arrays. */
static void check_forest(Forest *forest, mpfr_ptr c)
{
    size_t stages = forest->stages;
    mpfr_ptr ones = mp_array_new(stages, WIDE_BITS);
    for (size_t i = 0; i < stages; i++)
        mpfr_set_ui(ones + i, 1, MPFR_RNDN);
    *APPEND(forest->trees, forest->tree_count) = (Tree){1, 1, .stages = ones};
    *APPEND(forest->branches, forest->branch_count) = (Branch){1, 1, .stages = c};

    OrderCheck *check = forest->check;
    for (double residual = 0; check->order < check->limit; check->order++) {
        if (!order_holds(forest, check->order + 1)) {
            check->residual = residual;
            break;
        }
        residual = check->residual;
    }

    for (size_t i = 0; i < forest->tree_count; i++)
        mp_array_free(forest->trees[i].stages, stages);
    for (size_t i = 0; i < forest->branch_count; i++)
        mp_array_free(forest->branches[i].stages, stages);
    free(forest->trees);
    free(forest->branches);
    mp_array_free(forest->a, stages * stages);
    mp_array_free(forest->once.values, stages);
    mp_array_free(forest->twice.values, stages);
}

void check_runge_kutta(OrderCheck *check, const Coefficients *tableau, const Wide *b)
{
    size_t stages = tableau->stages;
    Forest forest = {check, stages, .integrations = 1, .a = vector_of(tableau->a, stages * stages),
                     .once = {"b", vector_of(b, stages)}};
    check_forest(&forest, vector_of(tableau->c, stages));
}

void check_nystrom(OrderCheck *check, const Coefficients *tableau, const Wide *b, const Wide *bv)
{
    size_t stages = tableau->stages;
    Forest forest = {check, stages, .integrations = 2, .a = vector_of(tableau->a, stages * stages)};
    forest.once = (Weights){"bv", vector_of(bv, stages)};
    forest.twice = (Weights){"b", vector_of(b, stages)};
    check_forest(&forest, vector_of(tableau->c, stages));
}

/* Kick i comes at c[i], the sum of the drifts so far, and an earlier kick j has moved the position
 * by kick[j] (c[i] - c[j]). The method is symplectic, so if the drifts add up to 1, the conditions
 * on the velocities imply those on the positions. */
void check_splitting(OrderCheck *check, const Coefficients *splitting)
{
    size_t stages = splitting->stages;
    assert(stages > 0);
    mpfr_ptr c = vector_of(splitting->drift, stages);
    for (size_t i = 1; i < stages; i++)
        mpfr_add(c + i, c + i, c + i - 1, MPFR_RNDN);
    if (!condition_holds(check, c + stages - 1, 1, 1)) {
        condition_failed(check, "the sum of drift", c + stages - 1, 1);
        mp_array_free(c, stages);
        return;
    }
    Forest forest = {check, stages, .integrations = 2,
                     .a = mp_array_new(stages * stages, WIDE_BITS),
                     .once = {"kick", vector_of(splitting->kick, stages)}};
    for (size_t i = 0; i < stages; i++)
        for (size_t j = 0; j < i; j++) {
            mpfr_ptr entry = forest.a + i * stages + j;
            mpfr_sub(entry, c + i, c + j, MPFR_RNDN);
            mpfr_mul(entry, entry, forest.once.values + j, MPFR_RNDN);
        }
    check_forest(&forest, c);
}
