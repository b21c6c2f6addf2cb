#include <stdio.h>

#include <config.h>
#include <hetchem/solver.h>
#include <mpi.h>
#include <starpu.h>

#include "drivers/commands.h"
#include "runtime/launch.h"

static const char *yes_or_no(bool built)
{
    return built ? "yes" : "no";
}

void hc_print_version(void)
{
    puts(PACKAGE_STRING);
    printf("Built for: %s, by %s %s\n", HC_BUILD_HOST, HC_BUILD_CC, __VERSION__);
    fputs("CPU kernels:", stdout);
    for (enum hc_isa isa = HC_ISA_SCALAR; isa < HC_BUILT_ISAS; isa++)
        printf("%s %s%s", isa == HC_ISA_SCALAR ? "" : ",", hc_isa_name(isa),
               hc_isa_available(isa) ? "" : " (not on this processor)");
    printf("\nOpenMP: %s\nCUDA: %s\nOpenCL: %s\n", yes_or_no(hc_engine_available(HC_ENGINE_OPENMP)),
           yes_or_no(hc_worker_kind_built(HC_CUDA)), yes_or_no(hc_worker_kind_built(HC_OPENCL)));
    printf("StarPU: %d.%d.%d, with room for %d cores a rank\n", STARPU_MAJOR_VERSION, STARPU_MINOR_VERSION,
           STARPU_RELEASE_VERSION, STARPU_MAXCPUS);
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(mpi, &length); /* one of the few calls allowed before MPI_Init */
    printf("MPI: %.*s\n", (int)strcspn(mpi, ",\n"), mpi);
}
