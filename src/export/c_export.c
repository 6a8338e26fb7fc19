/* Measures one run, writes it as C, and tries the C. */
#include "export/export.h"

#include <math.h>

#include "backend/source/source.h"
#include "backend/toolchain.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/process.h"
#include "export/c_code.h"
#include "export/choice.h"
#include "export/tailor/tailor.h"
#include "measure/run.h"
#include "model/sliding/sliding.h"
#include "study/study.h"
#include "verdict/wording.h"

/* As a study of its own, so that it has the warnings that `run` would give it. */
static Status measure_alone(Results **out, const Experiment *experiment, Run run,
                            const char *scratch, Progress progress, Error *err)
{
    char name[] = "export";
    Sweep sweep = {.name = name, .member_count = 1};
    run.name = name;
    run.sweep = &sweep;
    Experiment alone = *experiment;
    alone.sweeps = &sweep;
    alone.runs = &run;
    alone.sweep_count = alone.run_count = alone.case_count = 1;
    alone.libm = true;
    char *folder = path_join(scratch, "results");
    Status status =
        study_run(out, &alone, &(StudyOptions){.folder = folder, .progress = progress}, err);
    free(folder);
    const Record *record = status == OK ? (*out)->records : NULL;
    if (!record || record->status == RUN_OK)
        return status;
    bool unsupported = record->status == RUN_UNSUPPORTED;
    return fail(err, unsupported ? BAD_INPUT : FAILED, "%s: %s %s, so it was not exported: %s",
                experiment->config->file, record->method,
                unsupported ? "cannot run this" : "does not reach the end", record->note);
}

static void describe_setting(Text *out, const Record *record, const System *system)
{
    text_printf(out, "%s with %s = %s", record->method, isnan(record->dt) ? "tolerance" : "dt",
                to_digits(isnan(record->dt) ? record->tolerance : record->dt, 6).text);
    if (isnan(record->dt) && record->abs_tolerance != record->tolerance)
        text_printf(out, ", abs_tolerance = %s", to_digits(record->abs_tolerance, 6).text);
    if (record->max_step > 0)
        text_printf(out, ", max_step = %s", to_digits(record->max_step, 6).text);
    if (system->switch_count || system->events_act)
        text_printf(out, ", events = %s", record->events);
    if (record_is_stabilised(record))
        text_printf(out, ", stabilise = %s", record->stabilise);
    text_printf(out, ", in %s precision%s", record->precision,
                strcmp(record->summation, "plain") == 0 ? "" : " with compensated summation");
}

static void add_error(Text *out, const char *name, bool known, double error, double floor,
                      const char *meaning)
{
    if (isnan(error))
        return;
    text_printf(out, "  %-14s %s%s  (%s)\n", name, known ? "" : "< ",
                roughly(known ? error : fmax(error + floor, 10 * floor)).text, meaning);
}

static void describe_errors(Text *out, const Record *record, const System *system)
{
    char *span = timeline_span(record_timeline(record), record->t_reached);
    text_printf(out, "Measured %s, from the default parameters and start, in %.0f steps:\n", span,
                record->counts.steps);
    free(span);
    add_error(out, "error", record_error_known(record), record->error, record->reference_error,
              "the largest of any state, at the end");
    add_error(out, "path error", record_path_error_known(record), record->path_error,
              record->path_floor, "the largest on the way, as a share of a state's range");
    for (size_t q = 0; q < system->quantity_count; q++) {
        char *name = string_printf("%s error", system->quantities[q].name);
        if (system->quantities[q].defined)
            add_error(out, name, record_quantity_error_known(record, q),
                      record->quantities[q].error, record->quantities[q].floor,
                      "the largest on the way");
        free(name);
    }
    if (isnan(record->error))
        text_printf(out, "The error at the end is not known: %s.\n",
                    *record->reference_note ? record->reference_note : "there is no reference");
    if (isnan(record->error) && !isnan(record->path_error))
        text_printf(out, "The path error covers the motion only to t = %s.\n",
                    record_time(record, record->reference_reach, 6).text);
    if (*record->note)
        text_printf(out, "Note: %s.\n", record->note);
}

static void describe_warnings(Text *out, const Results *results)
{
    if (*results->records->warnings)
        text_printf(out, "Warnings: %s.\n", results->records->warnings);
    for (size_t i = 0; i < results->finding_count; i++)
        if (results->findings[i].warning)
            text_printf(out, "Warning: %s\n", results->findings[i].sentence);
}

