/* Names as MathML. Each is one element, which the caller frees. */
#ifndef MODEL_DESCRIBE_MATHML_NAMES_H
#define MODEL_DESCRIBE_MATHML_NAMES_H

#include "model/system.h"

/* theta1, theta_1 and theta[1] are θ with the subscript 1, and x_dot is x with a dot. */
char *mathml_symbol(const char *name);

/* With dots over a letter, or primes after a word. `shown` is how the symbol itself appears. */
char *mathml_derivative(const char *name, const char *shown, int order);

/* Where two symbols would look alike, as x1 and x_1 do, shows both as they were typed. */
void mathml_tell_apart(char **shown, const Symbol *symbols, size_t count);

#endif
