/* A function's nodes gathered into statements, from which loops.h makes loops. */
#ifndef BACKEND_SOURCE_ROLLED_H
#define BACKEND_SOURCE_ROLLED_H

#include "backend/source/spelling.h"

/* Fills writer.out, which must be empty, and adds what that needs to `before`. */
CodeSize roll_function(Text *before, FunctionWriter writer, const CSignature *signature);

#endif
