/* The flags that stand for keys of a case. */
#ifndef DRIVERS_RUN_CASE_FLAGS_H
#define DRIVERS_RUN_CASE_FLAGS_H

#include "drivers/run/case_tree.h"

/* Those of them that only `run` has. */
void hc_case_add_options(GOptionContext *context);

/* A shell turns `--met wrfout_*` into many words. Gives each its own flag, up to the next option or a case's name. */
void hc_case_spread_weather(char **argv);
/* All of them that a command line has, as pairs of flag and text. It judges nothing, and changes nothing. */
GPtrArray *hc_case_flags_of(char **argv);
bool hc_case_flags_have(const GPtrArray *flags, const char *flag);
/* Their nodes have the flag for a file, and no line. */
void hc_case_lay_flags(struct hc_yaml *root, const GPtrArray *flags, GError **error);

/* Gives the context's options what the case says of the solver, the runtime and the output's file. */
bool hc_case_pass_options(const struct hc_yaml *root, GOptionContext *context, GError **error);

#endif
