/* Gives tiles new owners, and carries their arrays there by StarPU-MPI. */
#ifndef RUNTIME_MIGRATION_H
#define RUNTIME_MIGRATION_H

#include "runtime/tiles.h"

/* What this rank would send. */
double hc_migration_bytes(const struct hc_tiles *tiles, const int *owners);

/* Collective, when no task is left. Returns false, with nothing changed, if a rank lacks the memory. */
bool hc_migrate(struct hc_tiles *tiles, const int *owners);

#endif
