#include "verdict/judge.h"

void judge_false_chaos(Judge *judge)
{
    (void)judge;
}

void judge_chaos(Judge *judge)
{
    (void)judge;
}
