#include "verdict/judge.h"

void judge_thresholds(Judge *judge)
{
    (void)judge;
}
