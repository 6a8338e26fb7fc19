#include "report/figures/kinds.h"

void draw_firings_by_case(Gallery *gallery, Runs runs)
{
    (void)gallery, (void)runs;
}

void draw_bifurcations(Gallery *gallery, Runs runs)
{
    (void)gallery, (void)runs;
}
