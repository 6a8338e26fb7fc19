/* The motion as a GIF that plays in real time. */
#ifndef REPORT_ANIMATION_H
#define REPORT_ANIMATION_H

#include "study/frames.h"

enum { FRAMES_PER_SECOND = 25, MOST_ANIMATED = 2 };

typedef struct {
    const Experiment *experiment; /* whose system has bobs */
    const Frames *films;          /* 1 / FRAMES_PER_SECOND apart */
    size_t film_count;            /* at most MOST_ANIMATED */
    size_t frame_count;           /* a run that ended early holds its last frame */
    bool overlay;                 /* all in one picture, not side by side */
} Animation;

/* A failure leaves any earlier file at `path` as it was. */
Status animation_write(const char *path, const Animation *animation, Error *err);

#endif
