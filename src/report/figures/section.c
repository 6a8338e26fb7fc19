#include "report/figures/kinds.h"

void draw_sections(Gallery *gallery, Runs runs)
{
    (void)gallery, (void)runs;
}
