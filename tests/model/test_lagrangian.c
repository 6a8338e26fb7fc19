#include "support/check.h"

#include "base/memory.h"
#include "expr/subgraph.h"
#include "model/values.h"
#include "support/systems.h"

enum { MOST = 64, SAMPLES = 200 };

static unsigned short seed[3] = {3, 1, 4};

/* Parameters within a factor of two of their defaults, and states in (-2, 2) or, with
 * `near_start`, within 0.1 of theirs. The caller frees them. */
static double *random_values(const System *system, bool near_start)
{
    double *values = defaults_of(system);
    for (size_t i = 0; i < system->parameter_count; i++)
        values[i] *= 1 + erand48(seed);
    for (double *y = values + system->parameter_count;
         y < values + system->parameter_count + system->dim; y++)
        *y = near_start ? *y + 0.1 * erand48(seed) : 4 * erand48(seed) - 2;
    return values;
}

static void check_close(const double *found, const double *expected, size_t count, double tolerance)
{
    double size = 1;
    for (size_t i = 0; i < count; i++)
        size = fmax(size, fabs(expected[i]));
    for (size_t i = 0; i < count; i++)
        CHECK_NEAR(found[i], expected[i], tolerance * size);
}

/* The two declare the same symbols in the same order. */
static void check_same_motion(const char *first, const char *second, bool same_energy)
{
    System *systems[] = {system_of(first), system_of(second)};
    size_t dim = systems[0]->dim;
    for (int sample = 0; sample < SAMPLES; sample++) {
        double *values = random_values(systems[0], false), t = 10 * erand48(seed), out[2][MOST];
        for (int k = 0; k < 2; k++) {
            evaluate_at(systems[k], systems[k]->rhs, dim, t, values, out[k]);
            evaluate_at(systems[k], &systems[k]->quantities[ENERGY].value, same_energy, t, values,
                        out[k] + dim);
        }
        check_close(out[0], out[1], dim, 2e-14);
        check_close(out[0] + dim, out[1] + dim, same_energy, 1e-13);
        free(values);
    }
    assert_int_equal(systems[0]->velocity_dependent, systems[1]->velocity_dependent);
    assert_int_equal(systems[0]->time_dependent, systems[1]->time_dependent);
    system_free(systems[0]);
    system_free(systems[1]);
}

#define PENDULUM                                              \
    "[initial]\ntheta = 1\nomega = 0\n"                       \
    "[lagrangian]\ncoordinates = theta\nvelocities = omega\n" \
    "kinetic = m*(d(l*sin(theta))^2 + d(l*cos(theta))^2)/2\n" \
    "potential = -m*g*l*cos(theta)\n"
#define PARAMETERS "[parameters]\ng = 9.81\nl = 1\nm = 1\n"

static void classic_lagrangians_give_the_hand_derived_equations(void **state)
{
    (void)state;
    check_same_motion("simple", PENDULUM PARAMETERS, true);
    check_same_motion("damped", PENDULUM "dissipation = b*l^2*theta'^2/2\n" PARAMETERS "b = 1\n",
                      true);
    check_same_motion("driven",
                      PENDULUM "force.theta = m*l^2*C*sin(Omega*t + phi)\n" PARAMETERS
                               "C = 1\nOmega = 1\nphi = 1\n",
                      true);
    check_same_motion("spring",
                      "[equations]\nx' = v\ntheta' = omega\n"
                      "v' = r*omega^2 + g*cos(theta) - k/m*x\n"
                      "omega' = -(2*v*omega + g*sin(theta))/r\n"
                      "energy = m*(v^2 + r^2*omega^2)/2 - m*g*r*cos(theta) + k*x^2/2\n"
                      "[definitions]\nr = l + x\n[parameters]\ng = 1\nl = 1\nk = 1\nm = 1\n"
                      "[initial]\nx = 0\ntheta = 0\nv = 0\nomega = 0\n",
                      true);
}

#define KAPITZA_VALUES PARAMETERS "a = 0.1\nW = 5\n[initial]\nq = 1\nq' = 0\n"
static const char kapitza[] = "[definitions]\nx = l*sin(q)\ny = a*cos(W*t) - l*cos(q)\n"
                              "[lagrangian]\ncoordinates = q\nkinetic = m*(x'^2 + y'^2)/2\n"
                              "potential = m*g*y\n" KAPITZA_VALUES;

#define CART_VALUES PARAMETERS "M = 3\n[initial]\nx = 0\nq = 1\nv = 0\nw = 0\n"
static const char cart[] = "[lagrangian]\ncoordinates = x, q\nvelocities = v, w\n"
                           "kinetic = M*v^2/2 + m*(d(x + l*sin(q))^2 + d(l*cos(q))^2)/2\n"
                           "potential = -m*g*l*cos(q)\n" CART_VALUES;