static Status write_template(const char *folder, const char *name, const char *ending,
                             const char *asset, const Blanks *blanks, Error *err)
{
    Text text = {0};
    fill_template(&text, asset, blanks);
    char *path = string_printf("%s/%s%s", folder, name, ending);
    Status status = file_write(path, text.data, text.length, err);
    free(path);
    text_free(&text);
    return status;
}

/* `row` is the states, each after a comma. */
static void compare_ends(Text *verdict, const char *row, const Record *record, size_t dim)
{
    double largest = 0;
    for (size_t i = 0; i < dim; i++) {
        char *end = NULL;
        double gap = *row == ',' ? fabs(strtod(row + 1, &end) - record->final[i]) : NAN;
        largest = gap > largest || isnan(gap) ? gap : largest;
        row = end ? end : row;
    }
    if (largest == 0)
        text_add(verdict,
                 "The code was compiled and run, and ended on the same bits as that run.\n");
    else
        text_printf(verdict, "The code was compiled and run, and ended %s away from that run.\n",
                    roughly(largest).text);
}

/* Compiles and runs the code, and says where it ends. */
static Status try_code(Text *verdict, Blanks *blanks, const Record *record, size_t dim,
                       const char *scratch, Error *err)
{
    const char *stem = blank(blanks, "stem")->data;
    bool gsl = blank(blanks, "gsl")->length;
    const Toolchain *toolchain = NULL;
    Status status = toolchain_get(&toolchain, err);
    if (status == OK)
        status = write_template(scratch, stem, ".h", "interface.h.in", blanks, err);
    if (status == OK)
        status = write_template(scratch, stem, ".c", "head.c.in", blanks, err);
    if (status == OK)
        status = write_template(scratch, "example", ".c", "trial.c.in", blanks, err);
    if (status != OK)
        return status;
    char *source = string_printf("%s/%s.c", scratch, stem), *main = path_join(scratch, "example.c");
    char *program = path_join(scratch, "example");
    enum { LONG_SOURCE = 400000 }; /* characters, which would keep the optimiser too long */
    const char *arguments[] = {blank(blanks, "code")->length > LONG_SOURCE ? "-O0" : "-O1",
                               "-o",
                               program,
                               main,
                               source,
                               gsl ? "-lgsl" : "-lm",
                               gsl ? "-lgslcblas" : "-lm",
                               "-lm",
                               NULL};
    Text output = {0}, row = {0};
    bool built = toolchain_run(toolchain, arguments, scratch, &output) == 0;
    bool ran = built && process_run((const char *[]){program, NULL}, NULL, &row) == 0;
    if (interrupted())
        status = fail(err, INTERRUPTED, "interrupted");
    else if (ran)
        compare_ends(verdict, text_get(&row), record, dim);
    else if (!built && gsl && strstr(text_get(&output), "gsl/gsl_odeiv2.h"))
        text_add(verdict, "The code was not tried, since GSL's headers are not installed.\n");
    else
        status =
            fail(err, FAILED, "the exported code %s, which is a fault of pendulab's:\n%s",
                 built ? "does not run" : "does not compile", text_get(built ? &row : &output));
    text_free(&output);
    text_free(&row);
    free(source);
    free(main);
    free(program);
    return status;
}

static void write_preface(Text *out, const Exported *exported, const Experiment *experiment,
                          const Method *method)
{
    const System *system = experiment->system;
    Text text = {0};
    text_printf(&text, "%s\nExported by pendulab %s.\n\n%s%s", experiment->title, PENDULAB_VERSION,
                text_get(&exported->summary), text_get(&exported->warnings));
    text_add(&text,
             "\nOther parameters, starts and settings have other errors. A build rounds as "
             "that run did if it has the same libm, no -ffast-math, and no contraction of its "
             "own (-std=c11, or -ffp-contract=off). Unlike a study, the code does not look "
             "for poles inside a step, and has no limit on time or steps.\n");
    if (!method->own && method->summary && method->source)
        text_printf(&text, "\n%s: %s. %s.\n", method->name, method->summary, method->source);
    for (size_t e = 0; e < system->event_count; e++)
        if (!event_acts(&system->events[e]))
            text_printf(&text, "The event %s only records, and is left out.\n",
                        system->events[e].name);
    write_comment(out, 0, text.data);
    text_free(&text);
}

