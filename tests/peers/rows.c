#include "rows.h"

#include "base/memory.h"

#define BUILT_IN(system, duration) "[experiment]\nsystem = " system "\nduration = " duration "\n"

#define OTHER_SIMPLE(duration) \
    BUILT_IN("simple", duration) "[parameters]\nl = 0.7\n[initial]\ntheta = 2.2\n"

#define TYPED_SIMPLE(duration, angle)         \
    "[experiment]\nduration = " duration "\n" \
    "[parameters]\ng = 9.81\nl = 1.05\n"      \
    "[initial]\nx = " angle "\nx_dot = 0\n"   \
    "[equations]\nx'' = -(g/l)*sin(x)\n"

#define TYPED_DRIVEN                                                      \
    "[experiment]\nduration = 80\n"                                       \
    "[parameters]\ng = 9.81\nl = 0.15\nC = 4\nOmega = 7.45\nphi = pi/4\n" \
    "[initial]\nx = 0\nv = 0\n"                                           \
    "[equations]\nx' = v\nv' = C*sin(Omega*t + phi) - g*sin(x)/l\n"

/* Two bobs in Cartesian terms, as one would type them without working anything out. */
#define TWO_BOBS(r1, r2, springs)                                     \
    "[definitions]\n"                                                 \
    "X1 = " r1 "*sin(a)\nY1 = -" r1 "*cos(a)\n"                       \
    "X2 = X1 + " r2 "*sin(b)\nY2 = Y1 - " r2 "*cos(b)\n"              \
    "[lagrangian]\n"                                                  \
    "kinetic = m1*(d(X1)^2 + d(Y1)^2)/2 + m2*(d(X2)^2 + d(Y2)^2)/2\n" \
    "potential = g*(m1*Y1 + m2*Y2)" springs "\n"

#define TYPED_DOUBLE                                                       \
    "[experiment]\nduration = 10\n"                                        \
    "[parameters]\ng = 9.81\nl1 = 1\nl2 = 1\nm1 = 1\nm2 = 1\n"             \
    "[initial]\na = 2\nb = 2\na_dot = 0\nb_dot = 0\n" TWO_BOBS("l1", "l2", \
                                                               "") "coordinates = a, b\n"

#define TYPED_ELASTIC_DOUBLE                                                                 \
    "[experiment]\nduration = 10\n"                                                          \
    "[parameters]\ng = 9.81\nl1 = 1\nl2 = 1\nm1 = 1\nm2 = 1\nk1 = 100\nk2 = 100\n"           \
    "[initial]\nu = 0\na = pi/2\nw = 0\nb = pi/2\nu_dot = 0\na_dot = 0\nw_dot = 0\nb_dot = " \
    "0\n" TWO_BOBS("(l1 + u)", "(l2 + w)", " + k1*u^2/2 + k2*w^2/2") "coordinates = u, a, w, b\n"

/* From the nearest point of an orbit whose period is 2 pi. */
#define KEPLER(eccentricity)                                              \
    "[experiment]\nduration = 60\n[parameters]\necc = " eccentricity "\n" \
    "[equations]\nx'' = -x/(x^2 + y^2)^1.5\ny'' = -y/(x^2 + y^2)^1.5\n"   \
    "[initial]\nx = 1 - ecc\ny = 0\nx' = 0\ny' = sqrt((1 + ecc)/(1 - ecc))\n"

#define BODIES(count, masses, duration)                                                      \
    "[experiment]\nduration = " duration "\n[indices]\ni = 1.." count "\nj = 1.." count "\n" \
    "[parameters]\nm[i] = " masses "\n[lagrangian]\ncoordinates = x[i], y[i]\n"              \
    "kinetic = sum(i, m[i]*(x[i]'^2 + y[i]'^2)/2)\n"                                         \
    "potential = -sum(i, sum(j, m[i]*m[j]/sqrt((x[i] - x[j])^2 + (y[i] - y[j])^2), j > i))\n"

/* Near the orbit of Chenciner and Montgomery (2000), for about ten periods. */
#define FIGURE_EIGHT                                              \
    BODIES("3", "1", "60")                                        \
    "[initial]\nx[i] = 0.97, -0.97, 0\ny[i] = -0.243, 0.243, 0\n" \
    "x[i]' = 0.466, 0.466, -0.932\ny[i]' = 0.432, 0.432, -0.864\n"

