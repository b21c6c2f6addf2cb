libprogram_la_SOURCES += codelets/solver/batch.h codelets/solver/device_solver.c codelets/solver/device_solver.h \
    codelets/solver/kernels.h codelets/solver/pack.c codelets/solver/pack.h codelets/solver/rounds.h \
    codelets/solver/team.h
DEVICE_KERNELS += codelets/solver/solver_team.cu codelets/solver/solver_thread.cu
