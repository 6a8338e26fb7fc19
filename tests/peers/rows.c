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
#define HARDER(target) .error = (target), .targets = {[PEER_GSL] = 5, [PEER_HEYOKA] = 1.5}
#define RK4 .error = 1e-7, .rk4_steps = 80000, .targets = {[PEER_BOOST] = 1.3}
#define RK4_MEMBERS .error = 1e-5, .rk4_steps = 1000, .members = 4096
#define RK4_ENSEMBLE RK4_MEMBERS, .targets = {[PEER_BOOST] = 6}
#define ENSEMBLE .error = 1e-10, .members = 256, .targets = {[PEER_HEYOKA] = 2}
#define STIFF .error = 1e-6, .stiff = true, .targets = {[PEER_GSL_STIFF] = 3, [PEER_CVODE] = 3}

/* Each group of pendulums has the built-in system, another start with other parameters, and a
 * user's text. */
const Row rows[] = {
    {"simple/default", "simple", BUILT_IN("simple", "80"), SIMPLE},
    {"simple/other", "simple", OTHER_SIMPLE("80"), SIMPLE},
    {"simple/typed", "simple", TYPED_SIMPLE("80", "1"), SIMPLE},

    {"driven/default", "driven", BUILT_IN("driven", "80"), HARDER(1e-8)},
    {"driven/other", "driven",
     BUILT_IN("driven", "80") "[parameters]\nC = 2.5\nOmega = 6\n[initial]\ntheta = 0.5\n",
     HARDER(1e-8)},
    {"driven/typed", "driven", TYPED_DRIVEN, HARDER(1e-8)},

    {"double/default", "double", BUILT_IN("double", "10"), HARDER(1e-9)},
    {"double/other", "double",
     BUILT_IN("double",
              "10") "[parameters]\nl2 = 0.7\nm2 = 0.5\n[initial]\ntheta1 = 1.4\ntheta2 = 0.6\n",
     HARDER(1e-9)},
    {"double/typed", "double", TYPED_DOUBLE, HARDER(1e-9)},

    {"elastic-double/default", "elastic-double", BUILT_IN("elastic-double", "10"), HARDER(1e-9)},
    {"elastic-double/other", "elastic-double",
     BUILT_IN("elastic-double",
              "10") "[parameters]\nk1 = 150\nm2 = 0.5\n[initial]\ntheta1 = 1\nx2 = 0.1\n",
     HARDER(1e-9)},
    {"elastic-double/typed", "elastic-double", TYPED_ELASTIC_DOUBLE, HARDER(1e-9)},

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
