libprogram_la_SOURCES += \
    bench/gpu/forcing.c bench/gpu/forcing.h bench/gpu/grid.h bench/gpu/halos.c bench/gpu/limits.c bench/gpu/limits.h \
    bench/gpu/operations.h bench/gpu/parts.h bench/gpu/rig.c bench/gpu/rig.h bench/gpu/shared_step.h \
    bench/gpu/solver.c bench/gpu/sweeps.c bench/gpu/trial.c bench/gpu/trial.h bench/gpu/workers.c bench/gpu/workers.h
PROGRAM_KERNELS += bench/gpu/shared_step
DEVICE_KERNELS += bench/gpu/forcing.cu bench/gpu/limits.cu bench/gpu/operations.cu
EXTRA_DIST += bench/gpu/model.py