static const char charge[] = "[lagrangian]\ncoordinates = x, y\n"
                             "kinetic = (x'^2 + y'^2)/2\npotential = B*(y*x' - x*y')/2\n"
                             "[parameters]\nB = 2\n[initial]\nx = 1\ny = 0\nx' = 0\ny' = 1\n";

static const char spherical[] =
    "[definitions]\nx = l*sin(q)*cos(f)\ny = l*sin(q)*sin(f)\nz = -l*cos(q)\n"
    "[lagrangian]\ncoordinates = q, f\nkinetic = m*(x'^2 + y'^2 + z'^2)/2\npotential = "
    "m*g*z\n" PARAMETERS "[initial]\nq = 1\nf = 0\nq' = 0\nf' = 1\n";

static void textbook_systems_give_their_textbook_equations(void **state)
{
    (void)state;
    check_same_motion(kapitza, "[equations]\nq'' = -(g - a*W^2*cos(W*t))/l*sin(q)\n" KAPITZA_VALUES,
                      false);
    check_same_motion(
        cart,
        "[equations]\nx' = v\nq' = w\n"
        "v' = m*sin(q)*(l*w^2 + g*cos(q))/(M + m*sin(q)^2)\n"
        "w' = -sin(q)*(m*l*w^2*cos(q) + (M + m)*g)/(l*(M + m*sin(q)^2))\n" CART_VALUES,
        false);
    check_same_motion(charge,
                      "[equations]\nx' = u\ny' = v\nu' = B*v\nv' = -B*u\n[parameters]\nB = 2\n"
                      "[initial]\nx = 1\ny = 0\nu = 0\nv = 1\n",
                      false);
}

static void a_relativistic_particle_has_equations_but_no_canonical_form(void **state)
{
    (void)state;
    System *system = system_of("[lagrangian]\ncoordinates = x\nkinetic = -sqrt(1 - x'^2)\n"
                               "potential = -x\n[initial]\nx = 0\nx' = 0.6\n");
    double *values = defaults_of(system), rates[2];
    evaluate_at(system, system->rhs, 2, 0, values, rates);
    CHECK_NEAR(rates[1], 0.8 * 0.8 * 0.8, 1e-15);
    assert_false(system->lagrangian);
    assert_true(system_conserves(system, ENERGY, values));
    evaluate_at(system, &system->quantities[ENERGY].value, 1, 0, values, rates);
    CHECK_NEAR(rates[0], 1 / 0.8, 1e-15); /* the Lorentz factor, not T + U = -0.8 */
    free(values);
    system_free(system);
}

/* For a chain, sum over j of mu l_j (cos(q_i - q_j) q_j'' + sin(q_i - q_j) q_j'^2) is
 * -mu_i g sin(q_i), where mu is the mass from link max(i, j) down. */
static void chains_obey_newton_s_laws(void **state)
{
    (void)state;
    static const int lengths[] = {2, 3, 5, 10, 16};
    for (size_t c = 0; c < COUNT_OF(lengths); c++) {
        int n = lengths[c];
        char *text = chain_text(n);
        System *system = system_of(text);
        double *values = random_values(system, false), rates[MOST], below[MOST] = {0};
        const double g = values[0], *q = values + system->parameter_count, *v = q + n;
        evaluate_at(system, system->rhs, system->dim, 0, values, rates);
        for (int i = n - 1; i >= 0; i--)
            below[i] = below[i + 1] + values[2 + 2 * i];
        for (int i = 0; i < n; i++) {
            double force = below[i] * g * sin(q[i]);
            for (int j = 0; j < n; j++)
                force += below[i > j ? i : j] * values[1 + 2 * j] *
                         (cos(q[i] - q[j]) * rates[n + j] + sin(q[i] - q[j]) * v[j] * v[j]);
            CHECK_NEAR(force, 0, 1e-12 * below[0] * g);
        }
        assert_int_equal(system->quantities[ENERGY].rate_term_count, 0);
        free(values);
        system_free(system);
        free(text);
    }
}

