#include "animate/scene.h"

#include <math.h>

#include "base/memory.h"
#include "expr/tape.h"

enum { ZIGZAGS = 14, SAG_SEGMENTS = 10 };
enum { BOB_X, BOB_Y, ANCHOR_X, ANCHOR_Y, TENSION, PART_COUNT };

static double length_of(const Pose *pose)
{
    return hypot(pose->bob.x - pose->anchor.x, pose->bob.y - pose->anchor.y);
}

static void pose_bob(Scene *scene, size_t index, const Frames *frames, const System *system,
                     double interval)
{
    const Bob *bob = &system->bobs[index];
    Expr parts[PART_COUNT] = {bob->x, bob->y, bob->anchor_x, bob->anchor_y, bob->tension};
    Link link = bob->anchor_x == EXPR_NONE       ? LINK_NONE
                : bob->tension == EXPR_NONE      ? LINK_ROD
                : bob->material == MATERIAL_FREE ? LINK_SPRING
                                                 : LINK_LOADED;
    for (int i = ANCHOR_X; i < PART_COUNT; i++)
        parts[i] = parts[i] == EXPR_NONE ? parts[i % 2] : parts[i];
    Tape tape = tape_new(system->graph, parts, PART_COUNT);
    double *work = allocate(tape.count, sizeof *work), at[PART_COUNT];
    for (size_t frame = 0; frame < scene->frame_count; frame++) {
        tape_evaluate(&tape, frame * interval, frames->states + frame * system->dim,
                      frames_parameters(frames, system, frame), work, at);
        scene->poses[frame * scene->bob_count + index] =
            (Pose){.bob = {at[BOB_X], at[BOB_Y]},
                   .anchor = {at[ANCHOR_X], at[ANCHOR_Y]},
                   .link = link,
                   .tension = link >= LINK_LOADED ? at[TENSION] : 0};
    }
    free(work);
    tape_free(&tape);
}

/* A spring or a string is slack while its tension stays 0, not as it passes through 0. It then
 * hangs like a parabola as long as it was when last taut. */
static void find_slack(Scene *scene, size_t index, Material material)
{
    Pose *poses = scene->poses + index;
    size_t stride = scene->bob_count, last = scene->frame_count - 1;
    double rest = 0;
    for (size_t frame = 0; frame <= last; frame++) {
        Pose *pose = &poses[frame * stride];
        bool stays = (frame > 0 && poses[(frame - 1) * stride].tension == 0) ||
                     (frame < last && poses[(frame + 1) * stride].tension == 0);
        if (pose->link >= LINK_LOADED && pose->tension == 0 && stays)
            pose->link = LINK_SLACK;
        if (pose->link == LINK_SLACK || material == MATERIAL_STRING)
            rest = fmax(rest, length_of(pose));
    }
    for (Pose *pose = poses; pose <= &poses[last * stride]; pose += stride) {
        double spare = rest - length_of(pose);
        if (pose->link == LINK_SLACK)
            pose->sag = fmax(spare / 2, sqrt(3.0 / 8 * length_of(pose) * spare));
    }
}

Scene scene_of(const Frames *frames, const Experiment *experiment, double interval)
{
    const System *system = experiment->system;
    Scene scene = {.poses = allocate(frames->count * system->bob_count, sizeof(Pose)),
                   .frame_count = frames->count,
                   .bob_count = system->bob_count};
    for (size_t i = 0; i < system->bob_count; i++) {
        pose_bob(&scene, i, frames, system, interval);
        if (system->bobs[i].material != MATERIAL_ROD)
            find_slack(&scene, i, system->bobs[i].material);
    }
    return scene;
}

void pose_outline(Curve *line, const Pose *pose, double width)
{
    Point from = pose->anchor, along = {pose->bob.x - from.x, pose->bob.y - from.y};
    double length = length_of(pose);
    curve_add_point(line, from.x, from.y);
    for (int i = 1; pose->link == LINK_SLACK && i < SAG_SEGMENTS; i++) {
        double s = (double)i / SAG_SEGMENTS;
        curve_add_point(line, from.x + s * along.x,
                        from.y + s * along.y - 4 * s * (1 - s) * pose->sag);
    }
    for (int i = 0; pose->link == LINK_SPRING && length > 0 && i <= ZIGZAGS; i++) {
        double s = 0.12 + 0.72 * i / ZIGZAGS;
        double aside = i == 0 || i == ZIGZAGS ? 0 : (i % 2 - 0.5) * width / length;
        curve_add_point(line, from.x + s * along.x - aside * along.y,
                        from.y + s * along.y + aside * along.x);
    }
    curve_add_point(line, pose->bob.x, pose->bob.y);
}
