/* A stand-alone solver's kernel, with KPP's step in place of its own. */
#include "mechanisms/generate/kpp/step.h"

#define HC_TAKE_STEP hc_kpp_step
#include "mechanisms/generate/standalone/kernel.h"
