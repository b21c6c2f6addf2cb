libprogram_la_SOURCES += codelets/flow/conditions.h codelets/flow/conditions_task.c codelets/flow/conditions_task.h \
    codelets/flow/dynamics.c codelets/flow/dynamics.h
PROGRAM_KERNELS += codelets/flow/conditions_cpu
DEVICE_KERNELS += codelets/flow/conditions.cu ppm/gas/gas.cu
