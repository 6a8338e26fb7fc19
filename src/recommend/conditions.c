#include "recommend/conditions.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "verdict/wording.h"

static void add_note(Recommendation *answer, char *note)
{
    *APPEND(answer->notes, answer->note_count) = note;
}

bool has_events_to_locate(const System *system)
{
    return system->switch_count > 0 || system->events_act;
}

/* A sweep ignores events by default too, but only one that says so asks that of the advice. */
static bool file_ignores_events(const Experiment *experiment)
{
    for (size_t i = 0; i < experiment->run_count; i++)
        if (experiment->runs[i].scheme.locate_events)
            return false;
    const Config *config = experiment->config;
    for (size_t i = 0; i < config->section_count; i++) {
        const ConfigSection *section = &config->sections[i];
        if ((strcmp(section->kind, "sweep") == 0 || strcmp(section->kind, "ensemble") == 0) &&
            config_entry(section, "events"))
            return true;
    }
    return false;
}

/* A method that holds constraints itself has no say. */
static Stabilise choose_stabilise(Recommendation *answer, const Experiment *experiment)
{
    const Scheme *first = NULL;
    for (const Run *run = experiment->runs; run < experiment->runs + experiment->run_count; run++) {
        if (run->scheme.method->traits & METHOD_NEEDS_CONSTRAINTS)
            continue;
        first = first ? first : &run->scheme;
        if (run->scheme.stabilise != first->stabilise) {
            add_note(answer,
                     string_copy("The file's runs differ in stabilise, so this is for none. To "
                                 "search with a cure, give every sweep the same one."));
            return STABILISE_NONE;
        }
    }
    return first ? first->stabilise : STABILISE_NONE;
}

/* Each option is the one that all of the file's runs share, or else the default. */
static Scheme choose_scheme(Recommendation *answer, const Experiment *experiment,
                            const RecommendRequest *request)
{
    Scheme first = experiment->run_count ? experiment->runs[0].scheme : (Scheme){0};
    Scheme scheme = {
        .libm = experiment->libm, .precision = first.precision, .compensated = first.compensated};
    bool one_precision = true;
    for (size_t i = 0; i < experiment->run_count; i++) {
        const Scheme *own = &experiment->runs[i].scheme;
        one_precision = one_precision && own->precision == first.precision;
        scheme.compensated = scheme.compensated && own->compensated;
    }
    if (request->precision != PRECISION_COUNT) {
        scheme.precision = request->precision;
    } else if (!one_precision) {
        scheme.precision = PRECISION_DOUBLE;
        add_note(answer, string_copy("The file's runs differ in precision, so this is for double. "
                                     "--precision chooses another."));
    }
    scheme.locate_events =
        request->events != EVENTS_AS_FILE
            ? request->events == EVENTS_LOCATE
            : has_events_to_locate(experiment->system) && !file_ignores_events(experiment);
    scheme.stabilise = choose_stabilise(answer, experiment);
    return scheme;
}

static double choose_max_step(Recommendation *answer, const Experiment *experiment)
{
    double least = INFINITY, most = 0;
    bool own_absolute = false;
    for (const Run *run = experiment->runs; run < experiment->runs + experiment->run_count; run++)
        if (run->scheme.adaptive) {
            least = fmin(least, run->max_step);
            most = fmax(most, run->max_step);
            own_absolute = own_absolute || run->abs_tolerance != run->tolerance;
        }
    if (own_absolute)
        add_note(answer, string_copy("The file's abs_tolerance is left out: each tolerance here "
                                     "is the absolute one too."));
    if (least < most)
        add_note(answer, string_copy("The file's max_step is left out, since its adaptive runs do "
                                     "not all have the same one."));
    return least == most ? most : 0;
}

static bool *cases_in_sweeps(const Experiment *experiment)
{
    bool *used = allocate(experiment->case_count, sizeof *used);
    used[0] = experiment->run_count == 0;
    for (size_t i = 0; i < experiment->run_count; i++)
        used[experiment->runs[i].case_index] |= !experiment->runs[i].sweep->ensemble;
    return used;
}

static size_t count_starts(const Experiment *experiment, const bool *used)
{
    size_t count = 0;
    for (size_t i = 0; i < experiment->case_count; i++)
        count += used[i];
    for (size_t i = 0; i < experiment->sweep_count; i++)
        count += experiment->sweeps[i].ensemble ? experiment->sweeps[i].member_count : 0;
    return count;
}

