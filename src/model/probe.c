#include "model/probe.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/subgraph.h"
#include "expr/tape.h"

enum { SCATTERED_POINTS = 60, DECADES = 10, SMALLEST_DECADE = -3 };

static size_t width(const Probe *probe)
{
    return probe->system->dim + 1;
}

static double *add_point(Probe *probe)
{
    probe->points = grow_array(probe->points, probe->count, width(probe) * sizeof(double));
    return probe->points + probe->count++ * width(probe);
}

Probe probe_new(const System *system, const double *values)
{
    Probe probe = {system, values, NULL, 0};
    const double *start = values + system->parameter_count;
    unsigned short seed[3] = {1, 2, 3};
    for (int k = 0; k < SCATTERED_POINTS; k++) {
        double *point = add_point(&probe);
        double scale = pow(10, SMALLEST_DECADE + k / 2 % DECADES);
        point[0] = erand48(seed) * pow(10, SMALLEST_DECADE + DECADES * erand48(seed));
        for (size_t i = 0; i < system->dim; i++) {
            double offset = scale * (2 * erand48(seed) - 1);
            point[i + 1] = k % 2 ? offset : start[i] + offset * (start[i] != 0 ? start[i] : 1);
        }
    }
    return probe;
}

const double *probe_point(const Probe *probe, size_t index)
{
    return probe->points + index * width(probe);
}

void probe_free(Probe *probe)
{
    free(probe->points);
    *probe = (Probe){0};
}

/* One expression, ready to be evaluated at points. */
typedef struct {
    Tape tape;
    double *work;
} Evaluator;

static Evaluator evaluator_new(const Probe *probe, Expr expr)
{
    Tape tape = tape_new(probe->system->graph, &expr, 1);
    return (Evaluator){tape, allocate(tape.count, sizeof(double))};
}

static double value_at(const Probe *probe, const Evaluator *evaluator, const double *point)
{
    double value;
    tape_evaluate(&evaluator->tape, point[0], point + 1, probe->values, evaluator->work, &value);
    return value;
}

static void evaluator_free(Evaluator *evaluator)
{
    tape_free(&evaluator->tape);
    free(evaluator->work);
}

/* Two points with a switch between them, and room for a third. */
typedef struct {
    Evaluator g;
    double *below, *above, *middle;
    double threshold; /* 0, or halfway between two levels of a staircase */
} Bracket;

static bool find_both_sides(const Bracket *bracket, const Probe *probe)
{
    bool found[2] = {false, false};
    for (size_t k = 0; k < SCATTERED_POINTS && !(found[0] && found[1]); k++) {
        double value = value_at(probe, &bracket->g, probe_point(probe, k)) - bracket->threshold;
        int side = value > 0;
        if (fabs(value) > 0 && !found[side]) {
            memcpy(side ? bracket->above : bracket->below, probe_point(probe, k),
                   width(probe) * sizeof(double));
            found[side] = true;
        }
    }
    return found[0] && found[1];
}

/* A table is 0 or continuous throughout if it is so at its extremes and at its largest jump, which
 * scattered points would miss. */
enum { LOWEST_ROW, HIGHEST_ROW, LARGEST_JUMP, TELLING_ROWS };

static size_t telling_row(const LookupTable *table, size_t kind)
{
    size_t best = 0;
    double most = -INFINITY;
    for (size_t i = 0; i < table->count; i++) {
        double size = kind == LOWEST_ROW ? -table->y[i] : table->y[i];
        if (kind == LARGEST_JUMP)
            size = i && table->x[i] == table->x[i - 1] ? fabs(table->y[i] - table->y[i - 1]) : 0;
        if (size > most) {
            most = size;
            best = i;
        }
    }
    return best;
}

/* One threshold of a staircase need not stand for the rest. */
enum { SCATTERED_BRACKETS = 2 * DECADES };

