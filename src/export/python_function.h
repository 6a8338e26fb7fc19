/* Expressions as the body of a Python function of (t, state, parameters). */
#ifndef EXPORT_PYTHON_FUNCTION_H
#define EXPORT_PYTHON_FUNCTION_H

#include "export/template.h"
#include "model/system.h"

/* Writes the statements that the roots need, and gives an expression for each; release those with
 * strings_free. `names` are those of the system's symbols. Sets the blank uses_NAME for each
 * function that the file must define or import. */
char **write_python_body(Text *out, Blanks *blanks, const System *system, char *const *names,
                         const Expr *roots, size_t count);

#endif
