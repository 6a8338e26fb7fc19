/* The motion as a GIF. */
#ifndef ANIMATE_ANIMATION_H
#define ANIMATE_ANIMATION_H

#include "animate/frames.h"

enum { FRAMES_PER_SECOND = 25, MOST_ANIMATED = 2 };

typedef struct {
    const Experiment *experiment; /* whose system has bobs */
    const Frames *shown;
    double interval;    /* between frames, in the system's unit of time */
    size_t shown_count; /* at most MOST_ANIMATED */
    size_t frame_count; /* a run that ended early holds its last frame */
    bool overlay;       /* all in one picture, not side by side */
} Animation;

/* The case that all its runs start from. */
static inline const Case *animation_case(const Animation *animation)
{
    return &animation->experiment->cases[animation->shown[0].run.case_index];
}

/* A failure leaves any earlier file at `path` as it was. */
Status animation_write(const char *path, const Animation *animation, Error *err);

#endif
