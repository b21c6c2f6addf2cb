#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "tests/ppm/launcher.h"
#include "tests/unit.h"

enum { MOST_ARGUMENTS = 10 };

extern const char hc_text_transport_cu[], hc_text_gas_cu[];

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program programs[2];

static cl_program build(int bits)
{
    const char *sources[] = {hc_text_transport_cu, hc_text_gas_cu};
    g_autofree char *options =
        g_strdup_printf("-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt -DHC_PRECISION=%d", bits);
    cl_program program = clCreateProgramWithSource(context, G_N_ELEMENTS(sources), sources, NULL, NULL);
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fail_msg("%s", log);
    }
    return program;
}

int launcher_start(void **state)
{
    (void)state;
    cl_platform_id platform;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        exit(77); /* skipped, for want of a device */
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    programs[0] = build(32);
    programs[1] = build(64);
    return 0;
}

int launcher_stop(void **state)
{
    (void)state;
    return clReleaseProgram(programs[0]) || clReleaseProgram(programs[1]) || clReleaseCommandQueue(queue) ||
           clReleaseContext(context);
}

void launch(const char *name, int groups, int threads, const struct argument *arguments, int count)
{
    cl_kernel kernel = clCreateKernel(programs[g_str_has_suffix(name, "_f64")], name, NULL);
    cl_mem buffers[MOST_ARGUMENTS] = {0};
    assert_non_null(kernel);
    for (int i = 0; i < count; i++) {
        const struct argument *a = &arguments[i];
        if (!a->is_value && a->data)
            buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, a->bytes, (void *)a->data, NULL);
        assert_int_equal(a->is_value ? clSetKernelArg(kernel, i, a->bytes, a->data)
                                     : clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]),
                         CL_SUCCESS);
    }
    const size_t local = threads, global = local * groups;
    assert_int_equal(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), CL_SUCCESS);
    for (int i = 0; i < count; i++) {
        if (!buffers[i])
            continue;
        assert_int_equal(clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, arguments[i].bytes,
                                             (void *)arguments[i].data, 0, NULL, NULL),
                         CL_SUCCESS);
        clReleaseMemObject(buffers[i]);
    }
    clReleaseKernel(kernel);
}
