libprogram_la_SOURCES += \
    codelets/advection.c codelets/advection.h codelets/cells.h codelets/chemistry.c codelets/chemistry.h \
    codelets/continuity.c codelets/continuity.h codelets/excerpt.h codelets/halo.c codelets/halo.h codelets/ledger.h \
    codelets/react.c codelets/react.h codelets/snapshot.c codelets/snapshot.h
PROGRAM_KERNELS += codelets/cells
DEVICE_KERNELS += codelets/cells.cu ppm/continuity.cu ppm/transport.cu

libprogram_la_SOURCES += codelets/column/column.h codelets/column/task.c codelets/column/task.h
PROGRAM_KERNELS += codelets/column/columns_cpu
DEVICE_KERNELS += codelets/column/columns.cu
