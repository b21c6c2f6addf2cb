/* The MPI ranks of one run, and how they fail together. Calls marked "collective" are made by every rank, in order. */
#ifndef RUNTIME_JOB_H
#define RUNTIME_JOB_H

#include <stdbool.h>

#include <glib.h>
#include <mpi.h>

struct hc_job {
    MPI_Comm world, node; /* StarPU-MPI uses neither */
    int rank, ranks;
    int node_rank, node_ranks;
};

/* Valid between hc_job_start and hc_job_stop. */
extern struct hc_job hc_job;

/* For main alone, before any thread starts: it sets the whole process's allocator, timers and SIGXFSZ, and
 * variables for Open MPI and HDF5. */
void hc_process_prepare(void);

bool hc_job_start(GError **error);
void hc_job_stop(void);

/* Until hc_environment_restore, hwloc loads no OpenCL driver, which takes 50 MB a rank, and seeks no X display. */
void hc_job_spare_hwloc(void);

/* What a thread does between polls: it sleeps for 50 us, or for longer where ranks outnumber cores, or while
 * every worker is busy. */
void hc_job_nap(void);
void hc_job_note_busy(bool busy);
void hc_job_note_crowding(int ranks_per_core);

/* Collective. If *error is set on any rank, every rank gets that of the lowest such rank, and false. */
bool hc_job_agree(GError **error);

/* An MPI_Wait that sleeps, which leaves the core to the workers. */
void hc_job_wait(MPI_Request *request);

/* Collective, and they wait likewise. Reductions are in place. Floating-point sums depend on the rank count: see
 * runtime/sum.h. */
void hc_job_barrier(void);
void hc_job_reduce(void *values, int count, MPI_Datatype type, MPI_Op operation);
double hc_job_max(double value);

/* Collective. Rank 0 gets every rank's items, in rank order, to be freed; the others get NULL. */
GArray *hc_job_gather(const void *items, int count, size_t item_bytes);

/* The same, collective on the node, and for each of its ranks. */
GArray *hc_job_gather_on_node(const void *items, int count, size_t item_bytes);

/* Collective. Gives every rank a copy of the text of rank root, to be freed. */
char *hc_job_share_text(const char *text, int root);

#endif
