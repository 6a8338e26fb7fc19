#include "measure/lyapunov/growth.h"

#include <math.h>
#include <string.h>

#include "backend/side_step.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "measure/lyapunov/tangents.h"

enum { LONGEST_LEG = 32 }; /* in steps */
/* Logarithms of a leg's largest stretch or squeeze. After a mild one the next leg is longer. A
 * harsh one is taken again in parts, since it would cost the smaller tangents their digits. */
static const double mild = 1.5, harsh = 5;
/* A few legs that are rough, or fail, do little harm, as where a run starts on a switch. */
static const double rough_legs_allowed = 12, rough_share_allowed = 1e-3;
/* An adaptive run's steps are cut into no more pieces than the larger of these allows. */
static const double most_pieces = 2e5, most_pieces_a_step = 16;
enum { PIECES_BETWEEN_TESTS = 64 };
static const double dip_depth = 7; /* a logarithm */

typedef struct {
    const Orbit *orbit;
    Growth *growth;
    Tangents *tangents;
    size_t width;
    double deadline;

    double *rows; /* those not yet passed, from the one that the tangents are at */
    size_t row_count, row_room, step_count;
    size_t leg_steps; /* how long a leg to try next */
    double *stretches, *logs;
    int mark; /* the next to fill */
    double legs;
    bool in_dip;
    double extreme; /* the first one's lowest log in this dip, or its highest since the last */

    SideStepper *side;            /* NULL unless the run is adaptive */
    double piece, shortest_piece; /* the longest step that is known to suit the tangents */
    int untested;                 /* pieces to take before trying a longer one */
} GrowthPass;

static double *row_at(const GrowthPass *work, size_t i)
{
    return work->rows + i * work->width;
}

static bool is_firing(const GrowthPass *work, const double *row)
{
    return row_event(work->orbit->system, row) >= 0;
}

static void give_up(const GrowthPass *work, GrowthEnd end)
{
    work->growth->end = end;
    work->growth->end_time = work->rows[ROW_TIME];
}

/* In marks. */
static double place_of(const GrowthPass *work, const double *row)
{
    const Problem *problem = &work->orbit->problem;
    return (row[ROW_TIME] - problem->start.hi) / problem->duration.hi * GROWTH_MARKS;
}

static void count_dips(GrowthPass *work)
{
    double now = work->logs[0];
    work->extreme = work->in_dip ? fmin(work->extreme, now) : fmax(work->extreme, now);
    if (fabs(now - work->extreme) < dip_depth)
        return;
    work->growth->dips += work->in_dip;
    work->in_dip = !work->in_dip;
    work->extreme = now;
}

/* A leg's growth is spread evenly over the marks that it passes. */
static void add_leg(GrowthPass *work, const double *end, double to)
{
    Growth *growth = work->growth;
    double from = place_of(work, work->rows);
    for (size_t j = 0; j < growth->count; j++)
        if (isinf(work->stretches[j])) {
            growth->tangents[j].wiped_by = (int)fmin(floor(to) + 1, GROWTH_MARKS);
            work->stretches[j] = 0;
        }
    for (; work->mark <= GROWTH_MARKS && work->mark <= to; work->mark++) {
        double share = (work->mark - from) / (to - from);
        for (size_t j = 0; j < growth->count; j++)
            growth->tangents[j].logs[work->mark] = work->logs[j] + share * work->stretches[j];
        growth->peaks[work->mark] =
            fmax(growth->peaks[work->mark], growth->tangents[0].logs[work->mark]);
        memcpy(growth->rows + (size_t)work->mark * work->width, end, work->width * sizeof *end);
        work->piece /= 2; /* so that it is tested again */
        work->untested = 0;
    }
    for (size_t j = 0; j < growth->count; j++)
        work->logs[j] += work->stretches[j];
    count_dips(work);
    if (work->mark <= GROWTH_MARKS)
        growth->peaks[work->mark] = fmax(growth->peaks[work->mark], work->logs[0]);
}

/* The last row of a leg of so many steps, with the firings at its end. */
static size_t leg_end(const GrowthPass *work, size_t steps)
{
    size_t last = 0;
    while (last + 1 < work->row_count && (is_firing(work, row_at(work, last + 1)) || steps-- > 0))
        last++;
    return last;
}

static double harshness(const GrowthPass *work)
{
    double largest = 0;
    for (size_t j = 0; j < work->growth->count; j++)
        largest = fmax(largest, fabs(work->stretches[j]));
    return largest;
}

/* A leg that ends on a switch is rough, since the nearby runs end on either side. One step more
 * mends that. */
static LegKind try_about(GrowthPass *work, size_t *steps)
{
    LegKind kind =
        tangents_try_leg(work->tangents, work->rows, leg_end(work, *steps), work->stretches);
    if (kind == LEG_SMOOTH || *steps >= work->step_count)
        return kind;
    return tangents_try_leg(work->tangents, work->rows, leg_end(work, ++*steps), work->stretches);
}