static size_t brackets_wanted(const Probe *probe, Expr g)
{
    const ExprNode *node = graph_node(probe->system->graph, g);
    return op_is_staircase(node->op) ? SCATTERED_BRACKETS + (node->table ? TELLING_ROWS : 0) : 1;
}

/* False if the switch keeps one side at all the points. Free the bracket either way. A staircase is
 * bracketed at the top of its level at point `which`, and after those points at a telling row. */
static bool bracket_new(Bracket *bracket, const Probe *probe, Expr g, size_t which)
{
    size_t size = width(probe);
    double *points = allocate(3 * size, sizeof *points);
    *bracket = (Bracket){evaluator_new(probe, g), points, points + size, points + 2 * size, 0};
    const ExprNode *node = graph_node(probe->system->graph, g);
    if (which >= SCATTERED_BRACKETS)
        bracket->threshold = (double)telling_row(node->table, which - SCATTERED_BRACKETS) + 0.5;
    else if (op_is_staircase(node->op))
        bracket->threshold = value_at(probe, &bracket->g, probe_point(probe, which)) + 0.5;
    return find_both_sides(bracket, probe);
}

static void bracket_narrow(const Bracket *bracket, const Probe *probe, int halvings)
{
    for (int k = 0; k < halvings; k++) {
        for (size_t i = 0; i < width(probe); i++)
            bracket->middle[i] = (bracket->below[i] + bracket->above[i]) / 2;
        bool above = value_at(probe, &bracket->g, bracket->middle) > bracket->threshold;
        memcpy(above ? bracket->above : bracket->below, bracket->middle,
               width(probe) * sizeof(double));
    }
}

static void bracket_free(Bracket *bracket)
{
    evaluator_free(&bracket->g);
    free(bracket->below);
}

enum { NARROW = 30, NARROWER = 12 }; /* halvings */

void probe_add_switch_points(Probe *probe, const Expr *roots, size_t count)
{
    Subgraph switches = expr_switches(probe->system->graph, roots, count);
    for (size_t i = 0; i < switches.count; i++)
        for (size_t k = 0; k < brackets_wanted(probe, switches.nodes[i]); k++) {
            Bracket bracket;
            if (bracket_new(&bracket, probe, switches.nodes[i], k)) {
                bracket_narrow(&bracket, probe, NARROW);
                memcpy(add_point(probe), bracket.below, width(probe) * sizeof(double));
                memcpy(add_point(probe), bracket.above, width(probe) * sizeof(double));
            }
            bracket_free(&bracket);
        }
    free(switches.nodes);
}

/* A jump is a difference that stays the same as the bracket narrows, and is above rounding. */
static bool jumps_across(const Probe *probe, const Evaluator *f, const Bracket *bracket)
{
    bracket_narrow(bracket, probe, NARROW);
    double first = value_at(probe, f, bracket->above) - value_at(probe, f, bracket->below);
    bracket_narrow(bracket, probe, NARROWER);
    double level = value_at(probe, f, bracket->below);
    double second = value_at(probe, f, bracket->above) - level;
    return fabs(second) > 1e-12 * fabs(level) && fabs(second - first) < 0.01 * fabs(second);
}

bool probe_finds_jump(const Probe *probe, Expr expr, unsigned uses)
{
    const ExprGraph *graph = probe->system->graph;
    Subgraph switches = expr_switches(graph, &expr, 1);
    Evaluator f = evaluator_new(probe, expr);
    bool found = false;
    for (size_t i = 0; i < switches.count; i++)
        for (size_t k = 0; k < brackets_wanted(probe, switches.nodes[i]) && !found; k++) {
            Bracket bracket;
            found = bracket_new(&bracket, probe, switches.nodes[i], k) &&
                    (graph_node(graph, switches.nodes[i])->uses & uses) &&
                    jumps_across(probe, &f, &bracket);
            bracket_free(&bracket);
        }
    evaluator_free(&f);
    free(switches.nodes);
    return found;
}
