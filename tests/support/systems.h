/* Systems typed as text, and their expressions as numbers. */
#ifndef TESTS_SUPPORT_SYSTEMS_H
#define TESTS_SUPPORT_SYSTEMS_H

#include "model/system.h"

/* `source` is a built-in's name or a system's text. The caller frees the system. */
System *system_of(const char *source);

/* The defaults of its parameters and states. The caller frees them. */
double *defaults_of(const System *system);

/* Fills out[count]. `values` are the parameters and then the state. */
void evaluate_at(const System *system, const Expr *exprs, size_t count, double t,
                 const double *values, double *out);

/* A chain of rigid links, typed through its bobs' positions, with a mass and a length for each
 * link. The caller frees the text. */
char *chain_text(int links);

#endif
