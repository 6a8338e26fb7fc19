#include <math.h>
#include <string.h>

#include "backend/stepper_set.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "measure/accurate.h"
#include "measure/attractor/section.h"
#include "measure/firings.h"
#include "measure/run.h"
#include "study/attractor/attractor.h"

enum { ACCURATE_STEP_LIMIT = 20000000 };

/* The single runs of one case, side by side among the study's jobs. */
typedef struct {
    const PlannedRun *first, *end;
} CaseJobs;

typedef struct {
    const Study *study;
    const Stepper *steppers[ACCURATE_COUNT];
    CaseJobs *cases;
    size_t case_count;
    Tally tally;
} SectionPass;

/* Of one run. Arrays are by the system's events. */
typedef struct {
    const System *system;
    LatestRows *points;
    EventRecord *firings; /* by the user's events */
    FiringLog *log;       /* of an accurate run; else NULL */
    Outcome outcome;
} Sections;

char *true_data_path(Store *store, const char *kind, const char *name)
{
    char *stem = string_printf("%s-%s", kind, name),
         *path = store_data_path(store, "accurate", stem);
    free(stem);
    return path;
}

static Sections sections_new(const System *system)
{
    Sections sections = {.system = system,
                         .points = allocate(system->event_count, sizeof(LatestRows)),
                         .firings = allocate(system->user_event_count, sizeof(EventRecord))};
    for (size_t e = 0; e < system->event_count; e++)
        sections.points[e] = section_new(system);
    return sections;
}

static void sections_free(Sections *sections)
{
    for (size_t e = 0; e < sections->system->event_count; e++)
        free(sections->points[e].cells);
    free(sections->points);
    free(sections->firings);
    firing_log_free(sections->log);
}

static bool makes_section(const Event *event)
{
    return !event->internal && !event_acts(event);
}

/* One that has left its reference may have lost its firings with it. */
static bool has_section(const PlannedRun *job, const System *system)
{
    const Record *run = job->record;
    const EventRecord *own = run->firings;
    bool any = false;
    for (const Event *event = system->events; event < system->events + system->event_count;
         own += !event++->internal)
        any |= makes_section(event) && (own->count >= LEAST_SECTION_POINTS ||
                                        (event->when != EXPR_NONE && !record_follows_truth(run)));
    return any && !job->run->sweep->ensemble && run->status == RUN_OK;
}

static bool is_compared(const Record *record)
{
    return !isnan(record->firings[0].section_points);
}

static void see_rows(void *context, const double *rows, size_t count)
{
    firing_log_see(((Sections *)context)->log, rows, count);
}

static void see_firing(void *context, size_t event, const double *row)
{
    Sections *sections = context;
    firing_log_add(sections->log, event, row);
    if (makes_section(&sections->system->events[event]))
        latest_add(&sections->points[event], row);
}

/* From the case's start or, unless it is NULL, from a later time and state. */
static Sections follow_accurately(const SectionPass *pass, size_t which, size_t case_index,
                                  const double *from, CsvWriter *csv)
{
    const Experiment *experiment = pass->study->experiment;
    const System *system = experiment->system;
    Run run = accurate_run(experiment, which, case_index, NULL);
    Problem problem = run_problem(experiment, &run);
    problem.step_limit = ACCURATE_STEP_LIMIT;
    Wide *values = duplicate(problem.values, system->parameter_count + system->dim, sizeof *values);
    Wide *final = allocate(system->dim, sizeof *final);
    for (size_t i = 0; from && i < system->dim; i++)
        values[system->parameter_count + i] = wide_of(from[ROW_STATE + i]);
    if (from) {
        problem.start = wide_of(from[ROW_TIME]);
        problem.duration = wide_of(problem.duration.hi - from[ROW_TIME]);
    }
    problem.values = values;
    Sections sections = sections_new(system);
    sections.log = firing_log_new(
        system, (FiringFile){.csv = csv, .timeline = experiment->cases[case_index].timeline});
    stepper_run(pass->steppers[which], &problem, &(Observer){see_rows, &sections, see_firing},
                final, &sections.outcome);
    firing_log_finish(sections.log, sections.outcome.status == RUN_OK, sections.firings);
    free(final);
    free(values);
    return sections;
}

