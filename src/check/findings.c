#include "check/findings.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "check/source.h"
#include "check/verdict.h"

#define CODE_BELOW_DIGITS "below-file-digits"

/* A finding on one file, which stands for all the files of which it would say the same. */
typedef struct {
    const char *kind; /* NULL if there is nothing to say */
    bool warning;
} FileTopic;

typedef FileTopic (*TopicOf)(const Check *check, size_t index);
typedef void (*TopicWriter)(Statement *s, const Check *check, const CheckedFile *file);

static FileTopic slip_topic(const Check *check, size_t index)
{
    static const char *const kinds[] = {
        [SLIP_DEGREES] = "degrees",          [SLIP_FACTOR] = "scaled-column",
        [SLIP_START_IN_DEGREES] = "degrees", [SLIP_ROWS_AHEAD] = "shifted-times",
        [SLIP_CLOCK] = "shifted-times",      [SLIP_START] = "wrong-start",
    };
    return (FileTopic){kinds[check->files[index].suspicion.kind], true};
}

static void write_slip(Statement *s, const Check *check, const CheckedFile *file)
{
    const Suspicion *slip = &file->suspicion;
    const char *name = check->experiment->system->states[slip->state].name;
    if (slip->kind == SLIP_DEGREES) {
        say(s,
            "%s seems to be written in degrees, where the system has radians. If so, call its "
            "column \"%s (deg)\", and likewise any other, and it will be converted",
            name, name);
    } else if (slip->kind == SLIP_FACTOR) {
        say(s, "%s follows the true motion times %s: look at its %s", name,
            cite_closely(s, NULL, "factor", slip->factor).text, slip->factor < 0 ? "sign" : "unit");
    } else if (slip->kind == SLIP_ROWS_AHEAD) {
        say(s, "the first row is not the start, but the state one row later. The program seems to "
               "write a row after its step, with the time from before");
    } else if (slip->kind == SLIP_CLOCK) {
        say(s,
            "the first row holds the start, but at t = %s. Either the program advances its clock "
            "before it writes a row, or the experiment needs that time as its `start`",
            cite_time(s, s->subject, "first_time", slip->time, 6).text);
    } else {
        int digits = (int)fmin(fmax(2 - log10(fabs(slip->value / slip->expected - 1)), 6), 17);
        say(s, "the start is wrong: %s is %s at t = %s, where it should be %s", name,
            cite_digits(s, NULL, "value", slip->value, digits).text,
            cite_time(s, s->subject, "first_time", slip->time, 6).text,
            cite_digits(s, NULL, "expected", slip->expected, digits).text);
        say(s, "%s",
            slip->kind == SLIP_START_IN_DEGREES
                ? ". One is the other in degrees, and the equations take radians"
                : ". Correct the program or [initial], or see whether the columns are mixed up");
    }
}

static bool belies_its_name(const CheckedFile *file)
{
    bool among = false;
    for (size_t i = 0; i < file->match.fit_count; i++) {
        const Method *method = file->match.fits[i].method;
        /* The symplectic Euler method goes by the other's name where they are one. */
        among |= file->claimed && (method == file->claimed ||
                                   (file->claimed->engine == ENGINE_SYMPLECTIC_EULER &&
                                    method->order == 1 && method->traits & METHOD_SYMPLECTIC));
    }
    MatchKind kind = file->match.kind;
    return file->claimed && !among && (kind == MATCH_ONE || kind == MATCH_SEVERAL);
}

static FileTopic match_topic(const Check *check, size_t index)
{
    const CheckedFile *file = &check->files[index];
    return (FileTopic){file->match.kind == MATCH_ONE ? "method" : "method-unknown",
                       belies_its_name(file) || file->match.kind == MATCH_IN_PARTS};
}

static void say_fits(Statement *s, const MethodMatch *match)
{
    for (size_t i = 0; i < match->fit_count; i++) {
        say(s, "%s%s", list_joint(i, match->fit_count), match->fits[i].method->name);
        if (match->fits[i].substeps > 1 && match->fit_count > 1)
            say(s, " (%s steps to a row)",
                cite_count(s, NULL, match->fits[i].method->name, match->fits[i].substeps).text);
    }
}

