#include "support/check.h"

#include "base/memory.h"
#include "model/mass_matrix.h"

/* Otherwise a system within the limit could be refused. */
static void the_forecast_never_exceeds_the_nodes_that_solving_adds(void **state)
{
    (void)state;
    enum { N = 30 };
    for (int repeated = 0; repeated < 2; repeated++) {
        ExprGraph *graph = graph_new();
        Expr entries[N * N], f[N], x[N];
        for (uint32_t i = 0; i < N; i++) {
            f[i] = expr_leaf(graph, OP_STATE, N * N + i);
            for (uint32_t j = 0; j <= i; j++)
                entries[i * N + j] = entries[j * N + i] =
                    expr_leaf(graph, OP_STATE, repeated ? i == j : i * N + j);
        }
        MassMatrix matrix = {graph, N, entries, NULL};
        size_t before = graph_size(graph), forecast = mass_solve_least_nodes(&matrix, f);
        assert_int_equal(mass_solve(&matrix, f, &(MassSolution){.x = x}), SOLVED);
        size_t added = graph_size(graph) - before;
        CHECK(forecast <= added && (repeated || forecast > added - added / 50),
              "%zu nodes forecast, and %zu added", forecast, added);
        graph_free(graph);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_forecast_never_exceeds_the_nodes_that_solving_adds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