static void take_leg(GrowthPass *work, bool finishing)
{
    size_t wanted = work->leg_steps < work->step_count ? work->leg_steps : work->step_count;
    size_t steps = wanted;
    LegKind kind = try_about(work, &steps);
    while (wanted > 1 && (kind != LEG_SMOOTH || harshness(work) > harsh)) {
        steps = wanted /= 2;
        kind = try_about(work, &steps);
    }
    if (kind == LEG_FAILED) /* the tangents stay as they are */
        memset(work->stretches, 0, work->growth->count * sizeof *work->stretches);
    else
        tangents_accept_leg(work->tangents);
    size_t last = leg_end(work, steps);
    double to = finishing && last + 1 == work->row_count ? GROWTH_MARKS
                                                         : place_of(work, row_at(work, last));
    bool brief = to - place_of(work, work->rows) < 0.5;
    work->leg_steps = brief && harshness(work) < mild && wanted < LONGEST_LEG ? 2 * wanted : wanted;
    work->legs++;
    work->growth->rough_legs += kind != LEG_SMOOTH;
    add_leg(work, row_at(work, last), to);
    work->row_count -= last;
    work->step_count -= steps;
    memmove(work->rows, row_at(work, last), work->row_count * work->width * sizeof *work->rows);
    if (work->growth->rough_legs > rough_legs_allowed + rough_share_allowed * work->legs)
        give_up(work, kind == LEG_FAILED ? GROWTH_NEIGHBOUR_FAILED : GROWTH_NOT_SMOOTH);
    else if (interrupted() || clock_seconds() > work->deadline)
        give_up(work, GROWTH_OUT_OF_TIME);
}

static double *add_row(GrowthPass *work, const double *row)
{
    size_t bytes = work->width * sizeof *row;
    work->step_count += work->row_count > 0 && !is_firing(work, row);
    if (work->row_count == work->row_room)
        work->rows = reallocate(work->rows, work->row_room = 2 * work->row_room + 8, bytes);
    return memcpy(row_at(work, work->row_count++), row, bytes);
}

/* Two steps stay in hand: one that a leg may need, and one whose firings may be still to come. */
static void take_legs(GrowthPass *work)
{
    while (work->growth->end == GROWTH_FOLLOWED && work->step_count >= work->leg_steps + 2)
        take_leg(work, false);
}

/* Sets the piece to the longest step up to h that suits the tangents. */
static void test_piece(GrowthPass *work, const double *row, double h)
{
    const double leeway = 1.25; /* so that every slightly longer step does not call for a test */
    double tried = fmin(h, fmax(4 * work->piece, work->shortest_piece)), first = tried;
    bool follows = tangents_follow_step(work->tangents, row, tried);
    while (!follows && tried > work->shortest_piece)
        follows = tangents_follow_step(work->tangents, row, tried /= 2);
    if (!follows && tried < h)
        give_up(work, GROWTH_TOO_QUICK);
    work->piece = leeway * tried;
    work->untested = tried < first ? PIECES_BETWEEN_TESTS : 0;
}

/* An adaptive step suits the motion, and may be far too long for a difference from it: a run that
 * has come to rest steps as far as it can without blowing up. Such a step is cut into pieces. */
static void cut_step(GrowthPass *work, double end, double *point)
{
    while (work->growth->end == GROWTH_FOLLOWED) {
        const double *last = row_at(work, work->row_count - 1);
        double h = end - last[ROW_TIME];
        if (h <= work->piece)
            return;
        if (work->untested-- <= 0) {
            test_piece(work, last, h);
            continue;
        }
        memcpy(point, last, work->width * sizeof *point);
        point[ROW_TIME] += h / ceil(h / work->piece);
        if (work->orbit->system->events_act)
            point[ROW_FIRED(work->orbit->system->dim, work->orbit->system->quantity_count)] = 0;
        if (!side_step(work->side, last, point[ROW_TIME], point + ROW_STATE))
            return;
        add_row(work, point);
        take_legs(work);
    }
}

static void see_rows(void *context, const double *rows, size_t count)
{
    GrowthPass *work = context;
    double *point = allocate(work->width, sizeof *point);
    for (size_t i = 0; i < count && work->growth->end == GROWTH_FOLLOWED; i++) {
        const double *row = rows + i * work->width;
        if (work->side && work->row_count > 0)
            cut_step(work, row[ROW_TIME], point);
        add_row(work, row);
        take_legs(work);
    }
    free(point);
}

Growth growth_new(const Orbit *orbit, const OrbitSurvey *survey, size_t count)
{
    const Problem *problem = &orbit->problem;
    size_t width = row_width(orbit->system);
    Growth growth = {.tangents = allocate(count, sizeof *growth.tangents),
                     .count = count,
                     .rows = allocate((GROWTH_MARKS + 1) * width, sizeof *growth.rows)};
    for (int mark = 1; mark <= GROWTH_MARKS; mark++)
        growth.peaks[mark] = -INFINITY;
    GrowthPass work = {
        .orbit = orbit,
        .growth = &growth,
        .deadline = problem->time_limit > 0 ? clock_seconds() + problem->time_limit : INFINITY,
        .tangents = tangents_new(orbit, survey, count),
        .width = width,
        .leg_steps = 1,
        .stretches = allocate(count, sizeof *work.stretches),
        .logs = allocate(count, sizeof *work.logs),
        .mark = 1,
        .side = orbit->scheme->adaptive ? side_stepper_new(orbit->in_double, problem) : NULL,
        .shortest_piece =
            problem->duration.hi / fmax(most_pieces, most_pieces_a_step * survey->steps),
    };
    Wide *final = allocate(orbit->system->dim, sizeof *final);
    Outcome outcome;
    stepper_run(orbit->stepper, problem, &(Observer){.see = see_rows, .context = &work}, final,
                &outcome);
    while (outcome.status == RUN_OK && growth.end == GROWTH_FOLLOWED && work.step_count > 0)
        take_leg(&work, true);
    if (outcome.status != RUN_OK &&
        (growth.end == GROWTH_FOLLOWED || clock_seconds() > work.deadline))
        growth.end = GROWTH_OUT_OF_TIME;
    growth.direction =
        duplicate(tangents_leading(work.tangents), survey->axis_count, sizeof *growth.direction);
    free(final);
    side_stepper_free(work.side);
    free(work.logs);
    free(work.stretches);
    free(work.rows);
    tangents_free(work.tangents);
    return growth;
}

void growth_free(Growth *growth)
{
    free(growth->tangents);
    free(growth->rows);
    free(growth->direction);
}
