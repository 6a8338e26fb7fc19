#include "support/check.h"

#include "backend/scheme.h"
#include "base/memory.h"

static void a_scheme_says_why_it_does_not_apply_or_what_to_know(void **state)
{
    (void)state;
    const struct {
        const char *system, *method;
        Scheme scheme;
        bool applies;
        const char *note;
    } rows[] = {
        {"simple", "rk4", {0}, true, ""},
        {"simple", "rk4", {.adaptive = true}, false, "needs a dt"},
        {"simple", "gsl-msadams", {0}, false, "needs a tolerance"},
        {"simple", "gsl-rk4", {0}, true, "two of dt/2"},
        {"simple", "gsl-rk4", {.precision = PRECISION_QUAD}, false, "double precision only"},
        {"simple", "pefrl", {0}, true, ""},
        {"simple", "pefrl", {.precision = PRECISION_QUAD}, true, "16 digits, too few for quad"},
        {"damped", "pefrl", {0}, false, "depend on velocity"},
        {"damped", "rk4-projected", {0}, false, "does not conserve"},
        {"damped", "verlet", {0}, true, "symmetric, but not symplectic"},
        {"spring", "verlet", {0}, true, "(q, p)"},
        {"spring", "gsl-rk2imp", {0}, true, "not symplectic"},
        {"spring", "euler-cromer", {0}, true, "not symplectic"},
        {"spring", "symplectic-euler", {0}, true, "steps in (q, p)"},
        {"damped", "symplectic-euler", {0}, true, "not symplectic"},
        {"slack-spring", "rk4", {0}, true, "steps across"},
        {"slack-spring", "rk4", {.locate_events = true}, true, ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Error err = {0};
        System *system = NULL;
        CHECK_OK(system_built_in(&system, rows[i].system, NULL, &err), &err);
        Scheme scheme = rows[i].scheme;
        scheme.method = method_find(rows[i].method);
        Text note = {0};
        bool conservative = strcmp(rows[i].system, "damped") != 0;
        assert_int_equal(scheme_applies(&scheme, system, conservative, &note), rows[i].applies);
        CHECK_CONTAINS(text_get(&note), rows[i].note);
        assert_int_equal(note.length == 0, rows[i].note[0] == '\0');
        text_free(&note);
        system_free(system);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scheme_says_why_it_does_not_apply_or_what_to_know),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