static void write_named(Statement *s, const CheckedFile *file)
{
    const MethodMatch *match = &file->match;
    say(s, "the method is %s", match->fits->method->name);
    if (belies_its_name(file))
        say(s, ", not %s", file->claimed->name);
    if (match->fits->substeps > 1)
        say(s, ", with %s steps to a row",
            cite_count(s, NULL, "substeps", match->fits->substeps).text);
    say(s, ": on these equations, it reproduces %s to the digits that are written%s",
        match->every_row            ? "the rows from first to last"
        : file->trajectory.complete ? "stretches of rows from first to last"
                                    : "the opening rows",
        file->trajectory.is_float ? ", which are those of floats" : "");
}

static void write_match(Statement *s, const Check *check, const CheckedFile *file)
{
    (void)check;
    const MethodMatch *match = &file->match;
    switch (match->kind) {
    case MATCH_ONE:
        write_named(s, file);
        return;
    case MATCH_UNTESTED:
        say(s, "the method was not sought, since %s", match->why);
        return;
    case MATCH_ANY:
        say(s, "the method cannot be told: to the digits that are written, the steps are nearly "
               "those of the true motion, so any accurate method fits. Write more digits, or take "
               "longer steps");
        return;
    case MATCH_SEVERAL:
        say(s, "the method is not certain: ");
        say_fits(s, match);
        say(s, "%s",
            match->fit_count > 1
                ? " reproduce the rows alike"
                : " can reproduce the rows, but with several numbers of steps to a row");
        if (belies_its_name(file))
            say(s, ", and %s does not", file->claimed->name);
        return;
    case MATCH_NEARLY:
        say(s,
            "the steps are close to those of %s, but not to the digits that are written. A loose "
            "implicit solve or a slightly different constant would do that",
            match->fits->method->name);
        return;
    case MATCH_IN_PARTS:
        say(s,
            "%s reproduces some of the rows, but not those from t = %s to %s: see what the "
            "program does differently there",
            match->fits->method->name,
            cite_time(s, s->subject, "failed_from", match->failed_from, 4).text,
            cite_time(s, s->subject, "failed_to", match->failed_to, 4).text);
        return;
    case MATCH_NONE:
        say(s,
            "%s%s. A slip in the stepper or in the equations would do that, and so would a method "
            "that pendulab lacks, or rows that are interpolated",
            file->claimed ? file->claimed->name : "none of pendulab's methods",
            file->claimed ? " does not reproduce the rows on these equations, nor does another of "
                            "pendulab's methods"
                          : " reproduces the rows on these equations");
    }
}

static FileTopic reading_topic(const Check *check, size_t index)
{
    return (FileTopic){check->files[index].trajectory.notes.length ? "columns" : NULL, false};
}

static void write_reading(Statement *s, const Check *check, const CheckedFile *file)
{
    (void)check;
    say(s, "%s", text_get(&file->trajectory.notes));
}

static void name_unknown_quantities(NameList *names, const System *system, const Trajectory *file)
{
    for (size_t q = 0; q < system->quantity_count; q++)
        if (system->quantities[q].defined && !trajectory_gives(file, system, q))
            names_add(names, system->quantities[q].name);
}

static FileTopic missing_topic(const Check *check, size_t index)
{
    NameList names = {0};
    name_unknown_quantities(&names, check->experiment->system, &check->files[index].trajectory);
    bool lacks = names.count || !check->files[index].trajectory.complete;
    return (FileTopic){lacks ? "missing-states" : NULL, true};
}

static void say_missing(Text *text, const System *system, const Trajectory *file)
{
    NameList states = {0}, quantities = {0};
    for (size_t i = 0; i < system->parameter_count + system->dim; i++)
        if (i < system->parameter_count ? system->symbols[i].held
                                        : !trajectory_has(file, i - system->parameter_count))
            names_add(&states, system->symbols[i].name);
    name_unknown_quantities(&quantities, system, file);
    text_add(text, "there is no column for ");
    names_write(text, &states);
    if (!file->complete)
        text_add(text, ", so the errors are those of the other states");
    if (quantities.count) {
        text_add(text, file->complete ? ", so " : ", and ");
        names_write(text, &quantities);
        text_add(text, " cannot be known");
    }
}

