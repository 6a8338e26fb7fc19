#include "measure/lyapunov/orbit.h"

#include <string.h>

#include "backend/side_step.h"
#include "base/memory.h"
#include "measure/lyapunov/force_jumps.h"
#include "measure/rows.h"

/* No scale is under this share of the number's size, or rounding would hide differences. */
static const double least_of_size = 1e-4;
/* A nudge of this share of a scale shows what one state does to the others in a step. */
static const double nudge = 1e-6;

typedef struct {
    Extent whole, first_half, last_quarter;
    double largest_step, largest_jump, last_change, turns;
} AxisHistory;

typedef struct {
    const Orbit *orbit;
    OrbitSurvey *survey;
    AxisHistory *axes;
    size_t width;
    double *last;           /* the row before */
    double *longest, until; /* the row that the longest step starts from, and when that ends */
    bool started;
    ForceJumps *jumps; /* NULL if the run cannot step over any */
} Surveyor;

static void see_step(Surveyor *work, const double *row)
{
    const double *last = work->last;
    int event = row_event(work->orbit->system, row);
    for (size_t i = 0; i < work->survey->axis_count; i++) {
        AxisHistory *axis = &work->axes[i];
        size_t place = work->survey->axes[i].place;
        double change = row[place] - last[place];
        double *largest = event < 0 ? &axis->largest_step : &axis->largest_jump;
        *largest = fabs(change) > *largest ? fabs(change) : *largest;
        axis->turns += change != 0 && (change < 0) != (axis->last_change < 0);
        axis->last_change = change != 0 ? change : axis->last_change;
    }
    work->survey->steps += event < 0;
    if (row[ROW_TIME] - last[ROW_TIME] > work->until - work->longest[ROW_TIME]) {
        memcpy(work->longest, last, work->width * sizeof *last);
        work->until = row[ROW_TIME];
    }
    if (work->orbit->scheme->locate_events || work->survey->steps_over_jump)
        return;
    work->survey->steps_over_jump =
        event >= 0 ? work->orbit->system->events[event].when != EXPR_NONE
                   : work->jumps && force_jumps_between(work->jumps, last, row);
}

static void see_rows(void *context, const double *rows, size_t count)
{
    Surveyor *work = context;
    double start = work->orbit->problem.start.hi, duration = work->orbit->problem.duration.hi;
    for (const double *row = rows; row < rows + count * work->width; row += work->width) {
        for (size_t i = 0; i < work->survey->axis_count; i++) {
            AxisHistory *axis = &work->axes[i];
            double value = row[work->survey->axes[i].place];
            extent_add(&axis->whole, value);
            if (row[ROW_TIME] - start <= duration / 2)
                axis->first_half = axis->whole;
            else if (row[ROW_TIME] - start >= 0.75 * duration)
                extent_add(&axis->last_quarter, value);
        }
        if (work->started)
            see_step(work, row);
        memcpy(work->last, row, work->width * sizeof *row);
        work->started = true;
    }
}

/* A state that keeps still, but for rounding, has no scale of its own. It takes the distance that
 * the others could drive it in a step. */
static void raise_to_driven(const Surveyor *work)
{
    size_t dim = work->orbit->system->dim;
    OrbitAxis *axes = work->survey->axes;
    SideStepper *side = side_stepper_new(work->orbit->in_double, &work->orbit->problem);
    double *plain = allocate(3 * dim, sizeof *plain), *nudged = plain + dim, *driven = nudged + dim;
    bool stepped = side_step(side, work->longest, work->until, plain);
    for (size_t j = 0; stepped && j < dim; j++) {
        double *state = &work->longest[ROW_STATE + j], kept = *state;
        *state += nudge * axes[j].scale;
        if (side_step(side, work->longest, work->until, nudged))
            for (size_t i = 0; i < dim; i++)
                driven[i] = fmax(driven[i], fabs(nudged[i] - plain[i]) / nudge);
        *state = kept;
    }
    for (size_t i = 0; i < dim; i++)
        if (axes[i].scale < least_of_size * driven[i])
            axes[i].scale = driven[i];
    free(plain);
    side_stepper_free(side);
}