/* The equations as `show` prints them, unless that is too long to read. */
static void write_equations(Text *out, const Experiment *experiment)
{
    enum { LONGEST = 6000 };
    const System *system = experiment->system;
    Text description = {0}, text = {0};
    System *typed = NULL;
    Error unexpected = {0};
    if (system_from_text(&typed, system->name, system->text, &unexpected) == OK)
        system_describe(&description, typed, false);
    text_printf(&text, "%s\nThe header says how to call this, and how accurate it is.\n",
                experiment->title);
    if (system->shifted)
        text_printf(&text, "In the code, t is the time that has elapsed since the start%s.\n",
                    system->backward ? ", which grows as the true time falls" : "");
    text_add(&text, description.length <= LONGEST ? "\n" : "");
    for (const char *line = text_get(&description); *line && description.length <= LONGEST;) {
        int length = (int)strcspn(line, "\n");
        text_printf(&text, "%s%.*s\n", length ? "  " : "", length, line);
        line += length + (line[length] == '\n');
    }
    write_comment(out, 0, text.data);
    system_free(typed);
    text_free(&description);
    text_free(&text);
}

/* Only a trial tells. */
static Status find_sliding(ExportedRun *exported, Stepper *stepper, const Problem *problem,
                           Error *err)
{
    const System *system = exported->experiment->system;
    exported->sliding = sliding_form_for(system, &exported->run->scheme);
    Status status = exported->sliding ? stepper_load(stepper, err) : OK;
    if (!exported->sliding || status != OK)
        return status;
    Wide *final = allocate(system->dim, sizeof *final);
    Outcome outcome;
    stepper_run(stepper, problem, NULL, final, &outcome);
    exported->slid = outcome.slid;
    free(final);
    return OK;
}

static Status write_code(Exported *out, Experiment *experiment, const Run *run,
                         const Results *results, const char *scratch, Error *err)
{
    const Record *record = results->records;
    Stepper *stepper = stepper_new(experiment->system, &run->scheme);
    Problem problem = run_problem(experiment, run);
    ExportedRun exported = {experiment, run, stepper_job(stepper, &problem),
                            .fma = results->manifest.fma};
    Status status = find_sliding(&exported, stepper, &problem, err);
    stepper_free(stepper);
    describe_setting(&out->summary, record, experiment->system);
    text_add(&out->summary, ".\n");
    describe_errors(&out->summary, record, experiment->system);
    describe_warnings(&out->warnings, results);
    if (exported.sliding && !exported.slid)
        text_add(&out->summary, "This motion never sticks to a switch, so the code fails if one "
                                "does. For code that slides, export from a start that sticks.\n");

    Blanks blanks = {0};
    fill_interface(&blanks, &exported);
    if (status == OK)
        status = fill_kernel(&blanks, &exported, err);
    if (status == OK)
        status = try_code(&out->summary, &blanks, record, experiment->system->dim, scratch, err);
    if (status == OK) {
        write_preface(&out->texts[0], out, experiment, run->scheme.method);
        write_equations(&out->texts[1], experiment);
        fill_template(&out->texts[0], "interface.h.in", &blanks);
        fill_template(&out->texts[1], "head.c.in", &blanks);
        fill_template(&out->texts[2], "example.c.in", &blanks);
        out->names[0] = string_printf("%s.h", blank(&blanks, "stem")->data);
        out->names[1] = string_printf("%s.c", blank(&blanks, "stem")->data);
        out->names[2] = string_copy("example.c");
        out->count = 3;
    }
    blanks_free(&blanks);
    sliding_form_free(exported.sliding);
    return status;
}

Status export_c(Exported *out, Experiment *experiment, const ExportRequest *request, Error *err)
{
    *out = (Exported){.comment_start = "/*", .comment_end = " */"};
    Run run;
    Results *results = NULL;
    char *scratch = NULL;
    Status status = choose_run(&run, experiment, request, err);
    if (status == OK)
        status = check_table_rows(experiment, err);
    if (status == OK)
        status = make_temporary_folder(&scratch, err);
    if (status == OK)
        status = measure_alone(&results, experiment, run, scratch, request->progress, err);
    if (status == OK)
        status = write_code(out, experiment, &run, results, scratch, err);
    if (scratch)
        remove_tree(scratch);
    free(scratch);
    results_free(results);
    return status;
}
