libprogram_la_SOURCES += \
    codelets/halo.c codelets/halo.h codelets/advection.c codelets/advection.h \
    codelets/chemistry.c codelets/chemistry.h codelets/react.c codelets/react.h \
    codelets/snapshot.c codelets/snapshot.h \
    codelets/cells.h codelets/ledger.h codelets/excerpt.h
PROGRAM_KERNELS += codelets/cells
DEVICE_KERNELS += ppm/transport.cu codelets/cells.cu

libprogram_la_SOURCES += codelets/column/column.h codelets/column/task.c codelets/column/task.h
PROGRAM_KERNELS += codelets/column/columns_cpu
DEVICE_KERNELS += codelets/column/columns.cu
