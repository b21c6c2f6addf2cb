/* MUSICA mechanisms, versions 0 and 1, in JSON or YAML (docs/musica.md). Concentrations are in mol m-3. */
#ifndef MECHANISMS_READERS_MUSICA_MUSICA_H
#define MECHANISMS_READERS_MUSICA_MUSICA_H

#include "mechanisms/model/mechanism.h"

/* path is the entry file, or a folder that holds config.yaml or config.json. Returns NULL on an error. */
struct hc_mechanism *hc_read_musica(const char *path, GError **error);

#endif
