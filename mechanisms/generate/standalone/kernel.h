/* What a stand-alone solver holds of the library, which needs no more than the C library. */
#include "mechanisms/api/cells.h"
#include "mechanisms/api/float_mode.h"
#include "mechanisms/kernel/cpu.c" /* NOLINT(bugprone-suspicious-include) */

#include "mechanisms/generate/prelude.h"
