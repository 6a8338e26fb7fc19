/* Where a system's bobs and links are in each frame of a run. */
#ifndef REPORT_SCENE_H
#define REPORT_SCENE_H

#include "report/figure.h"
#include "study/frames.h"

typedef enum { LINK_NONE, LINK_ROD, LINK_SPRING, LINK_SLACK } Link;

typedef struct {
    Point bob, anchor;
    Link link;
    double tension; /* of a spring */
    double sag;     /* of a slack one, at its middle */
} Pose;

typedef struct {
    Pose *poses; /* by frame, then by bob; release with free() */
    size_t frame_count, bob_count;
} Scene;

Scene scene_of(const Frames *frames, const Experiment *experiment, double interval);

/* Adds the line that shows the link: straight, a zigzag `width` wide, or hanging. */
void pose_outline(Curve *line, const Pose *pose, double width);

#endif