/* Hairer, Norsett and Wanner, Solving ODEs I, II.10. It has several close encounters. */
#define PLEIADES                                                               \
    BODIES("7", "i", "3")                                                      \
    "[initial]\nx[i] = 3, 3, -1, -3, 2, -2, 2\ny[i] = 3, -3, 2, 0, 0, -4, 4\n" \
    "x[i]' = 0, 0, 0, 0, 0, 1.75, -1.5\ny[i]' = 0, 0, 0, -1.25, 1, 0, 0\n"

#define CHAIN                                                                \
    "[experiment]\nduration = 100\n[indices]\ni = 1..12\nk = 0..12\n"        \
    "[definitions]\nx[0] = 0\nx[13] = 0\n[lagrangian]\ncoordinates = x[i]\n" \
    "kinetic = sum(i, x[i]'^2/2)\n"                                          \
    "potential = sum(k, (x[k + 1] - x[k])^2/2 + (x[k + 1] - x[k])^4/4)\n"    \
    "[initial]\nx[i] = sin(pi*i/13) + sin(6*pi*i/13)/4\nx[i]' = 0\n"

#define LORENZ                                                                   \
    "[experiment]\nduration = 10\n[initial]\nx = 1\ny = 1\nz = 1\n[equations]\n" \
    "x' = 10*(y - x)\ny' = x*(28 - z) - y\nz' = x*y - 8/3*z\n"

#define LOTKA_VOLTERRA                                                    \
    "[experiment]\nduration = 50\n[initial]\nx = 1\ny = 1\n[equations]\n" \
    "x' = 1.5*x - x*y\ny' = x*y - 3*y\n"

#define RIGID_BODY                                                                \
    "[experiment]\nduration = 100\n[initial]\na = 0\nb = 1\nc = 1\n[equations]\n" \
    "a' = -2*b*c\nb' = 1.25*a*c\nc' = -0.5*a*b\n"

/* Three problems of Hairer and Wanner, Solving ODEs II, IV.10. */
#define ROBERTSON                                                                 \
    "[experiment]\nduration = 1e5\n[initial]\na = 1\nb = 0\nc = 0\n[equations]\n" \
    "a' = -0.04*a + 1e4*b*c\nb' = 0.04*a - 1e4*b*c - 3e7*b^2\nc' = 3e7*b^2\n"

#define VAN_DER_POL                                                         \
    "[experiment]\nduration = 2000\n[initial]\nx = 2\nv = 0\n[equations]\n" \
    "x' = v\nv' = 1000*(1 - x^2)*v - x\n"

#define HIRES                                                                            \
    "[experiment]\nduration = 321.8122\n[initial]\n"                                     \
    "y1 = 1\ny2 = 0\ny3 = 0\ny4 = 0\ny5 = 0\ny6 = 0\ny7 = 0\ny8 = 0.0057\n[equations]\n" \
    "y1' = -1.71*y1 + 0.43*y2 + 8.32*y3 + 0.0007\ny2' = 1.71*y1 - 8.75*y2\n"             \
    "y3' = -10.03*y3 + 0.43*y4 + 0.035*y5\ny4' = 8.32*y2 + 1.71*y3 - 1.12*y4\n"          \
    "y5' = -1.745*y5 + 0.43*y6 + 0.43*y7\n"                                              \
    "y6' = -280*y6*y8 + 0.69*y4 + 1.71*y5 - 0.43*y6 + 0.69*y7\n"                         \
    "y7' = 280*y6*y8 - 1.81*y7\ny8' = -280*y6*y8 + 1.81*y7\n"

#define WIDE_SWING "[initial]\ntheta = 2.5\n"

#define SIMPLE .error = 1e-10, .targets = {[PEER_GSL] = 15, [PEER_HEYOKA] = 3}
#define DRIVEN .error = 1e-8, .targets = {[PEER_GSL] = 5, [PEER_HEYOKA] = 1.5}
#define TWO_LINKS(gsl) .error = 1e-9, .targets = {[PEER_GSL] = (gsl), [PEER_HEYOKA] = 3.5}
#define RK4 .error = 1e-7, .rk4_steps = 80000, .targets = {[PEER_BOOST] = 1.3}
#define RK4_MEMBERS .error = 1e-5, .rk4_steps = 1000, .members = 4096
#define RK4_ENSEMBLE RK4_MEMBERS, .targets = {[PEER_BOOST] = 6}
#define ENSEMBLE .error = 1e-10, .members = 256, .targets = {[PEER_HEYOKA] = 2.5}
#define STIFF .error = 1e-6, .stiff = true, .targets = {[PEER_GSL_STIFF] = 3, [PEER_CVODE] = 3}

#define AT_ERROR(name, equations, text, wanted)                                \
    {                                                                          \
        name "/" #wanted, equations, text, .error = (wanted), .surveyed = true \
    }
