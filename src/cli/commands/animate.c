#include <math.h>
#include <string.h>

#include "animate/animation.h"
#include "base/files.h"
#include "base/memory.h"
#include "cli/command.h"
#include "cli/figures.h"
#include "cli/terminal.h"

/* In seconds. A study's duration is rarely meant for watching, so only --set gets the longest. */
static const double usual_length = 20, longest = 120;

static bool sets_duration(const ExperimentEdits *edits)
{
    static const char key[] = "experiment.duration";
    for (size_t i = 0; i < edits->setting_count; i++)
        if (strncasecmp(edits->settings[i], key, strlen(key)) == 0)
            return true;
    return false;
}

static const char *time_unit(const Animation *animation)
{
    const char *unit = animation->experiment->system->time_unit;
    return unit[0] ? unit : "s";
}

static Status plan_frames(Animation *animation, double duration, const Options *options, Error *err)
{
    animation->interval = 1.0 / FRAMES_PER_SECOND;
    /* Days or nanoseconds have no real time to play in. */
    if (strcmp(time_unit(animation), "s") != 0 && (duration < 1 || duration > longest)) {
        animation->interval *= duration / usual_length;
        duration = usual_length;
    }
    if (!sets_duration(&options->edits))
        duration = fmin(duration, usual_length);
    if (duration > longest || duration * FRAMES_PER_SECOND < 1)
        return fail(err, BAD_INPUT,
                    "an animation plays in real time, and lasts from %g to %g s, not %g\n"
                    "Give it a length with --set experiment.duration=10",
                    1.0 / FRAMES_PER_SECOND, longest, duration);
    animation->frame_count = (size_t)(duration * FRAMES_PER_SECOND + 1e-9) + 1;
    return OK;
}

static Status write_gif(const Animation *animation, const Options *options, Error *err)
{
    const Experiment *experiment = animation->experiment;
    const char *root = output_root(options);
    char *path = ends_with(root, ".gif") ? string_copy(root)
                                         : string_printf("%s/%s.gif", root, experiment->name);
    char *folder = path_folder(path);
    Status status = make_folders(folder, err);
    progress_tell(progress_bar(options->quiet), "drawing", 0, 1);
    if (status == OK)
        status = animation_write(path, animation, err);
    progress_bar_clear();
    if (status == OK && !options->quiet) {
        double shown = (animation->frame_count - 1.0) * animation->interval;
        print_styled(stdout, STYLE_PLAIN, path);
        printf(": %g %s in %zu frames\n", shown, time_unit(animation), animation->frame_count);
        const Case *start = animation_case(animation);
        double duration = start->duration.hi;
        if (duration - shown >= animation->interval)
            printf("That is the start of %g %s; --set experiment.duration=%g shows more.\n",
                   duration, time_unit(animation),
                   (start->timeline.backward ? -1 : 1) * fmin(duration, longest));
    }
    free(folder);
    free(path);
    return status;
}

static void warn_of_early_end(const Frames *frames, Timeline timeline)
{
    if (frames->outcome.status == RUN_OK)
        return;
    char *message = string_printf("%s: %s at t = %s: %s", frames->run.scheme.method->name,
                                  run_status_name(frames->outcome.status),
                                  timeline_text(timeline, frames->outcome.t_reached, 6).text,
                                  frames->outcome.note);
    print_message(STYLE_WARNING, message);
    free(message);
}

static Status animate(Experiment *experiment, const Options *options, Error *err)
{
    if (!experiment->system->bob_count)
        return fail_at(err, ((Place){options->arguments[0], 0}),
                       "the system has no [drawing] section, so there is nothing to show\n"
                       "Add one with each bob's position, such as: bob = l*sin(theta), "
                       "-l*cos(theta)");
    Run runs[MOST_ANIMATED];
    Frames shown[MOST_ANIMATED] = {0};
    Animation animation = {.experiment = experiment, .shown = shown, .overlay = options->overlay};
    Status status = frames_choose_runs(runs, &animation.shown_count, MOST_ANIMATED, experiment,
                                       options->methods, err);
    if (status == OK)
        status = plan_frames(&animation, experiment->cases[runs[0].case_index].duration.hi, options,
                             err);
    for (size_t i = 0; status == OK && i < animation.shown_count; i++) {
        status = frames_record(&shown[i], experiment, &runs[i], animation.frame_count,
                               animation.interval, err);
        if (status == OK)
            warn_of_early_end(&shown[i], animation_case(&animation)->timeline);
    }
    if (status == OK)
        status = write_gif(&animation, options, err);
    for (size_t i = 0; i < MOST_ANIMATED; i++)
        frames_free(&shown[i]);
    return status;
}

Status command_animate(const Options *options, Error *err)
{
    Experiment *experiment = NULL;
    Status status = experiment_load(&experiment, options->arguments[0], &options->edits, err);
    if (status == OK) {
        print_message(STYLE_WARNING, experiment->warnings);
        status = animate(experiment, options, err);
    }
    experiment_free(experiment);
    return status;
}
