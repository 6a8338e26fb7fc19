/* Where a system's bobs and links are in each frame of a run. */
#ifndef ANIMATE_SCENE_H
#define ANIMATE_SCENE_H

#include "animate/frames.h"
#include "plot/figure.h"

/* From LINK_LOADED on, which is a rod or a taut string, the colour shows the tension. */
typedef enum { LINK_NONE, LINK_ROD, LINK_LOADED, LINK_SPRING, LINK_SLACK } Link;

typedef struct {
    Point bob, anchor;
    Link link;
    double tension;
    double sag; /* of a slack one, at its middle */
} Pose;

typedef struct {
    Pose *poses; /* by frame, then by bob; release with free() */
    size_t frame_count, bob_count;
} Scene;

Scene scene_of(const Frames *frames, const Experiment *experiment, double interval);

/* Adds the line that shows the link: straight, a zigzag `width` wide, or hanging. */
void pose_outline(Curve *line, const Pose *pose, double width);

#endif
