/* A kernel runs forwards in elapsed time, but a user's stepper is shown the true t and a step of
 * the true sign. */
#define DIRECTION ((real)(BACKWARD ? -1 : 1))

INLINE real pendulab_start(const real *constants)
{
    real start = 0;
#if SHIFTED
    model_start(constants, NULL, 0, NULL, NULL, &start);
#endif
    (void)constants;
    return start;
}
