#include "study/passes.h"

Status lyapunov_pass(const Study *study, Error *err)
{
    (void)study, (void)err;
    return OK;
}
