#include "study/passes.h"

Status stability_pass(const Study *study, Error *err)
{
    (void)study, (void)err;
    return OK;
}