/* A range is no scale for an angle that winds on. So each state's is the way that it can go, at its
 * own top speed, while the quickest crosses its range or turns back. */
static void find_scales(const Surveyor *work)
{
    OrbitSurvey *survey = work->survey;
    double steps_to_cross = fmax(1, survey->steps / fmax(1, survey->turns));
    for (const AxisHistory *axis = work->axes; axis < work->axes + survey->axis_count; axis++)
        if (axis->largest_step > 0)
            steps_to_cross = fmin(steps_to_cross, extent_span(axis->whole) / axis->largest_step);
    survey->time_scale = steps_to_cross * work->orbit->problem.duration.hi / survey->steps;
    for (size_t i = 0; i < survey->axis_count; i++) {
        const AxisHistory *axis = &work->axes[i];
        double size = fmax(fabs(axis->whole.low), fabs(axis->whole.high));
        double moved = fmax(steps_to_cross * axis->largest_step, axis->largest_jump);
        survey->axes[i].scale = moved > 0 ? fmax(moved, least_of_size * size) : size;
    }
    raise_to_driven(work);
    for (size_t i = 0; i < survey->axis_count; i++)
        if (!(survey->axes[i].scale > 0))
            survey->axes[i].scale = 1;
}

static void sum_up(const Surveyor *work)
{
    OrbitSurvey *survey = work->survey;
    for (size_t i = 0; i < work->orbit->system->dim; i++)
        survey->turns = fmax(survey->turns, work->axes[i].turns);
    find_scales(work);
    for (size_t i = 0; i < work->orbit->system->dim; i++) {
        const AxisHistory *axis = &work->axes[i];
        double whole = extent_span(axis->whole);
        survey->axes[i].late_span = extent_span(axis->last_quarter);
        if (whole > least_of_size * survey->axes[i].scale)
            survey->swelling = fmax(survey->swelling, log(whole / extent_span(axis->first_half)));
    }
}

static void list_axes(OrbitSurvey *survey, const System *system)
{
    for (size_t i = 0; i < system->dim; i++)
        APPEND(survey->axes, survey->axis_count)->place = ROW_STATE + i;
    size_t place = ROW_HELD(system->dim, system->quantity_count);
    for (const Symbol *symbol = system->symbols; symbol < system->states; symbol++) {
        if (symbol->held && !symbol->hidden)
            APPEND(survey->axes, survey->axis_count)->place = place;
        place += symbol->held;
    }
}

static bool uses_time(const System *system, Expr expr)
{
    return expr == EXPR_NONE || graph_node(system->graph, expr)->uses & USES_TIME;
}

bool is_autonomous(const System *system)
{
    bool timed = system->time_dependent;
    for (const Event *event = system->events; event < system->events + system->event_count;
         event++) {
        timed |= event_acts(event) && uses_time(system, event->when);
        for (size_t i = 0; i < event->set_count; i++)
            timed |= uses_time(system, event->sets[i].value);
    }
    return !timed;
}

OrbitSurvey orbit_survey_new(const Orbit *orbit)
{
    const System *system = orbit->system;
    OrbitSurvey survey = {0};
    list_axes(&survey, system);
    Surveyor work = {orbit, &survey, allocate(survey.axis_count, sizeof *work.axes),
                     .width = row_width(system)};
    for (AxisHistory *axis = work.axes; axis < work.axes + survey.axis_count; axis++)
        axis->whole = axis->first_half = axis->last_quarter = no_extent;
    work.last = allocate(2 * work.width, sizeof *work.last);
    work.longest = work.last + work.width;
    work.jumps =
        orbit->scheme->locate_events ? NULL : force_jumps_new(system, orbit->problem.values);

    Wide *final = allocate(system->dim, sizeof *final);
    stepper_run(orbit->stepper, &orbit->problem, &(Observer){.see = see_rows, .context = &work},
                final, &survey.outcome);
    if (survey.outcome.status == RUN_OK && survey.steps > 0)
        sum_up(&work);
    free(final);
    force_jumps_free(work.jumps);
    free(work.last);
    free(work.axes);
    return survey;
}

void orbit_survey_free(OrbitSurvey *survey)
{
    free(survey->axes);
}
