/* A stream of text that takes the place of its file once it is whole. Pipes and devices are written as they go. */
#ifndef FORMATS_DESTINATION_H
#define FORMATS_DESTINATION_H

#include <stdio.h>

#include "base/error.h"

struct hc_destination {
    FILE *stream;
    const char *name;
    bool spooled;  /* the text waits for the commit */
    bool replaces; /* and a file is there now */
};

/* NULL and "-" are the standard output. Refuses a path that cannot be written, and changes nothing. */
bool hc_destination_open(struct hc_destination *destination, const char *path, GError **error);
/* Puts what was written in place. */
bool hc_destination_commit(struct hc_destination *destination, GError **error);
/* Drops whatever was not committed. A zeroed destination may be closed. */
void hc_destination_close(struct hc_destination *destination);

/* All three. */
bool hc_write_text(const char *path, const char *text, GError **error);

#endif
