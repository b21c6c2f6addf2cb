/* To preload: what a cluster's file system and batch system may do to a job. FAULT names one. */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <mpi.h>

static bool chosen(const char *fault)
{
    const char *name = getenv("FAULT");
    return name && strcmp(name, fault) == 0;
}

/* As NFS answers without its lock service. */
int flock(int descriptor, int operation)
{
    if (!chosen("no locks"))
        return ((__typeof__(&flock))dlsym(RTLD_NEXT, "flock"))(descriptor, operation);
    errno = ENOLCK;
    return -1;
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    if (chosen("early SIGUSR1") || chosen("early SIGTERM"))
        kill(getpid(), chosen("early SIGUSR1") ? SIGUSR1 : SIGTERM);
    return PMPI_Init_thread(argc, argv, required, provided);
}

/* PnetCDF unlinks the file from 1.13 on. NFS keeps one that is open, and other nodes may still find it by its name. */
int ncmpi_create(MPI_Comm ranks, const char *path, int mode, MPI_Info info, int *id)
{
    struct stat named, held;
    for (int descriptor = 0; descriptor < 1024 && chosen("stale files") && lstat(path, &named) == 0; descriptor++) {
        if (fstat(descriptor, &held) == 0 && held.st_dev == named.st_dev && held.st_ino == named.st_ino) {
            fprintf(stderr, "%s is open as it is unlinked\n", path);
            _exit(3);
        }
    }
    return ((__typeof__(&ncmpi_create))dlsym(RTLD_NEXT, "ncmpi_create"))(ranks, path, mode, info, id);
}
