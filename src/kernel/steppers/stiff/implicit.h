/* An implicit Runge-Kutta method for stiff systems. With a fixed step its equations are solved to
 * round-off, whatever that takes; under a tolerance the step is shortened instead. */
#if ADAPTIVE
#include "steppers/stiff/radau.h"
#else
#include "steppers/stiff/fixed.h"
#endif