static void check_canonical_form(const char *source)
{
    System *system = system_of(source);
    size_t dim = system->dim;
    double *values = random_values(system, true), *y = values + system->parameter_count, t = 0.7;
    double start[MOST], z[MOST], expected[MOST], found[MOST];
    Expr flow[MOST];
    assert_true(system->lagrangian);
    for (size_t i = 0; i < dim; i++)
        flow[i] = expr_time_derivative(system->graph, system->canonical.from_state[i], system->rhs);
    evaluate_at(system, flow, dim, t, values, expected);
    evaluate_at(system, system->canonical.from_state, dim, t, values, z);
    memcpy(start, y, dim * sizeof *y);
    memcpy(y, z, dim * sizeof *y);
    evaluate_at(system, system->canonical.to_state, dim, t, values, found);
    check_close(found, start, dim, 1e-13);
    evaluate_at(system, system->canonical.rhs, dim, t, values, found);
    check_close(found, expected, dim, 1e-12);
    free(values);
    system_free(system);
}

static void the_canonical_form_describes_the_same_motion(void **state)
{
    (void)state;
    char *chain = chain_text(4);
    const char *const sources[] = {
        "spring", "slack-spring",
        "double", "elastic-double",
        kapitza,  cart,
        charge,   spherical,
        chain,    PENDULUM "dissipation = omega^2\nforce.theta = sin(t)\n" PARAMETERS,
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        check_canonical_form(sources[i]);
    free(chain);
}

static void structure_is_read_after_simplifying(void **state)
{
    (void)state;
    const struct {
        const char *source;
        bool velocity_dependent, hamiltonian, constant_mass;
        size_t switches, pivots;
    } cases[] = {
        {PENDULUM PARAMETERS, false, true, true, 0, 0},
        {PENDULUM "force.theta = sin(t)\n" PARAMETERS, false, true, true, 0, 0},
        {PENDULUM "force.theta = -theta\n" PARAMETERS, false, false, true, 0, 0},
        {PENDULUM "dissipation = abs(omega)^3\n" PARAMETERS, true, false, true, 1, 0},
        {kapitza, false, true, false, 0, 0},
        {charge, true, true, false, 0, 0},
        {spherical, true, true, false, 0, 1},
        {"slack-spring", true, true, false, 1, 1},
        {"double", true, true, false, 0, 0},
        {"elastic-double", true, true, false, 0, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        System *system = system_of(cases[i].source);
        CHECK(system->second_order && system->velocity_dependent == cases[i].velocity_dependent &&
                  system->hamiltonian == cases[i].hamiltonian &&
                  system->constant_mass == cases[i].constant_mass &&
                  system->switch_count == cases[i].switches &&
                  system->pivot_count == cases[i].pivots,
              "case %zu has the wrong structure", i);
        system_free(system);
    }
}

static void the_double_pendulums_need_two_angles_and_a_division_for_each_pivot(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int divisions;
    } cases[] = {{"double", 1}, {"elastic-double", 2}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        System *system = system_of(cases[c].name);
        Subgraph used = subgraph_of(system->graph, system->rhs, system->dim);
        int counts[OP_COUNT] = {0};
        for (size_t i = 0; i < used.count; i++)
            counts[graph_node(system->graph, used.nodes[i])->op] +=
                expr_varies(system->graph, used.nodes[i]);
        assert_int_equal(counts[OP_SIN] + counts[OP_COS], 4);
        assert_int_equal(counts[OP_DIV], cases[c].divisions);
        free(used.nodes);
        system_free(system);
    }
}

static void a_singular_start_is_refused(void **state)
{
    (void)state;
    static const struct {
        const char *source, *symbol;
        double value;
        const char *cause;
    } cases[] = {
        {"spring", "x", -100, "singular at the start: theta"},
        {spherical, "q", 0, "singular at the start: f"},
        {cart, "l", 0, "singular at the start: q"},
        {"[equations]\nx' = 1/x\n[initial]\nx = 1\n", "x", 0, "x' is not finite"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err = {0};
        System *system = system_of(cases[i].source);
        double *values = defaults_of(system);
        CHECK_OK(values_check_start(system, values, (Place){0}, &err), &err);
        values[system_find_symbol(system, cases[i].symbol)] = cases[i].value;
        CHECK(values_check_start(system, values, (Place){0}, &err) == BAD_INPUT, "case %zu", i);
        CHECK_CONTAINS(err.message, cases[i].cause);
        free(values);
        system_free(system);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classic_lagrangians_give_the_hand_derived_equations),
        cmocka_unit_test(textbook_systems_give_their_textbook_equations),
        cmocka_unit_test(a_relativistic_particle_has_equations_but_no_canonical_form),
        cmocka_unit_test(chains_obey_newton_s_laws),
        cmocka_unit_test(the_canonical_form_describes_the_same_motion),
        cmocka_unit_test(structure_is_read_after_simplifying),
        cmocka_unit_test(the_double_pendulums_need_two_angles_and_a_division_for_each_pivot),
        cmocka_unit_test(a_singular_start_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
