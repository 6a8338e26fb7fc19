// SUNDIALS CVODE's backward differentiation, with its dense solver and the exact Jacobian.
#include <algorithm>
#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>

#include "solver.hpp"
#include "stiff_equations.hpp"

namespace
{

const PeerMethod methods[] = {FOR_STIFF_WORK("BDF")};

constexpr long STIFF_STEP_LIMIT = 100000;

template <class Equations> struct CvodeSolver : Solver {
    SUNContext context = nullptr;
    N_Vector y;
    SUNMatrix matrix;
    SUNLinearSolver linear;
    void *memory;

    CvodeSolver(const Work &work, size_t method, double chosen) : Solver(work, chosen)
    {
        SUNContext_Create(SUN_COMM_NULL, &context);
        SUNContext_ClearErrHandlers(context);
        y = N_VNew_Serial(Equations::dim, context);
        N_VEnableFusedOps_Serial(y, SUNTRUE);
        N_VConst(0, y);
        matrix = SUNDenseMatrix(Equations::dim, Equations::dim, context);
        linear = SUNLinSol_Dense(y, matrix, context);
        memory = CVodeCreate(CV_BDF, context);
        CVodeInit(memory, slope_of, 0, y);
        CVodeSStolerances(memory, setting, setting * methods[method].abs_share);
        CVodeSetLinearSolver(memory, linear, matrix);
        CVodeSetJacFn(memory, jacobian_of);
        CVodeSetMaxHnilWarns(memory, -1); // the search tries settings that fail
        CVodeSetMaxNumSteps(memory, STIFF_STEP_LIMIT);
    }

    ~CvodeSolver() override
    {
        CVodeFree(&memory);
        SUNLinSolFree(linear);
        SUNMatDestroy(matrix);
        N_VDestroy(y);
        SUNContext_Free(&context);
    }

    static int slope_of(double, N_Vector y, N_Vector slope, void *)
    {
        Equations::slope(NV_DATA_S(y), NV_DATA_S(slope));
        return 0;
    }

    // CVODE has set the matrix to 0.
    static int jacobian_of(double, N_Vector y, N_Vector, SUNMatrix out, void *, N_Vector, N_Vector,
                           N_Vector)
    {
        Equations::jacobian(NV_DATA_S(y), [=](size_t i, size_t j, double value) {
            SM_ELEMENT_D(out, i, j) = value;
        });
        return 0;
    }

    bool solve(double *state) override
    {
        double t = 0;
        std::copy_n(state, dim, NV_DATA_S(y));
        bool solved = CVodeReInit(memory, 0, y) == CV_SUCCESS &&
                      CVode(memory, duration, y, &t, CV_NORMAL) >= 0;
        std::copy_n(NV_DATA_S(y), dim, state);
        return solved;
    }
};

void *prepare(const Work *work, size_t method, double setting)
{
    return with_stiff_equations(*work, [&](auto equations) -> Solver * {
        return new CvodeSolver<decltype(equations)>(*work, method, setting);
    });
}

} // namespace

const Peer pendulab_peer = {SUNDIALS_VERSION, methods,    std::size(methods),
                            prepare,          run_solver, release_solver};
