/* A file that is written beside its destination and takes that name only when it is complete. */
#ifndef FORMATS_STAGED_H
#define FORMATS_STAGED_H

#include "base/error.h"

struct hc_staged {
    char *destination; /* with symbolic links resolved */
    char *path;        /* where to write meanwhile */
};

/* Refuses a destination that is not an ordinary file, that cannot be written, or whose disk lacks the bytes. */
bool hc_staged_check(const char *destination, double bytes, GError **error);
/* Checks, and creates the empty file. */
bool hc_staged_begin(struct hc_staged *staged, const char *destination, double bytes, GError **error);
/* For a large file that is written again and again: it is staged as DESTINATION.part, so that killed runs leave one. */
bool hc_staged_begin_again(struct hc_staged *staged, const char *destination, GError **error);
/* As hc_staged_check, counting the room that such a stale file will give back. */
bool hc_staged_check_again(const char *destination, double bytes, GError **error);
/* Renames the file, and flushes its folder to the disk. */
bool hc_staged_commit(struct hc_staged *staged, GError **error);
/* Also removes the file, unless it was committed or is to be kept. */
void hc_staged_clear(struct hc_staged *staged, bool keep);

/* Fails with the reason in errno. */
bool hc_cannot_write(const char *path, enum hc_status status, GError **error);

/* With symbolic links resolved, as far as the file or its folder exists. To be freed. */
char *hc_resolve_path(const char *path);
/* Whether two paths name one file, which need not exist. Either may be NULL. */
bool hc_same_file(const char *one, const char *other);

#endif