static void note_other_starts(Recommendation *answer, const Experiment *experiment, size_t others)
{
    NameList names = {0};
    for (size_t i = 0; i < experiment->sweep_count; i++)
        for (size_t k = 0; k < experiment->sweeps[i].axis_count; k++)
            names_add(&names,
                      experiment->system->symbols[experiment->sweeps[i].axes[k].symbol].name);
    Text note = {0};
    text_add(&note, "This is for the default parameters and start only. The file also sweeps ");
    names_write(&note, &names);
    text_printf(&note,
                ", and the advice may not hold for its %zu other start%s. --all-starts takes the "
                "worst case",
                others, others == 1 ? "" : "s");
    if (others > RECOMMEND_START_LIMIT)
        text_printf(&note, ", of up to %d", RECOMMEND_START_LIMIT);
    text_add(&note, ".");
    add_note(answer, text_take(&note));
}

/* Members share the defaults' times. */
static Status add_members(Experiment *starts, const Case *defaults, const Sweep *sweep, Error *err)
{
    const System *system = starts->system;
    Status status = OK;
    for (size_t i = 0; status == OK && i < sweep->member_count; i++) {
        Case *added = &starts->cases[starts->case_count++];
        *added = *defaults;
        added->overrides = member_overrides(sweep, i);
        added->values = allocate(system->parameter_count + system->dim, sizeof(Wide));
        status = values_wide(added->values, system, added->overrides, err);
    }
    return status;
}

static Status choose_starts(Conditions *out, Recommendation *answer, const Experiment *experiment,
                            bool all, Error *err)
{
    Experiment *starts = &out->experiment;
    bool *used = cases_in_sweeps(experiment);
    size_t count = count_starts(experiment, used), others = count - used[0];
    Status status = OK;
    if (all && count > RECOMMEND_START_LIMIT)
        status = fail(err, BAD_INPUT,
                      "%s: --all-starts would search %zu starts, over the limit of %d\n"
                      "  Give the sweeps fewer values, with --set, and keep their extremes.",
                      experiment->config->file, count, RECOMMEND_START_LIMIT);
    if (!all && others > 0)
        note_other_starts(answer, experiment, others);

    all = all && status == OK;
    starts->cases = allocate(all ? count : 1, sizeof *starts->cases);
    starts->case_count = 0;
    for (size_t i = 0; i < experiment->case_count; i++)
        if (all ? used[i] : i == 0)
            starts->cases[starts->case_count++] = experiment->cases[i];
    out->first_member = starts->case_count;
    for (size_t i = 0; all && status == OK && i < experiment->sweep_count; i++)
        if (experiment->sweeps[i].ensemble)
            status = add_members(starts, &experiment->cases[0], &experiment->sweeps[i], err);
    free(used);
    return status;
}

Status conditions_new(Conditions *out, Recommendation *answer, const Experiment *experiment,
                      const RecommendRequest *request, Error *err)
{
    *out = (Conditions){.experiment = *experiment};
    Status status = choose_starts(out, answer, experiment, request->all_starts, err);
    for (size_t i = 0; i < out->experiment.case_count; i++) {
        const Case *start = &out->experiment.cases[i], *defaults = &experiment->cases[0];
        answer->times_vary |= start->duration.hi != defaults->duration.hi ||
                              start->timeline.start != defaults->timeline.start;
    }
    out->scheme = choose_scheme(answer, experiment, request);
    if (request->question == QUESTION_CHEAPEST)
        out->max_step = choose_max_step(answer, experiment);
    return status;
}

void conditions_free(Conditions *conditions)
{
    Experiment *starts = &conditions->experiment;
    for (size_t i = conditions->first_member; i < starts->case_count; i++) {
        free((Override *)starts->cases[i].overrides.items);
        free(starts->cases[i].values);
    }
    free(starts->cases);
}

char *describe_start(const System *system, const Case *start)
{
    Text text = {0};
    for (size_t i = 0; i < start->overrides.count; i++) {
        size_t symbol = start->overrides.items[i].symbol;
        text_separate(&text, ", ");
        text_printf(&text, "%s = %s", system->symbols[symbol].name,
                    to_digits(start->values[symbol].hi, 6).text);
    }
    if (text.length == 0)
        text_add(&text, "the default start");
    return text_take(&text);
}
