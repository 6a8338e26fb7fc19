#include "backend/engine.h"

#include "backend/gsl.h"

static const LibraryBinding gsl = {gsl_library_new, gsl_library_free, gsl_library_explain};

static const EngineDescriptor engines[ENGINE_COUNT] = {
    [ENGINE_TEXTBOOK] = {.member_lanes = true, .cost_factor = 1},
    [ENGINE_RUNGE_KUTTA] = {"steppers/runge_kutta.h", .member_lanes = true, .adaptive_lanes = true,
                            .turns = {8, 3}, .cost_factor = 1},
    [ENGINE_NYSTROM] = {"steppers/nystrom.h", .accelerations = true, .member_lanes = true,
                        .adaptive_lanes = true, .turns = {8, 12}, .cost_factor = 1},
    [ENGINE_SPLITTING] = {"steppers/splitting.h", .member_lanes = true, .turns = {4, 12},
                          .cost_factor = 1},
    [ENGINE_COMPOSITION] = {"steppers/splitting.h", .implicit_header = "steppers/verlet.h",
                            .member_lanes = true, .turns = {4, 12}, .canonical = true,
                            .cost_factor = 1},
    [ENGINE_SYMPLECTIC_EULER] = {"steppers/euler_cromer.h",
                                 .implicit_header = "steppers/symplectic_euler.h",
                                 .member_lanes = true, .canonical = true, .cost_factor = 1},
    [ENGINE_COLLOCATION] = {"steppers/collocation.h", .types_header = "steppers/stage.h",
                            .implicit = true, .member_lanes = true, .stage_lanes = true,
                            .canonical = true, .cost_factor = 3},
    [ENGINE_ADAPTIVE_COLLOCATION] = {"steppers/adaptive_collocation.h",
                                     .types_header = "steppers/stage.h", .implicit = true,
                                     .stage_lanes = true, .cost_factor = 2},
    [ENGINE_NEWTON] = {"steppers/stiff/implicit.h", .implicit = true, .rhs_terms = true,
                       .cost_factor = 1},
    [ENGINE_ROSENBROCK] = {"steppers/stiff/rosenbrock.h", .cost_factor = 1},
    [ENGINE_TAYLOR] = {"steppers/taylor.h", .series = true, .cost_factor = 1},
    [ENGINE_GSL] = {"steppers/library.h", .library = &gsl,
                    .why_double_only = "GSL works in double precision only",
                    .why_no_compensation = "GSL has no compensated summation", .cost_factor = 2},
    [ENGINE_USER_C] = {"steppers/user.h", .users_code = true,
                       .why_no_compensation = "a stepper in C does its own summation",
                       .cost_factor = 1},
};

const EngineDescriptor *engine_of(const Method *method)
{
    return &engines[method->engine];
}
