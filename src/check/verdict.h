/* The finding that gives a check's verdict, with its evidence. */
#ifndef CHECK_VERDICT_H
#define CHECK_VERDICT_H

#include "check/check.h"
#include "verdict/statement.h"

void tell_verdict(Judge *judge, const Check *check);

#endif
