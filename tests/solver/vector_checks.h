/* One build of the vector primitive, seen through arrays of doubles so that one test can compare all builds. */
#ifndef TESTS_SOLVER_VECTOR_CHECKS_H
#define TESTS_SOLVER_VECTOR_CHECKS_H

enum function { EXP, LOG, LOG10, POW, SIN, COS, ATAN2, ACOS, SQRT, FLOOR, MIN_OF, MAX_OF, FMA, FUNCTION_COUNT };

struct vector_build {
    int lanes;
    /* result[i] = function(x[i], y[i]); FMA is x y - 1. */
    void (*apply)(enum function function, const double *x, const double *y, double *result, int count);
    /* Checks masks, gathers, scatters and partial loads lane by lane. */
    void (*check_lanes)(void);
};

#endif