/* A run's file has the event, t and the states in its first columns. */
static Status read_sections(Sections *sections, const Study *study, const Record *run, Error *err)
{
    const System *system = sections->system;
    char *path = store_data_path(study->store, "events", run->run);
    double *row = allocate(ROW_STATE + system->dim, sizeof *row);
    CsvReader *reader = NULL;
    Status status = csv_reader_open(&reader, path, err);
    for (bool more = true; status == OK && more && !interrupted();) {
        status = csv_next_row(reader, &more, err);
        for (size_t e = 0; status == OK && more && e < system->event_count; e++) {
            if (!makes_section(&system->events[e]) ||
                strcmp(csv_field(reader, 0), system->events[e].name) != 0)
                continue;
            for (size_t i = 0; i < ROW_STATE + system->dim; i++)
                row[i] = strtod(csv_field(reader, 1 + i), NULL);
            row[ROW_TIME] = fabs(row[ROW_TIME] - run->start);
            latest_add(&sections->points[e], row);
        }
    }
    csv_reader_close(reader);
    free(row);
    free(path);
    return status;
}

static bool is_within_chance(SectionGap gap)
{
    return gap.distance <= fmax(gap.scatter, TRUSTED_SHARE);
}

/* A system may have several attractors, and after a chaotic transient any run may fall on any of
 * them. One that a run has found is real if an accurate run, set on it half way, stays there. */
static bool is_another_attractor(const SectionPass *pass, const PlannedRun *job,
                                 const LatestRows *points, size_t event, const SectionAxis *axes,
                                 double distance)
{
    const double much_nearer = 4;
    size_t half = latest_count(points) / 2;
    if (pass->study->experiment->system->events_act || half < LEAST_SECTION_POINTS)
        return false;
    Sections onward =
        follow_accurately(pass, 0, job->run->case_index, latest_row(points, half), NULL);
    bool stays = onward.outcome.status == RUN_OK &&
                 latest_count(&onward.points[event]) >= LEAST_SECTION_POINTS;
    if (stays) {
        SectionGap gap = section_gap(points, &onward.points[event], half, axes);
        stays = is_within_chance(gap) && gap.distance * much_nearer < distance;
    }
    sections_free(&onward);
    return stays;
}

static double agreed_cycle(double a, double b)
{
    return isnan(a) && isnan(b) ? INFINITY : a == b ? a : NAN;
}

static void compare_section(const SectionPass *pass, const PlannedRun *job, const Sections *own,
                            const Sections *accurate, size_t event, size_t number,
                            const SectionAxis *axes)
{
    const LatestRows *points = &own->points[event];
    EventRecord *out = &job->record->firings[number];
    out->section_points = (double)latest_count(points);
    out->attracts =
        !system_is_frictionless(own->system) && !job->record->quantities[ENERGY].conserved;
    bool enough = true;
    for (size_t i = 0; i < ACCURATE_COUNT; i++)
        enough &= accurate[i].outcome.status == RUN_OK && !accurate[i].outcome.missed_firings &&
                  latest_count(&accurate[i].points[event]) >= LEAST_SECTION_POINTS;
    if (enough)
        out->true_section_points = (double)latest_count(&accurate[0].points[event]);
    if (!enough || latest_count(points) < LEAST_SECTION_POINTS)
        return;
    SectionGap between =
        section_gap(&accurate[0].points[event], &accurate[1].points[event], SIZE_MAX, axes);
    SectionGap gap = section_gap(points, &accurate[0].points[event], SIZE_MAX, axes);
    gap.scatter = fmax(gap.scatter, 2 * between.distance);
    SectionGap smear = section_smear(points, &accurate[0].points[event], axes);
    smear.scatter = fmax(smear.scatter, 2 * between.distance);
    if (is_within_chance(gap) && !is_within_chance(smear))
        gap = smear;
    out->section_distance = gap.distance;
    out->section_scatter = gap.scatter;
    out->true_cycle =
        agreed_cycle(accurate[0].firings[number].cycle, accurate[1].firings[number].cycle);
    out->other_attractor = out->attracts && !is_within_chance(gap) &&
                           is_another_attractor(pass, job, points, event, axes, gap.distance);
}

