/* The vector primitive's case studies on a device, with 1, 2 and 4 lanes in a thread. Each must give the CPU's bits,
 * and with CUDA one lane must come within 5% of the hand-written twin.
 *
 *   on_device.bin cuda|opencl [small]      small checks little problems, and judges no speed */
#include <math.h>
#include <stdio.h>

#include "examples/vector/problem.h"
#include "runtime/launch.h"

extern const struct hc_program hc_program_device, hc_program_lanes_2, hc_program_lanes_4, hc_program_twins;

enum { TWIN = 3, RIVALS };
static const struct {
    const struct hc_program *program;
    int lanes;
} rivals[RIVALS] = {
    {&hc_program_device, 1}, {&hc_program_lanes_2, 2}, {&hc_program_lanes_4, 4}, {&hc_program_twins, 1}};

static struct hc_queue *queue;
static GError *error;

static void require(bool succeeded)
{
    if (!succeeded) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

enum { A, B, OUT, STARTS, COLUMNS, BUFFERS };

static void launch(const struct problem *problem, void **buffers, int rival, int times)
{
    static const char *const kernels[] = {"study_char_oxidation", "study_convolution", "study_gemm", "study_spmv"};
    struct hc_launch call = {rivals[rival].program,
                             HC_DOUBLE,
                             kernels[problem->study],
                             device_groups(problem, rivals[rival].lanes),
                             THREADS,
                             .arguments = {HC_ARGUMENT(problem->shape)}};
    for (int i = 0; i < BUFFERS && buffers[i]; i++)
        call.arguments[1 + i] = (struct hc_argument)HC_ARGUMENT(buffers[i]);
    for (int i = 0; i < times; i++)
        require(hc_launch(queue, &call, &error));
    require(hc_queue_wait(queue, &error));
}

static bool is_right(const struct problem *problem, void **buffers, int rival, const double *expected, bool exactly)
{
    g_autofree double *results = g_malloc(problem->out.bytes);
    require(hc_buffer_write(queue, buffers[OUT], problem->out.values, problem->out.bytes, &error));
    launch(problem, buffers, rival, 1);
    require(hc_buffer_read(queue, buffers[OUT], results, problem->out.bytes, &error) && hc_queue_wait(queue, &error));
    const double gap = difference(problem, results, expected);
    if (gap <= (exactly ? 0 : 1e-11))
        return true;
    fprintf(stderr, "%s: %s is %g from the CPU\n", problem->name, rivals[rival].program->name, gap);
    return false;
}

/* The best time of a launch, in trains long enough to hide the wait at the end. The rivals take turns. */
static void time_in_turns(const struct problem *problem, void **buffers, int count, bool small, double *best)
{
    const int train = small ? 1 : 20;
    for (int round = 0; round < (small ? 1 : 15); round++) {
        for (int rival = 0; rival < count; rival++) {
            const double start = seconds_now();
            launch(problem, buffers, rival, train);
            best[rival] = fmin(round ? best[rival] : INFINITY, (seconds_now() - start) / train);
        }
    }
}

static bool try_problem(const struct problem *problem, int count, bool small)
{
    const struct array arrays[BUFFERS] = {problem->a, problem->b, problem->out, problem->starts, problem->columns};
    void *buffers[BUFFERS] = {0};
    for (int i = 0; i < BUFFERS && arrays[i].values; i++)
        require((buffers[i] = hc_buffer_new(queue, arrays[i].bytes, arrays[i].values, &error)));
    const struct build *cpu = find_build(EXPLICIT, find_build(SCALAR, NULL)->isa);
    while (cpu->lacks[problem->study])
        cpu--;
    g_autofree double *expected = results_of(cpu, problem);
    bool right = true;
    for (int rival = 0; rival < count; rival++)
        right &= is_right(problem, buffers, rival, expected, rival != TWIN && !g_str_equal(cpu->isa, "sse2"));

    double best[RIVALS] = {0};
    time_in_turns(problem, buffers, count, small, best);
    printf("%-26s", problem->name);
    for (int rival = 0; rival < count; rival++)
        printf(" %9.1f", 1e6 * best[rival]);
    const bool slow = count > TWIN && !small && best[0] > 1.05 * best[TWIN];
    if (count > TWIN)
        printf(" %9.3f", best[0] / best[TWIN]);
    puts(!right ? "  WRONG" : slow ? "  TOO SLOW" : "");
    for (int i = 0; i < BUFFERS; i++)
        hc_buffer_free(queue, buffers[i]);
    return right && !slow;
}

int main(int argc, char **argv)
{
    const bool cuda = argc > 1 && g_str_equal(argv[1], "cuda"), small = argc > 2;
    if (argc < 2 || argc > 3 || !(cuda || g_str_equal(argv[1], "opencl")) ||
        (small && !g_str_equal(argv[2], "small"))) {
        fprintf(stderr, "usage: %s cuda|opencl [small]\n", argv[0]);
        return 2;
    }
    g_autoptr(GArray) devices = hc_devices_find(cuda ? HC_CUDA : HC_OPENCL);
    if (devices->len == 0) {
        fprintf(stderr, "there is no %s device\n", argv[1]);
        return 2;
    }
    require((queue = hc_queue_open(&g_array_index(devices, struct hc_device, 0), &error)));
    printf("Microseconds a launch on %s, by the lanes in a thread\n%-26s %9d %9d %9d%s\n", hc_queue_device(queue)->name,
           "Study", 1, 2, 4, cuda ? "      Twin    1/twin" : "");
    bool passed = true;
    for (int number = 0; number < PROBLEM_COUNT; number++) {
        /* One patch of cells would leave a GPU idle, and time only the launch. */
        struct problem problem = number == 0 && !small ? char_problem(1 << 21) : standard_problem(number, small);
        passed &= try_problem(&problem, cuda ? RIVALS : TWIN, small);
        problem_free(&problem);
    }
    hc_queue_free(queue);
    return !passed;
}