static void write_missing(Statement *s, const Check *check, const CheckedFile *file)
{
    say_missing(&s->text, check->experiment->system, &file->trajectory);
    if (!file->trajectory.complete)
        say(s, ". If a column has another name, give it with --columns");
}

static FileTopic digits_topic(const Check *check, size_t index)
{
    const Record *run = &check->results->records[index];
    bool hidden = run->status == RUN_OK && !isnan(run->error) && !record_error_known(run) &&
                  run->resolution > run->reference_error;
    return (FileTopic){hidden ? CODE_BELOW_DIGITS : NULL, false};
}

static void write_digits(Statement *s, const Check *check, const CheckedFile *file)
{
    (void)check, (void)file;
    say(s,
        "the final error is too small to measure, since the numbers as they are written fix the "
        "states only to %s",
        cite(s, s->subject, "resolution", s->subject->resolution).text);
}

static Statement write_topic(Judge *judge, const Check *check, size_t index, FileTopic topic,
                             TopicWriter write)
{
    Statement s = statement_new(judge, topic.kind, topic.warning, &judge->results->records[index]);
    write(&s, check, &check->files[index]);
    return s;
}

static void tell_topic(Judge *judge, const Check *check, TopicOf topic_of, TopicWriter write)
{
    Record *records = judge->results->records;
    bool *told = allocate(check->file_count, sizeof *told);
    for (size_t i = 0; i < check->file_count; i++) {
        FileTopic topic = topic_of(check, i);
        if (told[i] || !topic.kind)
            continue;
        Statement s = write_topic(judge, check, i, topic, write);
        NameList names = {0};
        size_t count = 0;
        for (size_t k = i; k < check->file_count; k++) {
            if (!topic_of(check, k).kind)
                continue;
            Statement other = write_topic(judge, check, k, topic, write);
            if (strcmp(text_get(&s.text), text_get(&other.text)) == 0) {
                statement_include(&s, &records[k]);
                names_add(&names, records[k].file);
                told[k] = true;
                count++;
            }
            statement_abandon(&other);
        }
        char *body = text_take(&s.text);
        say(&s, "In %s", count > 1 && count == check->file_count ? "every file" : "");
        if (count == 1 || count < check->file_count)
            names_write(&s.text, &names);
        say(&s, ", %s", body);
        free(body);
        statement_finish(&s);
    }
    free(told);
}

static void mark_records(Check *check)
{
    for (size_t i = 0; i < check->file_count; i++) {
        Record *record = &check->results->records[i];
        const char *codes[] = {slip_topic(check, i).kind, digits_topic(check, i).kind};
        for (size_t k = 0; k < COUNT_OF(codes); k++)
            if (codes[k])
                record_warn(record, codes[k]);
        Text note = {0};
        if (missing_topic(check, i).kind)
            say_missing(&note, check->experiment->system, &check->files[i].trajectory);
        if (note.length)
            record_add_note(record, "%s", note.data);
        if (record->step_name[0])
            record_add_note(record, "dt is the %s", record->step_name);
        text_free(&note);
    }
}

void add_check_findings(Check *check)
{
    Results *results = check->results;
    Finding *ordinary = results->findings;
    size_t count = results->finding_count;
    results->findings = NULL;
    results->finding_count = 0;
    mark_records(check);

    Judge judge = {results, .labels = run_labels_new(results)};
    tell_topic(&judge, check, slip_topic, write_slip);
    if (check->file_count > 1)
        tell_verdict(&judge, check);
    tell_topic(&judge, check, match_topic, write_match);
    if (check->file_count == 1)
        tell_verdict(&judge, check);
    tell_topic(&judge, check, missing_topic, write_missing);
    tell_topic(&judge, check, reading_topic, write_reading);
    tell_topic(&judge, check, digits_topic, write_digits);
    run_labels_free(&judge.labels);

    /* The verdict has given the order, over the whole path. */
    for (size_t i = 0; i < count; i++)
        if (strcmp(ordinary[i].kind, "observed-order") == 0)
            finding_free(&ordinary[i]);
        else
            *APPEND(results->findings, results->finding_count) = ordinary[i];
    free(ordinary);
}
