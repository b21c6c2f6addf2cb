#include <sched.h>

#include <hetchem/model.h>

/* Under OMP_PROC_BIND or OMP_PLACES, OpenMP's library pins the process to one core as it loads, and a run would have
 * one worker. So the cores that were given are noted before any library starts. */
static cpu_set_t given_cores;

static void note_given_cores(void)
{
    sched_getaffinity(0, sizeof given_cores, &given_cores);
}

__attribute__((used, section(".preinit_array"))) static void (*const before_libraries)(void) = note_given_cores;

int main(int argc, char **argv)
{
    if (CPU_COUNT(&given_cores) > 0)
        sched_setaffinity(0, sizeof given_cores, &given_cores);
    return hc_main(argc, argv, NULL);
}
