#include "report/figures/kinds.h"

void draw_lyapunov(Gallery *gallery, Runs runs)
{
    (void)gallery, (void)runs;
}

void draw_lyapunov_by_case(Gallery *gallery, Runs runs)
{
    (void)gallery, (void)runs;
}
