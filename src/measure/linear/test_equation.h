/* A method's own steps on the test equation, from which every limit of its stability follows. */
#ifndef MEASURE_LINEAR_TEST_EQUATION_H
#define MEASURE_LINEAR_TEST_EQUATION_H

#include "backend/stepper.h"
#include "measure/linear/formula.h"

/* The equation as a system, for the methods that need a kernel. The caller frees *out. */
Status test_system_new(System **out, bool undamped, Error *err);

/* Whether the method can step that system at all. */
bool test_applies(const Method *method, const System *test_system);
/* False if its coefficients or its library serve, so that nothing need be compiled. */
bool test_needs_kernel(const Method *method);

/* For one thread at a time. */
typedef struct {
    StepFormula *formula;
    Library *library;
    const LibraryBinding *binding;
    const Stepper *kernel;
    bool confined; /* it is in use within `confine` */
} TestStepper;

/* `kernel` takes fixed steps on the test system, and is NULL unless it is needed or wanted. */
TestStepper test_stepper_new(const Method *method, const Stepper *kernel);
void test_stepper_free(TestStepper *stepper);

typedef struct {
    double entry[2][2];
    double excess; /* of its spectral radius over 1; infinite if the step fails */
} StepMatrix;

StepMatrix test_step_matrix(const TestStepper *stepper, TestEquation equation, double h);

/* Why one step's matrix does not show the method's stability, as a phrase; NULL if it does. */
const char *test_step_fault(const TestStepper *stepper, bool undamped);
/* Whether the step treats positions and velocities apart, and so has no stability function. */
bool test_step_is_partitioned(const TestStepper *stepper);

#endif
