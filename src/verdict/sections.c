#include "verdict/judge.h"

void judge_sections(Judge *judge)
{
    (void)judge;
}
