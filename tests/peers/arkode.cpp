// SUNDIALS ARKODE's explicit stepper, with its two tableaux of highest order.
#include <algorithm>
#include <arkode/arkode_erkstep.h>
#include <nvector/nvector_serial.h>

#include "solver.hpp"

namespace
{

const PeerMethod methods[] = {
    {.name = "VERNER_16_8_9"},
    {.name = "VERNER_16_8_9", .fixed_step = true},
    {.name = "VERNER_13_7_8"},
};
const ARKODE_ERKTableID tables[] = {ARKODE_VERNER_16_8_9, ARKODE_VERNER_16_8_9,
                                    ARKODE_VERNER_13_7_8};
static_assert(std::size(tables) == std::size(methods));

template <class Equations> struct ArkodeSolver : Solver {
    Equations equations;
    SUNContext context = nullptr;
    N_Vector y;
    void *memory;

    ArkodeSolver(const Work &work, const Equations &own, size_t method, double chosen)
        : Solver(work, chosen), equations(own)
    {
        SUNContext_Create(SUN_COMM_NULL, &context);
        SUNContext_ClearErrHandlers(context);
        y = N_VNew_Serial(Equations::dim, context);
        N_VEnableFusedOps_Serial(y, SUNTRUE);
        N_VConst(0, y);
        memory = ERKStepCreate(slope_of, 0, y, context);
        ARKodeSetMaxHnilWarns(memory, -1); // the search tries settings that fail
        ARKodeSetUserData(memory, &equations);
        ERKStepSetTableNum(memory, tables[method]);
        ARKodeSetMaxNumSteps(memory, STEP_LIMIT);
        if (methods[method].fixed_step)
            ARKodeSetFixedStep(memory, duration / setting);
        else
            ARKodeSStolerances(memory, setting, setting);
    }

    ~ArkodeSolver() override
    {
        ARKodeFree(&memory);
        N_VDestroy(y);
        SUNContext_Free(&context);
    }

    static int slope_of(double t, N_Vector y, N_Vector slope, void *equations)
    {
        (*static_cast<const Equations *>(equations))(t, NV_DATA_S(y), NV_DATA_S(slope));
        return 0;
    }

    // The stop time makes the last step land on the duration: interpolating would cost accuracy.
    bool solve(double *state) override
    {
        double t = 0;
        std::copy_n(state, dim, NV_DATA_S(y));
        bool solved = ERKStepReInit(memory, slope_of, 0, y) == ARK_SUCCESS &&
                      ARKodeSetStopTime(memory, duration) == ARK_SUCCESS &&
                      ARKodeEvolve(memory, duration, y, &t, ARK_NORMAL) >= 0;
        std::copy_n(NV_DATA_S(y), dim, state);
        return solved;
    }
};

void *prepare(const Work *work, size_t method, double setting)
{
    return with_equations(*work, [&](auto equations) -> Solver * {
        return new ArkodeSolver(*work, equations, method, setting);
    });
}

} // namespace

const Peer pendulab_peer = {SUNDIALS_VERSION, methods,    std::size(methods),
                            prepare,          run_solver, release_solver};
