#include "support/switched.h"

#include "base/memory.h"

const ClosedForm switched_cases[] = {
    /* Pulses, a square wave and sawteeth. */
    {"20*(t > 1)*(t < 1.05) - y", "1", "2", "exp(-2) + 20*(exp(-0.95) - exp(-1))"},
    {"if(t >= 1 and not t >= 1.5 or t > 3, 2, -1)", "0", "4", "1/2"},
    {"mod(t, 0.1) < 0.03", "0", "2.05", "0.63"},
    {"mod(t, 0.3)", "0", "1", "0.14"},
    {"mod(t, -0.3) + 2*mod(-t, 0.3)", "0", "1", "-0.16 + 0.32"},
    {"round(3*t)", "0", "1", "3/2"},
    /* Staircases in the state, from a threshold. */
    {"floor(y)", "1", "2", "4 + 2/3"},
    {"-1 - floor(y)", "3", "1", "5/6"},
    {"-ceil(y - 1)", "3.5", "3", "1"},
    /* Conditions that start or come to rest on their thresholds. */
    {"y > 1", "1", "2", "1"},
    {"(10*y > 1) + (y/49 < 0.1/49)", "0.1", "2", "0.1"},
    {"y >= 1", "1", "2", "3"},
    {"(t <= 0) + heaviside(t)", "0", "2", "2"},
    {"max(1 - t, 0) > 0", "0", "2", "1"},
    {"floor(clamp(t, 0, 2)) + ceil(max(1.5 - t, 0))", "0", "4", "5 + 2"},
    /* Arguments that jump. */
    {"floor(floor(t)/2) + (floor(t) >= 2) + mod(floor(t), 2)", "0", "4.5", "3 + 2.5 + 2"},
    {"floor(10*sign(t - 1) + t) + sign(floor(t))", "0", "2", "1 + 1"},
    /* Sides that are undefined where they are not taken. */
    {"if(t < 1, 1, log(t - 0.5))", "0", "1.5", "(1 + log(2))/2"},
    {"if(t > 1, floor(1/(t - 0.5)) + sign(sin(1/(t - 0.5))), 0)", "0", "2", "1/2 + 1"},
    {"t > 2 and sqrt(t - 1) > 1.5", "0", "4", "0.75"},
    {"if(t > 0, sin(t)/t - y/t, 1/2)", "0", "2", "(1 - cos(2))/2"},
};
const size_t switched_case_count = COUNT_OF(switched_cases);
