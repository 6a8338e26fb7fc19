/* A wall is where a residual is 0, which is traced by marching squares. */
#include "animate/walls.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/tape.h"
#include "model/constraints/constraints.h"

enum { CELLS = 36 }; /* along the stage's longer side */

typedef struct {
    Point at;
    double residual;
} Corner;

/* The corners go round the cell. */
static void add_cell(Curve *strokes, const Corner corners[4], bool hatched, double hatch)
{
    Point ends[4], outward = {0, 0};
    size_t count = 0;
    for (int i = 0; i < 4; i++) {
        Corner a = corners[i], b = corners[(i + 1) % 4];
        if (!isfinite(a.residual))
            return;
        double s = a.residual / (a.residual - b.residual);
        if ((a.residual > 0) != (b.residual > 0))
            ends[count++] = (Point){a.at.x + s * (b.at.x - a.at.x), a.at.y + s * (b.at.y - a.at.y)};
        outward.x += (b.residual - a.residual) * (b.at.x - a.at.x);
        outward.y += (b.residual - a.residual) * (b.at.y - a.at.y);
    }
    for (size_t i = 0; i < count; i++)
        curve_add_point(strokes, ends[i].x, ends[i].y);
    if (!hatched || count != 2)
        return;
    Point from = {(ends[0].x + ends[1].x) / 2, (ends[0].y + ends[1].y) / 2};
    double scale = hatch / hypot(outward.x, outward.y);
    curve_add_point(strokes, from.x, from.y);
    curve_add_point(strokes, from.x + scale * (outward.x + outward.y / 2),
                    from.y + scale * (outward.y - outward.x / 2));
}

void walls_outline(Curve *strokes, const Panel *stage, const System *system, const Frames *frames,
                   size_t frame, double t)
{
    const Scale *x = &stage->x, *y = &stage->y;
    double side = fmax(x->high - x->low, y->high - y->low) / CELLS;
    for (size_t k = 0; k < constraint_count(system); k++) {
        if (expr_is_zero(system->graph, system->constraints->walls[k]))
            continue;
        Tape tape = tape_new(system->graph, &system->constraints->walls[k], 1);
        double *state = allocate(system->dim + 2 + tape.count, sizeof *state);
        double *point = state + system->dim;
        memcpy(state, frames->states + frame * system->dim, system->dim * sizeof *state);
        Corner grid[CELLS + 1][CELLS + 1];
        for (int i = 0; i <= CELLS; i++)
            for (int j = 0; j <= CELLS; j++) {
                Corner *corner = &grid[i][j];
                corner->at = (Point){point[0] = x->low + i * side, point[1] = y->low + j * side};
                tape_evaluate(&tape, t, state, frames_parameters(frames, system, frame), point + 2,
                              &corner->residual);
                if (i > 0 && j > 0)
                    add_cell(
                        strokes,
                        (Corner[]){grid[i - 1][j - 1], grid[i][j - 1], *corner, grid[i - 1][j]},
                        system->constraints->items[k].one_sided, 0.7 * side);
            }
        free(state);
        tape_free(&tape);
    }
}
