#define HC_LANES 4
#include "examples/vector/device.cu"
