#define HC_PRECISION 32
#include "tests/ppm/emulated_kernels.h"
