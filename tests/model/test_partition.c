#include "support/check.h"

#include "base/memory.h"
#include "support/systems.h"

/* The lines, in this order or the reverse, with every state starting at 1/2. */
static System *system_of_lines(const char *const *lines, size_t count, bool reversed)
{
    Text equations = {0}, initial = {0};
    for (size_t i = 0; i < count; i++) {
        const char *line = lines[reversed ? count - 1 - i : i];
        text_printf(&equations, "%s\n", line);
        if (strchr(line, '\''))
            text_printf(&initial, "%.*s = 1/2\n", (int)strcspn(line, "'"), line);
    }
    char *text = string_printf("[equations]\n%s[initial]\n%s", equations.data, initial.data);
    System *system = system_of(text);
    free(text);
    text_free(&equations);
    text_free(&initial);
    return system;
}

/* Its states' one-letter names, in the order of the alphabet. */
static void spell(char *out, const System *system, const size_t *states, size_t count)
{
    for (int letter = 'a'; letter <= 'z'; letter++)
        for (size_t i = 0; i < count; i++)
            if (system->states[states[i]].name[0] == letter)
                *out++ = (char)letter;
    *out = '\0';
}

static void positions_are_found_by_their_physics_in_any_order_of_lines(void **state)
{
    (void)state;
    static const struct {
        const char *lines[5], *drifted;
        bool linear_speeds, damped;
    } rows[] = {
        {{"a' = b/2", "b' = -8*a"}, "a", true, false},
        {{"b' = a/2", "a' = -8*b"}, "b", true, false},
        {{"a' = b/sqrt(1 + b^2)", "b' = -a"}, "a", false, false},
        {{"a' = b/2", "b' = sin(a)"}, "a", true, false}, /* upside down */
        {{"q' = p/2", "p' = 3*q"}, "q", true, false},
        {{"a' = b/2", "b' = -10"}, "a", true, false},
        {{"a' = b/2", "b' = -1/a^2"}, "a", true, false},
        {{"a' = b/2", "b' = 3/a^3 - 1/a^2"}, "a", true, false}, /* a centrifugal barrier */
        {{"a' = exp(b) - 2", "b' = 1 - exp(a)"}, "a", false, false},
        {{"a' = -b/2", "b' = 2*a", "kinetic = b^2/4", "potential = a^2"}, "a", true, false},
        {{"a' = sign(b)", "b' = -a"}, "a", false, false},
        {{"a' = c/2", "c' = -a", "d' = b/3", "b' = -d"}, "ad", true, false},
        {{"a' = b/2", "b' = -a + sin(c)", "c' = 1"}, "ac", true, false},
        {{"a' = b/2", "b' = -a - b"}, "a", true, true},
        {{"b' = a/2", "a' = -b - a", "d' = c/3", "c' = -d"}, "bd", true, true},
        {{"a' = b/2", "b' = -a - b", "c' = 2*b"}, "", false, false},
        {{"a' = a*(1 - b)", "b' = b*(a - 2)"}, "", false, false},
        {{"a' = 2*b", "b' = 2*c", "c' = -a"}, "", false, false},
        {{"a' = cos(t)"}, "", false, false},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(rows); i++) {
        size_t row = i / 2, count = 0;
        while (rows[row].lines[count])
            count++;
        System *system = system_of_lines(rows[row].lines, count, i % 2);
        const Partition *partition = &system->partition;
        char drifted[8];
        spell(drifted, system, partition->drifted, partition->drifted_count);
        CHECK(strcmp(drifted, rows[row].drifted) == 0, "row %zu drifts '%s'", row, drifted);
        CHECK(partition->separable == (drifted[0] && !rows[row].damped), "row %zu", row);
        CHECK(partition->linear_speeds == rows[row].linear_speeds, "row %zu", row);
        system_free(system);
    }
}

static void each_position_is_matched_with_its_own_momentum(void **state)
{
    (void)state;
    /* The inverse mass is positive definite, though x follows py more than it does px. */
    static const char *const lines[] = {"py' = -y", "x' = px + 2*py", "px' = -x",
                                        "y' = 2*px + 9*py"};
    for (int reversed = 0; reversed < 2; reversed++) {
        System *system = system_of_lines(lines, COUNT_OF(lines), reversed);
        const Partition *partition = &system->partition;
        assert_int_equal(partition->kicked_count, 2);
        for (size_t i = 0; i < 2; i++)
            assert_string_equal(system->states[partition->kicked[i]].name + 1,
                                system->states[partition->drifted[i]].name);
        system_free(system);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_are_found_by_their_physics_in_any_order_of_lines),
        cmocka_unit_test(each_position_is_matched_with_its_own_momentum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
