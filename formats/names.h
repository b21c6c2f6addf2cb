/* Names for netCDF variables. */
#ifndef FORMATS_NAMES_H
#define FORMATS_NAMES_H

/* A name for each text that netCDF accepts, unique and unlike the coordinates'. Legal names stay as they are. For
 * g_strfreev. */
char **hc_legal_names(const char *const *texts, int count);

#endif
