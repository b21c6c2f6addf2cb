/* What the commands that start neither MPI nor StarPU share. */
#ifndef DRIVERS_SERIAL_H
#define DRIVERS_SERIAL_H

#include "base/error.h"

typedef bool hc_serial_command(int argc, char **argv, GError **error);

/* Runs the command once, even under mpirun; prints its error; and returns the exit status. */
int hc_run_serially(hc_serial_command *command, int argc, char **argv);

/* Leaves the command's name and its operands in argv. */
bool hc_parse_command(GOptionContext *context, int *argc, char ***argv, GError **error);

#endif
