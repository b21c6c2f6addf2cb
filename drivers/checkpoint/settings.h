/* What a restart must share with its checkpoint, by the names that users know. */
#ifndef DRIVERS_CHECKPOINT_SETTINGS_H
#define DRIVERS_CHECKPOINT_SETTINGS_H

#include "base/error.h"

/* A setting that one side lacks counts as "", so a new one should be "" at its default. Names are part of the format.
 */
void hc_setting_text(GKeyFile *record, const char *name, const char *text);
/* A copy of the setting, or of the fallback if the record lacks it. */
char *hc_setting_get(GKeyFile *record, const char *name, const char *fallback);
void hc_setting_number(GKeyFile *record, const char *name, double value);

/* For what is too long to show. The last call takes the digest. */
GChecksum *hc_digest_new(void);
void hc_digest_text(GChecksum *digest, const char *text);
/* To 11 digits, so that a later version may round its last bits otherwise. */
void hc_digest_numbers(GChecksum *digest, const double *values, size_t count);
void hc_setting_digest(GKeyFile *record, const char *name, GChecksum *digest);

/* Refuses the first setting that differs. */
bool hc_settings_compare(GKeyFile *ours, GKeyFile *saved, const char *path, GError **error);

#endif
