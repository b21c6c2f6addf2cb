/* The same checks on vectors of two registers; and, in place of the scalar build, on the generic backend. */
#ifdef HC_LANES
#undef HC_LANES
#define HC_LANES 4
#define HC_GENERIC
#else
#define HC_LANES (2 * HC_REGISTER_BITS / HC_PRECISION)
#endif
#define BUILD_NAME long_builds

#include "tests/solver/vector_checks.c" /* NOLINT(bugprone-suspicious-include) */
