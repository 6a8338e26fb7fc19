/* The modes of the equations, linearised at points along the true motion. */
#ifndef RECOMMEND_STABILITY_MODES_H
#define RECOMMEND_STABILITY_MODES_H

#include "recommend/goal.h"

/* Two eigenvalues of the Jacobian, as those of x'' = -stiffness x - damping x', in a unit of time
 * that gives the larger of them the size 1. A method's limit for a mode scales with that unit. */
typedef struct {
    double stiffness, damping;
    double rate; /* of the fastest mode that has this shape */
} ModeShape;

typedef struct {
    double rate;  /* the size of its larger eigenvalue */
    size_t shape; /* of an undamped one, if it grows */
    bool grows;
} Mode;

/* The modes at one time, which stand for a share of one start's motion. */
typedef struct {
    size_t start, first, count;
    double weight;
} ModeSample;

typedef struct {
    ModeShape *shapes;
    Mode *modes;
    ModeSample *samples; /* by start */
    size_t shape_count, mode_count, sample_count;
    double fastest_rate;
    bool linear;   /* the Jacobian is a constant, and nothing switches */
    bool grows;    /* some true mode does */
    bool undamped; /* so every shape's damping is 0 */
    /* Switches or events may take energy, as dry friction does, which no Jacobian shows. */
    bool hidden_damping;
} ModeSpectrum;

/* Every start needs some true motion. */
ModeSpectrum mode_spectrum_new(const Goal *goal);
void mode_spectrum_free(ModeSpectrum *spectrum);

#endif
