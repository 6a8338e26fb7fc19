// SUNDIALS ARKODE's explicit stepper, with its two tableaux of highest order.
#include <algorithm>
#include <arkode/arkode_erkstep.h>
#include <nvector/nvector_serial.h>

#include "solver.hpp"

namespace
{

const PeerMethod methods[] = {
    {.name = "FEHLBERG_13_7_8", .fixed_step = true},
    {.name = "FEHLBERG_13_7_8"},
    {.name = "VERNER_8_5_6"},
};
const ARKODE_ERKTableID tables[] = {ARKODE_FEHLBERG_13_7_8, ARKODE_FEHLBERG_13_7_8,
                                    ARKODE_VERNER_8_5_6};
static_assert(std::size(tables) == std::size(methods));

constexpr long STEP_LIMIT = 1000000;

template <class Equations> struct ArkodeSolver : Solver {
    Equations equations;
    SUNContext context = nullptr;
    N_Vector y;
    void *memory;

    ArkodeSolver(const Work &work, const Equations &own, size_t method, double chosen)
        : Solver(work, chosen), equations(own)
    {
        SUNContext_Create(nullptr, &context);
        y = N_VNew_Serial(Equations::dim, context);
        N_VEnableFusedOps_Serial(y, SUNTRUE);
        N_VConst(0, y);
        memory = ERKStepCreate(slope_of, 0, y, context);
        ERKStepSetErrFile(memory, nullptr);
        ERKStepSetUserData(memory, &equations);
        ERKStepSetTableNum(memory, tables[method]);
        ERKStepSetMaxNumSteps(memory, STEP_LIMIT);
        if (methods[method].fixed_step)
            ERKStepSetFixedStep(memory, duration / setting);
        else
            ERKStepSStolerances(memory, setting, setting);
    }

    ~ArkodeSolver() override
    {
        ERKStepFree(&memory);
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
                      ERKStepSetStopTime(memory, duration) == ARK_SUCCESS &&
                      ERKStepEvolve(memory, duration, y, &t, ARK_NORMAL) >= 0;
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

constexpr char version[] =
    SUNDIALS_VERSION " (Debian 12 builds it without optimisation, which its times there reflect)";

const Peer pendulab_peer = {version, methods,    std::size(methods),
                            prepare, run_solver, release_solver};
