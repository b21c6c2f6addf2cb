device_solver_sources = codelets/solver/choice.c codelets/solver/compile.c codelets/solver/device_solver.c \
    codelets/solver/generate.c codelets/solver/pack.c codelets/solver/phases.c
libprogram_la_SOURCES += $(device_solver_sources) codelets/solver/batch.h codelets/solver/choice.h \
    codelets/solver/compile.h codelets/solver/device_solver.h codelets/solver/generate.h codelets/solver/kernels.h \
    codelets/solver/lanes.h codelets/solver/pack.h codelets/solver/phases.h codelets/solver/rounds.h \
    codelets/solver/team.h
nodist_libprogram_la_SOURCES += generated/codelets/solver/lanes.h.text.c
DEVICE_KERNELS += codelets/solver/solver_team.cu codelets/solver/solver_thread.cu
