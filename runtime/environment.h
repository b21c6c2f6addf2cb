/* Variables that StarPU, MPI and the drivers read only from the environment, as they start. Each is set for that time
 * alone. Other threads must leave the environment alone meanwhile. */
#ifndef RUNTIME_ENVIRONMENT_H
#define RUNTIME_ENVIRONMENT_H

/* A NULL value unsets the variable. */
void hc_environment_override(const char *name, const char *value);
/* Unless the variable is set. */
void hc_environment_default(const char *name, const char *value);
/* Undoes all calls of those two. */
void hc_environment_restore(void);

#endif
