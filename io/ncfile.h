/* A netCDF file that all ranks have open through PnetCDF. Calls that take the file are collective, but hc_ncfile_note.
 * Ranks go on with them after an error, so that none is left waiting, and learn of it from hc_ncfile_agree. */
#ifndef IO_NCFILE_H
#define IO_NCFILE_H

#include <stdint.h>

#include <pnetcdf.h>

#include "base/error.h"
#include "ppm/values.h"

enum hc_ncfile_mode { HC_NC_READ, HC_NC_APPEND, HC_NC_CREATE_CDF2, HC_NC_CREATE_CDF5 };

/* Starts as {0}. */
struct hc_ncfile {
    const char *name; /* for messages */
    enum hc_ncfile_mode mode;
    bool open;
    int id, descriptor;
    int code; /* the first error: PnetCDF's if negative, and an errno if positive */
};

/* Rank 0's path counts. Even a file to create must exist, so that each rank can first see that it reaches it. */
bool hc_ncfile_open(struct hc_ncfile *file, const char *path, enum hc_ncfile_mode mode, enum hc_status status,
                    GError **error);
void hc_ncfile_close(struct hc_ncfile *file);

void hc_ncfile_note(struct hc_ncfile *file, int code);
bool hc_ncfile_agree(const struct hc_ncfile *file, enum hc_status status, GError **error);

/* Puts nothing if the text is NULL. */
void hc_ncfile_put_text(struct hc_ncfile *file, int variable, const char *name, const char *text);

/* Takes the disk's room before it is written, since MPI-IO may hang on a full disk, or say nothing of it. */
bool hc_ncfile_reserve(struct hc_ncfile *file, MPI_Offset from, MPI_Offset to, GError **error);
/* The size on disk, as rank 0 sees it. */
MPI_Offset hc_ncfile_size(const struct hc_ncfile *file);

/* A box of a variable. One of three dimensions ignores the first of these four. */
struct hc_piece {
    int variable;
    enum hc_precision precision;
    MPI_Offset start[4], count[4];
    void *values;
};

static inline size_t hc_piece_values(const struct hc_piece *piece)
{
    return (size_t)(piece->count[0] * piece->count[1] * piece->count[2] * piece->count[3]);
}

/* Each rank has its own struct hc_piece, or none. Values may be byte-swapped while they are written. */
void hc_ncfile_write(struct hc_ncfile *file, const GArray *pieces);
void hc_ncfile_read(struct hc_ncfile *file, const GArray *pieces);

/* The sum, modulo 2^64, of a hash of each value and its place: so it adds up alike however a variable is cut. */
uint64_t hc_piece_checksum(const struct hc_piece *piece);

#endif
