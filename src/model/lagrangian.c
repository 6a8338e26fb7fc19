/* [lagrangian]: the coordinates, energies and forces that Lagrange's equations are derived from. */
#include "model/builder.h"

void lagrangian_declare(Builder *builder)
{
    error_add(builder->err, builder->dynamics->place,
              "[lagrangian] is not supported; use [equations]");
}

void lagrangian_read(Builder *builder)
{
    builder_learn_rates(builder);
}
