/* Users' files as text. */
#ifndef MECHANISMS_READERS_TEXT_H
#define MECHANISMS_READERS_TEXT_H

#include "mechanisms/model/error.h"

#define HC_MAX_MECHANISM_BYTES ((size_t)64 << 20)

/* A file or pipe of at most limit bytes, as valid UTF-8 with plain spaces, "\n" line ends and no byte-order mark, to
 * be freed. asker is the place that names the file. */
char *hc_read_text(const char *path, size_t limit, struct hc_place asker, GError **error);

/* The regular file that name means in the folder of another file, to be freed; NULL if there is none. */
char *hc_file_beside(const char *other, const char *name);

#endif
