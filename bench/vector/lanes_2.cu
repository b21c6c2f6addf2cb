#define HC_LANES 2
#include "examples/vector/device.cu"