static bool has_points(const Record *run)
{
    bool any = false;
    for (size_t e = 0; e < run->event_count; e++)
        any |= run->firings[e].section_points >= LEAST_SECTION_POINTS;
    return any;
}

static Status compare_run(const SectionPass *pass, const PlannedRun *job, const Sections *accurate,
                          const SectionAxis *axes, Error *err)
{
    const System *system = accurate->system;
    Sections own = sections_new(system);
    Status status = read_sections(&own, pass->study, job->record, err);
    for (size_t e = 0, number = 0; status == OK && e < system->event_count; e++)
        if (!system->events[e].internal)
            compare_section(pass, job, &own, accurate, e, number++, axes);
    sections_free(&own);
    for (size_t i = 0; i < ACCURATE_COUNT; i++)
        if (accurate[i].outcome.status != RUN_OK && has_points(job->record)) {
            record_add_note(job->record, "no true section, as %s did not finish: %s",
                            accurate_scheme(pass->study->experiment, i).method->name,
                            accurate[i].outcome.note);
            break;
        }
    if (status == OK && interrupted())
        status = fail(err, INTERRUPTED, "interrupted");
    return status == OK ? store_put(pass->study->store, job->record, err) : status;
}

static Status compare_case(void *context, size_t index, Error *err)
{
    SectionPass *pass = context;
    const System *system = pass->study->experiment->system;
    CaseJobs jobs = pass->cases[index];
    char *path = true_data_path(pass->study->store, "events", jobs.first->record->case_name);
    CsvWriter csv;
    Status status = csv_open(&csv, path, err);
    free(path);
    if (status != OK)
        return status;
    firings_write_header(&csv, system, NULL);
    Sections accurate[ACCURATE_COUNT];
    for (size_t i = 0; i < ACCURATE_COUNT; i++)
        accurate[i] =
            follow_accurately(pass, i, jobs.first->run->case_index, NULL, i ? NULL : &csv);
    if (accurate[0].outcome.status == RUN_OK)
        status = atomic_commit(&csv.file, err);
    else
        atomic_abandon(&csv.file);

    SectionAxis *axes = allocate(system->dim, sizeof *axes);
    for (size_t i = 0; i < system->dim; i++)
        axes[i] = (SectionAxis){firing_log_range(accurate[0].log, i),
                                state_wraps(system, jobs.first->record->values, i)};
    for (const PlannedRun *job = jobs.first; status == OK && job < jobs.end; job++)
        if (has_section(job, system) && !is_compared(job->record))
            status = compare_run(pass, job, accurate, axes, err);
    free(axes);
    for (size_t i = 0; i < ACCURATE_COUNT; i++)
        sections_free(&accurate[i]);
    tally_add(&pass->tally, 1);
    return status;
}

static void find_pending_cases(SectionPass *pass)
{
    const Study *study = pass->study;
    for (const PlannedRun *job = study->jobs; job < study->jobs + study->job_count; job++) {
        if (!has_section(job, study->experiment->system))
            continue;
        char *path = true_data_path(study->store, "events", job->record->case_name);
        bool pending = !is_compared(job->record) || !path_exists(path);
        free(path);
        if (!pending)
            continue;
        if (!pass->case_count ||
            pass->cases[pass->case_count - 1].first->run->case_index != job->run->case_index)
            APPEND(pass->cases, pass->case_count)->first = job;
        pass->cases[pass->case_count - 1].end = job + 1;
    }
}

Status section_pass(const Study *study, Error *err)
{
    SectionPass pass = {.study = study};
    find_pending_cases(&pass);
    if (!pass.case_count)
        return OK;
    Steppers steppers = {0};
    accurate_steppers_add(pass.steppers, &steppers, study->experiment);
    Status status = steppers_load(&steppers, study->options.jobs, study->options.progress, err);
    pass.tally = tally_start(study->options.progress, "sections", (double)pass.case_count);
    if (status == OK)
        status = parallel_for(pass.case_count, study->options.jobs, compare_case, &pass, err);
    steppers_free(&steppers);
    free(pass.cases);
    return status;
}