#define SURVEYED(name, equations, text)                                           \
    AT_ERROR(name, equations, text, 1e-4), AT_ERROR(name, equations, text, 1e-7), \
        AT_ERROR(name, equations, text, 1e-10)

const SurveyTarget survey_targets[PEER_COUNT] = {[PEER_GSL] = {6, 0}, [PEER_HEYOKA] = {5, 2}};

/* After the survey, each group of pendulums has the built-in system, another start with other
 * parameters, and a user's text. */
const Row rows[] = {
    SURVEYED("simple", "simple", OTHER_SIMPLE("80")),
    SURVEYED("driven", "driven", BUILT_IN("driven", "80")),
    SURVEYED("double", "double", BUILT_IN("double", "10")),
    SURVEYED("elastic-double", "elastic-double", BUILT_IN("elastic-double", "10")),
    SURVEYED("orbit", "kepler", KEPLER("0.5")),
    SURVEYED("comet", "kepler", KEPLER("0.9")),
    SURVEYED("figure-eight", "3 bodies", FIGURE_EIGHT),
    SURVEYED("pleiades", "7 bodies", PLEIADES),
    SURVEYED("chain", "chain", CHAIN),
    SURVEYED("lorenz", "lorenz", LORENZ),
    SURVEYED("lotka-volterra", "lotka-volterra", LOTKA_VOLTERRA),
    SURVEYED("rigid-body", "rigid-body", RIGID_BODY),

    {"simple/default", "simple", BUILT_IN("simple", "80"), SIMPLE},
    {"simple/other", "simple", OTHER_SIMPLE("80"), SIMPLE},
    {"simple/typed", "simple", TYPED_SIMPLE("80", "1"), SIMPLE},

    {"driven/default", "driven", BUILT_IN("driven", "80"), DRIVEN},
    {"driven/other", "driven",
     BUILT_IN("driven", "80") "[parameters]\nC = 2.5\nOmega = 6\n[initial]\ntheta = 0.5\n", DRIVEN},
    {"driven/typed", "driven", TYPED_DRIVEN, DRIVEN},

    {"double/default", "double", BUILT_IN("double", "10"), TWO_LINKS(10)},
    {"double/other", "double",
     BUILT_IN("double",
              "10") "[parameters]\nl2 = 0.7\nm2 = 0.5\n[initial]\ntheta1 = 1.4\ntheta2 = 0.6\n",
     TWO_LINKS(10)},
    {"double/typed", "double", TYPED_DOUBLE, TWO_LINKS(10)},

    {"elastic-double/default", "elastic-double", BUILT_IN("elastic-double", "10"), TWO_LINKS(5)},
    {"elastic-double/other", "elastic-double",
     BUILT_IN("elastic-double",
              "10") "[parameters]\nk1 = 150\nm2 = 0.5\n[initial]\ntheta1 = 1\nx2 = 0.1\n",
     TWO_LINKS(5)},
    {"elastic-double/typed", "elastic-double", TYPED_ELASTIC_DOUBLE, TWO_LINKS(5)},

    {"rk4/default", "simple", BUILT_IN("simple", "80"), RK4},
    {"rk4/other", "simple", OTHER_SIMPLE("80"), RK4},
    {"rk4/typed", "simple", TYPED_SIMPLE("80", "1"), RK4},

    {"rk4-ensemble/default", "simple", BUILT_IN("simple", "5") WIDE_SWING, RK4_ENSEMBLE},
    {"rk4-ensemble/other", "simple", OTHER_SIMPLE("5"), RK4_ENSEMBLE},
    {"rk4-ensemble/typed", "simple", TYPED_SIMPLE("5", "2.5"), RK4_ENSEMBLE},
    {"rk4-ensemble/two-cores", "simple", BUILT_IN("simple", "5") WIDE_SWING, RK4_MEMBERS,
     .two_core_target = 1.8},

    {"ensemble/default", "simple", BUILT_IN("simple", "80") WIDE_SWING, ENSEMBLE},
    {"ensemble/other", "simple", OTHER_SIMPLE("80"), ENSEMBLE},
    {"ensemble/typed", "simple", TYPED_SIMPLE("80", "2.5"), ENSEMBLE},

    {"stiff/robertson", "robertson", ROBERTSON, STIFF},
    {"stiff/van-der-pol", "van-der-pol", VAN_DER_POL, STIFF},
    {"stiff/hires", "hires", HIRES, STIFF},
};
const size_t row_count = COUNT_OF(rows);
