libprogram_la_SOURCES += bench/advection.c bench/advection.h bench/arrays.h bench/flow.c bench/flow.h bench/flow_stages.h
PROGRAM_KERNELS += bench/flow_stages
EXTRA_DIST += bench/flow_athena.sh bench/flow_flops.sh
